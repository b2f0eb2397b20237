"""The action behind a subscription's timer. It needs no model."""

from dataclasses import replace

from tools.context import ToolContext
from tools.jobs.finding.finder import Finder
from tools.jobs.listing import job_list, joined
from tools.jobs.profile.store import profile_in
from tools.jobs.search.applicant import Applicant
from tools.jobs.search.choices import barred_choice, more_choice
from tools.jobs.search.dialogue import left_out
from tools.jobs.search.trail import Trail, recent_searches, remember
from tools.jobs.subscriptions import store, texts
from tools.jobs.subscriptions.news import Latest, News, Part
from tools.jobs.subscriptions.sent import record, sent_to
from tools.jobs.subscriptions.store import Subscription
from tools.reply import Choice, Reply
from tools.text import spelled_date
from tools.undo_log import change_rows, read_rows

JOBS_PER_DIGEST = 10
_DETAILS_OFFERED = 5


async def send_digest(ctx: ToolContext, schedule: str) -> Reply | None:
    firing = ctx.message.id
    held, sent, profile, latest = await read_rows(
        ctx,
        lambda rows: (store.load(rows), sent_to(rows, firing), profile_in(rows), Latest.read(rows)),
    )
    wanted = ctx.session.id, schedule, False
    if not (due := [e for e in held if (e.session_id, e.schedule, e.is_paused) == wanted]):
        return None
    applicant = Applicant(profile.student(ctx.now().date()))
    if (parts := sent.unfinished) is None:
        if not (behind := [each for each in due if each.covered_until < latest.of_all]):
            return None
        parts = await _news(ctx, applicant, behind, sent.job_ids, latest)
        covered = [each.id for each in behind]
        await change_rows(ctx, lambda rows: record(rows, firing, parts, covered, latest.of_all))
    if not (digest := await _written(ctx, applicant, parts)):
        return None
    return joined(digest, await window_warning(ctx, due[0], only_if_shut=True))


async def window_warning(
    ctx: ToolContext, subscription: Subscription, *, only_if_shut: bool = False
) -> str:
    until = await ctx.chat.reachable_until()
    if until is None:
        return ""
    is_shut = until < subscription.when.start
    if only_if_shut and not is_shut:
        return ""
    warning = texts.WINDOW_SHUT if is_shut else texts.WINDOW_LATER
    return warning.format(until=spelled_date(until)) + texts.WINDOW_ADVICE


async def _news(
    ctx: ToolContext, applicant: Applicant, due: list[Subscription], sent: set[int], latest: Latest
) -> list[Part]:
    seen = sent.union(*(trail.earlier + trail.page for trail in await recent_searches(ctx)))
    share, parts = max(JOBS_PER_DIGEST // len(due), 3), []
    for subscription in due:
        criteria = replace(subscription.criteria, listed_after=subscription.covered_until)
        part = await ctx.shared(News).part(
            ctx, criteria, applicant.student(criteria), latest=latest, skip=seen, limit=share
        )
        if part.job_ids:
            parts.append(part)
            seen.update(part.job_ids)
    return parts


async def _written(ctx: ToolContext, applicant: Applicant, parts: list[Part]) -> Reply | None:
    """The digest becomes the list last shown, and the search that 换一批 goes on with."""
    shown = tuple(job_id for part in parts for job_id in part.job_ids)
    blocks: list[Reply] = []
    further: list[Choice] = []
    for part in parts:
        if not (jobs := await ctx.mine(Finder).still_listed(part.job_ids)):
            continue
        heading = texts.DIGEST.format(criteria=part.criteria.without("listed_after"))
        remarks = applicant.remarks(jobs, part.criteria)
        listed = await job_list(ctx, jobs, part.criteria.cities(), remarks)
        blocks.append(joined(heading, listed, left_out(part.barred)))
        trail = Trail(part.criteria, shown)
        offered = [more_choice(trail)] * part.has_more + [barred_choice(trail)] * bool(part.barred)
        name = f"：{part.criteria.without('listed_after')}" * (len(parts) > 1)
        further += (replace(choice, label=choice.label + name) for choice in offered)
    for part in sorted(parts, key=lambda part: part.has_more):
        await remember(ctx, Trail(part.criteria, shown))
    if not blocks:
        return None
    digest = joined(*blocks)
    choices = [*digest.choices[:_DETAILS_OFFERED], *further, Choice(texts.MINE, "/subscribe")]
    return replace(digest, choices=choices)
