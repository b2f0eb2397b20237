"""The statements of one search, on one connection."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select, true

from tools.jobs.eligibility.student import Student, traits
from tools.jobs.finding.barring import barring
from tools.jobs.finding.criteria import Criteria, Order
from tools.jobs.finding.labels import closing_between, hiring, paying
from tools.jobs.finding.matching import match_of, tiers
from tools.jobs.finding.ranking import barred_last, ranked
from tools.jobs.job import Fact, Job
from tools.jobs.tables import job_of, job_text, jobs
from tools.store.owned import Condition, Record
from tools.store.text_index import Match, Query, all_of, but_not, labelled

Barred = Literal["hide", "only", "keep"]  # what to do with posts that the student may not apply for

MAX_COUNTED = 100
_RANKED = 40
_RELAXATIONS = 3
_LOADED_AT_ONCE = 1000
IDS, _ASKS, _WHOLE = select(jobs.c.id), select(jobs.c.asks), select(jobs)
_TOP_PAY = func.coalesce(jobs.c.monthly_max, jobs.c.monthly_min)


def _closing_before(day: date, today: date) -> list[str]:
    return closing_between(today, day) if day > today else []


class _Order(NamedTuple):
    value: ColumnElement[Any]
    is_falling: bool
    stated: list[str]  # the labels of jobs that have the value
    beating: Callable[[Any, date], list[str]]  # and of those that may beat a value, as of a day


_ORDERS: dict[Order, _Order] = {
    "pay": _Order(_TOP_PAY, True, [paying(0)], lambda bar, _: [paying(bar + 1)]),
    "headcount": _Order(jobs.c.headcount, True, [hiring(0)], lambda bar, _: [hiring(bar + 1)]),
    "deadline": _Order(jobs.c.deadline, False, ["closes"], _closing_before),
}


@dataclass(frozen=True)
class Missing:
    """A fact that the student has not told, and how many of the counted posts turn on it."""

    fact: Fact
    posts: int


@dataclass(frozen=True)
class Queries:
    connection: Connection
    allowed: Condition
    today: date
    student: Student | None
    barred: Barred
    _oldest_ids: dict[float, int | None] = field(default_factory=dict)

    def count(self, criteria: Criteria, limit: int = MAX_COUNTED) -> int:
        return len(self.newest(IDS, criteria, match_of(criteria, self.today), limit))

    def survey(self, criteria: Criteria, asked: Collection[Fact]) -> tuple[int, Missing | None]:
        """The count, and the unknown fact that would settle the most of those posts."""
        posts = self.newest(_ASKS, criteria, match_of(criteria, self.today), MAX_COUNTED)
        if self.student and self.barred != "only":
            for fact, count in Counter(fact for post in posts for fact in post.asks).most_common():
                if fact not in (*asked, "other") and not traits(self.student, fact):
                    return len(posts), Missing(fact, count)
        return len(posts), None

    def relaxations(self, criteria: Criteria) -> list[tuple[str, int]]:
        counts = [
            (name, count) for name, rest in criteria.parts() if rest and (count := self.count(rest))
        ]
        return sorted(counts, key=lambda each: -each[1])[:_RELAXATIONS]

    def best(self, criteria: Criteria, skip: Collection[int], limit: int) -> list[Job]:
        found: list[Job] = []
        for match in tiers(criteria, self.today, self.student):
            if criteria.order and (wanted := limit - len(found)):
                unseen = IDS.where(_not_in([*skip, *(job.id for job in found)]))
                found += self.load(self._sorted(unseen, criteria, match, wanted))
            if wanted := limit - len(found):
                unseen = _WHOLE.where(_not_in([*skip, *(job.id for job in found)]))
                rows = self.newest(unseen, criteria, match, max(_RANKED, limit))
                found += ranked([*map(job_of, rows)], criteria, self.student)[:wanted]
        return found

    def all_ranked(self, criteria: Criteria, limit: int | None) -> list[Job]:
        """Each tier is read whole, so that no statement has to name the jobs found before."""
        found: dict[int, Job] = {}

        def unseen(ids: Iterable[int]) -> list[Job]:
            return self.load(
                [each for each in ids if each not in found][: limit and limit - len(found)]
            )

        for match in tiers(criteria, self.today, self.student):
            if criteria.order and len(found) != limit:
                found |= {job.id: job for job in unseen(self._sorted(IDS, criteria, match, limit))}
            if len(found) != limit:
                rest = unseen(row.id for row in self.newest(IDS, criteria, match, limit))
                found |= {job.id: job for job in ranked(rest, criteria, self.student)}
        ordered = list(found.values())
        return barred_last(ordered, self.student) if self.barred == "keep" else ordered

    def gathered(
        self, preferences: Sequence[Criteria], skip: Collection[int], limit: int
    ) -> list[Job]:
        ids: list[int] = []
        for criteria in preferences:
            for match in tiers(criteria, self.today, self.student):
                if wanted := limit - len(ids):
                    unseen = IDS.where(_not_in([*skip, *ids]))
                    ids += (row.id for row in self.newest(unseen, criteria, match, wanted))
        return self.load(ids)

    def load(self, ids: Sequence[int]) -> list[Job]:
        found: dict[int, Job] = {}
        for start in range(0, len(ids), _LOADED_AT_ONCE):
            some = jobs.c.id.in_(ids[start : start + _LOADED_AT_ONCE])
            rows = self.connection.execute(_WHOLE.where(some, self.allowed))
            found |= {row.id: job_of(row) for row in rows}
        return [found[job_id] for job_id in ids if job_id in found]

    def newest(
        self, rows: Query, criteria: Criteria, match: Match, limit: int | None
    ) -> Sequence[Record]:
        oldest = self._oldest_listed_after(criteria.listed_after) if criteria.listed_after else 0
        if oldest is None:
            return []
        rows = rows.where(*self._exact(criteria))
        return job_text.newest(self.connection, self._for_student(match), rows, limit, oldest)

    def _oldest_listed_after(self, moment: float) -> int | None:
        """Without this bound, every older match would be looked up, and dropped."""
        if moment not in self._oldest_ids:
            first = select(func.min(jobs.c.id + 0)).where(jobs.c.listed_at > moment)
            self._oldest_ids[moment] = self.connection.scalar(first)
        return self._oldest_ids[moment]

    def _sorted(self, ids: Query, criteria: Criteria, match: Match, limit: int | None) -> list[int]:
        """The best of the newest matches set a bar, and then only what beats it is looked for."""
        order = _ORDERS[criteria.order or "pay"]
        best: list[Record] = []
        batch = limit and max(MAX_COUNTED, limit)
        beats, label = order.value.is_not(None), order.stated
        while True:
            rows = ids.add_columns(order.value.label("value")).where(beats)
            found = self.newest(rows, criteria, all_of([match, labelled(*label)]), batch)
            both = {row.id: row for row in [*best, *found]}.values()
            best = sorted(both, key=lambda row: row.value, reverse=order.is_falling)[:limit]
            if len(found) != batch:
                return [row.id for row in best]
            bar = best[-1].value
            beats = order.value > bar if order.is_falling else order.value < bar
            label = order.beating(bar, self.today)

    def _for_student(self, match: Match) -> Match:
        if self.barred == "only":
            return all_of([match, barring(self.student or Student())])
        if self.student and self.barred == "hide":
            return but_not(match, [barring(self.student)])
        return match

    def _exact(self, criteria: Criteria) -> Iterator[Condition]:
        """What labels cannot say: it changes with time, or is finer than they are."""
        yield self.allowed
        if criteria.min_pay:
            yield criteria.min_pay <= _TOP_PAY
        if criteria.max_pay:
            yield func.coalesce(jobs.c.monthly_min, jobs.c.monthly_max) <= criteria.max_pay
        if criteria.closing_by:
            yield jobs.c.deadline <= criteria.closing_by
        if criteria.listed_after:
            yield jobs.c.listed_at > criteria.listed_after


def _not_in(ids: list[int]) -> Condition:
    return jobs.c.id.not_in(ids) if ids else true()
