"""The tools that add, move and cancel events."""

from dataclasses import replace
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.last_list import Position
from tools.jobs.tracker import applications, events, texts
from tools.jobs.tracker.application import APPLIED, INTERVIEW, Application, Post, Step, post_of
from tools.jobs.tracker.choosing import Name, Title, which_application, which_plan
from tools.jobs.tracker.events import DEFAULT_LEADS, Event
from tools.reminders.store import Reminder, reach_warning
from tools.reminders.tools import NewTime, Words, change_reminder
from tools.text import spelled_date
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows, read_rows
from tools.when import When, duration, upcoming

Link = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), "链接，原样照抄"]
Round = Annotated[int | None, Field(ge=1, le=99), "第几轮面试。“三面挂了”是 3；没说就不填"]
Place = Annotated[Words, "地点、会议号、口令、要带的东西"]
Leads = Annotated[
    list[str] | None,
    Field(max_length=5),
    '每次提前多久提醒，如 ["1天", "15分钟"] 或 ["不提醒"]。用户没说就不填',
]


@tool(max_calls=6)
async def add_event(
    ctx: ToolContext,
    when: Annotated[str, "照抄原文里的时间：“周五下午三点”“11月5日 19:00-21:00”“48小时内”"],
    stage: Annotated[Literal["测评", "笔试", "面试"] | None, "属于哪个环节"] = None,
    round: Round = None,
    name: Annotated[Name, "stage 说不清时的名称，如“HR面”“宣讲会”“体检”"] = "",
    company: Annotated[Name, "公司，不知道就不填"] = "",
    title: Title = "",
    position: Position = None,
    link: Link = "",
    place: Place = "",
    remind_before: Leads = None,
) -> list[str]:
    """记下一场测评、笔试、面试或其他日程，包括粘贴来的通知。它会推进对应的投递、检查时间冲突，
    并默认在一天前和一小时前提醒，不用再调别的工具。"""
    stage = stage or ("面试" if round else None)
    if not (stage or name):
        raise ToolError(texts.WHICH_EVENT)
    step = Step(stage or APPLIED, ctx.now(), round if stage == INTERVIEW else None)
    leads = _leads(remind_before, DEFAULT_LEADS)
    event = Event(name or step.name, upcoming(when, ctx.now()), link, place, leads)
    target = None
    if stage and (company or position is not None):
        target = await which_application(ctx, company, title, position)
    elif company not in event.name:  # a 宣讲会 is no sign of having applied
        event = replace(event, name=f"{company} {event.name}")
    counted = "内" in when  # 48小时内 runs from when the notice was first pasted

    def work(rows: UndoableRows) -> tuple[list[str], Event]:
        earlier = _earlier_version(rows, event, target, only_one=counted or bool(step.round))
        if earlier:
            time = earlier.when if counted else event.when
            merged = _revised(earlier, time, link, place, remind_before)
            return [texts.SAME_EVENT], events.put(rows, merged)
        return _invite(rows, event, target, step) if target else ([], events.put(rows, event))

    lines, stored = await change_rows(ctx, work)
    return [*lines, *await confirmation(ctx, stored)]


@tool(max_calls=10)
async def change_plan(
    ctx: ToolContext,
    keyword: Annotated[Name, "用来找到它的词，空格分开，如“美团 二面”“刷题”"] = "",
    position: Position = None,
    when: NewTime = "",
    text: Annotated[Name, "新的名称或提醒内容"] = "",
    link: Link = "",
    place: Place = "",
    remind_before: Leads = None,
    cancel: bool = False,
) -> list[str]:
    """改动或取消一项日程或提醒。日程的提醒会跟着动。keyword 和 position 都不填，指刚设的那一项。"""
    if not (when or text or link or place or remind_before or cancel):
        raise ToolError(texts.NOTHING_TO_CHANGE)
    plan = await which_plan(ctx, keyword, position)
    if isinstance(plan, Reminder):
        return await change_reminder(ctx, plan.id, when, text, cancel)

    def work(rows: UndoableRows) -> Event:
        event = events.get(rows, plan.id)
        if cancel:
            events.delete(rows, event)
            return event
        time = upcoming(when, rows.now, moving=event.when) if when else event.when
        renamed = replace(event, name=text or event.name)
        return events.put(rows, _revised(renamed, time, link, place, remind_before))

    event = await change_rows(ctx, work)
    return [texts.EVENT_CANCELLED.format(event=event)] if cancel else await confirmation(ctx, event)


async def confirmation(ctx: ToolContext, event: Event) -> list[str]:
    """All that the user should hear of an event that has just been set."""
    due, clashes = await read_rows(
        ctx, lambda rows: (events.reminders_of(rows, event), events.clashes(rows, event))
    )
    unreminded = texts.TOO_SOON_TO_REMIND if event.leads else texts.NO_REMINDERS
    return [
        texts.EVENT.format(event=event),
        reminder_times(due) or unreminded,
        *(texts.CLASH.format(when=other.when, title=other.title) for other in clashes),
        *await reach_warning(ctx, due),
    ]


def reminder_times(due: list[Reminder]) -> str:
    times = "、".join(spelled_date(reminder.when.start) for reminder in due)
    return times and texts.REMINDS_AT.format(times)


def _invite(
    rows: UndoableRows, event: Event, target: Application | Post, step: Step
) -> tuple[list[str], Event]:
    step = replace(step, note=f"{event.name} {event.when}")
    if known := applications.known(rows, target):
        application, news = applications.advance(rows, known, step), texts.UPDATED
    else:
        application, news = applications.create(rows, post_of(target), step), texts.TRACKED_LATE
    return [news.format(application=application)], events.put(rows, event.of(application))


def _earlier_version(
    rows: UndoableRows, event: Event, target: Application | Post | None, *, only_one: bool
) -> Event | None:
    """The same notice pasted again. If an application has `only_one` so named, at any time."""
    known = applications.known(rows, target) if target else None
    for other in events.ahead(rows):
        same_time, same_name = other.when.start == event.when.start, other.name == event.name
        if known and other.application_id == known.id:
            if (same_time and (same_name or event.is_sitting)) or (same_name and only_one):
                return other
        elif not (target or other.application_id) and same_time and same_name:
            return other
    return None


def _revised(event: Event, when: When, link: str, place: str, leads: list[str] | None) -> Event:
    link, place = link or event.link, place or event.place
    return replace(event, when=when, link=link, place=place, leads=_leads(leads, event.leads))


def _leads(given: list[str] | None, otherwise: tuple[int, ...]) -> tuple[int, ...]:
    """An empty list is not "none": many models send one for whatever they were not told."""
    if not given:
        return otherwise
    return tuple(duration(lead) // timedelta(minutes=1) for lead in given if lead != "不提醒")
