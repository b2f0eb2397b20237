"""A reminder is a timer and nothing more. Its arguments hold all that it will say."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from tools.context import ToolContext
from tools.errors import ToolError
from tools.reminders import texts
from tools.store.owned import Record
from tools.store.timers import cancel, occurrences, schedule, timers
from tools.text import spelled_date
from tools.undo_log import UndoableRows
from tools.when.moment import MORNING, When

MAX_PENDING = 500
LATE_AFTER = timedelta(minutes=5)

_IS_REMINDER = timers.c.action == "remind"
_SUBJECT = timers.c.arguments["subject"].as_string()


@dataclass(frozen=True)
class Reminder:
    id: int
    text: str
    when: When
    subject: str  # the record that it belongs to and is changed through, such as "event:12"

    def __str__(self) -> str:
        return texts.LINE.format(when=self.when, text=self.text)


async def remind(
    ctx: ToolContext, *, text: str, first: float, repeat: str | None, zone: str, subject: str
) -> str:
    """The timer's action. It changes nothing, so running it again after a crash is safe."""
    now, due = ctx.now(), datetime.fromtimestamp(first, ZoneInfo(zone))
    if repeat:
        due = max(takewhile(now.__ge__, occurrences(repeat, due)), default=due)
    apology = texts.LATE.format(due=spelled_date(due.astimezone(now.tzinfo)))
    return texts.REMINDER.format(text=text) + (apology if now - due > LATE_AFTER else "")


def pending(rows: UndoableRows, subject: str = "") -> list[Reminder]:
    """Soonest first. With no subject, those that stand alone."""
    found = rows.select(timers, _IS_REMINDER, subject == _SUBJECT, order_by=[timers.c.due_at])
    return [_reminder(rows, row) for row in found]


def find(rows: UndoableRows, reminder_id: int) -> Reminder:
    for reminder in pending(rows):
        if reminder.id == reminder_id:
            return reminder
    raise ToolError(texts.NOT_FOUND)


def add(rows: UndoableRows, text: str, when: When, subject: str = "") -> Reminder:
    """The same words at the same time are one reminder."""
    when = _moment(when, rows.now)
    for reminder in pending(rows, subject):
        if (reminder.text, reminder.when) == (text, when):
            return reminder
    if rows.count(timers, _IS_REMINDER) >= MAX_PENDING:
        raise ToolError(texts.TOO_MANY.format(limit=MAX_PENDING))
    arguments = _arguments(text, when, subject)
    timer = schedule(rows, rows.session_id, remind, arguments, at=when.start, repeat=when.repeat)
    return Reminder(timer, text, when, subject)


def change(rows: UndoableRows, reminder: Reminder, text: str, when: When) -> Reminder:
    changed = replace(reminder, text=text, when=_moment(when, rows.now))
    rows.update(
        timers,
        timers.c.id == reminder.id,
        arguments=_arguments(text, changed.when, reminder.subject),
        due_at=changed.when.start.timestamp(),
        repeat=when.repeat,
        timezone=str(when.start.tzinfo),
    )
    return changed


def remove(rows: UndoableRows, reminders: Iterable[Reminder]) -> None:
    cancel(rows, *(reminder.id for reminder in reminders))


async def reach_warning(ctx: ToolContext, reminders: Collection[Reminder]) -> list[str]:
    """A line for the user if their platform will have stopped taking pushes by then."""
    until = await ctx.chat.reachable_until() if reminders else None
    if until and any(each.when.repeat or each.when.start > until for each in reminders):
        return [texts.OUT_OF_REACH.format(until=spelled_date(until.astimezone(ctx.user.timezone)))]
    return []


def _moment(when: When, now: datetime) -> When:
    start = when.start.replace(hour=MORNING, minute=0) if when.all_day else when.start
    if start <= now:
        raise ToolError(texts.WHICH_HOUR)
    return When(start, repeat=when.repeat)


def _arguments(text: str, when: When, subject: str) -> dict[str, object]:
    timing = {"first": when.start.timestamp(), "repeat": when.repeat}
    return {"text": text, "subject": subject, "zone": str(when.start.tzinfo), **timing}


def _reminder(rows: UndoableRows, row: Record) -> Reminder:
    when = When(rows.local(row.due_at), repeat=row.repeat)
    return Reminder(row.id, row.arguments["text"], when, row.arguments["subject"])
