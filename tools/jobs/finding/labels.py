"""What the text index holds of a job: its words, and a label for each thing searches filter on."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import product
from typing import get_args

from tools.jobs.eligibility.majors import LEVELS
from tools.jobs.finding import barring
from tools.jobs.job import DEGREES, Conditions, Degree, Posting, Requirement, Track
from tools.jobs.normalise.places import with_surroundings
from tools.store.text_index import Entry

UNSTATED = "unstated"
FLAGS = ("referral", "entry_level", "any_major", "unrestricted")  # named as in Criteria
# Words that people search by, though few posts of that kind contain them.
KINDS = {track: f"track:{track}" for track in get_args(Track)} | {
    "不限专业": "any_major",
    "三不限": "unrestricted",
}
# Unlike a role, these are worth excluding wherever in a posting they are mentioned.
WORKING_TERMS = (
    "外包",
    "派遣",
    "驻场",
    "996",
    "加班",
    "出差",
    "夜班",
    "倒班",
    "单休",
    "大小周",
    "笔试",
)

_DENIED = re.compile(rf"(?:非|不是|不用|无需|没有|拒绝|[不无免])(?:{'|'.join(WORKING_TERMS)})")
_EXCLUDED_MAJORS = re.compile(r"(?:不含|不包[含括])[^)）；;]*")
_UNREAD_RESTRICTION = re.compile("户籍|户口|生源|应届|党员|经[历验]|退役|残疾|族")
_RESTRICTIONS = ("year", "party", "service_years", "years_worked", "hometown")
_PAY_BANDS = [thousands * 1000 for thousands in (4, 6, 8, 10, 15, 20, 25, 30, 40, 50, 70, 100)]
_HEADCOUNT_BANDS = [2, 3, 4, 5, 7, 10, 20, 50]
_WEEKS_NAMED = 16


def paying(monthly: int) -> str:
    """The label of jobs that may pay this much. The table has the exact figure."""
    return f"pay:{bisect(_PAY_BANDS, monthly)}"


def hiring(headcount: int) -> str:
    """The label of posts that may take this many. The table has the exact figure."""
    return f"hires:{bisect(_HEADCOUNT_BANDS, headcount)}"


def closing_between(first: date, last: date) -> list[str]:
    """The labels of jobs that may close in these days. The table has the exact day."""
    weeks = range(_week(first), _week(last) + 1)
    return [f"closes:{week}" for week in weeks] if len(weeks) <= _WEEKS_NAMED else ["closes"]


def naming(majors: Iterable[str], degrees: Iterable[Degree] = LEVELS) -> list[str]:
    """The labels of posts that ask these degrees for one of these majors, classes or fields."""
    return [f"major:{degree}:{name}" for name, degree in product(sorted(majors), ["", *degrees])]


def top_pay(job: Posting) -> int:
    low, high = job.salary.monthly() if job.salary else (None, None)
    return high or low or 0


def entry_of(job: Posting, conditions: Conditions) -> Entry:
    subject = f"{job.title} {_EXCLUDED_MAJORS.sub(' ', conditions.majors)} {conditions.duty}"
    heading = f"{job.company} {conditions.office} {job.title} {job.industry}"
    body = " ".join([*job.cities, job.location, job.code or "", job.description])
    # A class that is named only in an exception, as for the age, is no limit.
    years = job.graduation_years * any(each.fact == "year" for each in conditions.requirements)
    labels = [*_labels(job, years), *_asks(conditions), *barring.labels_of(conditions)]
    # A job that says 非外包 must not be dropped by 不要外包.
    subject, heading, body = (_DENIED.sub(" ", text) for text in (subject, heading, body))
    return Entry(heading, body, labels, subject)


def _asks(conditions: Conditions) -> Iterator[str]:
    yield from (f"track:{track}" for track in conditions.tracks)
    if count := conditions.headcount:
        yield from (hiring(floor) for floor in (0, *_HEADCOUNT_BANDS) if floor <= count)
    for each in conditions.requirements:
        if each.fact == "major":
            yield from (f"major:{d}:{name}" for d in each.degrees or [""] for name in each.accepts)
    facts = {requirement.fact for requirement in conditions.requirements}
    if facts.isdisjoint(("years_worked", "service_years")):
        yield "entry_level"
    if "major" not in facts:
        yield "no_major"
    if conditions.majors and "major" not in facts:
        yield "any_major"
        if not any(map(_restricts, conditions.requirements)):
            yield "unrestricted"


def _restricts(requirement: Requirement) -> bool:
    """三不限 has no official meaning. Here it takes any 本科 graduate, from anywhere."""
    if requirement.fact == "other":
        return bool(_UNREAD_RESTRICTION.search(requirement.quote))
    return requirement.fact in _RESTRICTIONS or "本科" in requirement.refuses


def _labels(job: Posting, years: Sequence[object]) -> Iterator[str]:
    anywhere = job.nationwide or (
        not job.cities and re.search("远程|线上|remote", job.location, re.I)
    )
    yield from (f"city:{city}" for city in with_surroundings(job.cities))
    if anywhere:
        yield "city:any"
    elif not job.cities and not job.location:
        yield f"city:{UNSTATED}"
    elif len(job.cities) == 1:
        yield f"only:{job.cities[0]}"
    yield from (f"type:{kind}" for kind in job.job_types or [UNSTATED])
    if len(job.job_types) == 1:
        yield f"only:{job.job_types[0]}"
    yield from (f"year:{year}" for year in years or [UNSTATED])
    # A job has every degree and pay that it satisfies: one label is found faster than any of many.
    yield from (f"degree:{degree}" for degree in DEGREES[DEGREES.index(job.degree or "不限") :])
    if job.company_type:
        yield f"employer:{job.company_type}"
    if pay := top_pay(job):
        yield from (paying(floor) for floor in (0, *_PAY_BANDS) if floor <= pay)
    if job.deadline:
        yield from ("closes", f"closes:{_week(job.deadline)}")
    if job.referral_code:
        yield "referral"


def _week(day: date) -> int:
    return day.toordinal() // 7
