"""A reminder is a timer and nothing more. Its arguments hold all that it will say."""

from collections.abc import Collection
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
from tools.when import When, upcoming
from tools.when.moment import MORNING

MAX_PENDING = 500
LATE_AFTER = timedelta(minutes=5)

# Empty, or the record that a timer belongs to and is changed through, such as "event:12".
SUBJECT = timers.c.arguments["subject"].as_string()
_STANDS_ALONE = timers.c.action == "remind", SUBJECT == ""


@dataclass(frozen=True)
class Reminder:
    id: int
    text: str
    when: When

    def __str__(self) -> str:
        return texts.LINE.format(when=self.when, text=self.text)


async def remind(
    ctx: ToolContext, *, text: str, first: float, repeat: str | None, zone: str, subject: str
) -> str:
    """The timer's action. It changes nothing, so running it again after a crash is safe."""
    now, due = ctx.now(), datetime.fromtimestamp(first, ZoneInfo(zone))
    if repeat:
        due = max(takewhile(now.__ge__, occurrences(repeat, due)), default=due)
    return announcement(text, due, now)


def announcement(text: str, due: datetime, now: datetime) -> str:
    apology = texts.LATE.format(due=spelled_date(due.astimezone(now.tzinfo)))
    return texts.REMINDER.format(text=text) + (apology if now - due > LATE_AFTER else "")


def pending(rows: UndoableRows) -> list[Reminder]:
    """The reminders that belong to no event, soonest first."""
    found = rows.select(timers, *_STANDS_ALONE, order_by=[timers.c.due_at])
    return [_reminder(rows, row) for row in found]


def find(rows: UndoableRows, reminder_id: int) -> Reminder:
    for reminder in pending(rows):
        if reminder.id == reminder_id:
            return reminder
    raise ToolError(texts.NOT_FOUND)


def add(rows: UndoableRows, text: str, when: When) -> Reminder:
    """Add a reminder, unless there is one with the same words and time."""
    if not text:
        raise ToolError(texts.NO_TEXT)
    when, others = _moment(when, rows.now), pending(rows)
    for reminder in others:
        if (reminder.text, reminder.when) == (text, when):
            return replace(reminder, when=when)
    if len(others) >= MAX_PENDING:
        raise ToolError(texts.TOO_MANY.format(limit=MAX_PENDING))
    arguments = _arguments(text, when)
    timer = schedule(rows, rows.session_id, remind, arguments, at=when.start, repeat=when.repeat)
    return Reminder(timer, text, when)


def change(rows: UndoableRows, reminder_id: int, when: str, text: str) -> Reminder:
    """Change a reminder's time or text. An empty one stays as it is."""
    old = find(rows, reminder_id)
    time = _moment(upcoming(when, rows.now, moving=old.when), rows.now) if when else old.when
    rows.update(
        timers,
        timers.c.id == old.id,
        arguments=_arguments(text or old.text, time),
        due_at=time.start.timestamp(),
        repeat=time.repeat,
        timezone=str(time.start.tzinfo),
    )
    return Reminder(old.id, text or old.text, time)


def remove(rows: UndoableRows, reminder_id: int) -> Reminder:
    reminder = find(rows, reminder_id)
    cancel(rows, reminder.id)
    return reminder


async def confirmation(ctx: ToolContext, template: str, reminder: Reminder) -> list[str]:
    warnings = [reminder.when.caveat, *await reach_warning(ctx, [reminder.when])]
    return [template.format(reminder=reminder), *filter(None, warnings)]


async def reach_warning(ctx: ToolContext, times: Collection[When]) -> list[str]:
    """A line for the user if their platform will have stopped taking pushes by then."""
    until = await ctx.chat.reachable_until() if times else None
    if until and any(each.repeat or each.start > until for each in times):
        return [texts.OUT_OF_REACH.format(until=spelled_date(until.astimezone(ctx.user.timezone)))]
    return []


def _moment(when: When, now: datetime) -> When:
    start = when.start.replace(hour=MORNING, minute=0) if when.all_day else when.start
    if start <= now:
        raise ToolError(texts.WHICH_HOUR)
    return When(start, repeat=when.repeat, caveat=when.caveat)


def _arguments(text: str, when: When) -> dict[str, object]:
    timing = {"first": when.start.timestamp(), "repeat": when.repeat}
    return {"text": text, "subject": "", "zone": str(when.start.tzinfo), **timing}


def _reminder(rows: UndoableRows, row: Record) -> Reminder:
    return Reminder(row.id, row.arguments["text"], When(rows.local(row.due_at), repeat=row.repeat))
