"""The tools that record applications and what becomes of them."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.tracker import applications, deadlines, events, tables, texts
from tools.jobs.tracker.application import (
    ACCEPTED,
    APPLIED,
    CLOSED,
    INTERVIEW,
    SAVED,
    Application,
    Post,
    Stage,
    Step,
    post_of,
)
from tools.jobs.tracker.choosing import listed_post, one_of, which_application
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.items import name_of, plans
from tools.jobs.tracker.names import is_named_in
from tools.jobs.tracker.parameters import Link, Name, Position, Round, Words
from tools.jobs.tracker.receipts import (
    cancel_choice,
    event_receipt,
    headline,
    receipt_of,
    reminder_times,
)
from tools.jobs.tracker.signing import sign, which_offer
from tools.reminders.store import reach_warning
from tools.reply import Choice, Reply
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows, read_rows
from tools.when import When, past_day, upcoming

LEFT_OVER_OFFERED = 3


@tool(idempotent=True, writes=True, max_calls=20)
async def track_application(
    ctx: ToolContext,
    company: Name = "",
    title: Name = "",
    position: Position = None,
    only_saved: Annotated[bool, "收藏，还没投"] = False,
    applied_on: str = "",
    closes_on: Annotated[str, "网申截止"] = "",
    url: Link = "",
    note: Words = "",
    job_id: Annotated[int | None, "岗位的 #编号"] = None,
) -> Reply:
    """记下一个投递或收藏。"""
    is_listed = job_id or position is not None
    if title and not (company or is_listed):
        raise ToolError(texts.WHICH_COMPANY)
    is_named = company and not is_listed
    target = Post(company, title) if is_named else await listed_post(ctx, position, company, job_id)
    stage = SAVED if only_saved else APPLIED
    return await track(ctx, target, stage, applied_on, closes_on, url=url, note=note)


async def track(
    ctx: ToolContext,
    target: Application | Post,
    stage: Stage,
    applied_on: str = "",
    closes_on: str = "",
    *,
    url: str = "",
    note: str = "",
) -> Reply:
    post, step = post_of(target), Step(stage, _moment_on(ctx, applied_on), note=note)
    if isinstance(target, Post) and not (post.title or post.job_id):
        fitting = await read_rows(ctx, lambda rows: applications.matching(rows, post))
        target = await one_of(ctx, fitting) if fitting else target
    closing = upcoming(closes_on, ctx.now()) if closes_on else None
    day = closing.start.date() if closing else post.closes_on
    post = replace(post, url=url or post.url, closes_on=day)

    def work(rows: UndoableRows) -> tuple[list[str], list[Choice], list[When]]:
        application, template = _tracked(rows, applications.find(rows, target), post, step)
        lines = [headline(template, application), *deadlines.cancel_needless(rows, application)]
        if closing and application.post.closes_on != day:
            lines.append(texts.CATALOGUE_DECIDES)
        if applied_on and (application.applied and application.applied.at.date()) != step.at.date():
            lines.append(texts.DAY_NOT_USED.format(which=application.handle, day=step.at.date()))
        if application.stage != SAVED:
            again = Choice(texts.AGAIN, f"/progress {application.handle} {APPLIED}")
            return lines, [again] * (application.stage in CLOSED), []
        event = deadlines.schedule_closing(rows, application)
        due = events.reminders_of(rows, event) if event else []
        lines.append(reminder_times(due) or _why_no_reminder(rows, application))
        return lines, [_applied_choice(rows, application)], due

    lines, choices, due = await change_rows(ctx, work)
    warnings = [closing.caveat if closing else "", *await reach_warning(ctx, due)]
    return replace(await receipt_of(ctx, [*lines, *warnings], choices), data=None)


@tool(max_calls=10, max_items=20)
async def update_application(
    ctx: ToolContext,
    company: Name = "",
    title: Name = "",
    position: Position = None,
    stage: Stage | None = None,
    round: Round = None,
    reply_by: Annotated[str, "offer 答复期限"] = "",
    note: Words = "",
) -> Reply:
    """记下投递的进展或备注。"""
    if not (stage or round or reply_by or note):
        raise ToolError(texts.NOTHING_TO_CHANGE)
    if stage == ACCEPTED and not (company or title) and position is None:
        return await update(ctx, await which_offer(ctx), stage, note=note)
    target = await which_application(ctx, company, title, position)
    return await update(ctx, target, stage or (INTERVIEW if round else None), round, note, reply_by)


async def update(
    ctx: ToolContext,
    target: Application | Post,
    stage: Stage | None,
    round: int | None = None,
    note: str = "",
    reply_by: str = "",
) -> Reply:
    if stage == ACCEPTED and ctx.channel.type != "mcp":  # its clients cannot be asked to confirm
        return await sign(ctx, target, note)
    due = upcoming(reply_by, ctx.now()) if reply_by else None

    def work(rows: UndoableRows) -> tuple[list[str], Reply, Event | None]:
        before = applications.find(rows, target)
        step = Step(stage or (before.stage if before else APPLIED), rows.now, round, note)
        if before is None:
            after, template = applications.create(rows, post_of(target), step), texts.TRACKED_LATE
        else:
            after = applications.record(rows, before, step)
            reopened = before.stage in CLOSED and after.stage not in CLOSED
            template = texts.REOPENED if reopened else texts.UPDATED
            template = texts.UNCHANGED if after == before and not due else template
        lines = [headline(template, after), step.remark and texts.REMARK.format(step.remark)]
        lines += deadlines.cancel_needless(rows, after)
        if stage == SAVED:
            deadlines.schedule_closing(rows, after)
        deadline = deadlines.schedule_reply(rows, after, due) if due else None
        return lines, _left_over(rows, after), deadline

    lines, left, deadline = await change_rows(ctx, work)
    if deadline:
        return await event_receipt(ctx, deadline, [*lines, texts.EVENT.format(event=deadline)])
    return await receipt_of(ctx, [*lines, left.text], left.choices)


@tool(max_calls=10)
async def correct_application(
    ctx: ToolContext,
    company: Name = "",
    title: Name = "",
    position: Position = None,
    new_company: Name = "",
    new_title: Name = "",
    applied_on: str = "",
    delete: bool = False,
) -> Reply:
    """改正或删除记录、取消收藏。"""
    if not (new_company or new_title or applied_on or delete):
        raise ToolError(texts.NOTHING_TO_CHANGE)
    target = await which_application(ctx, company, title, position)
    if delete:
        return await remove(ctx, target)
    return await correct(ctx, target, Post(new_company, new_title), applied_on)


async def correct(
    ctx: ToolContext, target: Application | Post, names: Post, applied_on: str = ""
) -> Reply:
    applied = Step(APPLIED, _moment_on(ctx, applied_on))

    def work(rows: UndoableRows) -> list[str]:
        known = applications.require(rows, target)
        company, title = names.company or known.post.company, names.title or known.post.title
        known = applications.update_post(
            rows, known, replace(known.post, company=company, title=title)
        )
        for event in events.ahead(rows, known.id):  # the first release's timers hold the old name
            events.put(rows, event)
        known = applications.redate(rows, known, applied) if applied_on else known
        return [headline(texts.UPDATED, known), *deadlines.cancel_needless(rows, known)]

    return replace(await receipt_of(ctx, await change_rows(ctx, work)), data=None)


async def remove(ctx: ToolContext, target: Application | Post) -> Reply:
    known = await read_rows(ctx, lambda rows: applications.require(rows, target))
    ctx.confirm(texts.DELETE.format(application=known))

    def work(rows: UndoableRows) -> None:
        for event in events.load(rows, tables.events.c.application_id == known.id):
            events.delete(rows, event)
        applications.delete(rows, known)

    await change_rows(ctx, work)
    return replace(await receipt_of(ctx, [texts.DELETED.format(application=known)]), data=None)


def _moment_on(ctx: ToolContext, day: str) -> datetime:
    """This time of day on a past `day`, such as 昨天. With no day, now."""
    now = ctx.now()
    return datetime.combine(past_day(day, now), now.timetz()) if day else now


def _tracked(
    rows: UndoableRows, known: Application | None, post: Post, step: Step
) -> tuple[Application, str]:
    if known is None:
        return applications.create(rows, post, step), texts.TRACKED
    closed_on = known.post.closes_on
    known = applications.update_post(rows, known, known.post.completed_by(post))
    if known.stage == SAVED and step.stage != SAVED:
        return applications.record(rows, known, step), texts.TRACKED
    if step.note:
        known = applications.record(rows, known, replace(known.last, at=step.at, note=step.note))
    return known, texts.ALREADY if known.post.closes_on == closed_on else texts.UPDATED


def _why_no_reminder(rows: UndoableRows, saved: Application) -> str:
    day = saved.post.closes_on
    if day is None:
        return texts.NO_CLOSING
    return texts.CLOSES_TODAY if day >= rows.now.date() else texts.CLOSED_ALREADY


def _applied_choice(rows: UndoableRows, saved: Application) -> Choice:
    """The 已投递 button. If the message saved several jobs, it leads to their list."""
    written = rows.own_change().ids_in(tables.applications)
    is_alone = written <= {saved.id}
    return Choice(
        texts.APPLIED, f"/applied {saved.handle}" if is_alone else f"/applications {SAVED}"
    )


def _left_over(rows: UndoableRows, application: Application) -> Reply:
    """Plans that name a closed application's company, and were never tied to it."""
    if application.stage not in CLOSED:
        return Reply("")
    loose = [each for each in plans(rows) if not (isinstance(each, Event) and each.application_id)]
    naming = [each for each in loose if is_named_in(application.post.company, name_of(each))]
    shown = naming[:LEFT_OVER_OFFERED]
    text = "\n".join(texts.LEFT_OVER.format(plan) for plan in shown)
    return Reply(text, [cancel_choice(plan) for plan in shown])
