"""Jobs that the user is eligible for, ranked by how well the profile fits them."""

import asyncio
from dataclasses import dataclass, replace
from datetime import date

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.advice import texts
from tools.jobs.advice.gaps import eligibility
from tools.jobs.finding.criteria import MAX_VALUES, SYNONYMS, Criteria
from tools.jobs.finding.finder import PAGE, Finder
from tools.jobs.job import Job
from tools.jobs.listing import listed
from tools.jobs.profile.skills import proof_of, skills_in, skills_needed
from tools.jobs.profile.store import Profile, Profiles
from tools.jobs.search.dialogue import MAX_SEEN, TRAIL, Page, Trail, outcome
from tools.jobs.search.query_parser import read_request
from tools.jobs.vocabulary import folded
from tools.store.notes import Notes

CANDIDATES = 40
SKILL_POINTS, ROLE_POINTS, CITY_POINTS, ELIGIBILITY_POINTS = 55, 25, 10, 10
_FEW_SKILLS = 3  # one skill out of one proves less than five out of six
_NAMED = 4


@dataclass(frozen=True)
class Fit:
    job: Job
    score: int  # out of 100
    reason: str
    gap: str


async def recommend(ctx: ToolContext, query: str = "", *, more: bool = False) -> Page:
    profile, today = await ctx.mine(Profiles).get(), ctx.now().date()
    asked = read_request(query, ctx.now())
    if not (profile.skills or profile.roles or profile.major or asked.criteria.keywords):
        raise ToolError(texts.TOO_LITTLE_KNOWN)
    notes, finder = ctx.mine(Notes), ctx.mine(Finder)
    trail = await notes.get(TRAIL) if more or asked.more else None
    standing = replace(profile.standing_criteria(), entry_level=profile.experience(today) == 0)
    required = asked.applied_to(trail.criteria if trail else standing)
    seen = trail.seen_before(ctx, required)[-MAX_SEEN:] if trail else ()
    wishes = profile.wishes().changed_by(required)
    preferences = _preferences(profile, wishes, required)
    candidates = await finder.gather(preferences, skip=seen, limit=CANDIDATES)
    fits = await asyncio.to_thread(_ranked, profile, wishes, candidates, today)
    jobs = [fit.job for fit in fits]
    await notes.put(TRAIL, Trail(required, seen, tuple(job.id for job in jobs), ctx.message.id))
    if not fits:
        found = await finder.search(preferences[-1], limit=0)
        return Page(texts.NO_MORE_FITS if found.total else outcome(preferences[-1], found), [], "")
    lines = zip(await listed(ctx, jobs, wishes.cities()), fits, strict=True)
    explained = [f"{line}\n{texts.FIT.format(fit=fit)}" for line, fit in lines]
    return Page(texts.RECOMMENDED.format(required), explained, "")


def fit_of(profile: Profile, wishes: Criteria, job: Job, today: date) -> Fit | None:
    """None if the job's conditions bar the user."""
    conditions = list(eligibility(profile, job, today))
    if any(check.verdict == "missing" for check in conditions):
        return None
    wanted = skills_needed(f"{job.title}\n{job.description}", profile.skills)
    matched = [skill for skill in wanted if proof_of(skill, profile.skills)]
    lacking = [skill for skill in wanted if skill not in matched]
    title = folded(f"{job.company} {job.title}")
    roles = [w for w in wishes.words() if any(folded(s) in title for s in SYNONYMS.widened(w))]
    cities = [city for city in wishes.cities() if city in job.cities]
    met = [check.requirement for check in conditions if check.verdict == "met"]
    unsure = [check.requirement for check in conditions if check.verdict == "unknown"]
    score = (
        SKILL_POINTS * len(matched) / max(len(wanted), _FEW_SKILLS)
        + ROLE_POINTS * bool(roles or (not wishes.keywords and {*skills_in(title)} & {*matched}))
        + CITY_POINTS * bool(cities or job.nationwide or not wishes.places)
        + ELIGIBILITY_POINTS * (not unsure)
    )
    reasons = _said(
        {texts.SKILLS_MATCH: matched, texts.WISH_MATCHES: [*roles, *cities], texts.QUALIFIES: met}
    )
    gaps = _said({texts.SKILLS_LACKING: lacking, texts.TO_CONFIRM: unsure})
    no_gap = texts.NO_GAP if wanted else texts.NO_SKILLS_STATED
    return Fit(job, round(score), reasons or texts.NOT_BARRED, gaps or no_gap)


def _preferences(profile: Profile, wishes: Criteria, required: Criteria) -> list[Criteria]:
    """From all that the user wishes for, down to what they require and have some tie to."""
    background = (*profile.skills[:MAX_VALUES], *filter(None, [profile.major]))

    def tied(criteria: Criteria, words: tuple[str, ...]) -> Criteria:
        return replace(criteria, keywords=(*criteria.keywords, words)) if words else criteria

    loosest = required if required.keywords else tied(required, profile.roles + background)
    wished = [wishes] if wishes.keywords else []
    return list(dict.fromkeys([tied(wishes, background), *wished, loosest]))


def _ranked(profile: Profile, wishes: Criteria, jobs: list[Job], today: date) -> list[Fit]:
    fits = filter(None, (fit_of(profile, wishes, job, today) for job in jobs))
    return sorted(fits, key=lambda fit: -fit.score)[:PAGE]


def _said(named: dict[str, list[str]]) -> str:
    return "；".join(
        text.format("、".join(names[:_NAMED])) for text, names in named.items() if names
    )
