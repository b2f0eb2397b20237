"""Reading and writing events. An event's reminders are timers, updated on each write."""

from dataclasses import replace
from datetime import date, datetime

from sqlalchemy import select

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.tracker import applications, notes, tables, texts
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.tables import events
from tools.reminders.store import SUBJECT, announcement
from tools.reply import Choice, Reply
from tools.store.owned import Condition, Record
from tools.store.timers import cancel, schedule, timers
from tools.undo_log import UndoableRows, change_rows
from tools.when.moment import END_OF_DAY, When

MAX_EVENTS = 2000


def load(rows: UndoableRows, *where: Condition) -> list[Event]:
    """The events that meet the conditions, soonest first."""
    owner = tables.applications.c
    named = (
        select(column)
        .where(owner.id == events.c.application_id)
        .scalar_subquery()
        .label(column.name)
        for column in (owner.company, owner.title)
    )
    found = rows.select(events, *where, columns=[*events.c, *named], order_by=[events.c.starts_at])
    loaded = []
    for row in found:
        start, end = rows.local(row.starts_at), row.ends_at and rows.local(row.ends_at)
        when = When(start, end, all_day=row.all_day, deadline=row.deadline)
        application = row.application_id, row.company or "", row.title or ""
        details = row.link, row.place, tuple(row.leads)
        loaded.append(Event(row.name, when, *details, *application, row.id))
    return loaded


def ahead(rows: UndoableRows, application_id: int | None = None) -> list[Event]:
    """The events that are not over, of one application or of all."""
    where = [events.c.application_id == application_id] if application_id else []
    return [event for event in load(rows, *where) if event.end > rows.now]


def get(rows: UndoableRows, event_id: int) -> Event:
    for event in load(rows, events.c.id == event_id):
        return event
    raise ToolError(texts.EVENT_GONE)


def put(rows: UndoableRows, event: Event) -> Event:
    """Add an event, or change the one with its id. Reminders whose time has passed are skipped."""
    when = event.when
    if when.repeat:
        raise ToolError(texts.EVENTS_DO_NOT_REPEAT)
    columns = {
        "application_id": event.application_id,
        "name": event.name,
        "starts_at": when.start.timestamp(),
        "ends_at": when.end and when.end.timestamp(),
        "all_day": when.all_day,
        "deadline": when.deadline,
        "link": event.link,
        "place": event.place,
        "leads": list(event.leads),
    }
    if event.id:
        rows.update(events, events.c.id == event.id, **columns)
    elif rows.count(events) < MAX_EVENTS:
        event = replace(event, id=rows.insert(events, **columns))
    else:
        raise ToolError(texts.TOO_MANY_EVENTS.format(limit=MAX_EVENTS))
    _set_reminders(rows, event, [time for time in event.reminder_times() if time > rows.now])
    return event


def delete(rows: UndoableRows, event: Event) -> None:
    _set_reminders(rows, event, [])
    rows.delete(events, events.c.id == event.id)


def reminders_of(rows: UndoableRows, event: Event) -> list[When]:
    return [When(rows.local(timer.due_at)) for timer in _timers(rows, event)]


def clashes(rows: UndoableRows, event: Event) -> list[Event]:
    others = (each for each in ahead(rows) if each.id != event.id and each.is_appointment)
    overlapping = (o for o in others if o.when.start < event.end and event.when.start < o.end)
    return list(overlapping) if event.is_appointment else []


def whole_day(rows: UndoableRows, day: date) -> When:
    return When(datetime.combine(day, END_OF_DAY, rows.now.tzinfo), all_day=True)


def current(rows: UndoableRows) -> list[Event]:
    """All events, with the deadlines as the catalogue has them now."""
    moved = {event.id: event for event in _moved_closings(rows)}
    return [moved.get(event.id, event) for event in load(rows)]


def follow_catalogue(rows: UndoableRows) -> None:
    """Store the deadlines that an import has moved. This stays out of the undo log."""
    for event in _moved_closings(rows):
        put(rows.unrecorded(), event)


async def remind_of_event(ctx: ToolContext, *, subject: str, due: float) -> Reply | None:
    """The timer's action. It reads the event afresh, so later changes and notes are included."""

    def work(rows: UndoableRows) -> Reply | None:
        follow_catalogue(rows)
        for event in load(rows, events.c.id == int(subject.partition(":")[2])):
            text = announcement(str(event), rows.local(due), rows.now)
            if event.is_closing:
                application = applications.get(rows, event.application_id or 0)
                return Reply(text, [Choice(texts.APPLIED, f"/applied {application.handle}")])
            earlier = notes.recap_for(rows, event)
            return Reply(f"{text}\n\n{earlier.text}".strip(), earlier.choices)
        return None

    return await change_rows(ctx, work)


def _moved_closings(rows: UndoableRows) -> list[Event]:
    closings = load(rows, events.c.name == texts.CLOSING_DUE, events.c.application_id > 0)
    days = {each.id: each.post.closes_on for each in applications.load(rows)} if closings else {}
    return [
        replace(event, when=whole_day(rows, day))
        for event in closings
        if (day := days.get(event.application_id or 0)) and day != event.when.start.date()
    ]


def _set_reminders(rows: UndoableRows, event: Event, times: list[datetime]) -> None:
    """Make the event's timers match `times`. Those set by the first release are replaced."""
    wanted = {time.timestamp(): time for time in times}
    for timer in _timers(rows, event):
        if not (timer.action == remind_of_event.__name__ and wanted.pop(timer.due_at, None)):
            cancel(rows, timer.id)
    for due, time in wanted.items():
        arguments = {"subject": _subject(event), "due": due}
        schedule(rows, rows.session_id, remind_of_event, arguments, at=time)


def _timers(rows: UndoableRows, event: Event) -> list[Record]:
    return list(rows.select(timers, _subject(event) == SUBJECT, order_by=[timers.c.due_at]))


def _subject(event: Event) -> str:
    return f"event:{event.id}"
