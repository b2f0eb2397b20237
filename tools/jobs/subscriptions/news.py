"""What is new for a subscription. Many people hold the same one, and it is searched once."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Hashable
from dataclasses import dataclass
from typing import Generic, NamedTuple, Self, TypeVar

from sqlalchemy import bindparam, func, select

from tools.context import ToolContext
from tools.jobs.catalogue import as_operator
from tools.jobs.eligibility.student import Student
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder, Found
from tools.jobs.tables import jobs
from tools.services import Service, Services
from tools.store.database import Database
from tools.store.owned import Rows

T = TypeVar("T")

_SHARED_JOBS = 20  # enough to fill a digest, less a few that its reader has seen
_KEPT_SEARCHES = 2000

_LATEST = select(
    select(func.max(jobs.c.listed_at)).scalar_subquery(),
    # With `+ 0`, no database walks through everybody's jobs by time until it meets one of hers.
    select(func.max(jobs.c.listed_at + 0))
    .where(jobs.c.user_id == bindparam("user"))
    .scalar_subquery(),
)


class Latest(NamedTuple):
    """When a job was last listed. Imports take turns, so the next one has a later time."""

    of_all: float
    of_hers: float

    @classmethod
    def read(cls, rows: Rows) -> Self:
        of_all, of_hers = rows.connection.execute(_LATEST, {"user": rows.user_id}).one()
        return cls(of_all or 0, of_hers or 0)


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
        self._counts, self._parts = _Answers[int](), _Answers[Part]()

    @classmethod
    def build(cls, services: Services) -> Self:
        return cls(services[Database])

    async def part(
        self,
        ctx: ToolContext,
        criteria: Criteria,
        student: Student,
        *,
        latest: Latest,
        skip: Collection[int],
        limit: int,
    ) -> Part:
        if latest.of_hers <= (criteria.listed_after or 0):
            public = await self._public(ctx, criteria, student, latest.of_all)
            unseen = tuple(job_id for job_id in public.job_ids if job_id not in skip)
            if len(unseen) > limit or not public.has_more:
                return Part(criteria, unseen[:limit], len(unseen) > limit, public.barred)
        found = await ctx.mine(Finder).search(criteria, student, skip=skip, limit=limit)
        return Part.of(criteria, found)

    async def _public(
        self, ctx: ToolContext, criteria: Criteria, student: Student, until: float
    ) -> Part:
        """Where nothing is new for anybody, students' different facts need no search each."""
        finder = as_operator(Finder, self._database, ctx.user.timezone)
        question = criteria, until, finder.today()  # so an import makes all that is kept stale

        async def search() -> Part:
            return Part.of(criteria, await finder.search(criteria, student, limit=_SHARED_JOBS))

        if not await self._counts.get(question, lambda: finder.count(criteria)):
            return Part(criteria, (), has_more=False)
        return await self._parts.get((question, student), search)


class _Answers(Generic[T]):
    """The latest ones. They are worked out in turn, which leaves other readers to the chats."""

    def __init__(self) -> None:
        self._known: dict[Hashable, T] = {}
        self._turn = asyncio.Lock()

    async def get(self, question: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        if question in self._known:
            return self._known[question]
        async with self._turn:
            if question not in self._known:
                if len(self._known) >= _KEPT_SEARCHES:
                    del self._known[next(iter(self._known))]
                self._known[question] = await work()
            return self._known[question]
