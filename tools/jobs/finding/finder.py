"""Running a search. The index yields the newest matches, and those few are ranked here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, func, select

from tools.jobs.catalogue import Catalogue
from tools.jobs.eligibility.student import Student
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.matching import headed, match_of
from tools.jobs.finding.queries import MAX_COUNTED, AtLeast, Barred, Missing, Queries
from tools.jobs.job import Fact, Job
from tools.jobs.tables import jobs

__all__ = ["MAX_COUNTED", "PAGE", "AtLeast", "Barred", "Finder", "Found", "Missing"]

PAGE = 5


@dataclass(frozen=True)
class Found:
    jobs: list[Job]
    total: int  # skipped ones included, up to MAX_COUNTED
    relaxations: Sequence[tuple[str, int]] = ()  # a filter, and the total without it
    has_more: bool = False
    catalogue_has_jobs: bool = True
    barred: int = 0  # matches left out because the student may not apply, up to MAX_COUNTED
    missing: Missing | None = None


class Finder(Catalogue):
    async def search(
        self,
        criteria: Criteria,
        student: Student | None = None,
        *,
        barred: Barred = "hide",
        asked: Collection[Fact] = (),
        skip: Collection[int] = (),
        limit: int = PAGE,
    ) -> Found:
        """The best open jobs or, when there are none, the filters that stand in the way.

        `asked` are facts that the student was asked for already, and did not give.
        """

        def run(connection: Connection) -> Found:
            queries = self._queries(connection, student, barred)
            counted = queries.counted(criteria)
            hidden = queries.left_out(criteria, counted)
            if total := len(counted):
                best = queries.after(counted).best(criteria, skip, limit + 1)
                more, missing = len(best) > limit, queries.missing(counted, asked)
                return Found(best[:limit], total, has_more=more, barred=hidden, missing=missing)
            if not hidden and not replace(queries, barred="keep").count(Criteria(), limit=1):
                return Found([], 0, catalogue_has_jobs=False)
            return Found([], 0, queries.within_horizon().relaxations(criteria), barred=hidden)

        return await self._database.read(run)

    async def count(
        self, criteria: Criteria, student: Student | None = None, *, barred: Barred = "hide"
    ) -> int:
        """Up to MAX_COUNTED, and within the horizon."""
        return await self._database.read(
            lambda c: self._queries(c, student, barred).within_horizon().count(criteria)
        )

    async def gather(
        self,
        preferences: Sequence[Criteria],
        student: Student | None = None,
        *,
        skip: Collection[int] = (),
        limit: int,
    ) -> list[Job]:
        """The newest open jobs of the first criteria, filled up from the next ones."""
        return await self._database.read(
            lambda connection: self._queries(connection, student).gathered(preferences, skip, limit)
        )

    async def listing(
        self,
        criteria: Criteria,
        student: Student | None = None,
        *,
        barred: Barred = "hide",
        closed: bool = False,
        limit: int | None = None,
    ) -> list[Job]:
        """The matches in the order of a search, however many. `closed` ones too, if asked."""

        def run(connection: Connection) -> list[Job]:
            queries = replace(self._queries(connection, student, barred), closed=closed)
            return queries.all_ranked(criteria, limit)

        return await self._database.read(run)

    async def everything(
        self, criteria: Criteria, *, offset: int = 0, limit: int | None = None
    ) -> list[Job]:
        """Every match, closed ones too, newest first."""

        def run(connection: Connection) -> list[Job]:
            queries = replace(self._queries(connection), closed=True)
            rows = queries.newest(
                "id", criteria, match_of(criteria, queries.today), limit and offset + limit
            )
            return queries.load([row.id for row in rows[offset:]])

        return await self._database.read(run)

    async def unmentioned(self, words: Sequence[str]) -> list[str]:
        def run(connection: Connection) -> list[str]:
            queries = self._queries(connection)
            return [w for w in words if not queries.count(Criteria(keywords=((w,),)), limit=1)]

        return await self._database.read(run)

    async def has_heading(self, criteria: Criteria) -> bool:
        """Whether the keywords all stand in the title, employer or industry of some open job."""

        def run(connection: Connection) -> bool:
            queries = self._queries(connection)
            return bool(queries.newest("id", criteria, headed(criteria, queries.today), 1))

        return await self._database.read(run)

    async def still_listed(self, ids: Sequence[int]) -> list[Job]:
        return await self._database.read(lambda connection: self._queries(connection).load(ids))

    async def last_listed_at(self) -> float:
        """Imports take turns, so whatever is listed later has a later time than this."""
        latest = select(func.max(jobs.c.listed_at))
        return await self._database.read(lambda c: c.scalar(latest)) or 0

    def _queries(
        self, connection: Connection, student: Student | None = None, barred: Barred = "hide"
    ) -> Queries:
        return Queries(connection, self.viewer(), self.today(), student, barred)
