"""Searching the public jobs, and correcting one."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial

from aiohttp import web
from sqlalchemy import select

from gateway.console import PAGE_SIZE, Request, not_found
from gateway.jobs.console.stores import back_to, public
from tools.errors import ToolError
from tools.jobs.catalogue import visible_to
from tools.jobs.finding.finder import Finder
from tools.jobs.job import Job
from tools.jobs.keeping.decisions import Decisions, Mistyped
from tools.jobs.keeping.standing import standing_of
from tools.jobs.normalise.posting import FIELDS
from tools.jobs.normalise.written import written
from tools.jobs.offline.query_parser import read_request
from tools.jobs.tables import job_of, jobs
from tools.text import shortened

PUBLISHED = visible_to(None)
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
    return await _form(request, job, written(job), written(job))


async def save(request: Request) -> web.Response:
    """Only what was changed on the form is written, since a reading may have come meanwhile."""
    job = await _job(request)
    typed = {name: request.text(name) for name in FIELDS if name in request.form}
    was = {name: request.text(f"was_{name}") for name in FIELDS if f"was_{name}" in request.form}
    shown = written(job) | was
    try:
        changed = {name: text for name, text in typed.items() if text != shown[name]}
        await public(request, Decisions).correct(job.id, changed)
    except Mistyped as error:
        return await _form(request, job, shown | typed, shown, error.problems)
    return request.redirect(f"/jobs/{job.id}", "done.saved")


async def delete(request: Request) -> web.Response:
    count = await public(request, Decisions).discard([(job := await _job(request)).id])
    table = "/jobs/drafts" if job.status == "draft" else "/jobs"
    return request.redirect(table, "done.discarded", count)


async def close(request: Request) -> web.Response:
    """The table's button sends its search, and the job's own page none."""
    await public(request, Decisions).close([(job := await _job(request)).id])
    return back_to(
        request, "/jobs" if "q" in request.form else f"/jobs/{job.id}", "done.job_closed"
    )


async def reopen(request: Request) -> web.Response:
    await public(request, Decisions).close([(job := await _job(request)).id], closed=False)
    return request.redirect(f"/jobs/{job.id}", "done.saved")


async def _form(
    request: Request,
    job: Job,
    fields: Mapping[str, str],
    shown: Mapping[str, str],
    problems: Mapping[str, str] | None = None,
) -> web.Response:
    values = {"job": job, "fields": fields, "shown": shown, "problems": problems or {}}
    standing = await request.database.read(partial(standing_of, job_id=job.id))
    return await request.page("jobs/edit", 400 if problems else 200, **values, standing=standing)


async def _job(request: Request) -> Job:
    try:
        return await public(request, Decisions).job(request.number("job"))
    except ToolError:
        raise not_found() from None
