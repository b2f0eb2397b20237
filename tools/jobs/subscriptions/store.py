"""Subscriptions and their timers.

Those of one chat with the same schedule share a timer, so they arrive as one numbered list.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter
from sqlalchemy import JSON, BigInteger, Column, Text

from tools.errors import ToolError
from tools.jobs.finding.criteria import Criteria
from tools.jobs.subscriptions import texts
from tools.store import timers
from tools.store.owned import Record
from tools.store.schema import Moment, owned_table
from tools.text import spelled_date
from tools.undo_log import UndoableRows
from tools.undo_log.log import identified_by
from tools.when import When
from tools.when.rules import spelled_rule

MAX_SUBSCRIPTIONS = 10

subscriptions = owned_table(
    "subscriptions",
    Column("session_id", Text, nullable=False),
    Column("criteria", JSON, nullable=False),
    Column("schedule", Text, nullable=False),  # as it is spelled to the user
    Column("repeat", Text, nullable=False),
    Column("first_at", Moment, nullable=False),
    Column("timer_id", BigInteger),  # none while it is paused for good
    Column("covered_until", Moment, nullable=False),  # jobs listed by then are no news
    Column("timezone", Text),  # on whose clock `first_at` was meant
    Column("paused_until", Moment),  # its timer runs on meanwhile
    info=identified_by("criteria"),
)
digests = owned_table(
    "digests", Column("message_id", Text, nullable=False), Column("parts", JSON, nullable=False)
)

_CRITERIA = TypeAdapter(Criteria)


@dataclass(frozen=True)
class Subscription:
    id: int
    session_id: str
    criteria: Criteria
    schedule: str
    repeat: str
    first: datetime
    read_at: datetime
    covered_until: float
    is_paused: bool
    paused_until: datetime | None

    @cached_property  # it goes through every digest since the first
    def when(self) -> When:
        """It starts when its timer is next due."""
        following = timers.next_occurrence(self.repeat, self.first, self.read_at)
        return When(following or self.first, repeat=self.repeat)

    @property
    def next_digest(self) -> When:
        """After its pause, if that has an end."""
        rule, start = self.repeat, self.when.start
        later = self.paused_until and timers.next_occurrence(rule, start, self.paused_until)
        return When(later or start, repeat=rule)

    def __str__(self) -> str:
        line = texts.LINE.format(criteria=self.criteria, schedule=self.schedule)
        if self.paused_until:
            return line + texts.RESUMES.format(spelled_date(self.paused_until.date()))
        return line + texts.PAUSED_MARK * self.is_paused


def load(rows: UndoableRows) -> list[Subscription]:
    return [_of(rows, row) for row in rows.select(subscriptions)]


def get(rows: UndoableRows, subscription_id: int) -> Subscription:
    if row := rows.get(subscriptions, subscription_id):
        return _of(rows, row)
    raise ToolError(texts.GONE)


def add(
    rows: UndoableRows, criteria: Criteria, when: When, action: timers.Action, covered_until: float
) -> Subscription:
    if rows.count(subscriptions) >= MAX_SUBSCRIPTIONS:
        raise ToolError(texts.TOO_MANY.format(limit=MAX_SUBSCRIPTIONS))
    values = _started(rows, rows.session_id, criteria, when, action)
    return get(rows, rows.insert(subscriptions, **values, covered_until=covered_until))


def put(
    rows: UndoableRows,
    old: Subscription,
    criteria: Criteria,
    when: When,
    action: timers.Action,
    paused_until: datetime | None = None,
) -> Subscription:
    """Change it, and resume it now or on that day."""
    if any(each.criteria == criteria and each.id != old.id for each in load(rows)):
        raise ToolError(texts.TWICE.format(criteria))
    values = _started(rows, old.session_id, criteria, when, action)
    _update(rows, old, **values, paused_until=paused_until and paused_until.timestamp())
    return get(rows, old.id)


def pause(rows: UndoableRows, subscription: Subscription) -> None:
    if subscription.paused_until or not subscription.is_paused:
        start = {"first_at": subscription.when.start.timestamp(), "timezone": str(rows.now.tzinfo)}
        _update(rows, subscription, **start, timer_id=None, paused_until=None)


def running(rows: UndoableRows) -> list[str]:
    """The name of each that sends digests, or will again."""
    return [str(e.criteria) for e in load(rows) if e.paused_until or not e.is_paused]


def pause_all(rows: UndoableRows) -> None:
    for subscription in load(rows):
        pause(rows, subscription)


def cancel(rows: UndoableRows, subscription: Subscription) -> None:
    pause(rows, subscription)
    rows.delete(subscriptions, subscriptions.c.id == subscription.id)


def _update(rows: UndoableRows, subscription: Subscription, **values: object) -> None:
    """Change a subscription, and cancel its old timer if no other uses it."""
    it = subscriptions.c.id == subscription.id
    (timer_id,) = (row.timer_id for row in rows.select(subscriptions, it))
    rows.update(subscriptions, it, **values)
    if timer_id and not rows.count(subscriptions, subscriptions.c.timer_id == timer_id):
        timers.cancel(rows, timer_id)


def _started(
    rows: UndoableRows, session_id: str, criteria: Criteria, when: When, action: timers.Action
) -> dict[str, object]:
    """The columns of a subscription, with a timer that is due when the user is told."""
    schedule, zone = spelled_rule(when.repeat or "", when.start), str(rows.now.tzinfo)
    alike = subscriptions.c.session_id == session_id, subscriptions.c.schedule == schedule
    if sharer := rows.first(subscriptions, *alike, subscriptions.c.timer_id.is_not(None)):
        timer_id, timer = sharer.timer_id, timers.timers.c
        astray = timer.id == timer_id, timer.timezone != zone
        rows.update(timers.timers, *astray, due_at=when.start.timestamp(), timezone=zone)
    else:
        arguments: dict[str, object] = {"schedule": schedule}
        timer_id = timers.schedule(
            rows, session_id, action, arguments, at=when.start, repeat=when.repeat, can_wait=True
        )
    return {
        "session_id": session_id,
        "criteria": _CRITERIA.dump_python(criteria, mode="json"),
        "schedule": schedule,
        "repeat": when.repeat,
        "first_at": when.start.timestamp(),
        "timezone": zone,
        "timer_id": timer_id,
    }


def _of(rows: UndoableRows, row: Record) -> Subscription:
    """Eight o'clock stays eight o'clock when the user moves to another time zone."""
    meant = ZoneInfo(row.timezone) if row.timezone else rows.now.tzinfo
    first = datetime.fromtimestamp(row.first_at, meant).replace(tzinfo=rows.now.tzinfo)
    # A shared timer may count its intervals from another day, and old rows name no zone.
    goes_by_timer = "INTERVAL" in row.repeat or not row.timezone
    if goes_by_timer and (timer := rows.get(timers.timers, row.timer_id or 0)):
        first = datetime.fromtimestamp(timer.due_at, ZoneInfo(timer.timezone))
        first = first.replace(tzinfo=rows.now.tzinfo)
    until = rows.local(row.paused_until) if (row.paused_until or 0) > rows.now.timestamp() else None
    return Subscription(
        *(
            row.id,
            row.session_id,
            _CRITERIA.validate_python(row.criteria),
            row.schedule,
            row.repeat,
        ),
        first=first,
        read_at=rows.now,
        covered_until=row.covered_until,
        is_paused=row.timer_id is None or until is not None,
        paused_until=until,
    )
