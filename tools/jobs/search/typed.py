"""Filters that come as typed arguments. Each is checked, and then used as it is."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime, time, timedelta
from typing import Any, get_args

from tools.errors import ToolError
from tools.jobs.finding.criteria import MAX_VALUES, REGIONS, Criteria, is_among
from tools.jobs.finding.texts import FLAGS
from tools.jobs.job import CompanyType, JobType, Track
from tools.jobs.normalise import terms
from tools.jobs.normalise.places import is_nationwide, known_cities, provinces
from tools.jobs.search import texts
from tools.jobs.search.dialogue import Change
from tools.signature import Arguments
from tools.text import storable
from tools.when import day_span

MAX_WORD_CHARS = 40
MAX_DAYS = 366
_LEAST_PAY, _MOST_PAY = 100, 10_000_000

_FLAGS = {word: name for name, word in FLAGS.items() if name != "listed_after"}
KINDS = (*get_args(JobType), *get_args(Track), *get_args(CompanyType), *_FLAGS)
# The filters behind the parameters that are not named as they are.
_FILTERS = {
    "cities": ("places",),
    "year": ("years",),
    "exclude": ("excluded",),
    "any_keywords": ("keywords",),
    "closing": ("closing_by",),
    "posted_days": ("listed_after",),
    "job_types": ("job_types", "tracks", "company_types", *_FLAGS.values()),
}


def change_of(given: Arguments, now: datetime) -> Change:
    """`given` holds arguments of `search_jobs`. Each replaces its like, but exclusions add up."""
    asked, lifted = criteria_of(given, now), _words(given.get("clear"))

    def change(earlier: Criteria) -> Criteria:
        kept = _cleared(earlier, lifted)
        return (kept.without("keywords") if asked.keywords else kept).changed_by(asked)

    return change


def criteria_of(given: Arguments, now: datetime) -> Criteria:
    alternatives = _words(given.get("any_keywords"))
    keywords = [*((word,) for word in _words(given.get("keywords"))), alternatives]
    degree, closing = given.get("degree"), given.get("closing")
    return Criteria(
        places=_words([each for name in _words(given.get("cities")) for each in _places(name)]),
        keywords=tuple(filter(None, keywords)),
        **_kinds(_words(given.get("job_types"))),
        **_pay(given.get("min_pay"), given.get("max_pay")),
        years=_years(given.get("year")),
        degree=None if degree == "不限" else degree,
        closing_by=day_span(closing, now.date())[1] if closing else None,
        listed_after=_days_ago(given.get("posted_days"), now),
        excluded=_words([_unwanted(word) for word in _words(given.get("exclude"))]),
        order=given.get("order"),
    )


def _words(given: Sequence[str] | None) -> tuple[str, ...]:
    tidy = (" ".join(storable(word).split()) for word in given or ())
    words = tuple(dict.fromkeys(filter(None, tidy)))
    if len(words) > MAX_VALUES or any(len(word) > MAX_WORD_CHARS for word in words):
        raise ToolError(texts.TOO_MANY_VALUES.format(MAX_VALUES, MAX_WORD_CHARS))
    return words


def _places(name: str) -> Sequence[str]:
    """The catalogue takes a name in Latin letters on trust, so a search does too."""
    if name in REGIONS or is_nationwide(name):
        return [name] * (name in REGIONS)
    found = known_cities(name) or known_cities(f"{name}市")
    found = found or tuple(each for each in provinces() if name.startswith(each))
    if not (found or name.isascii()):
        raise ToolError(texts.NO_SUCH_PLACE.format(name))
    return found or [name.title() if name.islower() else name]


def _unwanted(word: str) -> str:
    """北京市 is the city, and 北京银行 is not."""
    bare = word.removesuffix("市").removesuffix("省")
    return bare if bare in provinces() or known_cities(word) == (bare,) else word


def _kinds(words: Sequence[str]) -> dict[str, Any]:
    found: dict[str, Any] = {"job_types": (), "tracks": (), "company_types": ()}
    for word in (each for each in words if each != "不限"):
        if word in _FLAGS:
            found[_FLAGS[word]] = True
        elif tracks := tuple(track for track in get_args(Track) if word.startswith(track)):
            found["tracks"] += tracks
        elif types := ("校招", "社招") if word == "全职" else terms.job_types(word):
            found["job_types"] = _words(found["job_types"] + types)
        elif employer := terms.company_type(word):
            found["company_types"] = _words([*found["company_types"], employer])
        else:
            raise ToolError(texts.NO_SUCH_TYPE.format(word, "、".join(KINDS)))
    return found


def _pay(floor: int | None, ceiling: int | None) -> dict[str, Any]:
    ends = [end for end in (floor, ceiling) if end]
    if ends != sorted(ends) or not all(_LEAST_PAY <= end <= _MOST_PAY for end in ends):
        raise ToolError(texts.NO_SUCH_PAY)
    return {"min_pay": floor or None, "max_pay": ceiling or None}


def _years(given: int | Sequence[int] | None) -> tuple[int, ...]:
    named = [given] if isinstance(given, int) else given or ()
    years = sorted({year + 2000 * (year < 100) for year in named if year})
    if len(years) > MAX_VALUES or not all(2000 <= year < 2100 for year in years):
        raise ToolError(texts.NO_SUCH_YEAR)
    return tuple(years)


def _days_ago(days: int | None, now: datetime) -> float | None:
    """The start of the last `days` days, of which today is one."""
    if days and not 0 < days <= MAX_DAYS:
        raise ToolError(texts.NO_SUCH_DAYS.format(MAX_DAYS))
    first = now.date() - timedelta((days or 1) - 1)
    return datetime.combine(first, time(), now.tzinfo).timestamp() if days else None


def _cleared(earlier: Criteria, lifted: Sequence[str]) -> Criteria:
    """Each is a parameter's name, a filter as the user was shown it, or a word in one."""
    kept, names = earlier, {field.name for field in fields(Criteria)}
    for each in lifted:
        if each in names or each in _FILTERS:
            kept = kept.without(*_FILTERS.get(each, [each]))
        elif each in (parts := dict(kept.parts())):
            kept = parts[each]
        elif is_among(each, [*earlier.names(), *earlier.excluded]):
            kept = kept.without_words(each)
        else:
            raise ToolError(texts.NOT_IN_FORCE.format(each, earlier))
    return kept
