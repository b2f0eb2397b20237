"""Looking over what was collected: listing, correcting, publishing and undoing.

The model that calls these tools has read pages and files, so what others would notice, or what
cannot be taken back, waits for the user's yes.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.collecting import texts
from tools.jobs.collecting.receipts import final_receipt
from tools.jobs.collecting.watches import Watches
from tools.jobs.collecting.wording import batch_line, job_line
from tools.jobs.job import UNLISTED
from tools.jobs.keeping.accounts import Batch
from tools.jobs.keeping.decisions import Decisions, changes_for
from tools.jobs.last_list import handle
from tools.jobs.normalise.posting import FIELDS
from tools.jobs.normalise.written import written
from tools.reply import Choice, Reply
from tools.text import shortened
from tools.tool import tool

PAGE = 10
MAX_NAMED = 50

BatchId = Annotated[int, "批次编号"]

_BULK_SECONDS = 120


@tool(idempotent=True)
async def list_batches(ctx: ToolContext) -> Reply:
    """列出最近导入的批次。"""
    found = await ctx.mine(Batches).recent(PAGE)
    data = [{name: value for name, value in vars(b).items() if name != "waiting"} for b in found]
    return Reply("\n".join(map(batch_line, found)) or texts.NO_TASKS, data=data)


@tool(idempotent=True)
async def list_collected(
    ctx: ToolContext,
    batch: Annotated[int | None, "不填则列出所有草稿"] = None,
    page: int = 1,
) -> Reply:
    """列出一个批次里的岗位。"""
    offset = max(page - 1, 0) * PAGE
    found = await ctx.mine(Batches).jobs(batch, drafts=batch is None, limit=PAGE + 1, offset=offset)
    lines, more = [job_line(job) for job in found[:PAGE]], len(found) > PAGE
    choices = await choices_for(ctx, batch, browsing=True) if batch and found else []
    if more and batch and ctx.user.is_admin:
        choices.insert(0, Choice(texts.NEXT_PAGE, f"/drafts {batch} {max(page, 1) + 1}"))
    return Reply("\n".join(lines) or texts.EMPTY_PAGE, choices, data={"jobs": lines, "more": more})


@tool(idempotent=True, writes=True, max_calls=6)
async def correct_job(
    ctx: ToolContext,
    job_id: int,
    changes: Annotated[dict[str, str], f"字段到新内容。字段：{' '.join(FIELDS)}"],
) -> Reply:
    """修改一个导入的岗位。"""
    decisions = ctx.mine(Decisions)
    job = await decisions.job(job_id)
    old, new = written(job), written(replace(job, **changes_for(changes, decisions.today())))
    changed = [field for field in changes if old[field] != new[field]]
    if not changed:
        return Reply(texts.UNCHANGED, data=job_line(job))
    lines = [_change(field, old[field], new[field]) for field in changed]
    if not job.private and job.status not in UNLISTED:
        ctx.confirm("\n".join([texts.CORRECT_QUESTION, job_line(job), *lines]))
    corrected = job_line(await decisions.correct(job_id, changes))
    back = "；".join(f"{FIELDS[field]}={old[field]}" for field in changed)
    text = "\n".join([texts.CORRECTED.format(job=corrected), *lines])
    undo = texts.CHANGE_BACK, f"/correct {handle(job_id)} {back}"
    receipt = await final_receipt(ctx, text, texts.CORRECTING.format(job=job_id), undo)
    return replace(receipt, data=corrected)


@tool(idempotent=True, writes=True, timeout=_BULK_SECONDS, admins_only=True)
async def publish_drafts(
    ctx: ToolContext,
    batch: BatchId,
    job_ids: Annotated[list[int] | None, "不填则发布整批"] = None,
) -> Reply:
    """把草稿发布给所有人。"""
    drafts = await _drafts(ctx, batch, job_ids)
    question = texts.PUBLISH_QUESTION.format(batch=await _named(ctx, batch), count=len(drafts))
    ctx.confirm("\n".join([question, *await _lines(ctx, drafts)]))
    return await publish_now(ctx, batch, drafts)


async def publish_now(ctx: ToolContext, batch: int, job_ids: Sequence[int] | None) -> Reply:
    drafts = await _drafts(ctx, batch, job_ids)
    text = texts.PUBLISHED.format(count=await ctx.mine(Batches).publish(batch, drafts))
    undo = texts.UNDO_IMPORT, f"/batch {batch} undo"
    return await final_receipt(ctx, text, texts.PUBLISHING.format(batch=batch), undo)


@tool(idempotent=True, writes=True)
async def discard_jobs(ctx: ToolContext, job_ids: Annotated[list[int], "岗位编号"]) -> Reply:
    """删除导入的岗位或草稿。"""
    decisions, ids = ctx.mine(Decisions), list(dict.fromkeys(job_ids))
    if not 0 < len(ids) <= MAX_NAMED:
        raise ToolError(texts.HOW_MANY_JOBS.format(limit=MAX_NAMED))
    found = [await decisions.job(each) for each in ids]
    ctx.confirm("\n".join([texts.DISCARD_QUESTION.format(count=len(ids)), *map(job_line, found)]))
    count = await decisions.discard(ids)
    text, name = texts.DISCARDED.format(count=count), texts.DISCARDING.format(count=count)
    if any(job.private for job in found):
        return await final_receipt(ctx, text, name)
    undo = texts.RESTORE, f"/restore {_ids(ids)}"
    return await final_receipt(ctx, text + texts.STAY_OUT, name, undo)


async def restore_jobs(ctx: ToolContext, job_ids: list[int]) -> Reply:
    if not (count := await ctx.mine(Decisions).restore(job_ids)):
        raise ToolError(texts.NOTHING_TO_RESTORE)
    text, name = texts.RESTORED.format(count=count), texts.RESTORING.format(count=count)
    return await final_receipt(ctx, text, name, (texts.DISCARD, f"/discard {_ids(job_ids)}"))


@tool(timeout=_BULK_SECONDS, max_calls=1)
async def undo_batch(ctx: ToolContext, batch: BatchId) -> Reply:
    """撤销一次导入。"""
    effect = await ctx.mine(Batches).effect_of_undoing(batch)
    source = (await ctx.mine(Batches).get(batch)).source
    is_watched = ctx.user.is_admin and await ctx.mine(Watches).at(source)
    question = texts.UNDO_QUESTION.format(batch=await _named(ctx, batch), count=effect.deleted)
    counts = {
        texts.SOME_PUBLIC: effect.public,
        texts.SOME_STAY: effect.kept,
        texts.SOME_UNPUBLISHED: effect.unpublished,
    }
    question += "".join(text.format(count=count) for text, count in counts.items() if count)
    ctx.confirm(question + (texts.STILL_WATCHED if is_watched and effect.deleted else ""))
    return await undo_now(ctx, batch)


async def undo_now(ctx: ToolContext, batch: int) -> Reply:
    text = texts.UNDONE.format(count=await ctx.mine(Batches).undo(batch), batch=batch)
    return await final_receipt(ctx, text, texts.UNDOING.format(batch=batch))


async def choices_for(ctx: ToolContext, batch: int, *, browsing: bool = False) -> list[Choice]:
    """The buttons for a batch. There are none if it has been undone."""
    try:
        waiting = (await ctx.mine(Batches).get(batch)).waiting
    except ToolError:
        return []
    look = [] if browsing else [Choice(texts.SEE_DRAFTS, f"/drafts {batch}")]
    drafts = [*look, Choice(texts.PUBLISH_ALL, f"/batch {batch} publish")] if waiting else []
    return [*drafts, Choice(texts.UNDO_IMPORT, f"/batch {batch} undo")]


async def _drafts(ctx: ToolContext, batch: int, job_ids: Sequence[int] | None) -> Sequence[int]:
    if drafts := await ctx.mine(Batches).drafts(batch, job_ids):
        return drafts
    raise ToolError(texts.NO_SUCH_DRAFTS.format(batch=batch) if job_ids else texts.NO_DRAFTS)


async def _named(ctx: ToolContext, batch: int) -> Batch:
    found = await ctx.mine(Batches).get(batch)
    return replace(found, source=shortened(found.source, 60))


async def _lines(ctx: ToolContext, ids: Sequence[int]) -> list[str]:
    shown = [job_line(await ctx.mine(Batches).job(each)) for each in ids[:3]]
    return [*shown, "……"] if ids[3:] else shown


def _change(field: str, old: str, new: str) -> str:
    old, new = (shortened(text, 300) or texts.BLANK for text in (old, new))
    return texts.CHANGE.format(label=FIELDS[field], old=old, new=new)


def _ids(ids: Sequence[int]) -> str:
    return " ".join(map(handle, ids))


REVIEW_TOOLS = (list_batches, list_collected, correct_job, publish_drafts, discard_jobs, undo_batch)
