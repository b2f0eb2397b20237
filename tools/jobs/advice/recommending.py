"""Jobs that the user may apply for, ranked by how well their profile fits."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from tools import Choice, Reply, ToolContext
from tools.jobs.advice import texts
from tools.jobs.advice.fit import Fit, fit_of, lines_of_work
from tools.jobs.eligibility.verdict import judge
from tools.jobs.finding.criteria import MAX_VALUES, Criteria
from tools.jobs.finding.finder import PAGE, Finder
from tools.jobs.job import Job
from tools.jobs.listing import job_list, joined
from tools.jobs.profile.asking import RECOMMEND, ask_for, offer_to_ask
from tools.jobs.profile.store import Profile, Profiles
from tools.jobs.search.dialogue import Page, counted
from tools.store.notes import Note, Notes

CANDIDATES = 40
MAX_SEEN = 500


@dataclass(frozen=True)
class _Trail:
    """What the last recommendation required, and the jobs on its pages so far."""

    required: Criteria
    earlier: tuple[int, ...] = ()
    page: tuple[int, ...] = ()
    message_id: str = ""

    def seen_before(self, ctx: ToolContext) -> tuple[int, ...]:
        """After a crash, show the same page again."""
        return self.earlier if self.message_id == ctx.message.id else self.earlier + self.page


_TRAIL, _BARRED_TRAIL = Note("recommended", _Trail), Note("not_recommended", _Trail)


async def recommend(
    ctx: ToolContext, narrow: Callable[[Criteria], Criteria], *, more: bool = False
) -> Reply:
    """A page of the best fits. `narrow` adds what must hold, while the profile's wishes steer."""
    profile, today = await ctx.mine(Profiles).get(), ctx.now().date()
    notes, finder, student = ctx.mine(Notes), ctx.mine(Finder), profile.student(today)
    last = await notes.get(_TRAIL) if more else None
    trail = last or _Trail(Criteria(excluded=profile.excluded))
    required, seen = narrow(trail.required), trail.seen_before(ctx)[-MAX_SEEN:]
    if not (profile.skills or profile.roles or profile.major or required.keywords):
        unknown = joined(texts.TOO_LITTLE_KNOWN, ask_for("major", today))
        return replace(unknown, data=Page(texts.TOO_LITTLE_KNOWN, [], ""))
    fits, barred = await asyncio.gather(
        _fits(ctx, profile, required, seen),
        finder.count(_related(profile, required), student, barred="only"),
    )
    page = {fit.job.id: fit for fit in fits[:PAGE]}
    shown = _Trail(required, seen, tuple(page), ctx.message.id)
    remarks = {job_id: texts.FIT.format(fit=fit) for job_id, fit in page.items()}
    near = profile.wishes().changed_by(required).cities()
    jobs = [fit.job for fit in page.values()]
    listed = await job_list(ctx, jobs, near, remarks, noting=lambda pad: pad.put(_TRAIL, shown))
    summary = texts.RECOMMENDED if page else texts.NO_MORE_FITS if seen else texts.NO_FITS
    summary = summary.format(f"（{required}）" * bool(required))
    note = texts.BARRED.format(counted(barred)) if barred else ""
    choices = [
        *[Choice(texts.MORE, f"/recommend {texts.MORE}")] * (len(fits) > PAGE),
        *[Choice(texts.SEE_BARRED, f"/recommend {texts.SEE_BARRED}")] * bool(barred),
        *map(offer_to_ask, _most_needed(fits)),
    ]
    reply = joined(summary, listed, Reply(note, choices))
    key = RECOMMEND.sends if required == trail.required and not more else ""
    return replace(reply, key=key, same_as=key, data=Page(summary, _lines(listed), note))


async def show_barred(ctx: ToolContext, *, more: bool = False) -> Reply:
    """The jobs that the last recommendation left out, each with the condition that bars it."""
    profile, notes = await ctx.mine(Profiles).get(), ctx.mine(Notes)
    student = profile.student(ctx.now().date())
    last = await notes.get(_TRAIL) or _Trail(Criteria(excluded=profile.excluded))
    trail = await notes.get(_BARRED_TRAIL) if more else None
    seen = trail.seen_before(ctx)[-MAX_SEEN:] if trail else ()
    related = _related(profile, last.required)
    found = await ctx.mine(Finder).search(related, student, barred="only", skip=seen)
    page = tuple(job.id for job in found.jobs)
    await notes.put(_BARRED_TRAIL, _Trail(last.required, seen, page, ctx.message.id))
    remarks = {job.id: str(judge(student, job.conditions)) for job in found.jobs}
    listed = await job_list(ctx, found.jobs, remarks=remarks)
    summary = texts.BARRED_ONES.format(counted(found.total)) if page else texts.NONE_BARRED
    further = Choice(texts.MORE, f"/recommend {texts.SEE_BARRED} {texts.MORE}")
    reply = joined(summary, listed, Reply("", [further] * found.has_more))
    return replace(reply, data=Page(summary, _lines(listed), ""))


async def best_fits(ctx: ToolContext, required: Criteria, limit: int) -> list[Job]:
    """The best fits, for the morning brief. An empty profile has none."""
    profile = await ctx.mine(Profiles).get()
    fits = await _fits(ctx, profile, Criteria(excluded=profile.excluded).changed_by(required))
    return [fit.job for fit in fits[:limit]]


async def _fits(
    ctx: ToolContext, profile: Profile, required: Criteria, seen: Sequence[int] = ()
) -> list[Fit]:
    """The jobs that suit the profile, the best first."""
    wishes, today = profile.wishes().changed_by(required), ctx.now().date()
    preferences, student = _preferences(profile, wishes, required), profile.student(today)
    jobs = await ctx.mine(Finder).gather(preferences, student, skip=seen, limit=CANDIDATES)
    fits = await asyncio.to_thread(lambda: [fit_of(profile, wishes, job, today) for job in jobs])
    suitable = (fit for fit in fits if fit.is_related or required.keywords)
    return sorted(suitable, key=lambda fit: -fit.score)


def _preferences(profile: Profile, wishes: Criteria, required: Criteria) -> list[Criteria]:
    """The searches to try in turn, from all the user's wishes down to any related job."""
    roles = wishes if wishes.keywords else _with_any_of(wishes, _training(profile))
    skilled = _with_any_of(roles, profile.skills[:MAX_VALUES])
    return list(dict.fromkeys([skilled, roles, _related(profile, required)]))


def _related(profile: Profile, required: Criteria) -> Criteria:
    words = (*profile.roles, *_training(profile), *profile.skills[:MAX_VALUES])
    return required if required.keywords else _with_any_of(required, words)


def _training(profile: Profile) -> tuple[str, ...]:
    words = (word for line in lines_of_work(profile) for word in line if not word.isascii())
    return tuple(filter(None, [profile.major, *words]))


def _with_any_of(criteria: Criteria, words: tuple[str, ...]) -> Criteria:
    any_of_them = tuple(dict.fromkeys(words))
    return replace(criteria, keywords=(*criteria.keywords, any_of_them)) if words else criteria


def _most_needed(fits: Sequence[Fit]) -> list[str]:
    """The missing fact that the most of these posts ask about."""
    unknown = Counter(each.fact for fit in fits for each in fit.verdict.reasons if each.unknown)
    return [fact for fact, _ in unknown.most_common(1)]


def _lines(listed: Reply) -> list[str]:
    return cast(list[str], listed.data)
