"""`jobgate sources`"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from gateway.cli import configured, echo_json, json_option, open_services
from gateway.jobs.cli.import_ import company_option, experienced_option

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded
    from tools.jobs.collecting.following import Outcome
    from tools.jobs.collecting.watches import Watch, Watches
    from tools.services import Services
    from tools.store.owned import Record

UNTRIED = "No address in the starter list has been tried live. The first reading shows which work."


@click.group("sources")
def command() -> None:
    """Careers sites and pages that are read on a schedule, while the gateway runs."""


@command.command("add")
@click.argument("url", default="", metavar="URL | --starter [INDUSTRY]")
@click.option("--starter", is_flag=True, help="Add the starter list, or one industry of it.")
@company_option
@experienced_option
@click.option("--hours", default=24, show_default=True, help="Between two readings.")
@click.option("--drafts", is_flag=True, help="Keep new jobs as drafts, for the console.")
@click.option("--later", is_flag=True, help="Leave the first reading to the gateway.")
@json_option
@configured
async def add(loaded: "Loaded", url: str, starter: bool, as_json: bool, **given: Any) -> None:
    """Watch a source, read it, and publish its jobs."""
    from tools.jobs.collecting.watches import Terms, starter_terms

    if not (url or starter):
        raise click.UsageError("give a URL, or --starter")
    hours, publish = given["hours"], not given["drafts"]
    async with _opened(loaded) as (services, watches):
        if starter:
            listed = starter_terms(url, publish=publish, hours=hours)
            ids = await watches.add_new(listed, due=given["later"])
            click.echo(f"Added {len(ids)} sources. {UNTRIED}", err=True)
        else:
            terms = Terms(url, hours, publish, given["company"], given["experienced"] or None)
            ids = [(await watches.add(terms, due=given["later"])).id]
        if not given["later"]:
            await _read(services, watches, ids, as_json, fails=not starter)
        else:
            _show(loaded, [await watches.get(each) for each in ids], as_json)


@command.command("list")
@json_option
@configured
async def list_(loaded: "Loaded", as_json: bool) -> None:
    """Each source's last reading, its counts and its trouble."""
    async with _opened(loaded) as (_, watches):
        _show(loaded, await watches.find(), as_json)


@command.command("check")
@click.argument("sources", nargs=-1, metavar="[ID | URL]...")
@json_option
@configured
async def check(loaded: "Loaded", sources: tuple[str, ...], as_json: bool) -> None:
    """Read these sources now, or all. Fails if none of them can be read."""
    async with _opened(loaded) as (services, watches):
        named = [await _named(watches, each) for each in sources] or await watches.find()
        await _read(services, watches, [watch.id for watch in named], as_json, fails=True)


@command.command("remove")
@click.argument("sources", nargs=-1, metavar="[ID | URL]...")
@click.option("--broken", is_flag=True, help="All whose last reading failed.")
@json_option
@configured
async def remove(loaded: "Loaded", sources: tuple[str, ...], broken: bool, as_json: bool) -> None:
    """Stop watching. The jobs stay."""
    if not (sources or broken):
        raise click.UsageError("name a source, or give --broken")
    async with _opened(loaded) as (_, watches):
        named = [await _named(watches, each) for each in sources]
        named += [watch for watch in await watches.find() if broken and watch.error]
        removed = [await watches.remove(each) for each in dict.fromkeys(w.id for w in named)]
    if as_json:
        echo_json([asdict(watch) for watch in removed])
    for watch in () if as_json else removed:
        click.echo(f"Removed {_name(watch)}")


@asynccontextmanager
async def _opened(loaded: "Loaded") -> AsyncIterator[tuple["Services", "Watches"]]:
    from tools.jobs.catalogue import as_operator
    from tools.jobs.collecting.watches import Watches
    from tools.store.database import Database

    async with open_services(loaded.config) as services:
        yield services, as_operator(Watches, services[Database], loaded.config.timezone)


async def _named(watches: "Watches", name: str) -> "Watch":
    watch = await (watches.get(int(name)) if name.isdecimal() else watches.at(name))
    if watch is None:
        raise click.ClickException(f"{name} is not watched; `jobgate sources list` shows what is")
    return watch


async def _read(
    services: "Services", watches: "Watches", ids: Sequence[int], as_json: bool, *, fails: bool
) -> None:
    from agents.jobs.collect.rounds import Rounds

    outcomes: dict[int, Outcome] = {}

    def tell(source: "Record", outcome: "Outcome") -> None:
        outcomes[source.id] = outcome
        click.echo(f"{_name(source)}: {_counts(outcome)}", err=as_json)
        for warning in outcome.warnings:
            click.echo(f"  Warning: {warning}", err=True)

    await Rounds(services.__getitem__).read_all(await watches.to_read(ids), tell)
    working = sum(not outcome.error for outcome in outcomes.values())
    if as_json:
        read = [(await watches.get(at), each.warnings) for at, each in sorted(outcomes.items())]
        echo_json([asdict(watch) | {"warnings": warnings} for watch, warnings in read])
    else:
        listed = sum(outcome.listed for outcome in outcomes.values() if not outcome.error)
        click.echo(f"{working} of {len(outcomes)} sources work, and list {listed} jobs.")
    if fails and outcomes and not working:
        raise click.ClickException("nothing could be read. It stays watched, and is tried again")


def _show(loaded: "Loaded", watches: Sequence["Watch"], as_json: bool) -> None:
    if as_json:
        echo_json([asdict(watch) for watch in watches])
        return
    for watch in watches:
        state = "not read yet"
        if watch.checked_at:
            when = datetime.fromtimestamp(watch.checked_at, loaded.config.timezone)
            state = f"{when:%Y-%m-%d %H:%M}, {_counts(watch)}"
        click.echo(f"{_name(watch)}: every {watch.hours} h, {state}")
    if not watches:
        click.echo("No source is watched. Try: jobgate sources add --starter", err=True)


def _name(source: "Watch | Record") -> str:
    return " ".join(filter(None, [f"[{source.id}]", source.company, source.url]))


def _counts(read: "Watch | Outcome") -> str:
    if read.error:
        return f"failed: {read.error}"
    changes = f"{read.created} new, {read.updated} updated, {read.closed} closed"
    return f"{read.listed} jobs, {changes}. {read.caveat}".strip()
