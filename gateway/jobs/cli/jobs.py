"""`jobgate jobs`"""

import json
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from gateway.cli import configured, echo_json, json_option, open_services

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded
    from tools.jobs.eligibility.student import Student
    from tools.jobs.job import Job

PAGE = 20
_INTERNAL = {"withdrawn", "upcoming", "private", "original", "identity", "corrected", "conditions"}


@click.command("jobs")
@click.argument("words", nargs=-1)
@click.option(
    "--for",
    "person",
    metavar="JSON",
    help='Judge and rank for a person: {"degree": "本科", "major": "会计学", "year": 2027}.',
)
@click.option(
    "--all", "everything", is_flag=True, help="Every match, closed and barred jobs included."
)
@json_option
@configured
async def command(
    loaded: "Loaded", words: tuple[str, ...], person: str | None, everything: bool, as_json: bool
) -> None:
    """Search the public jobs, with WORDS such as: 上海 后端 27届 不要外包"""
    from tools.jobs.catalogue import as_operator
    from tools.jobs.eligibility.verdict import judge
    from tools.jobs.finding.finder import Finder, Found
    from tools.jobs.listing import summary
    from tools.jobs.offline.query_parser import read_against
    from tools.jobs.search.dialogue import outcome
    from tools.store.database import Database

    now = datetime.now(loaded.config.timezone)
    student = None if person is None else _student(person, now)
    async with open_services(loaded.config) as services:
        finder = as_operator(Finder, services[Database], loaded.config.timezone)
        criteria = (await read_against(" ".join(words), now, finder)).criteria
        if not everything:
            jobs = []
        elif student or criteria.order:
            jobs = await finder.listing(criteria, student, barred="keep", closed=True)
        else:
            jobs = await finder.everything(criteria)
        found = (
            Found(jobs, len(jobs)) if jobs else await finder.search(criteria, student, limit=PAGE)
        )
    if as_json:
        echo_json([_described(job, student, now) for job in found.jobs])
        return
    for job in found.jobs:
        verdict = f"\n{judge(student, job.conditions)}" if student else ""
        click.echo(f"[{job.id}] {summary(job, now.date(), criteria.cities())}{verdict}\n")
    if found.has_more:
        click.echo(f"These are the best {PAGE}. --all lists every match.", err=True)
    elif not found.jobs:
        click.echo(outcome(criteria, found), err=True)
    if found.barred:
        click.echo("Jobs that bar this person were left out. --all keeps them.", err=True)


def _student(given: str, now: datetime) -> "Student":
    from tools.errors import ToolError
    from tools.jobs.toolsets.profile import profile_from

    try:
        if not isinstance(facts := json.loads(given), dict):
            raise ValueError("it must be an object, with the parameters of update_profile as keys")
        return profile_from(facts, now).student(now.date())
    except (ValueError, RecursionError, ToolError) as error:
        raise click.BadParameter(str(error), param_hint="--for") from None


def _described(job: "Job", student: "Student | None", now: datetime) -> dict[str, Any]:
    from pydantic_core import to_jsonable_python

    from tools.jobs.eligibility.verdict import judge

    described: dict[str, Any] = to_jsonable_python(job, exclude=_INTERNAL)
    described |= to_jsonable_python(job.conditions, exclude={"requirements"})
    described["status"] = job.status_on(now.date())
    if student:
        verdict = judge(student, job.conditions)
        described["eligibility"] = {
            "verdict": verdict.answer,
            "reasons": [*map(str, verdict.reasons)],
        }
    return described
