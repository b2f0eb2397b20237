"""Whom a search is for: her verdict on each post, and the one fact to ask her for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from tools.context import ToolContext
from tools.jobs.eligibility.student import Student
from tools.jobs.eligibility.texts import FACTS
from tools.jobs.eligibility.verdict import judge
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Found
from tools.jobs.job import Fact, Job
from tools.jobs.profile.asking import ask_for
from tools.jobs.profile.store import profile_in
from tools.jobs.search import texts
from tools.reply import Reply
from tools.store.notes import Note, Notepad, Notes

_ASKED_ON = Note("asked_for", dict[Fact, str])  # the day on which each was last asked for


@dataclass(frozen=True)
class Applicant:
    known: Student = field(default_factory=Student)
    standing: Criteria = field(default_factory=Criteria)  # what each new search starts from

    def __bool__(self) -> bool:
        return self.known != Student()

    def student(self, criteria: Criteria) -> Student:
        """A class or a degree that the search names goes before the profile's."""
        year, *others = criteria.years or [self.known.year]
        degree = criteria.degree or self.known.degree
        return replace(self.known, degree=degree, year=None if others else year)

    def remarks(self, jobs: Sequence[Job], criteria: Criteria) -> dict[int, str]:
        """Her verdict on each job that states a condition, by the job's id."""
        student = self.student(criteria)
        verdicts = {job.id: judge(student, job.conditions) for job in jobs}
        return {
            job_id: str(verdict)
            for job_id, verdict in verdicts.items()
            if verdict.reasons and (self or verdict.answer == "no")
        }


async def applicant_of(ctx: ToolContext) -> Applicant:
    return await ctx.mine(Notes).consult(lambda pad: applicant_in(pad, ctx))


def applicant_in(pad: Notepad, ctx: ToolContext) -> Applicant:
    """The user as an applicant. In a group, nothing of their profile is used."""
    if ctx.session.is_group:
        return Applicant()
    profile = profile_in(pad.rows)
    return Applicant(profile.student(ctx.now().date()), Criteria(excluded=profile.excluded))


def asked_on(pad: Notepad, day: date) -> list[Fact]:
    asked = pad.get(_ASKED_ON) or {}
    return [fact for fact, last in asked.items() if last == day.isoformat()]


async def question(ctx: ToolContext, applicant: Applicant, found: Found) -> Reply | None:
    """Ask for a missing fact, once a day. With no profile, only where posts are strict."""
    is_strict = any(job.conditions.tracks for job in found.jobs)
    if ctx.session.is_group or not (found.missing and (applicant or is_strict)):
        return None
    today, fact = ctx.now().date(), found.missing.fact

    def note(pad: Notepad) -> None:
        pad.put(_ASKED_ON, dict.fromkeys([*asked_on(pad, today), fact], today.isoformat()))

    await ctx.mine(Notes).edit(note)
    asking = ask_for(fact, today)
    why = texts.TURNS_ON_IT.format(posts=found.missing.posts, fact=FACTS[fact])
    return replace(asking, text=why + asking.text)
