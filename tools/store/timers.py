"""Work to be done later, or at once in the background: reminders, digests, collecting.

A timer names an action of some agent. When it is due, the gateway runs that action in a lane of
its own with the owner's `ToolContext`, and pushes the text that it returns to the session.
"""

import time
from collections.abc import Awaitable, Callable, Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from sqlalchemy import JSON, Boolean, Column, Index, Text, false

from tools.reply import Reply
from tools.store.database import publish
from tools.store.owned import Rows
from tools.store.schema import Moment, owned_table
from tools.workdays import ON_WORKDAYS, is_workday

# async def action(ctx: ToolContext, **arguments) -> Reply | str | None. Timers store its name, and
# it runs again from the start after a crash.
Action = Callable[..., Awaitable[Reply | str | None]]
TOPIC = "timers"

timers = owned_table(
    "timers",
    Column("session_id", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("due_at", Moment, nullable=False, index=True),
    Column("repeat", Text),  # an iCalendar RRULE without COUNT, such as FREQ=WEEKLY;BYDAY=SU
    Column("timezone", Text, nullable=False),
    Column("can_wait", Boolean, nullable=False, server_default=false()),
    # When it last fired late, and when it had been due: the clock may prove to have been wrong.
    Column("skipped_at", Moment),
    Column("skipped_from", Moment),
    Index(None, "can_wait", "due_at"),
)


def schedule(
    rows: Rows,
    session_id: str,
    action: Action,
    arguments: dict[str, object],
    *,
    at: datetime | None = None,
    repeat: str | None = None,
    can_wait: bool = False,
) -> int:
    """Add a timer within a store's own write, so that both happen or neither. `at` is now if unset.

    A timer that does not repeat is deleted when it fires. One that `can_wait`, such as a digest,
    lets reminders go first.
    """
    timer_id = rows.insert(
        timers,
        session_id=session_id,
        action=action.__name__,
        arguments=arguments,
        due_at=at.timestamp() if at else time.time(),
        repeat=repeat,
        can_wait=can_wait,
        timezone=at.tzinfo.key if at and isinstance(at.tzinfo, ZoneInfo) else "UTC",
    )
    publish(rows.connection, TOPIC)
    return timer_id


def cancel(rows: Rows, *timer_ids: int) -> None:
    rows.delete(timers, timers.c.id.in_(timer_ids))


def follow_the_clock(rows: Rows, old: ZoneInfo, new: ZoneInfo) -> None:
    """What repeats at eight on the user's clock goes on at eight on their new one."""
    now = datetime.now(new)
    for timer in rows.select(timers, timers.c.repeat.is_not(None), timers.c.timezone == old.key):
        due = datetime.fromtimestamp(timer.due_at, old).replace(tzinfo=new)
        due = due if due > now else next_occurrence(timer.repeat, due, now) or due
        rows.update(timers, timers.c.id == timer.id, due_at=due.timestamp(), timezone=new.key)


def next_occurrence(repeat: str, start: datetime, after: datetime) -> datetime | None:
    """The first time after `after` that the rule gives, on the wall clock of `start`."""
    return next((each for each in occurrences(repeat, start) if each > after), None)


def occurrences(repeat: str, start: datetime) -> Iterator[datetime]:
    times = rrulestr(repeat.replace(ON_WORKDAYS, ""), dtstart=start)
    return (each for each in times if ON_WORKDAYS not in repeat or is_workday(each.date()))
