"""The work that timers run: one task, and an admin's check of a watched source."""

import asyncio
from contextlib import suppress
from itertools import starmap, zip_longest

from agents.jobs.collect.collector import Collector, NoJobs
from agents.jobs.collect.reader import Reader
from agents.jobs.collect.rounds import Rounds, cause_of
from agents.models.client import Models
from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.following import Harvest
from tools.jobs.collecting.review import choices_for
from tools.jobs.collecting.tasks import ACTIVE, Cancelled, Readings, Source, Task, Tasks
from tools.jobs.collecting.watches import Watches
from tools.jobs.importing.report import Findings, Report
from tools.jobs.keeping.accounts import FINDINGS
from tools.jobs.last_list import Entry, show
from tools.reply import Choice, Reply
from tools.services import Service
from tools.store.database import Interruption
from tools.store.files import Files

AT_ONCE = 12  # more than one user may have running, so nobody takes every slot
JOBS_SHOWN = 5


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
            task_id, "failed", cause_of(error), batch=None, findings=findings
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


async def check_watched_source(ctx: ToolContext, watch_id: int) -> Reply | None:
    """A reading that an admin asked for. They hear of it if anything has changed."""
    watches = ctx.mine(Watches)
    before = await watches.get(watch_id)
    async with ctx.shared(Slots).free:
        outcome = await Rounds(ctx.shared).read(watch_id)
    await ctx.chat.answered()
    if outcome.error:
        return Reply(texts.WATCH_BROKEN.format(watch=before, cause=outcome.error))
    lines = [texts.WATCH_MENDED.format(watch=before)] if before.error else []
    if outcome.caveat:
        lines.append(texts.WATCH_DOUBTED.format(watch=before, caveat=outcome.caveat))
    report = outcome.report if outcome.created or outcome.updated or not before.checked_at else None
    if report or outcome.closed:
        lines.append(texts.WATCH_CHANGED.format(watch=before))
    if outcome.closed:
        lines.append(texts.WATCH_CLOSED.format(count=outcome.closed))
    if report:
        fate = texts.KEPT_PUBLIC if before.publish else texts.KEPT_AS_DRAFTS
        lines.append(await _account(ctx, report, fate))
    choices = await choices_for(ctx, report.batch) if report and report.batch else []
    return Reply("\n".join(lines), choices) if lines else None


async def _harvest(ctx: ToolContext, source: Source, reader: Reader) -> Harvest:
    collector = Collector(reader, ctx.shared, ctx.mine(Batches), source.company, source.experienced)
    if source.file_id is not None:
        file, content = await ctx.mine(Files).open(source.file_id)
        return await collector.from_content(content, file.name)
    if source.text:
        return await collector.from_content(source.text.encode(), url=source.url)
    try:
        return await collector.once_from_link(source.url)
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
