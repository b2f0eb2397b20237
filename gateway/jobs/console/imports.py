"""Importing as a background task, and reviewing the drafts that it makes."""

import secrets
from dataclasses import replace

from aiohttp import web
from sqlalchemy import Connection, select

from agents.jobs.collect.actions import run_collect_task
from gateway.console import PAGE_SIZE, Refusal, Request, not_found
from gateway.jobs.console.columns import ROLES
from gateway.jobs.console.stores import configured, public, uploaded
from tools.conversation import Session, User
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.collecting.tasks import ACTIVE, Source, Tasks, end_abandoned, tasks
from tools.jobs.collecting.watches import Watches
from tools.jobs.keeping.decisions import Decisions
from tools.jobs.normalise.written import written
from tools.store.owned import Rows
from tools.web.download import host_of

FINISHED_SHOWN = 3

_SHOWN = tasks.c["id", "user_id", "name", "state", "done", "total", "result", "rejected"]
_HAS_COLUMNS = tasks.c.findings.is_not(None).label("has_columns")
_TASKS = select(*_SHOWN, _HAS_COLUMNS).order_by(tasks.c.id.desc())


async def listing(request: Request) -> web.Response:
    """Everybody's running tasks, but the results only of the operator's own."""
    is_active, is_own = tasks.c.state.in_(ACTIVE), tasks.c.user_id == await request.operator_id()
    if await request.rows(_TASKS.where(is_active).limit(1)):
        await request.database.write(_end_abandoned)
    running = await request.rows(_TASKS.where(is_active).limit(PAGE_SIZE))
    finished = await request.rows(_TASKS.where(~is_active, is_own).limit(FINISHED_SHOWN))
    recent = await public(request, Batches).recent(PAGE_SIZE + 1, request.offset)
    return await request.page(
        "jobs/imports",
        running=running,
        finished=finished,
        names=await request.names(task.user_id for task in [*running, *finished]),
        batches=recent,
    )


async def start(request: Request) -> web.Response:
    action, sources = configured(request, run_collect_task), []
    if url := request.text("url"):
        host_of(url)
        sources.append(Source(url, url))
    company = request.text("company")[:100]
    sources = [replace(each, company=company) for each in [*sources, *await uploaded(request)]]
    if not sources:
        raise Refusal(400, "imports.nothing_given")
    await (await request.mine(Tasks)).start(sources, action, secrets.token_hex())
    return request.redirect("/jobs/imports")


async def cancel(request: Request) -> web.Response:
    for task in await request.rows(_TASKS.where(tasks.c.id == request.number("task"))):
        owner = User(task.user_id, "", False, request.timezone)
        await Tasks(request.database, owner, Session("")).cancel(task.id)
    return request.redirect("/jobs/imports")


async def review(request: Request) -> web.Response:
    batches = public(request, Batches)
    try:
        batch = await batches.get(request.number("batch"))
    except ToolError:
        raise not_found() from None
    return await request.page(
        "jobs/review",
        batch=batch,
        findings=await batches.findings(batch.id),
        effect=await batches.effect_of_undoing(batch.id),
        is_watched=await public(request, Watches).at(batch.source),
        jobs=await batches.jobs(batch.id, limit=PAGE_SIZE + 1, offset=request.offset),
        written=written,
        roles=ROLES | {"conditions": "columns.conditions"},
    )


async def publish(request: Request) -> web.Response:
    only = [request.number("job")] if "job" in request.form else None
    count = await public(request, Batches).publish(request.number("batch"), only)
    return _back_to_review(request, "done.published", count)


async def discard(request: Request) -> web.Response:
    count = await public(request, Decisions).discard([request.number("job")])
    return _back_to_review(request, "done.discarded", count)


async def undo(request: Request) -> web.Response:
    count = await public(request, Batches).undo(request.number("batch"))
    return request.redirect("/jobs/imports", "done.undone", count)


def _back_to_review(request: Request, done: str, count: int) -> web.Response:
    path = f"/jobs/imports/{request.number('batch')}"
    return request.redirect(path, done, count, offset=request.offset)


def _end_abandoned(connection: Connection) -> None:
    owners = select(tasks.c.user_id).where(tasks.c.state.in_(ACTIVE)).distinct()
    for user_id in connection.scalars(owners).all():
        end_abandoned(Rows(connection, user_id))
