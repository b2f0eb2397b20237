"""Running a search. The index yields the newest matches, and those few are ranked here."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any, get_args

from sqlalchemy import Connection, Select, bindparam, func, select

from tools.jobs.catalogue import Catalogue, still_open
from tools.jobs.job import CompanyType, Job, JobType
from tools.jobs.normalise.places import known_cities
from tools.jobs.finding import labels
from tools.jobs.finding.criteria import SYNONYMS, Criteria, Keyword, cities_of
from tools.jobs.finding.labels import UNSTATED
from tools.jobs.tables import job_of, job_text, jobs
from tools.jobs.vocabulary import folded
from tools.store.owned import Condition, Record
from tools.store.text_index import Match, all_of, any_of, but_not, having, labelled

PAGE = 5
MAX_COUNTED = 100
_RANKED = 40
_RELAXATIONS = 3
_RANKED_BY = jobs.c["id", "company", "title", "cities", "degree", "experience", "monthly_min"]
_SORTED_BY = {"pay": jobs.c.monthly_max.desc(), "deadline": jobs.c.deadline.asc()}


@dataclass(frozen=True)
class Found:
    jobs: list[Job]
    total: int  # skipped ones included, up to MAX_COUNTED
    relaxations: Sequence[tuple[str, int]] = ()  # a filter, and the total without it
    has_more: bool = False
    catalogue_has_jobs: bool = True


class Finder(Catalogue):
    async def search(
        self, criteria: Criteria, *, skip: Collection[int] = (), limit: int = PAGE
    ) -> Found:
        """The best open jobs or, when there are none, the filters that stand in the way."""

        def run(connection: Connection) -> Found:
            search = self._search(connection)
            if total := search.count(criteria):
                ids = search.best(criteria, skip, limit + 1)
                return Found(search.load(ids[:limit]), total, has_more=len(ids) > limit)
            if not search.count(Criteria(), limit=1):
                return Found([], 0, catalogue_has_jobs=False)
            return Found([], 0, search.relaxations(criteria))

        return await self._database.read(run)

    async def gather(
        self, preferences: Sequence[Criteria], *, skip: Collection[int] = (), limit: int
    ) -> list[Job]:
        """The newest open jobs of the first criteria, filled up from the next ones."""

        def run(connection: Connection) -> list[Job]:
            search = self._search(connection)
            ids: list[int] = []
            for criteria in preferences:
                for match in _tiers(criteria, search.today):
                    if len(ids) < limit:
                        query = search.newest(criteria, match, [*skip, *ids])
                        ids += connection.scalars(query.limit(limit - len(ids)))
            return search.load(ids)

        return await self._database.read(run)

    async def everything(
        self, criteria: Criteria, *, offset: int = 0, limit: int | None = None
    ) -> list[Job]:
        """Every match, closed ones too, newest first."""

        def run(connection: Connection) -> list[Job]:
            search = replace(self._search(connection), allowed=self.visible())
            query = search.newest(criteria, _match(criteria, search.today))
            page = query.with_only_columns(jobs).offset(offset).limit(limit)
            return [job_of(row) for row in connection.execute(page)]

        return await self._database.read(run)

    async def unmentioned(self, words: Sequence[str]) -> list[str]:
        def run(connection: Connection) -> list[str]:
            search = self._search(connection)
            return [w for w in words if not search.count(Criteria(keywords=((w,),)), limit=1)]

        return await self._database.read(run)

    async def has_heading(self, criteria: Criteria) -> bool:
        """Whether the keywords all stand in the title, employer or industry of some open job."""

        def run(connection: Connection) -> bool:
            search = self._search(connection)
            query = search.newest(criteria, _match(criteria, search.today, heading=True))
            return connection.scalar(query.limit(1)) is not None

        return await self._database.read(run)

    async def still_listed(self, ids: Sequence[int]) -> list[Job]:
        return await self._database.read(lambda connection: self._search(connection).load(ids))

    async def last_listed_at(self) -> float:
        """Imports take turns, so whatever is listed later has a later time than this."""
        latest = select(func.max(jobs.c.listed_at))
        return await self._database.read(lambda c: c.scalar(latest)) or 0

    def _search(self, connection: Connection) -> "_Search":
        today = self.today()
        return _Search(connection, self.visible() & still_open(today), today)


@dataclass(frozen=True)
class _Search:
    connection: Connection
    allowed: Condition
    today: date

    def count(self, criteria: Criteria, limit: int = MAX_COUNTED) -> int:
        query = self.newest(criteria, _match(criteria, self.today)).limit(limit)
        return len(self.connection.scalars(query).all())

    def relaxations(self, criteria: Criteria) -> list[tuple[str, int]]:
        """Words with synonyms are the slow part, so the labels are tried alone first."""
        counts = [
            (name, count)
            for name, rest in criteria.parts()
            if rest and self.count(rest.without("keywords"), 1) and (count := self.count(rest))
        ]
        return sorted(counts, key=lambda each: -each[1])[:_RELAXATIONS]

    def best(self, criteria: Criteria, skip: Collection[int], limit: int) -> list[int]:
        ids: list[int] = []
        for match in _tiers(criteria, self.today):
            if criteria.order and len(ids) < limit:
                query = self._sorted(criteria, match, [*skip, *ids])
                ids += self.connection.scalars(query.limit(limit - len(ids)))
            if len(ids) < limit:
                query = self.newest(criteria, match, [*skip, *ids]).with_only_columns(*_RANKED_BY)
                rows = self.connection.execute(query.limit(max(_RANKED, limit))).all()
                ids += _ranked(rows, criteria)[: limit - len(ids)]
        return ids

    def load(self, ids: Sequence[int]) -> list[Job]:
        rows = self.connection.execute(jobs.select().where(jobs.c.id.in_(ids), self.allowed))
        found = {row.id: job_of(row) for row in rows}
        return [found[job_id] for job_id in ids if job_id in found]

    def newest(self, criteria: Criteria, match: Match, skip: Collection[int] = ()) -> Select[int]:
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

    def _sorted(self, criteria: Criteria, match: Match, skip: Collection[int]) -> Select[int]:
        order = _SORTED_BY[criteria.order or "pay"]
        matching = select(job_text.rowid).where(job_text.matches(self.connection, match))
        stated = (
            jobs.c.monthly_max > 0 if criteria.order == "pay" else jobs.c.deadline >= self.today
        )
        # `+ 0` makes SQLite walk the sorted index, rather than look up every match.
        job_id = jobs.c.id + 0 if self.connection.dialect.name == "sqlite" else jobs.c.id
        conditions = job_id.in_(matching), stated, *self._exact(criteria, skip)
        return select(jobs.c.id).where(*conditions).order_by(order)

    def _exact(self, criteria: Criteria, skip: Collection[int]) -> Iterator[Condition]:
        """What labels cannot say: it changes with time, or is finer than they are."""
        yield self.allowed
        if skip:
            yield jobs.c.id.not_in(bindparam("skip", list(skip), expanding=True))
        if criteria.min_pay:
            yield func.coalesce(jobs.c.monthly_max, jobs.c.monthly_min) >= criteria.min_pay
        if criteria.closing_by:
            yield jobs.c.deadline <= criteria.closing_by
        if criteria.listed_after:
            yield jobs.c.listed_at > criteria.listed_after


def _tiers(criteria: Criteria, today: date) -> list[Match]:
    """Ever looser: named in the heading and sure to qualify, named there, mentioned anywhere."""
    sure = [] if criteria.order else [_match(criteria, today, heading=True, doubtful=False)]
    tiers = [*sure, _match(criteria, today, heading=True), _match(criteria, today)]
    return list(dict.fromkeys(tiers))


def _match(
    criteria: Criteria, today: date, *, heading: bool = False, doubtful: bool = True
) -> Match:
    wanted = [_keyword(keyword, heading=heading) for keyword in criteria.keywords]
    wanted += (labelled(*names) for names in _labels(criteria, today, doubtful))
    return but_not(all_of(wanted), [_unwanted(word) for word in criteria.excluded])


@lru_cache(maxsize=1024)
def _keyword(keyword: Keyword, *, heading: bool) -> Match:
    spellings = dict.fromkeys(each for word in keyword for each in SYNONYMS.widened(word))
    return any_of(having(spelling, heading=heading) for spelling in spellings)


def _labels(criteria: Criteria, today: date, doubtful: bool) -> Iterator[list[str]]:
    """A job that names no city, year or degree bars nobody. Pay and the like must be stated."""

    def named(kind: str, *values: Any) -> list[str]:
        return [f"{kind}:{value}" for value in values]

    silent = [UNSTATED] if doubtful else []
    if criteria.places:
        yield named("city", *criteria.cities(), *silent, *(["any"] if doubtful else []))
    if criteria.job_types:  # an internship always says that it is one
        yield named(
            "type", *criteria.job_types, *([] if criteria.job_types == ("实习",) else silent)
        )
    if criteria.year:
        yield named("year", criteria.year, *silent)
    if criteria.degree:
        yield named("degree", criteria.degree)
    if criteria.company_types:
        yield named("employer", *criteria.company_types)
    if criteria.min_pay:
        yield [labels.paying(criteria.min_pay)]
    if criteria.closing_by:
        yield labels.closing_between(today, criteria.closing_by)
    yield from ([flag] for flag in ("referral", "entry_level") if getattr(criteria, flag))


def _unwanted(word: str) -> Match:
    if word in get_args(CompanyType):
        return labelled(f"employer:{word}")
    places = cities_of(word)
    if word in get_args(JobType) or len(places) > 1 or known_cities(word) == (word,):
        return labelled(*(f"only:{each}" for each in places))  # another choice would do
    return _keyword((word,), heading=SYNONYMS.name(word) not in labels.WORKING_TERMS)


def _ranked(rows: Sequence[Record], criteria: Criteria) -> list[int]:
    """The closest first, the newest among equals, and no employer crowding out the rest."""
    words, cities = [folded(word) for word in criteria.words()], {*criteria.cities()}

    def closeness(row: Record) -> int:
        heading = f"{row.company} {row.title}".lower()
        wants_veteran = bool(criteria.year) and labels.years_required(row.experience) > 0
        return (
            2 * sum(word in heading for word in words)
            + 3 * (not cities.isdisjoint(row.cities))
            + (bool(criteria.degree) and row.degree == criteria.degree)
            + (bool(criteria.min_pay) and (row.monthly_min or 0) >= (criteria.min_pay or 0))
            - 4 * wants_veteran
        )

    before: dict[str, int] = {}
    scores: dict[int, int] = {}
    for score, row in sorted(((closeness(row), row) for row in rows), key=lambda pair: -pair[0]):
        before[row.company] = before.get(row.company, -1) + 1
        scores[row.id] = score - before[row.company]
    return sorted(scores, key=lambda job_id: -scores[job_id])
