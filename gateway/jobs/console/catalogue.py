"""Searching the public jobs, and correcting one."""

from datetime import datetime

from aiohttp import web
from sqlalchemy import select

from gateway.console import PAGE_SIZE, Request, not_found
from gateway.jobs.console.stores import public
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.finding.finder import Finder
from tools.jobs.job import Job
from tools.jobs.normalise.posting import FIELDS
from tools.jobs.offline.query_parser import read_request
from tools.jobs.tables import job_of, jobs
from tools.text import shortened

PUBLISHED = jobs.c.user_id.is_(None) & (jobs.c.status != "draft")
MAX_WORDS_CHARS = 200


async def listing(request: Request) -> web.Response:
    """The words are read as the bot reads them, but closed jobs are found too."""
    words, criteria = shortened(request.text("q"), MAX_WORDS_CHARS), None
    if words:
        criteria = read_request(words, datetime.now(request.timezone)).criteria
        finder = public(request, Finder)
        found = await finder.everything(criteria, offset=request.offset, limit=PAGE_SIZE + 1)
    else:
        newest = select(jobs).where(PUBLISHED).order_by(jobs.c.id.desc())
        found = [job_of(row) for row in await request.rows(request.paged(newest))]
    return await request.page("jobs/listing", jobs=found, criteria=criteria, written=written)


async def edit(request: Request) -> web.Response:
    job = await _job(request)
    return await request.page("jobs/edit", job=job, fields=written(job), problem="")


async def save(request: Request) -> web.Response:
    """Only what was changed is read again, and a mistake keeps all that was typed."""
    job = await _job(request)
    before = written(job)
    typed = {name: request.text(name) for name in FIELDS if name in request.form}
    try:
        changed = {name: text for name, text in typed.items() if text != before[name]}
        await public(request, Batches).correct(job.id, changed)
    except ToolError as error:
        return await request.page("jobs/edit", 400, job=job, fields=before | typed, problem=error)
    return request.redirect(f"/jobs/{job.id}", "done.saved")


async def delete(request: Request) -> web.Response:
    count = await public(request, Batches).discard([request.number("job")])
    return request.redirect("/jobs", "done.deleted", count)


def written(job: Job) -> dict[str, str]:
    """Each field as someone would write it in a table."""
    values = {name: getattr(job, name) for name in FIELDS} | {
        "cities": job.location or job.cities,
        "salary": job.salary_text,
        "deadline": job.deadline_text if job.withdrawn else job.deadline or job.deadline_text,
        "graduation_years": tuple(f"{year}届" for year in job.graduation_years),
        "links": " ".join(job.links),
    }
    return {
        name: "、".join(value) if isinstance(value, tuple) else str(value or "").strip()
        for name, value in values.items()
    }


async def _job(request: Request) -> Job:
    try:
        return await public(request, Batches).job(request.number("job"))
    except ToolError:
        raise not_found() from None
