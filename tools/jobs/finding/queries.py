"""The questions of one search, on one connection."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal, Self

from sqlalchemy import Connection

from tools.jobs.eligibility.student import Student, traits
from tools.jobs.finding import statements
from tools.jobs.finding.barring import closed_to, open_to
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.matching import match_of, tiers
from tools.jobs.finding.ranking import barred_last, ranked
from tools.jobs.finding.statements import Columns
from tools.jobs.job import Fact, Job
from tools.jobs.tables import job_of, job_text
from tools.store.owned import Record
from tools.store.text_index import Match, Terms, all_of, holds, labelled

Barred = Literal["hide", "only", "keep"]  # what to do with posts that the student may not apply for

MAX_COUNTED = 100
_RANKED = 30
_RELAXATIONS = 3
_LOADED_AT_ONCE = 1000
_EXACT = ("min_pay", "max_pay", "closing_by", "listed_after")  # named as in Criteria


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
    _every_match: dict[int, Terms] | None = None
    _oldest_ids: dict[float, int | None] = field(default_factory=dict)

    def counted(self, criteria: Criteria, limit: int = MAX_COUNTED) -> Sequence[Record]:
        return self.newest("asks", criteria, match_of(criteria, self.today), limit)

    def count(self, criteria: Criteria, limit: int = MAX_COUNTED) -> int:
        return len(self.newest("id", criteria, match_of(criteria, self.today), limit))

    def missing(self, counted: Sequence[Record], asked: Collection[Fact]) -> Missing | None:
        """The unknown fact that would settle the most of these posts."""
        if self.student and self.barred != "only":
            for fact, count in Counter(fact for row in counted for fact in row.asks).most_common():
                if fact not in (*asked, "other") and not traits(self.student, fact):
                    return Missing(fact, count)
        return None

    def within(self, counted: Sequence[Record]) -> Self:
        """Few matches took a pass through the whole index, which each tier need not repeat."""
        if len(counted) == MAX_COUNTED:
            return self
        ids = [row.id for row in counted]
        return replace(self, _every_match=job_text.terms_of(self.connection, ids))

    def relaxations(self, criteria: Criteria) -> list[tuple[str, int]]:
        counts = [
            (name, count) for name, rest in criteria.parts() if rest and (count := self.count(rest))
        ]
        return sorted(counts, key=lambda each: -each[1])[:_RELAXATIONS]

    def best(self, criteria: Criteria, skip: Collection[int], limit: int) -> list[Job]:
        found: list[Job] = []
        for match in tiers(criteria, self.today, self.student):
            if criteria.order and (wanted := limit - len(found)):
                seen = [*skip, *(job.id for job in found)]
                found += self.load(self._sorted(criteria, match, wanted, seen))
            if wanted := limit - len(found):
                seen = [*skip, *(job.id for job in found)]
                rows = self.newest("whole", criteria, match, max(_RANKED, limit), skip=seen)
                found += ranked([*map(job_of, rows)], criteria, self.student)[:wanted]
        return found

    def all_ranked(self, criteria: Criteria, limit: int | None) -> list[Job]:
        """Each tier is read whole, so that no statement has to name the jobs found before."""
        found: dict[int, Job] = {}

        def unseen(ids: Iterable[int]) -> list[Job]:
            room = limit and limit - len(found)
            return self.load([each for each in ids if each not in found][:room])

        for match in tiers(criteria, self.today, self.student):
            if criteria.order and len(found) != limit:
                found |= {job.id: job for job in unseen(self._sorted(criteria, match, limit))}
            if len(found) != limit:
                rest = unseen(row.id for row in self.newest("id", criteria, match, limit))
                found |= {job.id: job for job in ranked(rest, criteria, self.student)}
        ordered = list(found.values())
        return barred_last(ordered, self.student) if self.barred == "keep" else ordered

    def gathered(self, wishes: Sequence[Criteria], skip: Collection[int], limit: int) -> list[Job]:
        ids: list[int] = []
        for criteria in (each for each in wishes if len(ids) < limit):
            if counted := self.counted(criteria):
                queries = self.within(counted)
                for match in tiers(criteria, self.today, self.student):
                    if wanted := limit - len(ids):
                        rows = queries.newest("id", criteria, match, wanted, skip=[*skip, *ids])
                        ids += (row.id for row in rows)
        return self.load(ids)

    def load(self, ids: Sequence[int]) -> list[Job]:
        found: dict[int, Job] = {}
        for start in range(0, len(ids), _LOADED_AT_ONCE):
            values = self._scope() | {"among": ids[start : start + _LOADED_AT_ONCE]}
            rows = self.connection.execute(statements.rows("whole", values), values)
            found |= {row.id: job_of(row) for row in rows}
        return [found[job_id] for job_id in ids if job_id in found]

    def newest(
        self, columns: Columns, criteria: Criteria, match: Match, limit: int | None, **more: Any
    ) -> Sequence[Record]:
        values = self._scope() | {name: each for name, each in more.items() if each != []}
        if self._every_match is not None:
            return self._among(self._every_match, columns, match, values)[:limit]
        oldest = self._oldest_listed_after(criteria.listed_after) if criteria.listed_after else 0
        if oldest is None:
            return []
        values |= {name: value for name in _EXACT if (value := getattr(criteria, name))}
        rows, match = statements.rows(columns, values), self._for_student(match)
        return job_text.newest(self.connection, match, rows, limit, values, oldest=oldest)

    def _among(
        self, known: dict[int, Terms], columns: Columns, match: Match, values: dict[str, Any]
    ) -> list[Record]:
        skip = set(values.pop("skip", ()))
        ids = [each for each, terms in known.items() if each not in skip and holds(match, terms)]
        if not ids:
            return []
        values |= {"among": ids}
        rows = self.connection.execute(statements.rows(columns, values), values)
        return sorted(rows, key=lambda row: -row.id)

    def _sorted(
        self, criteria: Criteria, match: Match, limit: int | None, skip: Sequence[int] = ()
    ) -> list[int]:
        """The best of the newest matches set a bar, and then only what beats it is looked for."""
        order = criteria.order or "pay"
        sorting, batch = statements.SORTINGS[order], limit and max(MAX_COUNTED, limit)
        best: list[Record] = []
        labels, more = [sorting.stated], dict[str, Any](skip=list(skip))
        while labels:
            found = self.newest(order, criteria, all_of([match, labelled(*labels)]), batch, **more)
            both = {row.id: row for row in [*best, *found]}.values()
            best = sorted(both, key=lambda row: row.value, reverse=sorting.is_falling)[:limit]
            if len(found) != batch:
                break
            more["bar"] = best[-1].value
            labels = sorting.beating(best[-1].value, self.today)
        return [row.id for row in best]

    def _scope(self) -> dict[str, Any]:
        return {"viewer": self.viewer} | ({} if self.closed else {"open_on": self.today})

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
