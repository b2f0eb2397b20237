"""The profile, and where it is kept."""

import time
from dataclasses import dataclass, fields
from datetime import date
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column

from tools.jobs.eligibility.student import Gender, Party, Student
from tools.jobs.finding.criteria import Criteria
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

    def wishes(self) -> Criteria:
        return Criteria(
            places=self.places,
            keywords=(self.roles,) if self.roles else (),
            job_types=self.job_types,
            company_types=self.company_types,
            min_pay=self.min_pay,
            excluded=self.excluded,
        )


_PROFILE = TypeAdapter(Profile)


class Profiles(Owned):
    async def get(self) -> Profile:
        return await self.read(profile_in)


def profile_in(rows: Rows) -> Profile:
    """The user's profile. Linking two accounts can leave two, of which the newer counts."""
    newest = max(rows.select(profiles), key=lambda row: row.updated_at, default=None)
    return _PROFILE.validate_python(newest.facts) if newest else Profile()


def put_profile(rows: Rows, profile: Profile) -> None:
    rows.delete(profiles)
    rows.insert(profiles, facts=_PROFILE.dump_python(profile, mode="json"), updated_at=time.time())
