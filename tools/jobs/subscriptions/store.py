"""Subscriptions, their timers, and the digests made for them.

Those of one chat with the same schedule share a timer, so they arrive as one numbered list.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import JSON, BigInteger, Column, Text

from tools.errors import ToolError
from tools.jobs.search.criteria import Criteria
from tools.jobs.subscriptions import texts
from tools.store import timers
from tools.store.owned import Owned, Record, Rows
from tools.store.schema import Moment, owned_table
from tools.when import When
from tools.when.rules import spelled_rule

MAX_SUBSCRIPTIONS = 10
KEPT_DIGESTS = 60

subscriptions = owned_table(
    "subscriptions",
    Column("session_id", Text, nullable=False),
    Column("criteria", JSON, nullable=False),
    Column("schedule", Text, nullable=False),  # as it is spelled to the user
    Column("repeat", Text, nullable=False),
    Column("first_at", Moment, nullable=False),
    Column("timer_id", BigInteger),  # none while it is paused
    Column("covered_until", Moment, nullable=False),  # jobs listed by then are no news
)
digests = owned_table(
    "digests", Column("message_id", Text, nullable=False), Column("parts", JSON, nullable=False)
)


@dataclass(frozen=True)
class Subscription:
    id: int
    session_id: str
    criteria: Criteria
    when: When  # it starts at the next digest
    schedule: str
    is_paused: bool
    covered_until: float

    def __str__(self) -> str:
        line = texts.LINE.format(criteria=self.criteria, schedule=self.schedule)
        return line + texts.PAUSED_MARK * self.is_paused


@dataclass(frozen=True)
class Part:
    """What one subscription adds to a digest."""

    criteria: Criteria
    job_ids: tuple[int, ...]
    has_more: bool


_CRITERIA, _PARTS = TypeAdapter(Criteria), TypeAdapter(list[Part])


class Subscriptions(Owned):
    async def all(self) -> list[Subscription]:
        return [self._of(row) for row in await self.read(lambda rows: rows.select(subscriptions))]

    async def save(
        self,
        criteria: Criteria,
        when: When,
        action: timers.Action,
        *,
        covered_until: float,
        replacing: int | None = None,
    ) -> Subscription:
        """Subscribing to the same again changes its time, and resumes it."""
        stored = _CRITERIA.dump_python(criteria, mode="json")
        values = {"criteria": stored, "repeat": when.repeat, "first_at": when.start.timestamp()}
        values["schedule"] = spelled_rule(when.repeat or "", when.start)

        def write(rows: Rows) -> Subscription:
            existing = rows.select(subscriptions)
            old = next((r for r in existing if r.id == replacing or r.criteria == stored), None)
            if old is None and len(existing) >= MAX_SUBSCRIPTIONS:
                raise ToolError(texts.TOO_MANY.format(limit=MAX_SUBSCRIPTIONS))
            if old:
                _stop(rows, old)
                rows.update(subscriptions, subscriptions.c.id == old.id, **values)
            origin = {"session_id": self.session.id, "covered_until": covered_until}
            row_id = old.id if old else rows.insert(subscriptions, **values, **origin)
            return self._start(rows, row_id, action)

        return await self.write(write)

    async def resume(self, subscription_id: int, action: timers.Action) -> Subscription:
        return await self.write(lambda rows: self._start(rows, subscription_id, action))

    async def pause(self, subscription_id: int) -> None:
        await self.write(lambda rows: _stop(rows, _row(rows, subscription_id)))

    async def cancel(self, subscription_id: int) -> None:
        def write(rows: Rows) -> None:
            _stop(rows, _row(rows, subscription_id))
            rows.delete(subscriptions, subscriptions.c.id == subscription_id)

        await self.write(write)

    async def digests(self) -> dict[str, list[Part]]:
        """The latest ones, by the firing that made them."""
        found = await self.read(lambda rows: rows.select(digests))
        return {row.message_id: _PARTS.validate_python(row.parts) for row in found}

    async def record(
        self, message_id: str, parts: list[Part], covered: Sequence[Subscription], until: float
    ) -> None:
        """The digest is stored as its jobs stop being news, so a crash cannot lose them."""

        def write(rows: Rows) -> None:
            ids = [each.id for each in covered]
            rows.update(subscriptions, subscriptions.c.id.in_(ids), covered_until=until)
            if parts:
                rows.insert(
                    digests, message_id=message_id, parts=_PARTS.dump_python(parts, mode="json")
                )
                rows.keep_newest(digests, KEPT_DIGESTS)

        await self.write(write)

    def _start(self, rows: Rows, subscription_id: int, action: timers.Action) -> Subscription:
        row = _row(rows, subscription_id)
        subscription = self._of(row)
        timer = subscriptions.c.timer_id
        alike = (
            subscriptions.c.session_id == row.session_id,
            subscriptions.c.schedule == row.schedule,
        )
        if running := rows.first(subscriptions, *alike, timer.is_not(None)):
            timer_id = running.timer_id
        else:
            arguments, at = {"schedule": row.schedule}, subscription.when.start
            timer_id = timers.schedule(
                rows, row.session_id, action, arguments, at=at, repeat=row.repeat
            )
        rows.update(subscriptions, subscriptions.c.id == row.id, timer_id=timer_id)
        return replace(subscription, is_paused=False)

    def _of(self, row: Record) -> Subscription:
        first, now = (
            datetime.fromtimestamp(t, self.user.timezone) for t in (row.first_at, time.time())
        )
        when = When(timers.next_occurrence(row.repeat, first, now) or first, repeat=row.repeat)
        criteria = _CRITERIA.validate_python(row.criteria)
        return Subscription(
            row.id,
            row.session_id,
            criteria,
            when,
            row.schedule,
            row.timer_id is None,
            row.covered_until,
        )


def _row(rows: Rows, subscription_id: int) -> Record:
    if row := rows.get(subscriptions, subscription_id):
        return row
    raise ToolError(texts.GONE)


def _stop(rows: Rows, row: Record) -> None:
    rows.update(subscriptions, subscriptions.c.id == row.id, timer_id=None)
    if row.timer_id and not rows.count(subscriptions, subscriptions.c.timer_id == row.timer_id):
        timers.cancel(rows, row.timer_id)
