"""`jobgate jobs`"""

from typing import TYPE_CHECKING

import click

from gateway.cli import configured, echo_json, json_option, open_services

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded

PAGE = 20
_INTERNAL = {"withdrawn", "private", "original"}


@click.command("jobs")
@click.argument("words", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every match, closed jobs included.")
@json_option
@configured
async def command(
    loaded: "Loaded", words: tuple[str, ...], everything: bool, as_json: bool
) -> None:
    """Search the public jobs, with WORDS such as: 上海 后端 27届 不要外包"""
    from datetime import datetime

    from pydantic_core import to_jsonable_python

    from tools.jobs.catalogue import as_operator
    from tools.jobs.listing import summary
    from tools.jobs.search.dialogue import outcome
    from tools.jobs.search.finder import Finder, Found
    from tools.jobs.search.query_parser import read_request
    from tools.store.database import Database

    now = datetime.now(loaded.config.timezone)
    criteria = read_request(" ".join(words), now).criteria
    async with open_services(loaded.config) as services:
        finder = as_operator(Finder, services[Database], loaded.config.timezone)
        if everything and (jobs := await finder.everything(criteria)):
            found = Found(jobs, len(jobs))
        else:
            found = await finder.search(criteria, limit=PAGE)
    if as_json:
        current = {job.id: job.status_on(now.date()) for job in found.jobs}
        plain = to_jsonable_python(found.jobs, exclude={"__all__": _INTERNAL})
        echo_json([job | {"status": current[job["id"]]} for job in plain])
        return
    for job in found.jobs:
        click.echo(f"[{job.id}] {summary(job, now.date(), criteria.cities())}\n")
    if found.has_more:
        click.echo(f"These are the best {PAGE}. --all lists every match.", err=True)
    elif not found.jobs:
        click.echo(outcome(criteria, found), err=True)
