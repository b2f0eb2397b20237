"""The jobs that students have reported, and those that ask the applicant to pay."""

from functools import partial

from aiohttp import web

from gateway.console import PAGE_SIZE, Request
from gateway.jobs.console.stores import back_to, public
from tools.jobs.keeping.complaints import open_cases, settle
from tools.jobs.keeping.decisions import Decisions
from tools.jobs.keeping.standing import standing_of


async def listing(request: Request) -> web.Response:
    page = partial(open_cases, limit=PAGE_SIZE + 1, offset=request.offset)
    return await request.page("jobs/reports", cases=await request.database.read(page))


async def decide(request: Request) -> web.Response:
    decisions, job = public(request, Decisions), [request.number("job")]
    match request.text("do"):
        case "close":
            done, count = "done.job_closed", await decisions.close(job)
        case "delete":
            done, count = "done.deleted", await decisions.discard([await _public(request)])
        case _:
            dismiss = partial(settle, job_ids=job)
            done, count = "done.dismissed", await request.database.write(dismiss)
    return back_to(request, "/jobs/reports", done, count)


async def _public(request: Request) -> int:
    """The job that was reported, and not only the draft of a change to it."""
    standing = partial(standing_of, job_id=request.number("job"))
    return (await request.database.read(standing)).replaces or request.number("job")
