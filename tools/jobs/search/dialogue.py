"""A search as part of a conversation: it follows on from the last, and knows who is asking."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.eligibility.verdict import judge
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import MAX_COUNTED, AtLeast, Barred, Finder, Found
from tools.jobs.job import Fact, Job
from tools.jobs.last_list import withdraw
from tools.jobs.listing import details, job_choices, job_list, joined
from tools.jobs.search import choices, texts
from tools.jobs.search.applicant import Applicant, applicant_in, applicant_of, asked_on, question
from tools.jobs.search.misses import Misses
from tools.jobs.search.trail import MAX_SEEN, Trail, last_search_in, note_search
from tools.reply import Reply
from tools.store.notes import Notepad, Notes

Mode = Literal["new", "refine", "more"]
Change = Callable[[Criteria], Criteria]


@dataclass(frozen=True)
class Page:
    """A list as clients of `/mcp` get it."""

    summary: str
    jobs: list[str]
    note: str


@dataclass(frozen=True)
class _Background:
    """What a search knows of the user and the conversation."""

    applicant: Applicant
    last: Trail | None
    asked: list[Fact]  # today


async def search(
    ctx: ToolContext,
    change: Change,
    mode: Mode = "new",
    barred: Barred | None = None,
    *,
    may_replace: bool = False,
) -> Reply:
    """may_replace: it comes after this turn's last search, and not beside it."""
    background = await _background(ctx)
    last = background.last
    start = last if last and mode != "new" else Trail(background.applicant.standing)
    is_detour = mode == "refine" and start.barred == "only"  # a look at the barred posts is over
    trail = Trail(change(start.criteria), barred=barred or ("hide" if is_detour else start.barred))
    if mode == "more" and trail.is_same_search(start):
        if last is None:
            raise ToolError(texts.NOTHING_TO_CONTINUE)
        return await _page(ctx, _continued(ctx, last), background)
    is_this_turns = last and last.message_id == ctx.message.id
    if last and is_this_turns and may_replace and _tries_again(last, trail, mode):
        await withdraw(ctx, last.page)
        trail = replace(trail, key=last.key)
    return await _page(ctx, trail, background)


async def first_page(ctx: ToolContext, trail: Trail) -> Reply:
    return await _page(ctx, trail, await _background(ctx))


async def next_page(ctx: ToolContext, trail: Trail) -> Reply:
    return await _page(ctx, _continued(ctx, trail), await _background(ctx))


async def show_job(ctx: ToolContext, job: Job) -> Reply:
    """In full, with how the user meets each of its conditions."""
    applicant, text = await applicant_of(ctx), details(job, ctx.now().date())
    reasons = judge(applicant.known, job.conditions).reasons if applicant else ()
    verdict = "\n".join([texts.REASONS, *map(str, reasons)]) if reasons else ""
    return joined(Reply(text, job_choices(job)), verdict)


def outcome(criteria: Criteria, found: Found, barred: Barred = "hide") -> str:
    """How many jobs there are or, with none, what to relax."""
    if not found.catalogue_has_jobs:
        return texts.EMPTY
    if found.total:
        sentence = texts.FOUND_BARRED if barred == "only" else texts.FOUND
        sentence = sentence if found.jobs else texts.ALL_SHOWN
        said = sentence.format(criteria=criteria, total=counted(found.total))
        return said + left_out(found.barred)
    if barred == "only":
        return texts.NONE_BARRED.format(criteria=criteria)
    options = [texts.RELAXATION.format(name=n, total=counted(t)) for n, t in found.relaxations]
    advice = texts.RELAX.format("；".join(options)) if options else ""
    if found.barred:
        return texts.ALL_BARRED.format(criteria=criteria, total=counted(found.barred)) + advice
    return texts.NONE.format(criteria=criteria) + (advice or texts.NO_SINGLE_CAUSE)


def left_out(barred: int) -> str:
    return texts.LEFT_OUT.format(counted(barred)) if barred else ""


def counted(total: int) -> str:
    return f"{total}+" if total >= MAX_COUNTED or isinstance(total, AtLeast) else str(total)


async def _background(ctx: ToolContext) -> _Background:
    def read(pad: Notepad) -> _Background:
        asked = asked_on(pad, ctx.now().date())
        return _Background(applicant_in(pad, ctx), last_search_in(pad), asked)

    return await ctx.mine(Notes).consult(read)


def _continued(ctx: ToolContext, trail: Trail) -> Trail:
    if len(seen := trail.seen_before(ctx)) >= MAX_SEEN:
        raise ToolError(texts.ENOUGH_SHOWN.format(criteria=trail.criteria))
    return replace(trail, earlier=seen, key="")


async def _page(ctx: ToolContext, trail: Trail, background: _Background) -> Reply:
    criteria, applicant = trail.criteria, background.applicant
    found = await ctx.mine(Finder).search(
        criteria,
        applicant.student(criteria),
        barred=trail.barred,
        asked=background.asked,
        skip=trail.earlier,
    )
    if criteria and trail.barred != "only" and not found.total:
        found = replace(found, relaxations=await _relaxations(ctx, trail, applicant, found))
        if not found.barred:
            await ctx.mine(Misses).record(criteria)
    page, key = tuple(job.id for job in found.jobs), trail.key or trail.handle
    key += str(len(trail.earlier) or "")
    noting = partial(
        note_search, trail=replace(trail, page=page, message_id=ctx.message.id, key=key)
    )
    remarks = applicant.remarks(found.jobs, criteria)
    listed = await job_list(ctx, found.jobs, criteria.cities(), remarks, noting=noting)
    asking = None if trail.earlier else await question(ctx, applicant, found)
    summary = outcome(criteria, found, trail.barred)
    offered = choices.beneath(trail, found, listed.choices, asking.choices if asking else ())
    items = listed.data if isinstance(listed.data, list) else []
    return Reply(
        joined(summary, listed, asking).text,
        offered if found.catalogue_has_jobs else (),
        key=key,
        data=Page(summary, items, texts.HAS_MORE * found.has_more),
    )


async def _relaxations(
    ctx: ToolContext, trail: Trail, applicant: Applicant, found: Found
) -> list[tuple[str, int]]:
    """Lifting a class or a degree also changes whom the posts bar, so those are counted anew."""
    counts = dict(found.relaxations)
    for name, rest in trail.criteria.parts():
        if rest and (student := applicant.student(rest)) != applicant.student(trail.criteria):
            counts[name] = await ctx.mine(Finder).count(rest, student, barred=trail.barred)
    return [(name, total) for name, total in counts.items() if total]


def _tries_again(last: Trail, trail: Trail, mode: Mode) -> bool:
    """Whether this search retries the turn's last one, whose answer it then replaces."""
    old, new = ({name for name, _ in each.criteria.parts()} for each in (last, trail))
    is_alike = mode == "refine" or old <= new or new <= old
    return not last.page or (is_alike and last.barred == trail.barred)
