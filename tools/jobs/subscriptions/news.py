"""What is new for a subscription. Many people hold the same one, and it is searched once."""

import asyncio
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Self

from tools.context import ToolContext
from tools.jobs.catalogue import as_operator
from tools.jobs.eligibility.student import Student
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder, Found
from tools.jobs.tables import jobs
from tools.services import Service, Services
from tools.store.database import Database

_SHARED_JOBS = 20  # enough to fill a digest, less a few that its reader has seen
_KEPT_SEARCHES = 2000


@dataclass(frozen=True)
class Part:
    """What one subscription adds to a digest."""

    criteria: Criteria
    job_ids: tuple[int, ...]
    has_more: bool
    barred: int = 0

    @classmethod
    def of(cls, criteria: Criteria, found: Found) -> "Part":
        return cls(criteria, tuple(job.id for job in found.jobs), found.has_more, found.barred)


class News(Service):
    """It keeps only what a search of the public jobs gave."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._found: dict[Hashable, Part] = {}
        self._searching = asyncio.Lock()

    @classmethod
    def build(cls, services: Services) -> Self:
        return cls(services[Database])

    async def part(
        self,
        ctx: ToolContext,
        criteria: Criteria,
        student: Student,
        *,
        until: float,
        skip: Collection[int],
        limit: int,
    ) -> Part:
        """`until` is when the last job was listed, so an import makes all that is kept stale."""
        finder, is_new = ctx.mine(Finder), jobs.c.listed_at > (criteria.listed_after or 0)
        if not await finder.read(lambda rows: rows.first(jobs, is_new)):  # none of her own
            public = await self._public(ctx, criteria, student, until)
            unseen = tuple(job_id for job_id in public.job_ids if job_id not in skip)
            if len(unseen) > limit or not public.has_more:
                return Part(criteria, unseen[:limit], len(unseen) > limit, public.barred)
        return Part.of(criteria, await finder.search(criteria, student, skip=skip, limit=limit))

    async def _public(
        self, ctx: ToolContext, criteria: Criteria, student: Student, until: float
    ) -> Part:
        key = criteria, student, until, ctx.now().date()
        async with self._searching:
            if key not in self._found:
                if len(self._found) >= _KEPT_SEARCHES:
                    del self._found[next(iter(self._found))]
                finder = as_operator(Finder, self._database, ctx.user.timezone)
                found = await finder.search(criteria, student, limit=_SHARED_JOBS)
                self._found[key] = Part.of(criteria, found)
            return self._found[key]
