"""Criteria as a question to the text index."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import Any, get_args

from tools.jobs.finding import labels
from tools.jobs.finding.criteria import SYNONYMS, Criteria, Keyword, cities_of
from tools.jobs.finding.labels import UNSTATED
from tools.jobs.job import CompanyType, JobType
from tools.jobs.normalise.places import known_cities
from tools.store.text_index import Match, Zone, all_of, any_of, but_not, having, labelled

_CLOSEST_FIRST: tuple[Zone, ...] = ("subject", "heading", "anywhere")


def tiers(criteria: Criteria, today: date) -> list[Match]:
    """Ever looser, down to `match_of`. The city asked for counts for more than any keyword."""
    found = [
        match_of(criteria, today, zone, placed=placed)
        for placed in (True, False)
        for zone in _CLOSEST_FIRST
    ]
    sure = match_of(criteria, today, "subject", placed=True, stated=True)
    return list(dict.fromkeys(found if criteria.order else [sure, *found]))


def match_of(
    criteria: Criteria,
    today: date,
    zone: Zone = "anywhere",
    *,
    placed: bool = False,
    stated: bool = False,
) -> Match:
    """A job must name the city if `placed`, and the class and the type if `stated`."""
    wanted = [_keyword(keyword, zone) for keyword in criteria.keywords]
    wanted += (labelled(*names) for names in _lenient(criteria, placed, stated))
    wanted += (labelled(*names) for names in _strict(criteria, today))
    return but_not(all_of(wanted), [_unwanted(word) for word in criteria.excluded])


@lru_cache(maxsize=1024)
def _keyword(keyword: Keyword, zone: Zone) -> Match:
    spellings = dict.fromkeys(each for word in keyword for each in SYNONYMS.widened(word))
    zones: list[Zone] = ["subject", "heading"] if zone == "heading" else [zone]
    matches = [having(spelling, each) for spelling in spellings for each in zones]
    return any_of([*matches, *(labelled(labels.KINDS[w]) for w in spellings if w in labels.KINDS)])


def _lenient(criteria: Criteria, placed: bool, stated: bool) -> Iterator[list[str]]:
    """A job that names no city, type, year or degree bars nobody."""
    silent = [] if stated else [UNSTATED]
    if criteria.places:
        yield _named("city", *criteria.cities(), *([] if placed else [UNSTATED, "any"]))
    if criteria.job_types:  # an internship always says that it is one
        only_internships = criteria.job_types == ("实习",)
        yield _named("type", *criteria.job_types, *([] if only_internships else silent))
    if years := criteria.years or (criteria.year and [criteria.year]):
        yield _named("year", *years, *silent)
    if criteria.degree:
        yield _named("degree", criteria.degree)


def _strict(criteria: Criteria, today: date) -> Iterator[list[str]]:
    """Pay and the like must be stated."""
    if criteria.company_types:
        yield _named("employer", *criteria.company_types)
    if examinations := [track for track in criteria.tracks if track != "教师"]:
        yield _named("track", *examinations)
    if "教师" in criteria.tracks:
        yield _named("track", "教师")
    if criteria.min_pay or criteria.max_pay:
        yield [labels.paying(criteria.min_pay or 0)]
    if criteria.closing_by:
        yield labels.closing_between(today, criteria.closing_by)
    yield from ([flag] for flag in labels.FLAGS if getattr(criteria, flag))


def _named(kind: str, *values: Any) -> list[str]:
    return [f"{kind}:{value}" for value in values]


def _unwanted(word: str) -> Match:
    if word in get_args(CompanyType):
        return labelled(f"employer:{word}")
    places = cities_of(word)
    if word in get_args(JobType) or len(places) > 1 or known_cities(word) == (word,):
        return labelled(*(f"only:{each}" for each in places))  # another choice would do
    zone: Zone = "anywhere" if SYNONYMS.name(word) in labels.WORKING_TERMS else "heading"
    mentions = [having(spelling, zone) for spelling in SYNONYMS.widened(word)]
    return any_of([*mentions, *([labelled(labels.KINDS[word])] if word in labels.KINDS else [])])
