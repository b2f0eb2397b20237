"""The order within one tier of matches."""

from collections import Counter
from collections.abc import Sequence

from tools.jobs.eligibility.student import Student
from tools.jobs.eligibility.verdict import judge
from tools.jobs.finding.criteria import Criteria
from tools.jobs.job import Job
from tools.jobs.vocabulary import folded


def ranked(jobs: Sequence[Job], criteria: Criteria, student: Student | None) -> list[Job]:
    """The closest first, the newest among equals, and no employer crowding out the rest."""
    words = [folded(word) for word in criteria.words()]
    closeness = {job.id: _closeness(job, criteria, words) + _chance(job, student) for job in jobs}
    before: Counter[str] = Counter()
    scores: dict[int, int] = {}
    for job in sorted(jobs, key=lambda job: -closeness[job.id]):
        scores[job.id] = closeness[job.id] - before[job.company]
        before[job.company] += 1
    return sorted(jobs, key=lambda job: -scores[job.id])


def barred_last(jobs: list[Job], student: Student | None) -> list[Job]:
    if student is None:
        return jobs
    return sorted(jobs, key=lambda job: judge(student, job.conditions).answer == "no")


def _closeness(job: Job, criteria: Criteria, words: Sequence[str]) -> int:
    title, company = job.title.lower(), job.company.lower()
    facts = {requirement.fact for requirement in job.conditions.requirements}
    least_pay = (job.salary and job.salary.monthly()[0]) or 0
    return (
        sum(3 if word in title else 2 * (word in job.conditions.majors) for word in words)
        + sum(word in company for word in words)
        + (bool(criteria.degree) and job.degree == criteria.degree)
        + (0 < (criteria.min_pay or 0) <= least_pay)
        - 4 * (bool(criteria.years) and "years_worked" in facts)
    )


def _chance(job: Job, student: Student | None) -> int:
    """A post that asks for what she has beats one that asks for nothing, or for more."""
    if student is None:
        return 0
    reasons = judge(student, job.conditions).reasons
    met = {reason.fact for reason in reasons if reason.answer == "yes"}
    doubts = sum(1 if each.unknown else 2 for each in reasons if each.answer != "yes")
    return 2 * ("major" in met) + ("year" in met) - min(doubts, 4)
