"""The tools that record applications and what becomes of them."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.last_list import Position
from tools.jobs.tracker import applications, events, tables, texts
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
from tools.jobs.tracker.choosing import Company, Name, Title, listed_post, which_application
from tools.jobs.tracker.events import Event
from tools.jobs.tracker.planning import Link, Round, confirmation
from tools.reminders.tools import Words
from tools.text import spelled_date
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows
from tools.undo_log import undo as undo
from tools.when import past_day, upcoming

AppliedOn = Annotated[str, "投递的日子，照抄原话，如“昨天”“上周三”"]
Note = Annotated[Words, "备注，如“内推”“一面通过”“25k×15”"]


@tool(idempotent=True, writes=True, max_calls=20)
async def track_application(
    ctx: ToolContext,
    company: Company = "",
    title: Title = "",
    position: Position = None,
    only_saved: Annotated[bool, "只是收藏，还没投"] = False,
    applied_on: AppliedOn = "",
    closes_on: Annotated[str, "网申截止日期，照抄原话"] = "",
    url: Link = "",
    note: Note = "",
) -> str:
    """记下一个新的投递或收藏，一个岗位调用一次。列表里的岗位只填 position，其他的填公司和岗位。
    已经记过的不会重复。"""
    if position is None and title and not company:
        raise ToolError(texts.WHICH_COMPANY)
    named = position is None and company
    target = Post(company, title) if named else await listed_post(ctx, position, company)
    post = post_of(target)
    closing = upcoming(closes_on, ctx.now()).start.date() if closes_on else post.closes_on
    post = replace(post, url=url or post.url, closes_on=closing)
    step = Step(SAVED if only_saved else APPLIED, _moment(ctx, applied_on), note=note)

    def work(rows: UndoableRows) -> str:
        known = applications.known(rows, target)
        if known is None:
            return _news(texts.TRACKED, applications.create(rows, post, step))
        known = applications.describe(rows, known, known.post.completed_by(post))
        if known.stage == SAVED and not only_saved:
            return _news(texts.TRACKED, applications.record(rows, known, step))
        if note:
            known = applications.record(rows, known, replace(known.last, at=step.at, note=note))
        return _news(texts.ALREADY_CLOSED if known.stage in CLOSED else texts.ALREADY, known)

    return await change_rows(ctx, work)


@tool(max_calls=10, max_items=20)
async def update_application(
    ctx: ToolContext,
    company: Company = "",
    title: Title = "",
    position: Position = None,
    stage: Annotated[
        Stage | None, "现在到了哪一步。oc、意向是口头offer；挂了、感谢信是被拒"
    ] = None,
    round: Round = None,
    reply_by: Annotated[str, "offer 的答复期限，照抄原话。会自动提醒"] = "",
    note: Note = "",
) -> list[str]:
    """记下一个投递的进展或备注。没记过的公司会新建；已结束的填上新阶段就重新开启；
    被拒或放弃会取消它的日程和提醒。约了具体时间的笔试面试改用 add_event。"""
    if not (stage or round or reply_by or note):
        raise ToolError(texts.NOTHING_TO_CHANGE)
    target = await which_application(ctx, company, title, position)
    stage = stage or (INTERVIEW if round else None)

    def work(rows: UndoableRows) -> tuple[list[str], Event | None]:
        before = applications.known(rows, target)
        step = Step(stage or (before.stage if before else APPLIED), rows.now, round, note)
        if before is None:
            after, news = applications.create(rows, post_of(target), step), texts.TRACKED_LATE
        else:
            after = applications.record(rows, before, step)
            reopened = before.stage in CLOSED and after.stage not in CLOSED
            news = texts.REOPENED if reopened else texts.UPDATED
        lines = [_news(news, after), *_call_off(rows, after)]
        return lines, _expect_reply(rows, after, reply_by) if reply_by else None

    lines, deadline = await change_rows(ctx, work)
    return [*lines, *(await confirmation(ctx, deadline) if deadline else [])]


@tool(max_calls=10)
async def correct_application(
    ctx: ToolContext,
    company: Company = "",
    title: Title = "",
    position: Position = None,
    new_company: Name = "",
    new_title: Name = "",
    applied_on: AppliedOn = "",
    delete: Annotated[bool, "删掉这条记录，或取消收藏"] = False,
) -> str:
    """改正记错的公司、岗位或投递日期，或删除一条记录。company 和 title 填现在记着的。"""
    if not (new_company or new_title or applied_on or delete):
        raise ToolError(texts.NOTHING_TO_CHANGE)
    target = await which_application(ctx, company, title, position)
    applied = Step(APPLIED, _moment(ctx, applied_on))

    def work(rows: UndoableRows) -> str:
        known = applications.known(rows, target)
        if known is None:
            raise ToolError(texts.APPLICATION_GONE)
        if delete:
            for event in events.load(rows, tables.events.c.application_id == known.id):
                events.delete(rows, event)
            applications.delete(rows, known)
            return texts.DELETED.format(application=known)
        post = known.post
        post = replace(post, company=new_company or post.company, title=new_title or post.title)
        known = applications.describe(rows, known, post)
        for event in events.ahead(rows, known.id):  # their reminders name the company
            events.put(rows, event)
        known = applications.redate(rows, known, applied) if applied_on else known
        return _news(texts.UPDATED, known)

    return await change_rows(ctx, work)


def _moment(ctx: ToolContext, day: str) -> datetime:
    now = ctx.now()
    return datetime.combine(past_day(day, now), now.timetz()) if day else now


def _news(template: str, application: Application) -> str:
    applied = application.applied
    details = [texts.APPLIED_ON.format(spelled_date(applied.at.date()))] if applied else []
    if application.stage == SAVED and application.post.closes_on:
        details.append(texts.CLOSES_ON.format(spelled_date(application.post.closes_on)))
    return template.format(application="，".join([str(application), *details]))


def _call_off(rows: UndoableRows, application: Application) -> list[str]:
    """Closing ends all that was planned. Accepting ends only the wait for a reply."""
    needless = [
        event
        for event in events.ahead(rows, application.id)
        if application.stage in CLOSED
        or (application.stage == ACCEPTED and event.name == texts.REPLY_DUE)
    ]
    for event in needless:
        events.delete(rows, event)
    return [texts.EVENT_CANCELLED.format(event=event) for event in needless]


def _expect_reply(rows: UndoableRows, application: Application, by: str) -> Event:
    when = replace(upcoming(by, rows.now), deadline=True)
    for event in events.ahead(rows, application.id):
        if event.name == texts.REPLY_DUE:
            return events.put(rows, replace(event, when=when))
    return events.put(rows, Event(texts.REPLY_DUE, when).of(application))
