"""A job's requirements, each marked met, missing or unknown by what the user has on record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice
from typing import Literal

from tools.jobs.advice import texts
from tools.jobs.finding.labels import years_required
from tools.jobs.job import DEGREES, Posting
from tools.jobs.normalise import terms
from tools.jobs.profile.skills import ANY_ONE, proof_of, skills_in
from tools.jobs.profile.store import Profile
from tools.jobs.texts import CLASS
from tools.text import shortened

Verdict = Literal["met", "missing", "unknown"]

MAX_REQUIREMENTS = 20

_DEMANDS_BEGIN = re.compile(
    r"(?:任职|岗位|职位|招聘|应聘|基本)(?:要求|资格|条件)|requirements|qualifications", re.I
)
_DEMANDS_END = re.compile(
    r"福利|薪资待遇|我们提供|工作地[点址]|投递方式|(?:岗位|工作)职责|benefits", re.I
)
_IS_DEMAND = re.compile("熟悉|熟练|掌握|了解|精通|具备|具有|经验|能力|优先|专业|[年及]以上|要求")
_SENTENCE_END = re.compile(r"[\n；;。]|(?<![\d.a-zA-Z])\d{1,2}[、.．)）](?!\d)")


@dataclass(frozen=True)
class Check:
    requirement: str
    verdict: Verdict
    evidence: str

    def __str__(self) -> str:
        return f"{texts.VERDICTS[self.verdict]} {self.requirement}：{self.evidence}"


def eligibility(profile: Profile, job: Posting, today: date) -> Iterator[Check]:
    """The conditions that bar an application."""
    if job.graduation_years:
        wanted = CLASS.format("/".join(map(str, job.graduation_years)))
        stated = CLASS.format(profile.year) if profile.year else None
        yield _compared(wanted, stated, profile.year in job.graduation_years)
    if job.degree and job.degree != "不限":
        enough = profile.degree in DEGREES[DEGREES.index(job.degree) :]
        yield _compared(texts.DEGREE_AT_LEAST.format(job.degree), profile.degree, enough)
    if years := years_required(job.experience):
        yield _experience(profile, years, today)


def requirements(profile: Profile, resume: str, job: Posting, today: date) -> list[Check]:
    demands = _demands(job.description or job.title)
    judged = (check for each in demands for check in _checked(each, profile, resume, job, today))
    checks = islice(chain(eligibility(profile, job, today), judged), MAX_REQUIREMENTS)
    return list({check.requirement: check for check in checks}.values())


def _demands(description: str) -> list[str]:
    """The sentences under the heading for requirements or, with none, those that read like one."""
    heading = _DEMANDS_BEGIN.search(description)
    text = _DEMANDS_END.split(description[heading.end() :])[0] if heading else description
    sentences = (each.strip(" \t:：-*•·】,，") for each in _SENTENCE_END.split(text))
    return [
        sentence
        for sentence in sentences
        if skills_in(sentence) or (len(sentence) > 3 and (heading or _IS_DEMAND.search(sentence)))
    ]


def _checked(
    demand: str, profile: Profile, resume: str, job: Posting, today: date
) -> Iterator[Check]:
    """A sentence is judged clause by clause, so that what is met does not vouch for the rest."""
    unjudged: list[str] = []
    for clause in filter(None, map(str.strip, re.split(r"，|, *(?=[\u4e00-\u9fff])", demand))):
        name = shortened(clause, 60)
        years = re.search(r"(\d\d?)(?:-\d\d?)? ?年(?:及?以上)?.{0,15}经验", clause)
        if years and not years_required(job.experience):
            yield _experience(profile, int(years[1]), today)
        if skills := skills_in(clause):
            yield _skills(name, skills, profile, resume)
        elif "专业" in clause and profile.major:
            named = "不限" in clause or _stem(profile.major) in clause
            yield Check(name, "met" if named else "unknown", texts.YOURS.format(profile.major))
        elif not (years or (job.degree and terms.degree(clause))):
            unjudged.append(clause)
    if unjudged:
        yield Check(shortened("，".join(unjudged), 60), "unknown", texts.CANNOT_TELL)


def _skills(name: str, wanted: list[str], profile: Profile, resume: str) -> Check:
    proofs = {skill: proof_of(skill, profile.skills) for skill in wanted}
    shown = [proof for proof in proofs.values() if proof]
    lacking = "、".join(skill for skill, proof in proofs.items() if not proof)
    if shown and (not lacking or ANY_ONE.search(name)):
        return Check(name, "met", _quoted(shown, resume))
    if not resume:  # a few skills told in passing say nothing of the others
        return Check(name, "unknown", texts.NO_RESUME_FOR.format(lacking))
    has = texts.HAS.format("、".join(dict.fromkeys(shown))) if shown else ""
    return Check(name, "missing", has + texts.NOT_IN_RESUME.format(lacking))


def _quoted(skills: list[str], resume: str) -> str:
    """The lines of the résumé that name them."""
    lines = [(line.strip(" -*•|"), skills_in(line)) for line in re.split(r"[\n。；;]", resume)]
    lines.sort(key=lambda each: -len({*skills} & {*each[1]}))
    found = {
        skill: next((line for line, named in lines if skill in named), None) for skill in skills
    }
    quotes = (
        texts.QUOTE.format(shortened(line, 50)) if line else texts.TOLD.format(skill)
        for skill, line in found.items()
    )
    return "；".join(dict.fromkeys(quotes))


def _experience(profile: Profile, years: int, today: date) -> Check:
    worked = profile.experience(today)
    stated = None if worked is None else texts.YEARS_WORKED.format(worked)
    return _compared(texts.YEARS_AT_LEAST.format(years), stated, (worked or 0) >= years)


def _compared(requirement: str, stated: str | None, is_enough: bool) -> Check:
    if stated is None:
        return Check(requirement, "unknown", texts.NOT_ON_RECORD)
    return Check(requirement, "met" if is_enough else "missing", texts.YOURS.format(stated))


def _stem(major: str) -> str:
    """计算机 of 计算机科学与技术, as a posting would name it."""
    return re.split("(?<=..)(?:科学|工程|技术|与|及|学$)", major)[0]
