"""Criteria as a question to the text index."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import product
from typing import Any, Literal, get_args

from tools.jobs.eligibility import majors
from tools.jobs.eligibility.student import Student, traits
from tools.jobs.finding import labels
from tools.jobs.finding.criteria import SYNONYMS, Criteria, Keyword, cities_of
from tools.jobs.finding.labels import UNSTATED
from tools.jobs.job import CompanyType, JobType
from tools.jobs.normalise.places import known_cities
from tools.store.text_index import Match, Zone, all_of, any_of, but_not, having, labelled

# How near a keyword is to what a job is about. `class` is a post that names the class of a major.
Reach = Literal["subject", "class", "heading", "anywhere"]


def tiers(
    criteria: Criteria,
    today: date,
    student: Student | None = None,
    placings: Sequence[bool] = (True, False),
) -> Iterator[Match]:
    """Ever looser, down to `match_of`. The city asked for counts for more than any keyword.

    placings: True for the tiers of jobs that name the city, and False for the rest.
    """
    given: list[Match] = []
    for match in _tiers(criteria, today, student, placings):
        if match not in given:
            given.append(match)
            yield match


def match_of(
    criteria: Criteria,
    today: date,
    reach: Reach = "anywhere",
    *,
    placed: bool = False,
    stated: bool = False,
) -> Match:
    """A job must name the city if `placed`, and the class and the type if `stated`."""
    wanted = [_keyword(keyword, reach) for keyword in criteria.keywords]
    wanted += (labelled(*names) for names in _lenient(criteria, placed, stated))
    wanted += (labelled(*names) for names in _strict(criteria, today))
    return but_not(all_of(wanted), [_unwanted(word) for word in criteria.excluded])


def headed(criteria: Criteria, today: date) -> Match:
    """Jobs with every keyword in their title, their majors or their employer's name."""
    words = (_mentions(keyword, "subject", "heading") for keyword in criteria.keywords)
    return all_of([match_of(criteria.without("keywords"), today), *words])


def _tiers(
    criteria: Criteria, today: date, student: Student | None, placings: Sequence[bool]
) -> Iterator[Match]:
    if True in placings and not criteria.order:
        closest = match_of(criteria, today, "subject", placed=True, stated=True)
        if student and (likely := _for_her_major(closest, student, bool(criteria.keywords))):
            yield likely
        yield closest
    for placed, reach in product(placings, get_args(Reach)):
        yield match_of(criteria, today, reach, placed=placed)


def _for_her_major(match: Match, student: Student, has_keywords: bool) -> Match | None:
    """A job that is silent on majors is as good, if she has said what work she wants."""
    if not (known := traits(student, "major")):
        return None
    hers = labelled(
        "no_major" if has_keywords else "any_major",
        *labels.naming(known.sure, [student.degree or "本科"]),
    )
    return all_of([match, hers])


@lru_cache(maxsize=1024)
def _keyword(keyword: Keyword, reach: Reach) -> Match:
    if reach == "subject":
        return _mentions(keyword, "subject")
    zones: dict[Reach, tuple[Zone, ...]] = {
        "class": ("subject",),
        "heading": ("subject", "heading"),
        "anywhere": ("anywhere",),
    }
    mentions = _mentions(keyword, *zones[reach])
    # 设计 or 软件 is a kind of work before it is a major, and its class would lead far from that.
    names = {name for word in keyword for name in majors.asked_as(word, word not in SYNONYMS)}
    return any_of([mentions, labelled(*labels.naming(names))]) if names else mentions


def _mentions(keyword: Keyword, *zones: Zone) -> Match:
    spellings = dict.fromkeys(each for word in keyword for each in SYNONYMS.widened(word))
    matches = [having(spelling, zone) for spelling in spellings for zone in zones]
    return any_of([*matches, *(labelled(labels.KINDS[w]) for w in spellings if w in labels.KINDS)])


def _lenient(criteria: Criteria, placed: bool, stated: bool) -> Iterator[list[str]]:
    """A job that names no city, type, year or degree bars nobody."""
    silent = [] if stated else [UNSTATED]
    if criteria.places:
        yield _named("city", *criteria.cities(), *([] if placed else [UNSTATED, "any"]))
    if criteria.job_types:  # an internship always says that it is one
        only_internships = criteria.job_types == ("实习",)
        yield _named("type", *criteria.job_types, *([] if only_internships else silent))
    if criteria.years:
        yield _named("year", *criteria.years, *silent)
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
