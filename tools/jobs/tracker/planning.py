"""The tools that add, move and cancel events and reminders."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Literal

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.tracker import applications, deadlines, events, texts
from tools.jobs.tracker.application import (
    INTERVIEW,
    ROUNDS,
    UNDER_WAY,
    Application,
    Post,
    Stage,
    Step,
    is_round_name,
    post_of,
)
from tools.jobs.tracker.choosing import last_changed, which_application, which_plan
from tools.jobs.tracker.event import DEFAULT_LEADS, Event
from tools.jobs.tracker.items import Plan
from tools.jobs.tracker.names import is_named_in
from tools.jobs.tracker.parameters import Link, Name, Position, Round, Time, Words
from tools.jobs.tracker.receipts import (
    application_line,
    cancel_choice,
    event_receipt,
    receipt_of,
    reminder_receipt,
)
from tools.reminders import store as reminders
from tools.reminders import texts as reminder_texts
from tools.reminders.store import Reminder
from tools.reply import Choice, Reply
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows
from tools.when import duration, upcoming

Leads = Annotated[list[str] | None, "如 1小时、不提醒"]

MAX_LEADS = 5
MAX_LEAD = timedelta(days=366)
OWNERS_OFFERED = 3
STILL_TALKING = timedelta(hours=1)  # a bare 周五面试 belongs to an application changed this lately


@tool(max_calls=6)
async def add_event(
    ctx: ToolContext,
    when: Time,
    stage: Literal["测评", "笔试", "面试"] | None = None,
    round: Round = None,
    name: Annotated[Name, "如 HR面、宣讲会"] = "",
    company: Name = "",
    title: Name = "",
    position: Position = None,
    link: Link = "",
    place: Annotated[Words, "地点、会议号"] = "",
    remind_before: Leads = None,
) -> Reply:
    """记下要参加的事。自动推进投递、查冲突、设提醒。"""
    step = _step_for(stage, round, name, ctx.now())
    if not (name := name or (step.name if step else "")):
        raise ToolError(texts.WHICH_EVENT)
    event = new_event(ctx, name, when, link, place, remind_before)
    if not step:  # a 宣讲会 is no sign of having applied
        named = name if company in name else f"{company} {name}"
        return await plan_event(ctx, replace(event, name=named))
    is_named = company or position is not None
    target = await which_application(ctx, company, title, position) if is_named else None
    return await plan_event(ctx, event, step, target)


def new_event(
    ctx: ToolContext, name: str, when: str, link: str, place: str, leads: list[str] | None
) -> Event:
    return Event(name, upcoming(when, ctx.now()), link, place, _leads(leads, DEFAULT_LEADS))


async def plan_event(
    ctx: ToolContext,
    event: Event,
    step: Step | None = None,
    target: Application | Post | None = None,
) -> Reply:
    """Store the event, or update it if it is known. `step` is the stage that it stands for."""

    def work(rows: UndoableRows) -> tuple[Event, list[str], Reply | None]:
        known = applications.find(rows, target) if target else None
        if earlier := _earlier_version(rows, event, step, target and (known or target)):
            stored = events.put(rows, _merged(earlier, event))
            _advance_if_renamed(rows, earlier, stored)
            heading = texts.SAME_EVENT if stored == earlier else texts.EVENT_CHANGED
            return stored, [heading.format(event=stored), application_line(rows, stored)], None
        owner = target or (step and _in_conversation(rows, event))
        if not (step and owner):
            stored = events.put(rows, event)
            owners = _ask_whose(rows, stored) if step else _untied_warning(rows, stored)
            return stored, [texts.EVENT.format(event=stored)], owners
        stored, lines = _invite(rows, event, owner, step)
        said = [texts.EVENT.format(event=stored), *lines, texts.GUESSED * (not target)]
        return stored, said, _same_name_warning(rows, stored)

    return await event_receipt(ctx, *await change_rows(ctx, work))


async def attach(ctx: ToolContext, event: Event, application: Application | Post) -> Reply:
    """Tie an event that has no application to this one."""

    def work(rows: UndoableRows) -> tuple[Event, list[str]]:
        current = events.get(rows, event.id)
        if current.application_id:
            owner = applications.get(rows, current.application_id)
            if owner != applications.find(rows, application):
                raise ToolError(texts.OTHER_OWNER.format(owner.post))
            return current, [
                texts.EVENT_UNCHANGED.format(event=current),
                application_line(rows, current),
            ]
        step = Step.mentioned_in(current.name, rows.now) or Step(INTERVIEW, rows.now)
        stored, lines = _invite(rows, current, application, step)
        return stored, [texts.EVENT_CHANGED.format(event=stored), *lines]

    return await event_receipt(ctx, *await change_rows(ctx, work))


@tool(max_calls=6)
async def set_reminder(ctx: ToolContext, text: Words, when: Time) -> Reply:
    """到点发一句话，可重复。"""
    time = upcoming(when, ctx.now())
    reminder = await change_rows(ctx, lambda rows: reminders.add(rows, text, time))
    return await reminder_receipt(ctx, reminder_texts.SET, reminder)


@tool(max_calls=10)
async def change_plan(
    ctx: ToolContext,
    keyword: Annotated[Name, "如“美团 二面”；刚设的不填"] = "",
    position: Position = None,
    when: Annotated[str, "如 四点、推迟半小时"] = "",
    text: Annotated[Name, "新名称或内容"] = "",
    link: Link = "",
    place: Words = "",
    remind_before: list[str] | None = None,
    cancel: bool = False,
) -> Reply:
    """改或取消日程、提醒。"""
    if not (when or text or link or place or remind_before or cancel):
        raise ToolError(texts.NOTHING_TO_CHANGE)
    plan = await which_plan(ctx, keyword, position)
    if cancel:
        return await cancel_plan(ctx, plan)
    return await revise(ctx, plan, when, remind_before, text=text, link=link, place=place)


async def cancel_plan(ctx: ToolContext, plan: Plan) -> Reply:
    def work(rows: UndoableRows) -> str:
        if isinstance(plan, Reminder):
            return reminder_texts.CANCELLED.format(reminder=reminders.remove(rows, plan.id))
        events.delete(rows, event := events.get(rows, plan.id))
        return texts.EVENT_CANCELLED.format(event=event)

    return await receipt_of(ctx, [await change_rows(ctx, work)], about=plan)


async def revise(
    ctx: ToolContext,
    plan: Plan,
    when: str = "",
    leads: list[str] | None = None,
    *,
    text: str = "",
    link: str = "",
    place: str = "",
) -> Reply:
    if isinstance(plan, Reminder):
        if leads == [texts.NEVER] and not (when or text):
            return await cancel_plan(ctx, plan)
        if link or place or (leads and (when or len(_leads(leads, ())) != 1)):
            raise ToolError(texts.ONLY_A_REMINDER)
        when = when or "".join(texts.EARLIER_BY.format(each) for each in _leads(leads, ()))
        changed = await change_rows(ctx, lambda rows: reminders.change(rows, plan.id, when, text))
        return await reminder_receipt(ctx, reminder_texts.CHANGED, changed)

    def work(rows: UndoableRows) -> tuple[Event, list[str]]:
        old = events.get(rows, plan.id)
        time = upcoming(when, rows.now, moving=old.when) if when else old.when
        new = replace(old, name=text or old.name, when=time, leads=_leads(leads, old.leads))
        if old.is_closing and when:
            _move_closing(rows, new)
        new = events.put(rows, replace(new, link=link or old.link, place=place or old.place))
        _advance_if_renamed(rows, old, new)
        heading = texts.EVENT_UNCHANGED if new == old else texts.EVENT_CHANGED
        return new, [heading.format(event=new), application_line(rows, new)]

    return await event_receipt(ctx, *await change_rows(ctx, work))


def _step_for(stage: Stage | None, round: int | None, name: str, now: datetime) -> Step | None:
    """The test or interview that an event is. A name such as 二面 supplies what was not given."""
    if (named := Step.named(name, now)) and named.stage in ROUNDS:
        stage, round = stage or named.stage, round or named.round
    stage = stage or (INTERVIEW if round else None)
    return Step(stage, now, round if stage == INTERVIEW else None) if stage else None


def _invite(
    rows: UndoableRows, event: Event, target: Application | Post, step: Step
) -> tuple[Event, list[str]]:
    """Store the event under its application, which is advanced to `step` or created."""
    if event.name != step.name:
        step = replace(step, note=f"{step.named_round} {event.name}".strip())
    if known := applications.find(rows, target):
        application, template = applications.advance(rows, known, step), texts.BELONGS
    else:
        application, template = applications.create(rows, post_of(target), step), texts.TRACKED_LATE
    lines = [
        template.format(application=application),
        *deadlines.cancel_needless(rows, application),
    ]
    return events.put(rows, event.tied_to(application)), lines


def _advance_if_renamed(rows: UndoableRows, old: Event, new: Event) -> None:
    """When 一面 is renamed 二面, its application advances too."""
    step = Step.named(new.name, rows.now)
    if step and step.stage in ROUNDS and new.application_id and new.name != old.name:
        applications.advance(rows, applications.get(rows, new.application_id), step)


def _in_conversation(rows: UndoableRows, event: Event) -> Application | None:
    """The application just changed, if it has no event yet and this one names no company."""
    recent = last_changed(rows, STILL_TALKING)
    if len(recent) != 1 or recent[0].stage not in UNDER_WAY or events.ahead(rows, recent[0].id):
        return None
    return recent[0] if Step.named(event.name, rows.now) else None


def _ask_whose(rows: UndoableRows, event: Event) -> Reply | None:
    under_way = [each for each in applications.load(rows) if each.stage in UNDER_WAY]
    choices = _owner_choices(event, under_way)
    return Reply(texts.WHOSE, choices) if choices else None


def _untied_warning(rows: UndoableRows, event: Event) -> Reply | None:
    """An event named 美团二面 was probably meant for an application. The user decides."""
    if not Step.mentioned_in(event.name, rows.now):
        return None
    named = [each for each in applications.load(rows) if is_named_in(each.post.company, event.name)]
    advice = texts.TAP_TO_TIE if named else texts.SPACE_TO_TIE
    return Reply(texts.NOT_TIED + advice, _owner_choices(event, named))


def _owner_choices(event: Event, candidates: list[Application]) -> list[Choice]:
    latest = sorted(candidates, key=lambda each: each.last.id, reverse=True)[:OWNERS_OFFERED]
    return [
        Choice(texts.ITS.format(each.post), f"/plan {event.handle} {texts.OF} {each.handle}")
        for each in latest
    ]


def _same_name_warning(rows: UndoableRows, event: Event) -> Reply:
    """A warning of another event of the same name, which this one may be meant to replace."""
    others = [each for each in events.ahead(rows, event.application_id) if each.id != event.id]
    alike = [each for each in others if each.name == event.name][:1]
    text = "".join(texts.NAMESAKE.format(when=each.when, title=each.title) for each in alike)
    return Reply(text, [replace(cancel_choice(each), label=texts.CANCEL_OTHER) for each in alike])


def _earlier_version(
    rows: UndoableRows, event: Event, step: Step | None, target: Application | Post | None
) -> Event | None:
    """The stored event that this one repeats or corrects. An application has only one 二面."""
    only_one = event.when.counted or bool(step and step.round)
    for other in events.ahead(rows):
        same_time, same_name = other.when.start == event.when.start, other.name == event.name
        is_its = isinstance(target, Application) and other.application_id == target.id
        if same_time and same_name and (is_its or target is None):
            return other
        both_appointments = event.is_appointment and other.is_appointment
        if is_its and ((same_time and both_appointments) or (same_name and only_one)):
            return other
    return None


def _merged(earlier: Event, event: Event) -> Event:
    """`earlier`, updated. A bare 面试 does not replace 二面, and 48小时内 keeps its first end."""
    is_vaguer = event.name == INTERVIEW and ("面" in earlier.name or is_round_name(earlier.name))
    return replace(
        earlier,
        name=earlier.name if is_vaguer else event.name,
        when=earlier.when if event.when.counted else event.when,
        link=event.link or earlier.link,
        place=event.place or earlier.place,
        leads=earlier.leads if event.leads == DEFAULT_LEADS else event.leads,
    )


def _move_closing(rows: UndoableRows, event: Event) -> None:
    application, day = applications.get(rows, event.application_id or 0), event.when.start.date()
    moved = applications.update_post(rows, application, replace(application.post, closes_on=day))
    if moved.post.closes_on != day:
        raise ToolError(texts.CATALOGUE_DECIDES)


def _leads(given: list[str] | None, otherwise: tuple[int, ...]) -> tuple[int, ...]:
    """The leads in minutes. An empty list keeps `otherwise`: models send one when not told."""
    if not given:
        return otherwise
    leads = [duration(lead) for lead in given[: MAX_LEADS + 1] if lead != texts.NEVER]
    if len(leads) > MAX_LEADS or any(lead > MAX_LEAD for lead in leads):
        raise ToolError(texts.TOO_MANY_LEADS.format(limit=MAX_LEADS))
    return tuple(lead // timedelta(minutes=1) for lead in leads)
