"""The order within one tier of matches."""

from collections import Counter
from collections.abc import Sequence

from tools.jobs.eligibility.student import Student
from tools.jobs.eligibility.verdict import judge
from tools.jobs.finding.criteria import Criteria
from tools.jobs.job import Conditions, Job
from tools.jobs.tables import jobs, stored_conditions
from tools.jobs.vocabulary import folded
from tools.store.owned import Record

# All that ranking reads. Only the few jobs that it picks are loaded whole.
RANKED_BY = jobs.c["company", "title", "degree", "monthly_min", "job_types", "conditions"]


def ranked(rows: Sequence[Record], criteria: Criteria, student: Student | None) -> list[int]:
    """Ids: the closest first, the newest among equals, and no employer crowding out the rest."""
    words = [folded(word) for word in criteria.words()]
    closeness: dict[int, int] = {}
    for row in rows:
        conditions = stored_conditions(row.conditions)
        closeness[row.id] = _closeness(row, conditions, criteria, words) + _chance(
            conditions, student
        )
    before: Counter[str] = Counter()
    scores: dict[int, int] = {}
    for row in sorted(rows, key=lambda row: -closeness[row.id]):
        scores[row.id] = closeness[row.id] - before[row.company]
        before[row.company] += 1
    return sorted(closeness, key=lambda job_id: -scores[job_id])


def barred_last(found: list[Job], student: Student | None) -> list[Job]:
    if student is None:
        return found
    return sorted(found, key=lambda job: judge(student, job.conditions).answer == "no")


def _closeness(
    row: Record, conditions: Conditions, criteria: Criteria, words: Sequence[str]
) -> int:
    title, company = row.title.lower(), row.company.lower()
    facts = {requirement.fact for requirement in conditions.requirements}
    is_for_the_experienced = "years_worked" in facts or row.job_types == ("社招",)
    return (
        sum(3 if word in title else 2 * (word in conditions.majors) for word in words)
        + sum(word in company for word in words)
        + (bool(criteria.degree) and criteria.degree == row.degree)
        + (0 < (criteria.min_pay or 0) <= int(row.monthly_min or 0))
        - 4 * (bool(criteria.years) and is_for_the_experienced)
    )


def _chance(conditions: Conditions, student: Student | None) -> int:
    """A post that asks for what she has beats one that asks for nothing, or for more."""
    if student is None:
        return 0
    reasons = judge(student, conditions).reasons
    met = {reason.fact for reason in reasons if reason.answer == "yes"}
    doubts = sum(1 if each.unknown else 2 for each in reasons if each.answer != "yes")
    return 2 * ("major" in met) + ("year" in met) - min(doubts, 4)
