"""Importing as a background task, and reviewing the drafts that it makes."""

import secrets

from aiohttp import web
from sqlalchemy import func, select

from agents.jobs.collect.actions import run_collect_task
from gateway.console import PAGE_SIZE, Refusal, Request, not_found
from gateway.jobs.console.catalogue import written
from gateway.jobs.console.stores import configured, public
from tools.conversation import Session, User
from tools.jobs.batches import Batches
from tools.jobs.collecting.tasks import ACTIVE, Source, Tasks, tasks
from tools.jobs.tables import batches, jobs
from tools.store.files import Files
from tools.web.download import host_of

FINISHED_SHOWN = 3

_SHOWN = tasks.c["id", "user_id", "name", "state", "done", "total", "result", "rejected"]
_TASKS = select(*_SHOWN).order_by(tasks.c.id.desc())


async def listing(request: Request) -> web.Response:
    """Everybody's running tasks, but the results only of the operator's own."""
    is_active, is_own = tasks.c.state.in_(ACTIVE), tasks.c.user_id == await request.operator_id()
    running = await request.rows(_TASKS.where(is_active).limit(PAGE_SIZE))
    finished = await request.rows(_TASKS.where(~is_active, is_own).limit(FINISHED_SHOWN))
    recent = await public(request, Batches).recent(request.offset + PAGE_SIZE + 1)
    return await request.page(
        "jobs/imports",
        running=running,
        finished=finished,
        names=await request.names(task.user_id for task in [*running, *finished]),
        batches=recent[request.offset :],
    )


async def start(request: Request) -> web.Response:
    action, sources = configured(request, run_collect_task), []
    if url := request.text("url"):
        host_of(url)
        sources.append(Source(url, url))
    for upload in await request.uploads():
        file = await (await request.mine(Files)).save(upload.name, upload.content)
        sources.append(Source(file.name, file_id=file.id))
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
    batch = request.number("batch")
    drafts = select(func.count()).where(jobs.c.batch == batch, jobs.c.status == "draft")
    query = select(batches, drafts.scalar_subquery().label("drafts"))
    found = await request.rows(query.where(batches.c.id == batch, batches.c.user_id.is_(None)))
    if not found:
        raise not_found()
    page = await public(request, Batches).jobs(batch, limit=PAGE_SIZE + 1, offset=request.offset)
    return await request.page("jobs/review", batch=found[0], jobs=page, written=written)


async def publish(request: Request) -> web.Response:
    only = [request.number("job")] if "job" in request.form else None
    count = await public(request, Batches).publish(request.number("batch"), only)
    return _back_to_review(request, "done.published", count)


async def discard(request: Request) -> web.Response:
    count = await public(request, Batches).discard([request.number("job")])
    return _back_to_review(request, "done.deleted", count)


async def undo(request: Request) -> web.Response:
    count = await public(request, Batches).undo(request.number("batch"))
    return request.redirect("/jobs/imports", "done.undone", count)


def _back_to_review(request: Request, done: str, count: int) -> web.Response:
    path = f"/jobs/imports/{request.number('batch')}"
    return request.redirect(path, done, count, offset=request.offset)
