"""Searches that found nothing. They tell the operator what to collect next."""

import time
from dataclasses import dataclass

from sqlalchemy import Column, Connection, Text, func, select

from tools.jobs.finding.criteria import Criteria
from tools.store.owned import Owned, Rows
from tools.store.schema import Moment, owned_table

KEPT_PER_USER = 50

missed_searches = owned_table(
    "missed_searches",
    Column("criteria", Text, nullable=False),
    Column("created_at", Moment, nullable=False, index=True),
)


@dataclass(frozen=True)
class Miss:
    criteria: str
    searches: int
    users: int


class Misses(Owned):
    open_in_groups = True  # nothing is read back

    async def record(self, criteria: Criteria) -> None:
        def add(rows: Rows) -> None:
            rows.insert(missed_searches, criteria=str(criteria), created_at=time.time())
            rows.keep_newest(missed_searches, KEPT_PER_USER)

        await self.write(add)


def commonest_misses(connection: Connection, since: float, limit: int = 20) -> list[Miss]:
    """Searches that found nothing, those of the most users first."""
    missed = missed_searches.c
    searches, users = func.count(), func.count(missed.user_id.distinct())
    query = select(missed.criteria, searches, users).where(missed.created_at >= since)
    query = query.group_by(missed.criteria).order_by(users.desc(), searches.desc(), missed.criteria)
    return [Miss(*row) for row in connection.execute(query.limit(limit))]
