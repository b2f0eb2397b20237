"""`jobgate import`"""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gateway.cli import configured, echo_json, json_option, open_services

if TYPE_CHECKING:
    from agents.jobs.collect.collector import Collector
    from gateway.setup.config_file import Loaded
    from tools.documents.document import Document
    from tools.jobs.batches import Batches
    from tools.jobs.importing.report import Extraction, Report

_SHOWN_REJECTIONS = 20

company_option = click.option(
    "--company", default="", metavar="NAME", help="The employer of jobs that name none."
)
experienced_option = click.option(
    "--experienced", is_flag=True, help="Take a feed's jobs for the experienced (社招) too."
)


@click.command("import")
@click.argument("source", metavar="FILE_OR_URL")
@company_option
@experienced_option
@json_option
@configured
async def command(
    loaded: "Loaded", source: str, company: str, experienced: bool, as_json: bool
) -> None:
    """Publish the jobs in a file or on a page, or in the feed behind a careers site.

    Reads Excel, CSV, Word, PDF, HTML, Markdown, JSON and a ZIP of them, and with a model also
    prose and pictures. Importing the same jobs again updates them, and adds none twice.
    """
    import asyncio

    from agents.jobs.collect.collector import Collector
    from agents.jobs.collect.reader import Reader
    from agents.models.client import Models
    from tools.documents.document import Unreadable
    from tools.documents.read import read_document
    from tools.jobs.batches import Batches
    from tools.jobs.catalogue import as_operator
    from tools.store.database import Database

    config, name = loaded.config, _name(source)
    try:
        content = None if _is_link(source) else await asyncio.to_thread(_content, source)
        document = None if content is None else await read_document(content, name)
        async with open_services(config) as services:
            batches = as_operator(Batches, services[Database], config.timezone)
            reader, wanted = Reader(services[Models]), experienced or None
            collector = Collector(reader, services.__getitem__, batches, company.strip(), wanted)
            extraction = await _collect(collector, document or source)
            report = await _save(batches, extraction, name)
    except Unreadable as error:
        raise click.ClickException(f"{source} is {error.cause}: {error}") from None
    if as_json:
        echo_json(asdict(report))
    else:
        _describe(report)


async def _collect(collector: "Collector", source: "Document | str") -> "Extraction":
    from agents.jobs.collect.collector import NoJobs

    try:
        if isinstance(source, str):
            return (await collector.once_from_link(source)).extraction
        return (await collector.from_document(source)).extraction
    except NoJobs as error:
        raise click.ClickException(
            "found no jobs. A table needs a header row with a company (公司) or a title (岗位), "
            f"and a row below it. Prose and pictures need a model.\n{error}"
        ) from None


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
    if report.talks:
        click.echo(f"{report.talks} talks and fairs.")
    for rejection in report.rejected[:_SHOWN_REJECTIONS]:
        click.echo(f"  row {rejection.row}: {rejection.reason}")
    if len(report.rejected) > _SHOWN_REJECTIONS:
        click.echo("  ... --json lists them all")
    for label, field in dict.fromkeys((use.label, use.field) for use in report.columns):
        click.echo(f"  column {label}: {field or 'not understood'}")
    for warning in report.warnings:
        click.echo(f"Warning: {warning}", err=True)
