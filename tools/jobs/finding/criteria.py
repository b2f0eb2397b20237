"""What a search asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, Literal, Self

from pydantic import model_validator

from tools.jobs.finding import texts
from tools.jobs.job import CompanyType, Degree, JobType, Track
from tools.jobs.normalise.places import provinces
from tools.jobs.vocabulary import Vocabulary, folded

Order = Literal["pay", "deadline", "headcount"]
Keyword = tuple[str, ...]  # any one of them will do

SYNONYMS = Vocabulary(__package__, "synonyms.txt")
REGIONS = {
    "江浙沪": ("上海", "江苏", "浙江"),
    "长三角": ("上海", "江苏", "浙江", "安徽"),
    "珠三角": ("广州", "深圳", "佛山", "东莞", "珠海", "中山", "惠州", "江门", "肇庆"),
    "大湾区": ("广州", "深圳", "佛山", "东莞", "珠海", "中山", "惠州", "香港", "澳门"),
    "京津冀": ("北京", "天津", "河北"),
    "一线城市": ("北京", "上海", "广州", "深圳"),
}
MAX_VALUES = 12  # of one filter


@dataclass(frozen=True)
class Criteria:
    places: tuple[str, ...] = ()  # cities, provinces and regions
    keywords: tuple[Keyword, ...] = ()
    job_types: tuple[JobType, ...] = ()
    years: tuple[int, ...] = ()  # of graduation; a job for any of them matches
    degree: Degree | None = None  # the seeker's, so jobs that ask for less match too
    min_pay: int | None = None  # yuan a month
    max_pay: int | None = None
    company_types: tuple[CompanyType, ...] = ()
    tracks: tuple[Track, ...] = ()  # any of the examinations; 教师 narrows them
    any_major: bool = False
    unrestricted: bool = False  # 三不限
    closing_by: date | None = None
    listed_after: float | None = None
    referral: bool = False
    entry_level: bool = False  # it asks for no years of work or service
    excluded: tuple[str, ...] = ()  # words, cities, job types and company types
    order: Order | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_stored(cls, stored: Any) -> Any:
        """The first release stored a single `year`."""
        if isinstance(stored, dict) and stored.get("year"):
            return stored | {"years": [stored["year"]]}
        return stored

    def __bool__(self) -> bool:
        return bool(self.stated())

    def stated(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    def changed_by(self, other: "Criteria") -> Self:
        """What `other` states replaces its like: a role the role, an employer the employer."""
        kinds = {kind_of(word) for word in other.words()}
        unlike = (each for each in self.keywords if kind_of(each[0]) not in kinds)
        changed = replace(replace(self, **other.stated()), keywords=(*unlike, *other.keywords))
        still = [word for word in self.excluded if not is_among(word, other.names())]
        excluded = tuple(dict.fromkeys([*other.excluded, *still]))[:MAX_VALUES]
        return replace(changed.without_words(*other.excluded), excluded=excluded)

    def widened_by(self, other: "Criteria") -> Self:
        """Allowing `other` too, wherever it is not allowed yet."""
        wider: dict[str, Any] = {
            name: tuple(dict.fromkeys(values + getattr(other, name)))[:MAX_VALUES]
            for name in ("places", "job_types", "company_types", "tracks", "years")
            if (values := getattr(self, name))
        }
        excluded = tuple(word for word in self.excluded if not is_among(word, other.names()))
        roles = tuple(w for w in other.words() if w in SYNONYMS and kind_of(w) == "role")
        keywords = (k + roles if kind_of(k[0]) == "role" else k for k in self.keywords)
        return replace(self, **wider, keywords=tuple(keywords), excluded=excluded)

    def without(self, *names: str) -> Self:
        unset: dict[str, Any] = {f.name: f.default for f in fields(self) if f.name in names}
        return replace(self, **unset)

    def without_words(self, *words: str) -> Self:
        """Neither asking for these nor excluding them."""
        kept: dict[str, Any] = {
            name: tuple(value for value in getattr(self, name) if not is_among(value, words))
            for name in ("places", "job_types", "company_types", "tracks", "excluded")
        }
        keywords = (tuple(w for w in each if not is_among(w, words)) for each in self.keywords)
        return replace(self, **kept, keywords=tuple(filter(None, keywords)))

    def words(self) -> list[str]:
        return [word for keyword in self.keywords for word in keyword]

    def names(self) -> list[str]:
        """Whatever it asks for that could be excluded instead."""
        return [*self.places, *self.job_types, *self.company_types, *self.tracks, *self.words()]

    def cities(self) -> list[str]:
        return [city for place in self.places for city in cities_of(place)]

    def parts(self) -> list[tuple[str, Self]]:
        """Each filter as the user would say it, with what remains when it is lifted."""
        parts: list[tuple[str, Self]] = []
        for name, value in self.without("order").stated().items():
            if name == "keywords":
                parts += [("或".join(each), self.without_words(*each)) for each in value]
            elif name == "excluded":
                parts += [(texts.NOT.format(word), self.without_words(word)) for word in value]
            else:
                parts.append((texts.filter_name(name, value), self.without(name)))
        return parts

    def __str__(self) -> str:
        order = [texts.ORDERS[self.order]] if self.order else []
        return "，".join([*(name for name, _ in self.parts()), *order]) or texts.ALL_JOBS


def cities_of(place: str) -> list[str]:
    return [city for part in REGIONS.get(place, [place]) for city in provinces().get(part, [part])]


def kind_of(word: str) -> str:
    return SYNONYMS.section(word) or "role"


def is_among(word: str, others: Sequence[str]) -> bool:
    return folded(SYNONYMS.name(word)) in {folded(SYNONYMS.name(other)) for other in others}
