"""The types of the facts in a profile. Each accepts a value's usual names, such as 研究生."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, TypeAdapter

from tools.jobs.amounts import amount
from tools.jobs.eligibility.student import Gender, Party
from tools.jobs.job import CompanyType, Degree, JobType
from tools.jobs.normalise.places import known_cities, provinces
from tools.jobs.profile import texts
from tools.jobs.vocabulary import folded
from tools.text import storable

MAX_NAME_CHARS = 60

_DEGREE_NAMES = {
    "中专": "中职|中技|技校",
    "大专": "大专生?|专科生?|高职|高职高专|大学专科|associate",
    "本科": r"(?:大学|职业|高职)?本科生?|学士|专升本|大[一二三四五]|bachelor(?:'?s)?|undergraduate",
    "硕士": r"硕士(?:研究)?生?|研究生|[专学]硕|研[一二三]|master(?:'?s)?|mba",
    "博士": r"博士(?:研究)?生?|博[一二三四五]|ph\.?d\.?|doctor(?:ate)?",
}
_PARTY_NAMES = {
    "中共党员": "(?:中共|中国共产党|共产)?(?:正式)?党员|true|cpc|ccp",
    "中共预备党员": r"预备党员|(?:中共)?党员\(预备\)",
    "共青团员": "团员|共青团|中国共产主义青年团团员",
    "群众": "非党员|无党派(?:人士)?|无|false",
}
_GENDER_NAMES = {"男": "男[生性士]|male|man|m", "女": "女[生性士]|female|woman|f"}
_JOB_TYPE_NAMES = {"校招": "[秋春]招|校园招聘|应届", "实习": "实习生", "社招": "社会招聘"}
_EMPLOYER_NAMES = {
    "国企": "央企|央国企|国央企",
    "民企": "私企|民营",
    "外企": "外资",
    "事业单位": "事业编",
    "机关": "公务员",
}
_FIGURE_ENDING = re.compile("(?:届|年|元/月)?(?:以上)?$")


def _also_called(names: Mapping[str, str]) -> BeforeValidator:
    def standard(given: object) -> object:
        word = folded(str(given)).strip()
        return next((name for name, other in names.items() if re.fullmatch(other, word)), given)

    return BeforeValidator(standard)


def _figure(given: object) -> object:
    """27届, 2年, 15k and 没有 are numbers too."""
    if given in ("无", "没有"):
        return 0
    if not isinstance(given, str):
        return given
    number = amount(_FIGURE_ENDING.sub("", folded(given).strip()))
    return given if number is None else number


def _name(given: str) -> str:
    if len(name := " ".join(storable(given).split())) > MAX_NAME_CHARS:
        raise ValueError(texts.NAME_TOO_LONG.format(MAX_NAME_CHARS))
    return name


def _places(names: tuple[str, ...]) -> tuple[str, ...]:
    """As the index spells them: 上海 for 上海市, 广东 for 广东省."""
    bare = (name.removesuffix("省") for name in names)
    spelled = ([name] if name in provinces() else known_cities(name) or [name] for name in bare)
    return tuple(place for places in spelled for place in places)


# The limits are checked in code, since a schema that stated them would cost bytes in every turn.
Name = Annotated[str, AfterValidator(_name)]
Names = tuple[Name, ...]
Places = Annotated[Names, AfterValidator(_places)]
Whole = Annotated[int, BeforeValidator(_figure)]
Number = Annotated[float, BeforeValidator(_figure)]
AnyDegree = Annotated[Degree, _also_called(_DEGREE_NAMES)]
AnyParty = Annotated[Party, _also_called(_PARTY_NAMES)]
AnyGender = Annotated[Gender, _also_called(_GENDER_NAMES)]
JobTypes = tuple[Annotated[JobType, _also_called(_JOB_TYPE_NAMES)], ...]
CompanyTypes = tuple[Annotated[CompanyType, _also_called(_EMPLOYER_NAMES)], ...]

_TYPES: dict[Any, tuple[str, ...]] = {
    Whole: ("year", "birth_year", "min_pay"),
    Number: ("years_worked", "service_years"),
    Name: ("school", "major", "hometown"),
    Names: ("skills", "roles", "excluded"),
    Places: ("places",),
    AnyDegree: ("degree",),
    AnyParty: ("party",),
    AnyGender: ("gender",),
    JobTypes: ("job_types",),
    CompanyTypes: ("company_types",),
}
LISTS = ("skills", "places", "roles", "job_types", "company_types", "excluded")


def value_of(field: str, words: Sequence[str]) -> Any:
    """What the words mean for a field of the profile, or ValueError."""
    return _adapter(field).validate_python(words if field in LISTS else " ".join(words))


@cache
def _adapter(field: str) -> TypeAdapter[Any]:
    return TypeAdapter(next(kind for kind, fields in _TYPES.items() if field in fields))
