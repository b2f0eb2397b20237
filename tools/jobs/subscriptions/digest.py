"""The action behind a subscription's timer. It needs no model.

Everybody's is due at the same hour, so it goes to the database as seldom as it can.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from tools.context import ToolContext
from tools.jobs.finding.finder import Finder
from tools.jobs.listing import job_list, joined
from tools.jobs.search.applicant import Applicant, applicant_in
from tools.jobs.search.choices import barred_choice, more_choice
from tools.jobs.search.dialogue import left_out
from tools.jobs.search.trail import Trail, last_search_in, note_search
from tools.jobs.subscriptions import store, texts
from tools.jobs.subscriptions.news import Latest, News, Part
from tools.jobs.subscriptions.sent import record, sent_to
from tools.jobs.subscriptions.store import Subscription
from tools.reply import Choice, Reply
from tools.store.notes import Notepad, Notes
from tools.text import spelled_date
from tools.undo_log import UndoableRows, read_rows

JOBS_PER_DIGEST = 10
_DETAILS_OFFERED = 5


@dataclass(frozen=True)
class _Subscriber:
    due: list[Subscription]
    applicant: Applicant
    latest: Latest
    seen: set[int]  # the jobs of her digests and her searches
    unfinished: list[Part] | None  # what this very firing had recorded before a crash


async def send_digest(ctx: ToolContext, schedule: str) -> Reply | None:
    her = await read_rows(ctx, partial(_subscriber, ctx, schedule))
    behind = [each for each in her.due if each.covered_until < her.latest.of_all]
    if not (behind or (her.due and her.unfinished)):
        return None
    parts = her.unfinished or await _news(ctx, her, behind)
    shown = tuple(job_id for part in parts for job_id in part.job_ids)

    def keep(pad: Notepad) -> None:
        """The digest becomes the search that 换一批 goes on with."""
        if not her.unfinished:
            record(pad.rows, ctx.message.id, parts, [e.id for e in behind], her.latest.of_all)
        for part in sorted(parts, key=lambda part: part.has_more):
            note_search(pad, Trail(part.criteria, shown))

    if digest := await _written(ctx, her.applicant, parts, shown, keep):
        return joined(digest, await window_warning(ctx, her.due[0], only_if_shut=True))
    await ctx.mine(Notes).edit(keep)
    return None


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


def _subscriber(ctx: ToolContext, schedule: str, rows: UndoableRows) -> _Subscriber:
    pad, wanted = Notepad(rows, ctx.session.id), (ctx.session.id, schedule, False)
    due = [e for e in store.load(rows) if (e.session_id, e.schedule, e.is_paused) == wanted]
    seen, unfinished = sent_to(rows, ctx.message.id)
    if last := last_search_in(pad):
        seen.update(*(trail.earlier + trail.page for trail in (last, *last.before)))
    return _Subscriber(due, applicant_in(pad, ctx), Latest.read(rows), seen, unfinished)


async def _news(ctx: ToolContext, her: _Subscriber, behind: list[Subscription]) -> list[Part]:
    share, seen, parts = max(JOBS_PER_DIGEST // len(behind), 3), set(her.seen), []
    for subscription in behind:
        criteria = replace(subscription.criteria, listed_after=subscription.covered_until)
        student = her.applicant.student(criteria)
        part = await ctx.shared(News).part(
            ctx, criteria, student, latest=her.latest, skip=seen, limit=share
        )
        if part.job_ids:
            parts.append(part)
            seen.update(part.job_ids)
    return parts


async def _written(
    ctx: ToolContext,
    applicant: Applicant,
    parts: list[Part],
    shown: tuple[int, ...],
    keep: Callable[[Notepad], None],
) -> Reply | None:
    """It becomes the list last shown. `keep` joins the write of its first part, if it has any."""
    blocks: list[Reply] = []
    further: list[Choice] = []
    for part in parts:
        if not (jobs := await ctx.mine(Finder).still_listed(part.job_ids)):
            continue
        heading = texts.DIGEST.format(criteria=part.criteria.without("listed_after"))
        remarks = applicant.remarks(jobs, part.criteria)
        noting = None if blocks else keep
        listed = await job_list(ctx, jobs, part.criteria.cities(), remarks, noting=noting)
        blocks.append(joined(heading, listed, left_out(part.barred)))
        trail = Trail(part.criteria, shown)
        offered = [more_choice(trail)] * part.has_more + [barred_choice(trail)] * bool(part.barred)
        name = f"：{part.criteria.without('listed_after')}" * (len(parts) > 1)
        further += (replace(choice, label=choice.label + name) for choice in offered)
    if not blocks:
        return None
    digest = joined(*blocks)
    choices = [*digest.choices[:_DETAILS_OFFERED], *further, Choice(texts.MINE, "/subscribe")]
    return replace(digest, choices=choices)
