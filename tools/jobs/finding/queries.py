"""The questions of one search, on one connection."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal, Self

from sqlalchemy import Connection

from tools.jobs.eligibility.student import Student, traits
from tools.jobs.finding import statements
from tools.jobs.finding.barring import can_be_barred, closed_to, open_to
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.matching import match_of, tiers
from tools.jobs.finding.ranking import barred_last, ranked
from tools.jobs.finding.statements import Columns
from tools.jobs.job import Fact, Job
from tools.jobs.tables import job_of, job_text
from tools.store.owned import Record
from tools.store.schema import MAX_ID
from tools.store.text_index import Match, all_of, labelled

Barred = Literal["hide", "only", "keep"]  # what to do with posts that the student may not apply for

MAX_COUNTED = 100
HORIZON = 100_000  # jobs, among which a count that only goes with an answer is taken
_RANKED = 30
_RELAXATIONS = 3
_LOADED_AT_ONCE = 1000
_EXACT = ("min_pay", "max_pay", "closing_by", "listed_after")  # named as in Criteria


class AtLeast(int):
    """A count that stopped at the horizon."""


@dataclass(frozen=True)
class Missing:
    """A fact that the student has not told, and how many of the counted posts turn on it."""

    fact: Fact
    posts: int


@dataclass(frozen=True)
class Queries:
    connection: Connection
    viewer: str | None  # whose private jobs count
    today: date
    student: Student | None = None
    barred: Barred = "hide"
    closed: bool = False  # whether closed jobs count
    oldest: int = 0  # the lowest id that counts
    _counted: Sequence[int] = ()  # the newest matches, if they are known
    _oldest_ids: dict[float, int | None] = field(default_factory=dict)

    def counted(self, criteria: Criteria, limit: int = MAX_COUNTED) -> Sequence[Record]:
        return self.newest("asks", criteria, match_of(criteria, self.today), limit)

    def count(self, criteria: Criteria, limit: int = MAX_COUNTED) -> int:
        match = match_of(criteria, self.today)
        count = len(self.newest("id", criteria, match, limit, in_order=False))
        return AtLeast(count) if count and self.oldest else count

    def within_horizon(self, newest: int | None = None) -> Self:
        """Back from this id, or from the last. Few matches would cost a pass through all."""
        newest = newest or self.connection.scalar(statements.NEWEST) or 0
        return replace(self, oldest=max(newest - HORIZON, 0))

    def missing(self, counted: Sequence[Record], asked: Collection[Fact]) -> Missing | None:
        """The unknown fact that would settle the most of these posts."""
        if self.student and self.barred != "only":
            for fact, count in Counter(fact for row in counted for fact in row.asks).most_common():
                if fact not in (*asked, "other") and not traits(self.student, fact):
                    return Missing(fact, count)
        return None

    def left_out(self, criteria: Criteria, counted: Sequence[Record]) -> int:
        """How many matches bar the student. Counting them all is quicker, if they are few."""
        if not (self.student and self.barred == "hide" and can_be_barred(self.student)):
            return 0
        if (total := len(counted)) < MAX_COUNTED:
            return replace(self, barred="keep").count(criteria, total + MAX_COUNTED) - total
        return replace(self, barred="only").within_horizon(counted[0].id).count(criteria)

    def after(self, counted: Sequence[Record]) -> Self:
        """Finding those may have taken a pass through the whole index, and need not again."""
        return replace(self, _counted=[row.id for row in counted])

    def relaxations(self, criteria: Criteria) -> list[tuple[str, int]]:
        """Most give nothing, which is seen sooner without asking who may apply."""
        anybody = replace(self, barred="keep")
        counts = [
            (name, count)
            for name, rest in criteria.parts()
            if rest and (not self.student or anybody.count(rest, 1)) and (count := self.count(rest))
        ]
        return sorted(counts, key=lambda each: -each[1])[:_RELAXATIONS]

    def best(self, criteria: Criteria, skip: Collection[int], limit: int) -> list[Job]:
        ids: list[int] = []
        for match in tiers(criteria, self.today, self.student):
            if criteria.order:
                ids += self._sorted(criteria, match, limit - len(ids), [*skip, *ids])
            if wanted := limit - len(ids):
                rows = self._enough("rank", criteria, match, limit, [*skip, *ids])
                ids += ranked(rows, criteria, self.student)[:wanted]
            if len(ids) == limit:
                break
        return self.load(ids)

    def all_ranked(self, criteria: Criteria, limit: int | None) -> list[Job]:
        """Each tier is read whole, so that no statement has to name the jobs found before."""
        ids: dict[int, None] = {}
        for match in tiers(criteria, self.today, self.student):
            if criteria.order:
                ids |= dict.fromkeys(self._sorted(criteria, match, limit, []))
            if limit is None or len(ids) < limit:
                rows = [r for r in self.newest("rank", criteria, match, limit) if r.id not in ids]
                room = limit and limit - len(ids)
                ids |= dict.fromkeys(ranked(rows[:room], criteria, self.student))
            if limit is not None and len(ids) >= limit:
                break
        ordered = self.load([*ids][:limit])
        return barred_last(ordered, self.student) if self.barred == "keep" else ordered

    def gathered(self, wishes: Sequence[Criteria], skip: Collection[int], limit: int) -> list[Job]:
        ids: list[int] = []
        for criteria in wishes:
            if wanted := limit - len(ids):
                ids += self._closest_ids(criteria, [*skip, *ids], wanted)
        return self.load(ids)

    def load(self, ids: Sequence[int]) -> list[Job]:
        found: dict[int, Job] = {}
        for start in range(0, len(ids), _LOADED_AT_ONCE):
            values = self._values(among=ids[start : start + _LOADED_AT_ONCE])
            rows = self.connection.execute(statements.rows("whole", values), values)
            found |= {row.id: job_of(row) for row in rows}
        return [found[job_id] for job_id in ids if job_id in found]

    def newest(
        self,
        columns: Columns,
        criteria: Criteria,
        match: Match,
        limit: int | None,
        *,
        before: int = MAX_ID,
        skip: Collection[int] = (),
        in_order: bool = True,
        **more: Any,
    ) -> Sequence[Record]:
        """From the index, and with ids below `before`. `more` names conditions of `statements`."""
        oldest = self._oldest_listed_after(criteria.listed_after) if criteria.listed_after else 0
        if oldest is None:
            return []
        oldest = max(oldest, self.oldest)
        exact = {name: value for name in _EXACT if (value := getattr(criteria, name))}
        values = self._values(**exact, **more, skip=[each for each in skip if each < before])
        rows, match = statements.rows(columns, values), self._for_student(match)
        return job_text.newest(
            self.connection,
            match,
            rows,
            limit,
            values,
            oldest=oldest,
            newest=before - 1,
            in_order=in_order,
        )

    def _closest_ids(self, criteria: Criteria, skip: list[int], limit: int) -> list[int]:
        counted = self.counted(criteria)
        if not criteria.places or _all_fit(counted, skip, limit):
            return self._by_tier(criteria, counted, skip, limit, placed=True)
        # A small city has few matches, beside the many jobs that name none.
        placed = match_of(criteria, self.today, placed=True)
        in_city = self.newest("id", criteria, placed, MAX_COUNTED)
        ids = self._by_tier(criteria, in_city, skip, limit, placed=True)
        return ids + self._by_tier(criteria, counted, skip + ids, limit - len(ids), placed=False)

    def _by_tier(
        self,
        criteria: Criteria,
        counted: Sequence[Record],
        skip: list[int],
        limit: int,
        placed: bool,
    ) -> list[int]:
        """`counted` are the newest of the loosest tier. If they are all, no tier needs a search."""
        if _all_fit(counted, skip, limit):
            return [row.id for row in counted if row.id not in skip]
        queries, ids = self.after(counted) if len(counted) < MAX_COUNTED else self, list[int]()
        for match in tiers(criteria, self.today, self.student, [placed]):
            if not (wanted := limit - len(ids)):
                break
            rows = queries._enough("id", criteria, match, wanted, [*skip, *ids])
            ids += (row.id for row in rows[:wanted])
        return ids

    def _of_counted(
        self, columns: Columns, match: Match, limit: int | None, skip: list[int]
    ) -> tuple[Sequence[Record], int | None]:
        """Those of a tier that were counted, and the id below which there may be more."""
        if not self._counted:
            return [], MAX_ID
        values, unseen = self._values(), sorted({*self._counted} - {*skip}, reverse=True)
        rows = statements.rows(columns, values)
        found = job_text.among(self.connection, match, rows, limit, values, unseen)
        return found, self._counted[-1] if len(self._counted) == MAX_COUNTED else None

    def _enough(
        self, columns: Columns, criteria: Criteria, match: Match, least: int, skip: list[int]
    ) -> Sequence[Record]:
        """The newest of a tier. The index is searched only if those counted hold too few."""
        most = max(least, _RANKED)
        found, before = self._of_counted(columns, match, most, skip)
        if len(found) >= least or before is None:
            return found
        rest = self.newest(columns, criteria, match, most - len(found), before=before, skip=skip)
        return [*found, *rest]

    def _sorted(
        self, criteria: Criteria, match: Match, limit: int | None, skip: list[int]
    ) -> list[int]:
        """The best so far set a bar, and of older matches only those that beat it are read."""
        order = criteria.order or "pay"
        sorting, batch = statements.SORTINGS[order], limit and max(_RANKED, 2 * limit)
        best, before = self._of_counted(order, match, None, skip)
        while True:
            best = sorted(best, key=lambda row: row.value, reverse=sorting.is_falling)[:limit]
            bar = best[-1].value if len(best) == limit else None
            labels = [sorting.stated] if bar is None else sorting.beating(bar, self.today)
            if before is None or not labels:
                return [row.id for row in best]
            better = all_of([match, labelled(*labels)])
            found = self.newest(order, criteria, better, batch, before=before, skip=skip, bar=bar)
            best, before = [*best, *found], found[-1].id if len(found) == batch else None

    def _values(self, **more: Any) -> dict[str, Any]:
        stated = {name: value for name, value in more.items() if value not in (None, [])}
        return {"viewer": self.viewer, **({} if self.closed else {"open_on": self.today}), **stated}

    def _oldest_listed_after(self, moment: float) -> int | None:
        """Without this bound, every older match would be looked up, and dropped."""
        if moment not in self._oldest_ids:
            oldest = self.connection.scalar(statements.OLDEST_LISTED, {"after": moment})
            self._oldest_ids[moment] = oldest
        return self._oldest_ids[moment]

    def _for_student(self, match: Match) -> Match:
        if self.barred == "only":
            return closed_to(self.student or Student(), match)
        return open_to(self.student, match) if self.student and self.barred == "hide" else match


def _all_fit(counted: Sequence[Record], skip: list[int], limit: int) -> bool:
    """Whether these are all the matches, and there is room for those not skipped."""
    return len(counted) < MAX_COUNTED and sum(row.id not in skip for row in counted) <= limit
