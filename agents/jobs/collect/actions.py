"""The work that timers run: one task, and one check of a watched source."""

import asyncio
import hashlib
import logging
import time
from contextlib import suppress
from itertools import starmap, zip_longest

from agents.jobs.collect.collector import Collector, Harvest, NoJobs
from agents.jobs.collect.reader import Reader
from agents.models.client import Models
from tools.browser.pool import Browsers
from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.batches import FINDINGS, Batches
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.review import choices_for
from tools.jobs.collecting.tasks import ACTIVE, Cancelled, Readings, Source, Task, Tasks
from tools.jobs.collecting.watches import Watch, Watches
from tools.jobs.importing.repeats import key_of
from tools.jobs.importing.report import Findings, Report
from tools.jobs.last_list import Entry, show
from tools.reply import Choice, Reply
from tools.services import Service
from tools.store.database import Interruption
from tools.store.files import Files
from tools.web.fetcher import Fetcher

AT_ONCE = 12  # more than one user may have running, so nobody takes every slot
JOBS_SHOWN = 5

log = logging.getLogger(__name__)


class Slots(Service):
    """A source is held in memory while it is collected, so only so many are at a time."""

    def __init__(self) -> None:
        self.free = asyncio.Semaphore(AT_ONCE)


async def run_collect_task(ctx: ToolContext, task_id: int) -> Reply | None:
    tasks = ctx.mine(Tasks)
    task = await tasks.get(task_id)
    if task.state not in ("done", "failed"):  # or a crash came between its end and its push
        await _take_back(ctx, task.batch)
    if task.state in ACTIVE:
        with suppress(Cancelled):
            async with ctx.shared(Slots).free:
                await _attempt(ctx, task_id)
        task = await tasks.get(task_id)
    if task.state == "cancelled":
        return None
    await ctx.chat.answered()  # a small file is done before the model has said that it began
    return await task_reply(ctx, task, brief=True)


async def task_reply(ctx: ToolContext, task: Task, *, brief: bool = False) -> Reply:
    text = wording.task_details(task, brief=brief)
    if task.state in ACTIVE:
        commands = {texts.PROGRESS: f"/task {task.id}", texts.CANCEL: f"/task cancel {task.id}"}
        return Reply(text, list(starmap(Choice, commands.items())))
    return Reply(text, await choices_for(ctx, task.batch) if task.batch else [])


async def _attempt(ctx: ToolContext, task_id: int) -> None:
    try:
        await _collect(ctx, task_id)
    except (Interruption, Cancelled):
        raise
    except Exception as error:
        columns = error.columns if isinstance(error, NoJobs) else ()
        findings = FINDINGS.dump_python(Findings(columns), mode="json") if columns else None
        await ctx.mine(Tasks).finish(
            task_id, "failed", _cause(error), batch=None, findings=findings
        )


async def _collect(ctx: ToolContext, task_id: int) -> None:
    tasks, batches = ctx.mine(Tasks), ctx.mine(Batches)

    async def reading(done: int, total: int, readings: Readings) -> None:
        await tasks.advance(task_id, done=done, total=total, readings=readings)

    async def saving(done: int, total: int) -> None:
        await tasks.advance(task_id, done=done, total=total)

    await tasks.advance(task_id, state="reading", done=0, total=0, batch=None)
    source, known = await tasks.work_of(task_id)
    harvest = await _harvest(ctx, source, Reader(ctx.shared(Models), known, reading))
    was_public = bool(source.redoes) and await batches.is_published(source.redoes or 0)
    batch = await batches.begin(source.name, publish=was_public)
    try:
        await tasks.advance(task_id, state="saving", done=0, total=0, batch=batch)
        report = await batches.save(
            harvest.extraction,
            source.name,
            batch=batch,
            afresh=bool(source.redoes),
            progress=saving,
        )
        fate = texts.KEPT_AS_DRAFTS if ctx.user.is_admin else texts.KEPT_PRIVATE
        result = await _account(ctx, report, texts.KEPT_PUBLIC if was_public else fate)
        rejected = wording.rejections(report.rejected)
        await tasks.finish(task_id, "done", result, batch=report.batch, rejected=rejected)
    except Interruption:
        raise
    except Exception:
        await _take_back(ctx, batch)
        raise
    if report.batch:
        await _take_back(ctx, source.redoes)


async def _take_back(ctx: ToolContext, batch: int | None) -> None:
    """A task saves all of its rows or none, which keeps its report exact."""
    if batch is not None:
        with suppress(ToolError):  # it was empty, or its owner has undone it
            await ctx.mine(Batches).undo(batch)


async def check_watched_source(ctx: ToolContext, watch_id: int) -> str | None:
    if not ctx.user.is_admin:
        ctx.chat.alert_admins(texts.WATCH_ORPHANED.format(watch=watch_id))
        return None
    watches = ctx.mine(Watches)
    watch, known = await watches.work_of(watch_id)
    reader = Reader(ctx.shared(Models), known)
    try:
        async with ctx.shared(Slots).free:
            harvest = await _harvest(ctx, Source(watch.url, watch.url), reader)
            news = await _follow(ctx, watch, harvest)
    except Interruption:
        raise
    except Exception as error:
        cause, news = _cause(error), None
    else:
        cause = ""
    readings = reader.readings or known
    await watches.record(watch_id, checked_at=time.time(), error=cause, readings=readings)
    await ctx.chat.answered()
    if bool(cause) != bool(watch.error):
        alert = texts.WATCH_BROKEN if cause else texts.WATCH_MENDED
        ctx.chat.alert_admins(alert.format(watch=watch, cause=cause))
    return news


async def _follow(ctx: ToolContext, watch: Watch, harvest: Harvest) -> str | None:
    """Bring the catalogue in line with the page, and say what changed."""
    postings = harvest.extraction.postings
    if not postings:
        raise ToolError(wording.rejections(harvest.extraction.rejected[:3]))
    digest, keys = await asyncio.to_thread(_fingerprints, harvest)
    report, closed = None, 0
    if digest != watch.digest:
        report = await ctx.mine(Batches).save(harvest.extraction, watch.url, publish=watch.publish)
    if harvest.complete:
        # The model may word a job differently from one time to the next.
        closed = await ctx.mine(Watches).close_missing(
            watch.url, lambda key, title: key in keys or (bool(title) and title in harvest.prose)
        )
    await ctx.mine(Watches).record(watch.id, digest=digest)
    lines = [texts.WATCH_CLOSED.format(count=closed)] if closed else []
    if report and report.batch:
        fate = texts.KEPT_PUBLIC if watch.publish else texts.KEPT_AS_DRAFTS
        lines.append(await _account(ctx, report, fate))
    return "\n".join([texts.WATCH_CHANGED.format(watch=watch), *lines]) if lines else None


def _fingerprints(harvest: Harvest) -> tuple[str, set[str]]:
    digest = hashlib.sha256()
    for posting in harvest.extraction.postings:
        digest.update(repr(posting).encode())
    return digest.hexdigest(), set(map(key_of, harvest.extraction.postings))


async def _harvest(ctx: ToolContext, source: Source, reader: Reader) -> Harvest:
    services = ctx.shared(Fetcher), ctx.shared(Browsers)
    collector = Collector(reader, *services, ctx.mine(Batches), source.company)
    if source.file_id is not None:
        file, content = await ctx.mine(Files).open(source.file_id)
        return await collector.from_content(content, file.name)
    if source.text:
        return await collector.from_content(source.text.encode(), url=source.url)
    try:
        return await collector.from_link(source.url)
    except ToolError as failure:
        if source.caption:  # a short post, whose link is only where to apply
            with suppress(NoJobs):
                return await collector.from_content(source.caption.encode())
        raise failure


async def _account(ctx: ToolContext, report: Report, fate: str) -> str:
    lines = [wording.counts(report)]
    if report.batch and (first := await ctx.mine(Batches).jobs(report.batch, limit=JOBS_SHOWN)):
        # A student goes on with "the second one", and an admin with ids.
        positions = await show(ctx, [Entry.of(job) for job in first if job.private])
        lines += starmap(wording.job_line, zip_longest(first, positions))
        lines += ["……" if report.created > JOBS_SHOWN else "", fate.format(batch=report.batch)]
    return "\n".join(filter(None, [*lines, *wording.findings(report)]))


def _cause(error: Exception) -> str:
    if isinstance(error, ToolError):
        return str(error)
    log.error("collecting failed", exc_info=error)
    return texts.CRASHED
