"""A post's requirements, each marked met, missing or unknown, in its words and the résumé's."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from typing import Literal, Self

from pydantic import BaseModel

from tools import Choice, Reply, ToolContext
from tools.jobs.advice import texts
from tools.jobs.advice.demands import demands, needs_of, skills_needed
from tools.jobs.eligibility.reader import conditions_of
from tools.jobs.eligibility.verdict import Reason, judge
from tools.jobs.job import Answer, Job, Posting
from tools.jobs.last_list import handle, job_named
from tools.jobs.normalise import terms
from tools.jobs.profile.asking import offer_to_ask
from tools.jobs.profile.describing import facts_of
from tools.jobs.profile.skills import proof_of, skills_in
from tools.jobs.profile.store import Profile, Profiles
from tools.jobs.resume.quotes import Quotable
from tools.jobs.resume.skimming import skills_shown
from tools.jobs.resume.store import POST_AT_HAND, Resumes
from tools.store.notes import Notes
from tools.text import shortened

Verdict = Literal["met", "missing", "unknown"]

MAX_REQUIREMENTS = 20
MAX_POST_CHARS = 6000

_LONGEST_REFERENCE = 12
_VERDICTS: dict[Answer, Verdict] = {"yes": "met", "no": "missing", "check": "unknown"}
_VERB = re.compile(r"^.*(?:熟悉|熟练|掌握|了解|精通|具备|具有|持有|使用|操作|运用)|者?优先$")


class Point(BaseModel):
    """A model's finding. Both texts are quotes."""

    requirement: str
    verdict: Verdict
    evidence: str | None = None


@dataclass(frozen=True)
class Check:
    requirement: str
    verdict: Verdict
    evidence: str

    def __str__(self) -> str:
        return f"{texts.VERDICTS[self.verdict]} {_brief(self.requirement)}：{self.evidence}"


@dataclass(frozen=True)
class Comparison:
    job: Posting
    profile: Profile
    resume: str
    today: date

    @classmethod
    async def of(cls, ctx: ToolContext, job: Posting) -> Self:
        profile, resume = await ctx.mine(Profiles).get(), await ctx.mine(Resumes).current()
        pasted = "" if isinstance(job, Job) else job.description
        await ctx.mine(Notes).put(POST_AT_HAND, pasted)
        return cls(job, profile, resume.text, ctx.now().date())

    @cached_property
    def post(self) -> str:
        return (self.job.description or self.job.title)[:MAX_POST_CHARS]

    @cached_property
    def background(self) -> str:
        """The résumé, and the skills that the user has told of besides."""
        return f"{self.resume}\n{'、'.join(self.profile.skills)}".strip()

    @cached_property
    def reasons(self) -> Sequence[Reason]:
        job = self.job
        conditions = job.conditions if isinstance(job, Job) else conditions_of(job, "", self.today)
        return judge(self.profile.student(self.today), conditions).reasons

    def checks(self, points: Sequence[Point] = ()) -> list[Check]:
        """The conditions of applying, the model's verified points, and the clauses it missed."""
        post, known = Quotable(self.post), facts_of(self.profile)
        found = [self._condition(reason, known) for reason in self.reasons]
        for point in points[:MAX_REQUIREMENTS]:
            if (quote := post.find(point.requirement)) and not self._is_condition(quote):
                found.append(self._verified(quote, point))
        judged = [Quotable(check.requirement) for check in found]
        # In a position table's row, only skills are left: the conditions cover all else.
        is_row = isinstance(self.job, Job) and self.job.conditions.majors
        clauses = (each for each in demands(self.post) if not is_row or skills_in(each))
        for clause in islice(clauses, 2 * MAX_REQUIREMENTS):
            if not any(clause in each or _restates(clause, each.text) for each in judged):
                found.append(self._judged_by_code(clause))
        return list({check.requirement: check for check in found}.values())

    def _condition(self, reason: Reason, known: dict[str, str]) -> Check:
        """A condition of applying, as a check. A certificate that the résumé lacks is missing."""
        if reason.fact == "certificates" and reason.answer == "check":
            own = self._judged_by_code(reason.quote)
            if own.verdict == "missing":
                return own
        unsaid = texts.NOT_ON_RECORD if reason.unknown else texts.CONDITIONS[reason.answer]
        said = texts.YOURS.format(known[reason.fact]) if reason.fact in known else unsaid
        return Check(reason.quote, _VERDICTS[reason.answer], said)

    def _is_condition(self, quote: str) -> bool:
        """Whether the quote is a condition, such as a degree, which code judges itself."""
        return any(_restates(quote, each.quote) or quote in each.quote for each in self.reasons)

    def _verified(self, requirement: str, point: Point) -> Check:
        """The model's verdict where the résumé supports it, and otherwise code's own."""
        quote = self._quotable.find(point.evidence or "")
        evidence = texts.QUOTE.format(_brief(quote)) if quote else ""
        own = self._judged_by_code(requirement)
        if point.verdict == "met" and quote:
            return Check(requirement, "met", evidence)
        if point.verdict == "missing" and self.resume and own.verdict != "met":
            return Check(requirement, "missing", texts.UNSAID + f"；{evidence}" * bool(quote))
        if point.verdict == "unknown" or (point.verdict, own.verdict) == ("met", "missing"):
            return Check(requirement, "unknown", texts.CANNOT_TELL)
        return own

    def _judged_by_code(self, clause: str) -> Check:
        """Code's own verdict on a clause. Only a skill on its list can be called missing."""
        shown: list[str] = []
        lacking: list[str] = []
        for need in needs_of(clause):
            proofs = {s: proof_of(s, self._skills) for s in skills_needed(need, self._skills)}
            named = (_VERB.sub("", each).strip() for each in need if not skills_in(each))
            word = next((each for each in named if len(each) > 1 and each in self._quotable), None)
            if word and not (proofs and all(proofs.values())):
                proofs = {word: word}
            shown += filter(None, proofs.values())
            lacking += (skill for skill, proof in proofs.items() if not proof)
        if not lacking:
            evidence = "；".join(dict.fromkeys(self._lines_with(shown)))
            return Check(clause, "met" if shown else "unknown", evidence or texts.CANNOT_TELL)
        has, lacks = ("、".join(dict.fromkeys(each)) for each in (shown, lacking))
        if not self.resume:  # a few skills told in passing say nothing of the others
            return Check(clause, "unknown", texts.NO_RESUME_FOR.format(lacks))
        return Check(clause, "missing", texts.HAS.format(has) * bool(has) + texts.UNSAID + lacks)

    def _lines_with(self, words: Sequence[str]) -> Iterator[str]:
        for word in words[:3]:
            lines = (line.text for line, named in self._lines if word in named or word in line)
            line = next(lines, None)
            yield texts.QUOTE.format(_brief(line)) if line else texts.TOLD.format(word)

    @cached_property
    def _lines(self) -> list[tuple[Quotable, list[str]]]:
        lines = dict.fromkeys(line.strip(" -*•|") for line in re.split(r"[\n。；;]", self.resume))
        return [(Quotable(line), skills_in(line)) for line in lines]

    @cached_property
    def _skills(self) -> tuple[str, ...]:
        return (*self.profile.skills, *skills_shown(self.resume))

    @cached_property
    def _quotable(self) -> Quotable:
        return Quotable(self.background)


def pasted_job(text: str) -> Posting:
    text = text[:MAX_POST_CHARS]
    degree, years = terms.degree_in_prose(text), terms.graduation_years_in_prose(text)
    return Posting(description=text, degree=degree, graduation_years=years)


async def report(comparison: Comparison, points: Sequence[Point] = ()) -> Reply:
    job, checks = comparison.job, await asyncio.to_thread(comparison.checks, points)
    name = f"{job.company} {job.title}".strip() or texts.THE_POST.format(
        shortened(" ".join(job.description.split()), 20)
    )
    tally = texts.TALLY.format_map(Counter(check.verdict for check in checks))
    lines = [name, tally * bool(checks), *map(str, checks[:MAX_REQUIREMENTS])]
    if unshown := len(checks[MAX_REQUIREMENTS:]):
        lines.append(texts.UNSHOWN.format(unshown))
    if any(check.verdict == "missing" and texts.UNSAID in check.evidence for check in checks):
        lines.append(texts.ONLY_UNSAID)
    choices = [offer_to_ask(each.fact) for each in comparison.reasons if each.unknown][:2]
    if isinstance(job, Job):
        choices.append(Choice(texts.REHEARSE, f"/interview {handle(job.id)}"))
    if points:  # they came from a model, which rewriting needs too
        named = handle(job.id) if isinstance(job, Job) else ""
        choices.append(Choice(texts.REWRITE, texts.REWRITE_FOR.format(named)))
    return Reply("\n".join(filter(None, [*lines, texts.NO_REQUIREMENTS * (not checks)])), choices)


async def gaps_command(ctx: ToolContext, argument: str) -> Reply:
    """Its argument names a job, or is the text of one."""
    is_text = len(argument) > _LONGEST_REFERENCE
    job = pasted_job(argument) if is_text else await job_named(ctx, argument)
    return await report(await Comparison.of(ctx, job))


def _restates(clause: str, quote: str) -> bool:
    """Whether the clause is the quote and little more, as 本科及以上学历 is 本科."""
    return quote in Quotable(clause) and not {*skills_in(clause)} - {*skills_in(quote)}


def _brief(quote: str) -> str:
    return shortened(" ".join(quote.split()).rstrip("。；;，,"), 60)
