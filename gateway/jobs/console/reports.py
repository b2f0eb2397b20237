"""The jobs that students have reported, and those that ask the applicant to pay."""

from functools import partial

from aiohttp import web

from gateway.console import PAGE_SIZE, Request
from gateway.jobs.console.stores import public
from tools.jobs.keeping.complaints import open_cases, settle
from tools.jobs.keeping.decisions import Decisions


async def listing(request: Request) -> web.Response:
    page = partial(open_cases, limit=PAGE_SIZE + 1, offset=request.offset)
    return await request.page("jobs/reports", cases=await request.database.read(page))


async def decide(request: Request) -> web.Response:
    decisions, job = public(request, Decisions), [request.number("job")]
    match request.text("do"):
        case "close":
            done, count = "done.closed", await decisions.close(job)
        case "delete":
            done, count = "done.deleted", await decisions.discard(job)
        case _:
            done, count = (
                "done.dismissed",
                await request.database.write(partial(settle, job_ids=job)),
            )
    return request.redirect("/jobs/reports", done, count)
