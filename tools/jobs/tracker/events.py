"""Tests, interviews and deadlines. Writing one keeps its reminders in step with it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select

from tools.errors import ToolError
from tools.jobs.tracker import texts
from tools.jobs.tracker.application import Application
from tools.jobs.tracker.tables import applications, events
from tools.reminders import store as reminders
from tools.store.owned import Condition
from tools.undo_log import UndoableRows
from tools.when.moment import MORNING, When

DEFAULT_LEADS = (24 * 60, 60)
USUAL_LENGTH = timedelta(hours=1)
MAX_EVENTS = 2000
_LONGEST_SITTING = timedelta(hours=12)  # anything longer is a window to do something within


@dataclass(frozen=True)
class Event:
    name: str
    when: When
    link: str = ""
    place: str = ""
    leads: tuple[int, ...] = DEFAULT_LEADS  # minutes
    application_id: int | None = None
    company: str = ""  # of the application
    id: int = 0

    @property
    def title(self) -> str:
        return self.name if self.company in self.name else f"{self.company} {self.name}"

    @property
    def is_sitting(self) -> bool:
        """Whether the user must be there at that hour, as against done by then."""
        when = self.when
        long = when.end is not None and when.end - when.start > _LONGEST_SITTING
        return not (when.all_day or when.deadline or long)

    @property
    def end(self) -> datetime:
        return self.when.end or self.when.start + USUAL_LENGTH * self.is_sitting

    def of(self, application: Application) -> "Event":
        return replace(self, application_id=application.id, company=application.post.company)

    def reminder_times(self) -> list[datetime]:
        due = self.when.start if self.is_sitting else self.end
        if self.when.all_day:  # so that "an hour before" is that morning
            due = due.replace(hour=MORNING + 1, minute=0)
        return sorted(due - timedelta(minutes=lead) for lead in set(self.leads))

    def __str__(self) -> str:
        return " ".join(filter(None, [str(self.when), self.title, self.place, self.link]))


def load(rows: UndoableRows, *where: Condition) -> list[Event]:
    """Soonest first."""
    company = select(applications.c.company).where(applications.c.id == events.c.application_id)
    named = company.scalar_subquery().label("company")
    found = rows.select(events, *where, columns=[*events.c, named], order_by=[events.c.starts_at])
    loaded = []
    for row in found:
        start, end = rows.local(row.starts_at), row.ends_at and rows.local(row.ends_at)
        when = When(start, end, all_day=row.all_day, deadline=row.deadline)
        details = row.link, row.place, tuple(row.leads), row.application_id, row.company or ""
        loaded.append(Event(row.name, when, *details, row.id))
    return loaded


def ahead(rows: UndoableRows, application_id: int | None = None) -> list[Event]:
    """Those that are not over, of one application or of all."""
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
    times = (time for time in event.reminder_times() if time > rows.now)
    wanted = [reminders.add(rows, str(event), When(time), _subject(event)) for time in times]
    reminders.remove(rows, (each for each in reminders_of(rows, event) if each not in wanted))
    return event


def delete(rows: UndoableRows, event: Event) -> None:
    reminders.remove(rows, reminders_of(rows, event))
    rows.delete(events, events.c.id == event.id)


def reminders_of(rows: UndoableRows, event: Event) -> list[reminders.Reminder]:
    return reminders.pending(rows, _subject(event))


def clashes(rows: UndoableRows, event: Event) -> list[Event]:
    others = (each for each in ahead(rows) if each.id != event.id and each.is_sitting)
    overlapping = (o for o in others if o.when.start < event.end and event.when.start < o.end)
    return list(overlapping) if event.is_sitting else []


def _subject(event: Event) -> str:
    return f"event:{event.id}"
