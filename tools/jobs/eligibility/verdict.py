"""Whether a student may apply. What is unknown or unread gives `check`, and never decides."""

from dataclasses import dataclass

from tools.jobs.eligibility import texts
from tools.jobs.eligibility.student import Student, Traits, traits
from tools.jobs.job import Answer, Conditions, Fact, Requirement
from tools.text import shortened

_WORST_FIRST: tuple[Answer, ...] = ("no", "check", "yes")
_QUOTED_IN_A_LIST = 30


@dataclass(frozen=True)
class Reason:
    fact: Fact
    answer: Answer
    quote: str  # the post's own words
    unknown: bool = False  # the student has yet to tell this fact

    def __str__(self) -> str:
        fact, answer = texts.FACTS[self.fact], texts.ANSWERS[self.answer]
        said = texts.REASON.format(fact=fact, answer=answer, quote=self.quote)
        return said + texts.UNKNOWN.format(fact=fact) * self.unknown


@dataclass(frozen=True)
class Verdict:
    reasons: tuple[Reason, ...]  # the worst first

    @property
    def answer(self) -> Answer:
        return self.reasons[0].answer if self.reasons else "yes"

    @property
    def deciding(self) -> list[Reason]:
        return [reason for reason in self.reasons if reason.answer == self.answer]

    def __str__(self) -> str:
        """Short enough for a line of a list."""
        if self.answer == "yes":
            return texts.MEETS_ALL if self.reasons else texts.NO_CONDITIONS
        first, *others = self.deciding
        brief = Reason(first.fact, first.answer, shortened(first.quote, _QUOTED_IN_A_LIST))
        return str(brief) + texts.AND_MORE.format(len(others) + 1) * bool(others)


def judge(student: Student, conditions: Conditions) -> Verdict:
    reasons = dict.fromkeys(
        _reason(student, requirement)
        for requirement in conditions.requirements
        if _applies_to(requirement, student)
    )
    return Verdict(tuple(sorted(reasons, key=lambda reason: _WORST_FIRST.index(reason.answer))))


def _applies_to(requirement: Requirement, student: Student) -> bool:
    return not (requirement.degrees and student.degree) or student.degree in requirement.degrees


def _reason(student: Student, requirement: Requirement) -> Reason:
    fact, known = requirement.fact, traits(student, requirement.fact)
    if known is None:
        return Reason(fact, "check", requirement.quote, fact != "other")
    if requirement.degrees and not student.degree:
        return Reason(fact, "check", requirement.quote)
    answer = _answer(known, requirement)
    if answer == "no" and not (known.can_bar and requirement.firm):
        answer = "check"
    return Reason(fact, answer, requirement.quote)


def _answer(known: Traits, requirement: Requirement) -> Answer:
    """`finding.barring` asks the index the same question, and must agree on every `no`."""
    if not known.sure.isdisjoint(requirement.refuses):
        return "no"
    if not known.sure.isdisjoint(requirement.accepts):
        return "yes" if known.near.isdisjoint(requirement.refuses) else "check"
    if not (known.sure | known.near).isdisjoint(requirement.accepts + requirement.doubts):
        return "check"
    if requirement.otherwise == "yes" and requirement.refuses:
        is_unlisted = requirement.fact == "major" and not known.can_bar
        return "check" if is_unlisted or not known.near.isdisjoint(requirement.refuses) else "yes"
    return requirement.otherwise
