"""What is known of an applicant, in the terms that requirements are written in."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from tools.jobs.job import Degree, Fact

Party = Literal["中共党员", "中共预备党员", "共青团员", "民主党派", "群众"]
Gender = Literal["男", "女"]


@dataclass(frozen=True)
class Student:
    """An empty fact is unknown, and bars her from nothing."""

    degree: Degree | None = None  # the highest, be it still under way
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
    can_bar: bool = True  # not if code may have misunderstood her


@lru_cache(maxsize=1024)
def traits(student: Student, fact: Fact) -> Traits | None:
    """None if the fact is unknown."""
    value = getattr(student, fact, None)
    if value in (None, "", ()):
        return None
    return Traits(frozenset([str(int(value)) if isinstance(value, float) else str(value)]))
