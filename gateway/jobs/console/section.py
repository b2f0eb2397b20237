"""The routes of the Jobs pages, and what they add to Chat and Overview."""

import time

from aiohttp import web
from sqlalchemy import select

from gateway.console import Request, Route, Section
from gateway.jobs.console import catalogue, columns, imports, reports, shelves, sources
from gateway.jobs.console.stores import public
from tools.jobs.batches import Batches
from tools.jobs.sample import load_sample
from tools.jobs.search.misses import commonest_misses
from tools.jobs.tables import jobs


async def offer_sample(request: Request) -> str:
    has_jobs = await request.rows(select(jobs.c.id).where(catalogue.PUBLISHED).limit(1))
    return "" if has_jobs else await request.html("jobs/offer")


async def add_sample(request: Request) -> web.Response:
    report = await load_sample(public(request, Batches))
    return request.redirect("/chat", "done.sample", report.rows)


async def missed_searches(request: Request) -> str:
    since = time.time() - request.days * 86400
    misses = await request.database.read(lambda connection: commonest_misses(connection, since))
    return await request.html("jobs/misses", misses=misses)


SECTION = Section(
    "jobs",
    [
        Route("GET", "/jobs", catalogue.listing),
        Route("POST", "/jobs/sample", add_sample),
        Route("GET", "/jobs/imports", imports.listing),
        Route("POST", "/jobs/imports", imports.start, uploads=True),
        Route("POST", "/jobs/imports/cancel", imports.cancel),
        Route("GET", "/jobs/imports/columns", columns.show),
        Route("POST", "/jobs/imports/columns", columns.import_again, uploads=True),
        Route("GET", "/jobs/imports/{batch}", imports.review),
        Route("POST", "/jobs/imports/{batch}/publish", imports.publish),
        Route("POST", "/jobs/imports/{batch}/discard", imports.discard),
        Route("POST", "/jobs/imports/{batch}/undo", imports.undo),
        Route("GET", "/jobs/sources", sources.listing),
        Route("POST", "/jobs/sources", sources.add),
        Route("POST", "/jobs/sources/check", sources.check),
        Route("POST", "/jobs/sources/remove", sources.remove),
        Route("POST", "/jobs/sources/remove-failed", sources.remove_failed),
        Route("POST", "/jobs/sources/starter", sources.add_starter),
        *(Route("GET", each.path, each.show) for each in (shelves.DRAFTS, shelves.DISCARDED)),
        *(Route("POST", each.path, each.submit) for each in (shelves.DRAFTS, shelves.DISCARDED)),
        Route("POST", "/jobs/block", shelves.block),
        Route("POST", "/jobs/unblock", shelves.unblock),
        Route("GET", "/jobs/reports", reports.listing),
        Route("POST", "/jobs/reports", reports.decide),
        Route("GET", "/jobs/{job}", catalogue.edit),
        Route("POST", "/jobs/{job}/close", catalogue.close),
        Route("POST", "/jobs/{job}/reopen", catalogue.reopen),
        Route("POST", "/jobs/{job}", catalogue.save),
        Route("POST", "/jobs/{job}/delete", catalogue.delete),
    ],
    {"chat": offer_sample, "overview": missed_searches},
    package=__package__,
    icon="M3 8h18v11H3zM9 8V5h6v3M3 13h18",
)
