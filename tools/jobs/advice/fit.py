"""How well a job suits a profile, and why. It weighs a major as it does a skill."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from tools.jobs.advice import texts
from tools.jobs.advice.demands import skills_wanted
from tools.jobs.eligibility.texts import FACTS
from tools.jobs.eligibility.verdict import Verdict, judge
from tools.jobs.finding.criteria import SYNONYMS, Criteria
from tools.jobs.job import Job
from tools.jobs.profile.skills import proof_of
from tools.jobs.profile.store import Profile
from tools.jobs.vocabulary import Vocabulary, folded

WORK = Vocabulary(__package__, "work.txt")

WORK_POINTS, MAJOR_POINTS, SKILL_POINTS, CITY_POINTS, ELIGIBILITY_POINTS = 30, 20, 30, 10, 10
_FEW_SKILLS = 3  # one skill out of one proves less than five out of six
_MAX_NAMED = 4
# Certificates that qualify for a trade, which 英语六级 does not.
_LICENCE = re.compile("资格|教资|护资|执业|会计|CPA|ACCA|CFA")


@dataclass(frozen=True)
class Fit:
    job: Job
    verdict: Verdict
    score: int  # out of 100
    is_related: bool  # to the user's wishes or background, and not merely open to them
    reason: str
    gap: str


def lines_of_work(profile: Profile) -> list[tuple[str, ...]]:
    """For each trade that the user's major or licences lead to, the words in its job titles."""
    licences = (skill for skill in profile.skills if _LICENCE.search(skill))
    return [WORK.widened(name) for name in WORK.found_in(" ".join([profile.major, *licences]))]


def fit_of(profile: Profile, wishes: Criteria, job: Job, today: date) -> Fit:
    verdict, title = judge(profile.student(today), job.conditions), folded(job.title)
    heading = f"{folded(job.company)} {title} {folded(job.conditions.duty)}"
    wished = [word for word in wishes.words() if _mentions(heading, (word,))]
    lines = lines_of_work(profile)
    trained = sum(_mentions(title, words) for words in lines) / max(len(lines), 1)
    major_is_named = any((each.fact, each.answer) == ("major", "yes") for each in verdict.reasons)
    wanted = skills_wanted(f"{job.title}\n{job.description}", profile.skills)
    matched = [skill for skill in wanted if proof_of(skill, profile.skills)]
    # 数据分析 in a title is the work itself, not a skill that a résumé would list.
    wanted = [s for s in wanted if s in matched or s.isascii() or s not in title]
    cities = [city for city in wishes.cities() if city in job.cities]
    score = (
        WORK_POINTS * (bool(wished) if wishes.keywords else max(trained, major_is_named / 2))
        + MAJOR_POINTS * max(trained, major_is_named)
        + SKILL_POINTS * _share(len(matched), len(wanted))
        + CITY_POINTS * bool(cities or job.nationwide or not wishes.places)
        + ELIGIBILITY_POINTS * (verdict.answer == "yes")
    )
    reasons = {
        texts.WISH_MATCHES: [*wished, *cities],
        texts.MAJOR_NAMED if major_is_named else texts.TRAINED_FOR: (
            [profile.major or texts.LICENCES] * bool(trained or major_is_named)
        ),
        texts.SKILLS_MATCH: matched,
    }
    gaps = {
        texts.SKILLS_LACKING: [skill for skill in wanted if skill not in matched],
        texts.TO_CONFIRM: [FACTS[each.fact] for each in verdict.reasons if each.answer == "check"],
    }
    # One shared skill is too little, unless the title names it or nothing else is known.
    is_skilled = len(matched) > bool(lines or wishes.keywords) or _mentions(title, tuple(matched))
    is_related = bool(wished or trained or major_is_named or (matched and is_skilled))
    reason, gap = _sentence(reasons) or texts.AS_ASKED, _sentence(gaps) or texts.NO_GAP
    return Fit(job, verdict, round(score), is_related, reason, gap)


def _mentions(text: str, words: tuple[str, ...]) -> bool:
    return bool(_any_of(words).search(text))


@lru_cache(maxsize=256)
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    """Matches any of the words or their synonyms, but not the `ui` in `recruiting`."""
    spellings = {folded(each) for word in words for each in SYNONYMS.widened(word)}
    patterns = (
        f"(?<![a-z]){re.escape(each)}(?![a-z])" if each.isascii() else re.escape(each)
        for each in spellings
    )
    return re.compile("|".join(patterns))


def _share(matched: int, wanted: int) -> float:
    """The share of skills matched. If a post names few, as a nurse's does, the rest count half."""
    unsaid = max(_FEW_SKILLS - wanted, 0)
    return (matched + unsaid / 2) / (wanted + unsaid)


def _sentence(named: dict[str, list[str]]) -> str:
    distinct = {text: list(dict.fromkeys(names))[:_MAX_NAMED] for text, names in named.items()}
    return "；".join(text.format("、".join(names)) for text, names in distinct.items() if names)
