"""The profile, and where it is kept."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, Self

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column

from tools.jobs.eligibility.student import Gender, Party, Student
from tools.jobs.finding.criteria import MAX_VALUES, Criteria, is_among
from tools.jobs.job import CompanyType, Degree, JobType
from tools.store.owned import Owned, Rows
from tools.store.schema import Moment, owned_table

profiles = owned_table(
    "profiles", Column("facts", JSON, nullable=False), Column("updated_at", Moment, nullable=False)
)


@dataclass(frozen=True)
class Profile:
    year: int | None = None
    degree: Degree | None = None
    school: str = ""
    major: str = ""
    years_worked: float | None = None
    skills: tuple[str, ...] = ()  # certificates too
    places: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    job_types: tuple[JobType, ...] = ()
    company_types: tuple[CompanyType, ...] = ()
    min_pay: int | None = None
    excluded: tuple[str, ...] = ()
    party: Party | None = None
    service_years: float | None = None  # at the grassroots, as public posts count them
    gender: Gender | None = None
    birth_year: int | None = None
    hometown: str = ""  # 户籍 or 生源

    def experience(self, today: date) -> float | None:
        """Years of full-time work, of which a student or a new graduate has none."""
        if self.years_worked is None and self.year and self.year >= today.year:
            return 0
        return self.years_worked

    def student(self, today: date) -> Student:
        """The facts that a post's conditions are judged by."""
        own: dict[str, Any] = {"years_worked": self.experience(today), "certificates": self.skills}
        return Student(**{f.name: (vars(self) | own)[f.name] for f in fields(Student)})

    def standing_criteria(self) -> Criteria:
        """What holds for each of their searches, unless it says otherwise."""
        return Criteria(year=self.year, degree=self.degree, excluded=self.excluded)

    def wishes(self) -> Criteria:
        return Criteria(
            places=self.places,
            keywords=(self.roles,) if self.roles else (),
            job_types=self.job_types,
            company_types=self.company_types,
            min_pay=self.min_pay,
            excluded=self.excluded,
        )

    def learning(self, stated: Criteria) -> Self:
        """With what a sentence such as 27届本科，想找上海的后端 says of its speaker."""
        known = replace(self, year=stated.year or self.year, degree=stated.degree or self.degree)
        return known.wishing(self.wishes().changed_by(stated))

    def conceding(self, words: Sequence[str]) -> Self:
        return replace(self, excluded=tuple(w for w in self.excluded if not is_among(w, words)))

    def wishing(self, wishes: Criteria) -> Self:
        return replace(
            self,
            places=wishes.places,
            roles=tuple(wishes.words()[:MAX_VALUES]),
            job_types=wishes.job_types,
            company_types=wishes.company_types,
            min_pay=wishes.min_pay,
            excluded=wishes.excluded,
        )


_PROFILE = TypeAdapter(Profile)


class Profiles(Owned):
    async def get(self) -> Profile:
        return await self.read(profile_in)

    async def change(self, change: Callable[[Profile], Profile]) -> Profile:
        def write(rows: Rows) -> Profile:
            put_profile(rows, changed := change(profile_in(rows)))
            return changed

        return await self.write(write)


def profile_in(rows: Rows) -> Profile:
    """The newest, since linking two accounts can leave a user with two."""
    found = rows.select(profiles, order_by=[profiles.c.updated_at.desc()], limit=1)
    return _PROFILE.validate_python(found[0].facts) if found else Profile()


def put_profile(rows: Rows, profile: Profile) -> None:
    rows.delete(profiles)
    rows.insert(profiles, facts=_PROFILE.dump_python(profile, mode="json"), updated_at=time.time())
