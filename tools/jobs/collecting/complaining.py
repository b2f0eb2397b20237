"""Reporting a job as closed or suspicious."""

from typing import Annotated

from tools.context import ToolContext
from tools.jobs.collecting import texts
from tools.jobs.collecting.receipts import final_receipt
from tools.jobs.job import Job
from tools.jobs.keeping.complaints import Complaints, Kind
from tools.jobs.last_list import Entry, JobId, Position, handle, job_named, pick_job
from tools.reply import Choice, Reply
from tools.tool import tool

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["closed", "已截止", "截止", "已关闭"], "closed"),
    **dict.fromkeys(["suspicious", "可疑", "诈骗"], "suspicious"),
}


@tool(idempotent=True, writes=True)
async def report_job(
    ctx: ToolContext,
    kind: Kind,
    position: Position = None,
    job_id: JobId = None,
    note: Annotated[str, "原因"] = "",
) -> Reply:
    """向管理员举报已截止或可疑的岗位。"""
    return await _report(ctx, await pick_job(ctx, position, job_id), kind, note)


async def report_command(ctx: ToolContext, argument: str) -> Reply:
    reference, word, *note = [*argument.split(maxsplit=2), "", ""][:3]
    job = await job_named(ctx, reference)
    if kind := _KINDS.get(word.lower()):
        return await _report(ctx, job, kind, "".join(note))
    said = " ".join([word, *note]).strip()[:150]
    labels = texts.COMPLAINT_KINDS.items()
    choices = [Choice(label, f"/report {handle(job.id)} {kind} {said}") for kind, label in labels]
    return Reply(texts.WHAT_IS_WRONG.format(job=Entry.of(job).label), choices)


async def _report(ctx: ToolContext, job: Job, kind: Kind, note: str) -> Reply:
    await ctx.mine(Complaints).make(job, kind, note)
    name = Entry.of(job).label
    text = texts.COMPLAINED.format(job=name, kind=texts.COMPLAINT_KINDS[kind])
    return await final_receipt(ctx, text, texts.COMPLAINING.format(job=name))
