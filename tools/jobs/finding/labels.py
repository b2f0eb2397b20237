"""What the text index holds of a job: its words, and a label for each thing searches filter on."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from datetime import date
from typing import get_args

from tools.jobs.eligibility.reader import conditions_of
from tools.jobs.finding import barring
from tools.jobs.job import DEGREES, Conditions, Posting, Track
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
_RESTRICTIONS = ("year", "party", "service_years", "years_worked", "hometown")
_PAY_BANDS = [thousands * 1000 for thousands in (4, 6, 8, 10, 15, 20, 25, 30, 40, 50, 70, 100)]


def searchable(postings: Mapping[int, Posting]) -> dict[int, Entry]:
    return {
        job_id: entry_of(job, conditions_of(job, "", date.max)) for job_id, job in postings.items()
    }


def paying(monthly: int) -> str:
    """The label of jobs that may pay this much. The table has the exact figure."""
    return f"pay:{bisect(_PAY_BANDS, monthly)}"


def closing_between(first: date, last: date) -> list[str]:
    """The labels of jobs that may close in these days. The table has the exact day."""
    return [f"closes:{week}" for week in range(_week(first), _week(last) + 1)]


def top_pay(job: Posting) -> int:
    low, high = job.salary.monthly() if job.salary else (None, None)
    return high or low or 0


def years_required(experience: str) -> int:
    """3 for 3-5年, and 0 for 1年以下 or 经验不限."""
    years = re.search(r"(\d\d?)(?:-\d\d?)? ?年(?!以[下内])", experience)
    return int(years[1]) if years else 0


def entry_of(job: Posting, conditions: Conditions) -> Entry:
    subject = f"{job.title} {conditions.majors} {conditions.duty}"
    heading = f"{job.company} {conditions.office} {job.title} {job.industry}"
    body = " ".join([*job.cities, job.location, job.code or "", job.description])
    labels = [*_labels(job), *_openness(conditions), *barring.labels_of(conditions)]
    # A job that says 非外包 must not be dropped by 不要外包.
    subject, heading, body = (_DENIED.sub(" ", text) for text in (subject, heading, body))
    return Entry(heading, body, labels, subject)


def _openness(conditions: Conditions) -> Iterator[str]:
    yield from (f"track:{track}" for track in conditions.tracks)
    facts = {requirement.fact for requirement in conditions.requirements}
    if facts.isdisjoint(("years_worked", "service_years")):
        yield "entry_level"
    if conditions.majors and "major" not in facts:
        yield "any_major"
        refused = {value for each in conditions.requirements for value in each.refuses}
        if facts.isdisjoint(_RESTRICTIONS) and refused.isdisjoint(("本科", "硕士")):
            yield "unrestricted"


def _labels(job: Posting) -> Iterator[str]:
    anywhere = job.nationwide or (
        not job.cities and re.search("远程|线上|remote", job.location, re.I)
    )
    yield from (f"city:{city}" for city in job.cities)
    if anywhere:
        yield "city:any"
    elif not job.cities and not job.location:
        yield f"city:{UNSTATED}"
    elif len(job.cities) == 1:
        yield f"only:{job.cities[0]}"
    yield from (f"type:{kind}" for kind in job.job_types or [UNSTATED])
    if len(job.job_types) == 1:
        yield f"only:{job.job_types[0]}"
    yield from (f"year:{year}" for year in job.graduation_years or [UNSTATED])
    # A job has every degree and pay that it satisfies: one label is found faster than any of many.
    yield from (f"degree:{degree}" for degree in DEGREES[DEGREES.index(job.degree or "不限") :])
    if job.company_type:
        yield f"employer:{job.company_type}"
    if pay := top_pay(job):
        yield from (paying(floor) for floor in (0, *_PAY_BANDS) if floor <= pay)
    if job.deadline:
        yield f"closes:{_week(job.deadline)}"
    if job.referral_code:
        yield "referral"


def _week(day: date) -> int:
    return day.toordinal() // 7
