"""The action behind a subscription's timer. It needs no model."""

from dataclasses import replace
from functools import partial

from pydantic import TypeAdapter

from tools.context import ToolContext
from tools.jobs.finding.finder import Finder
from tools.jobs.listing import job_list, joined
from tools.jobs.search.applicant import Applicant, applicant_of
from tools.jobs.search.choices import barred_choice, more_choice
from tools.jobs.search.dialogue import left_out
from tools.jobs.search.trail import Trail, recent_searches, remember
from tools.jobs.subscriptions import store, texts
from tools.jobs.subscriptions.news import News, Part
from tools.jobs.subscriptions.store import Subscription, digests, subscriptions
from tools.reply import Choice, Reply
from tools.text import spelled_date
from tools.undo_log import UndoableRows, change_rows, read_rows

JOBS_PER_DIGEST = 10
KEPT_DIGESTS = 60
_DETAILS_OFFERED = 5

_PARTS = TypeAdapter(list[Part])


async def send_digest(ctx: ToolContext, schedule: str) -> Reply | None:
    held, made = await read_rows(ctx, lambda rows: (store.load(rows), _made(rows)))
    wanted = ctx.session.id, schedule, False
    if not (due := [e for e in held if (e.session_id, e.schedule, e.is_paused) == wanted]):
        return None
    applicant = await applicant_of(ctx)
    if (parts := made.get(ctx.message.id)) is None:  # or this is a rerun, after a crash
        until = await ctx.mine(Finder).last_listed_at()
        if not (behind := [each for each in due if each.covered_until < until]):
            return None
        sent = {job_id for each in made.values() for part in each for job_id in part.job_ids}
        parts = await _news(ctx, applicant, behind, sent, until)
        await change_rows(ctx, partial(_record, parts, behind, until))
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


def _made(rows: UndoableRows) -> dict[str, list[Part]]:
    """The latest digests, by the firing that made them."""
    return {row.message_id: _PARTS.validate_python(row.parts) for row in rows.select(digests)}


def _record(
    parts: list[Part], covered: list[Subscription], until: float, undoable: UndoableRows
) -> None:
    """The digest is stored as its jobs stop being news, so a crash cannot lose them."""
    rows, ids = undoable.unrecorded(), [each.id for each in covered]
    rows.update(subscriptions, subscriptions.c.id.in_(ids), covered_until=until)
    if parts:
        stored = _PARTS.dump_python(parts, mode="json")
        rows.insert(digests, message_id=undoable.message.id, parts=stored)
        rows.keep_newest(digests, KEPT_DIGESTS)


async def _news(
    ctx: ToolContext, applicant: Applicant, due: list[Subscription], sent: set[int], until: float
) -> list[Part]:
    seen = sent.union(*(trail.earlier + trail.page for trail in await recent_searches(ctx)))
    share, parts = max(JOBS_PER_DIGEST // len(due), 3), []
    for subscription in due:
        criteria = replace(subscription.criteria, listed_after=subscription.covered_until)
        part = await ctx.shared(News).part(
            ctx, criteria, applicant.student(criteria), until=until, skip=seen, limit=share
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
