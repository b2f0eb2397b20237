"""`jobgate import`"""

import sys
from dataclasses import asdict
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gateway.cli import configured, echo_json, json_option, open_services

if TYPE_CHECKING:
    from gateway.config import Config
    from gateway.setup.config_file import Loaded
    from tools.documents.document import Document
    from tools.jobs.batches import Batches
    from tools.jobs.importing.report import Extraction, Report

_SHOWN_REJECTIONS = 20


@click.command("import")
@click.argument("source", metavar="FILE_OR_URL")
@json_option
@configured
async def command(loaded: "Loaded", source: str, as_json: bool) -> None:
    """Publish the jobs in a file or on a page.

    Reads Excel, CSV, Word, PDF, HTML, Markdown and JSON, and with a model also prose and
    pictures. Importing the same jobs again updates them, and adds none twice.
    """
    from tools.documents.document import Unreadable
    from tools.jobs.batches import Batches
    from tools.jobs.catalogue import as_operator
    from tools.store.database import Database

    config = loaded.config
    try:
        extraction = await _read(source, config, datetime.now(config.timezone).date())
    except Unreadable as error:
        raise click.ClickException(f"{source} is {error.cause}: {error}") from None
    async with open_services(config) as services:
        batches = as_operator(Batches, services[Database], config.timezone)
        report = await _save(batches, extraction, _name(source))
    if as_json:
        echo_json(asdict(report))
    else:
        _describe(report)


async def _read(source: str, config: "Config", today: date) -> "Extraction":
    """The collector comes with all the agents, which a table does without if there is no model."""
    import asyncio

    from tools.documents.read import read_document
    from tools.jobs.importing.extract import extract

    if _is_link(source):
        return await _collect(source, None, config, today)
    document = await read_document(await asyncio.to_thread(_content, source), _name(source))
    if not (document.images or any(model for _, model in config.models)):
        extraction = await extract(document, today)
        if extraction.rows:
            return extraction
    return await _collect(source, document, config, today)


async def _collect(
    source: str, document: "Document | None", config: "Config", today: date
) -> "Extraction":
    from agents.jobs.collect.collector import Collector, NoJobs

    async with open_services(config) as services:
        collector = Collector.of(services, today)
        try:
            harvest = await (
                collector.from_document(document) if document else collector.from_link(source)
            )
        except NoJobs as error:
            raise click.ClickException(
                f"found no jobs in {_name(source)}. A table needs a header row with a company "
                "(公司) or a title (岗位), and a row below it. "
                f"Prose and pictures need a model.\n{error}"
            ) from None
    if harvest.caveat:
        click.echo(f"Warning: the result is partial. {harvest.caveat}", err=True)
    return harvest.extraction


def _is_link(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _name(source: str) -> str:
    return source if _is_link(source) else Path(source).name


def _content(path: str) -> bytes:
    from tools.documents.limits import MAX_BYTES

    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise click.FileError(path, error.strerror) from None


async def _save(batches: "Batches", extraction: "Extraction", name: str) -> "Report":
    hidden = not sys.stderr.isatty()
    bar = click.progressbar(length=extraction.rows, label=name, file=sys.stderr, hidden=hidden)
    with bar:

        async def advance(done: int, total: int) -> None:
            bar.update(done - bar.pos)

        return await batches.save(extraction, name, publish=True, progress=advance)


def _describe(report: "Report") -> None:
    batch = f" This is batch {report.batch}." if report.batch else ""
    click.echo(
        f"{report.rows} rows: {report.created} created, {report.updated} updated, "
        f"{report.duplicates} duplicates, {len(report.rejected)} rejected.{batch}"
    )
    for rejection in report.rejected[:_SHOWN_REJECTIONS]:
        click.echo(f"  row {rejection.row}: {rejection.reason}")
    if len(report.rejected) > _SHOWN_REJECTIONS:
        click.echo("  ... --json lists them all")
