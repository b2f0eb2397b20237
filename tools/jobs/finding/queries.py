"""The statements of one search, on one connection."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from sqlalchemy import Connection, Select, bindparam, func, select

from tools.jobs.eligibility.student import Student, traits
from tools.jobs.finding.barring import barring
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.matching import match_of, tiers
from tools.jobs.finding.ranking import ranked
from tools.jobs.job import Fact, Job
from tools.jobs.tables import job_of, job_text, jobs
from tools.store.owned import Condition
from tools.store.text_index import Match, all_of, but_not

Barred = Literal["hide", "only", "keep"]  # what to do with posts that the student may not apply for

MAX_COUNTED = 100
_RANKED = 40
_RELAXATIONS = 3
_LOADED_AT_ONCE = 1000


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

    def count(self, criteria: Criteria, limit: int = MAX_COUNTED) -> int:
        query = self.newest(criteria, match_of(criteria, self.today)).limit(limit)
        return len(self.connection.scalars(query).all())

    def survey(self, criteria: Criteria, asked: Collection[Fact]) -> tuple[int, Missing | None]:
        """The count, and the unknown fact that would settle the most of those posts."""
        query = self.newest(criteria, match_of(criteria, self.today)).limit(MAX_COUNTED)
        rows = self.connection.execute(query.with_only_columns(jobs))
        posts = [{each.fact for each in job_of(row).conditions.requirements} for row in rows]
        if self.student and self.barred != "only":
            for fact, count in Counter(fact for facts in posts for fact in facts).most_common():
                if fact not in (*asked, "other", "certificates") and not traits(self.student, fact):
                    return len(posts), Missing(fact, count)
        return len(posts), None

    def relaxations(self, criteria: Criteria) -> list[tuple[str, int]]:
        """Words with synonyms are the slow part, so the labels are tried alone first."""
        counts = [
            (name, count)
            for name, rest in criteria.parts()
            if rest and self.count(rest.without("keywords"), 1) and (count := self.count(rest))
        ]
        return sorted(counts, key=lambda each: -each[1])[:_RELAXATIONS]

    def best(self, criteria: Criteria, skip: Collection[int], limit: int) -> list[Job]:
        found: list[Job] = []
        for match in tiers(criteria, self.today):
            if criteria.order and len(found) < limit:
                query = self._sorted(criteria, match, [*skip, *(job.id for job in found)])
                found += self.load(self.connection.scalars(query.limit(limit - len(found))).all())
            if len(found) < limit:
                found += self._closest(criteria, match, skip, found, limit)
        return found

    def all_ranked(self, criteria: Criteria, limit: int | None) -> list[Job]:
        """Each tier is read whole, so that no statement has to name the jobs found before."""
        ids: dict[int, None] = {}
        found: list[Job] = []
        for match in tiers(criteria, self.today):
            if criteria.order:
                found += self._unseen(self._sorted(criteria, match, ()), ids, limit)
            rest = self._unseen(self.newest(criteria, match), ids, limit)
            found += ranked(rest, criteria, self.student)
        return found

    def load(self, ids: Sequence[int]) -> list[Job]:
        found: dict[int, Job] = {}
        for start in range(0, len(ids), _LOADED_AT_ONCE):
            some = jobs.c.id.in_(ids[start : start + _LOADED_AT_ONCE])
            rows = self.connection.execute(jobs.select().where(some, self.allowed))
            found |= {row.id: job_of(row) for row in rows}
        return [found[job_id] for job_id in ids if job_id in found]

    def newest(self, criteria: Criteria, match: Match, skip: Collection[int] = ()) -> Select[int]:
        match = self._for_student(match)
        query = (
            select(jobs.c.id)
            .join_from(job_text.table, jobs, jobs.c.id == job_text.rowid)
            .where(job_text.matches(self.connection, match), *self._exact(criteria, skip))
            .order_by(job_text.newest_first(self.connection, match))
        )
        if criteria.listed_after:  # or every older match would be looked up, and dropped
            new = jobs.alias()
            first = select(func.min(new.c.id + 0)).where(new.c.listed_at > criteria.listed_after)
            query = query.where(job_text.rowid >= func.coalesce(first.scalar_subquery(), 1 << 62))
        return query

    def _closest(
        self, criteria: Criteria, match: Match, skip: Collection[int], found: list[Job], limit: int
    ) -> list[Job]:
        query = self.newest(criteria, match, [*skip, *(job.id for job in found)])
        rows = self.connection.execute(query.with_only_columns(jobs).limit(max(_RANKED, limit)))
        return ranked([*map(job_of, rows)], criteria, self.student)[: limit - len(found)]

    def _unseen(self, query: Select[int], seen: dict[int, None], limit: int | None) -> list[Job]:
        ids = [each for each in self.connection.scalars(query.limit(limit)) if each not in seen]
        ids = ids[: limit and limit - len(seen)]
        seen |= dict.fromkeys(ids)
        return self.load(ids)

    def _sorted(self, criteria: Criteria, match: Match, skip: Collection[int]) -> Select[int]:
        stated, order = {
            "pay": (jobs.c.monthly_max > 0, jobs.c.monthly_max.desc()),
            "deadline": (jobs.c.deadline >= self.today, jobs.c.deadline.asc()),
            "headcount": (jobs.c.id > 0, jobs.c.id.desc()),
        }[criteria.order or "pay"]
        hits = job_text.matches(self.connection, self._for_student(match))
        # `+ 0` makes SQLite walk the sorted index, rather than look up every match.
        job_id = jobs.c.id + 0 if self.connection.dialect.name == "sqlite" else jobs.c.id
        matching = job_id.in_(select(job_text.rowid).where(hits))
        conditions = matching, stated, *self._exact(criteria, skip)
        return select(jobs.c.id).where(*conditions).order_by(order)

    def _for_student(self, match: Match) -> Match:
        if self.barred == "only":
            return all_of([match, barring(self.student or Student())])
        hides = self.student and self.barred == "hide"
        return but_not(match, [barring(self.student)]) if hides else match

    def _exact(self, criteria: Criteria, skip: Collection[int]) -> Iterator[Condition]:
        """What labels cannot say: it changes with time, or is finer than they are."""
        yield self.allowed
        if skip:
            yield jobs.c.id.not_in(bindparam("skip", list(skip), expanding=True))
        if criteria.min_pay:
            yield func.coalesce(jobs.c.monthly_max, jobs.c.monthly_min) >= criteria.min_pay
        if criteria.max_pay:
            yield func.coalesce(jobs.c.monthly_min, jobs.c.monthly_max) <= criteria.max_pay
        if criteria.closing_by:
            yield jobs.c.deadline <= criteria.closing_by
        if criteria.listed_after:
            yield jobs.c.listed_at > criteria.listed_after
