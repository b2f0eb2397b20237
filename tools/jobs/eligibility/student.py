"""What is known of an applicant, in the terms that requirements are written in."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from tools.jobs.eligibility import certificates, hometowns, majors
from tools.jobs.job import Degree, Fact
from tools.jobs.vocabulary import squeezed

Party = Literal["中共党员", "中共预备党员", "共青团员", "民主党派", "群众"]
Gender = Literal["男", "女"]


@dataclass(frozen=True)
class Student:
    """An empty fact is unknown, and bars her from nothing."""

    degree: Degree | None = None  # the highest, even if still under way
    major: str = ""
    year: int | None = None  # of graduation
    party: Party | None = None
    service_years: float | None = None  # 基层工作经历
    years_worked: float | None = None
    gender: Gender | None = None
    birth_year: int | None = None
    hometown: str = ""  # 户籍 or 生源, as she wrote it
    certificates: tuple[str, ...] = ()  # other skills among them do no harm


@dataclass(frozen=True)
class Traits:
    """The values that one fact has for a student."""

    sure: frozenset[str]
    near: frozenset[str] = frozenset()  # those that an employer might also count as hers
    can_bar: bool = True  # False if code may have misunderstood her


@lru_cache(maxsize=4096)
def traits(student: Student, fact: Fact) -> Traits | None:
    """None if the fact is unknown."""
    match fact:
        case "major" if student.major:
            names = majors.names_of(student.major, student.degree)
            return Traits(*names) if names else _misunderstood(student.major)
        case "hometown" if student.hometown:
            return _hometown(student.hometown)
        case "birth_year" if student.birth_year:
            return Traits(frozenset([str(student.birth_year), _decade(student.birth_year)]))
        case "years_worked" if student.years_worked is not None:
            years = max(student.years_worked, student.service_years or 0)
            return Traits(frozenset([str(int(years))]))
        case "years_worked" if student.service_years:  # she has worked at least that long
            return Traits(frozenset([str(int(student.service_years))]), can_bar=False)
        case "certificates":
            return Traits(certificates.held(student.certificates))
    value = getattr(student, fact, None)
    if value in (None, "", "不限"):
        return None
    return Traits(frozenset([str(int(value)) if isinstance(value, float) else str(value)]))


def born_before(year: int) -> tuple[str, ...]:
    """The birth years before `year`. Whole decades are one value, to keep the index small."""
    start = year // 10 * 10
    return (*map(_decade, range(1940, start, 10)), *map(str, range(start, year)))


def _decade(year: int) -> str:
    return f"{max(year, 1940) // 10}x"


def _hometown(written: str) -> Traits:
    """Her 户籍 and her 生源 may differ, and she may have named both."""
    addresses = re.split(r"[、,/;或和]|户籍|户口|生源地?|[在是为:]", squeezed(written[:100]))
    places = [place for address in addresses for place in hometowns.places_in(address)[0]]
    if not places:
        return _misunderstood(written)
    sure = frozenset(each for place in places for each in hometowns.with_province(place))
    return Traits(sure, frozenset(city for place in places for city in hometowns.cities_of(place)))


def _misunderstood(written: str) -> Traits:
    return Traits(frozenset([squeezed(written).removesuffix("专业")]), can_bar=False)
