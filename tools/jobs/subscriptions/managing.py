"""Subscribing, and listing, pausing, changing and cancelling. Each change can be undone."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Literal

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder
from tools.jobs.last_list import Entry, handle, numbered, pick
from tools.jobs.listing import joined
from tools.jobs.search.applicant import applicant_of
from tools.jobs.search.choices import ROOM
from tools.jobs.search.dialogue import Change
from tools.jobs.search.trail import last_search
from tools.jobs.subscriptions import store, texts
from tools.jobs.subscriptions.digest import send_digest, window_warning
from tools.jobs.subscriptions.store import Subscription
from tools.reply import Choice, Reply
from tools.undo_log import UndoableRows, change_rows, read_rows, receipt
from tools.when import When, day_span, upcoming

Action = Literal["list", "pause", "resume", "cancel", "change"]
Reference = tuple[int | None, int | None]  # a position in the list last shown, or an id

_FIRST: Reference = (1, None)
_USUAL_HOUR = 20
_SHORT_LIVED = ("closing_by", "listed_after")  # filters such as 这周截止 would soon be over


async def wanted(ctx: ToolContext, change: Change) -> Criteria:
    """The filters to subscribe to: those given or, with none, those of the last search."""
    if change(Criteria()):
        return change((await applicant_of(ctx)).standing)
    if trail := await last_search(ctx):
        return trail.criteria
    raise ToolError(texts.NOTHING_TO_SUBSCRIBE)


async def subscribe(ctx: ToolContext, criteria: Criteria, when: str = "", start: str = "") -> Reply:
    """Subscribe. An existing subscription is resumed, at its own time unless one is given."""
    lasting, timing = criteria.without(*_SHORT_LIVED), _schedule(when, ctx.now())
    listed_until = await ctx.mine(Finder).last_listed_at()

    def write(rows: UndoableRows) -> Subscription:
        old = next((each for each in store.load(rows) if each.criteria == lasting), None)
        old = old or store.add(rows, lasting, timing, send_digest, listed_until)
        until = _resume_time(start, rows.now) if start else None
        return store.put(rows, old, lasting, timing if when else old.when, send_digest, until)

    saved = await change_rows(ctx, write)
    lines = [
        texts.SUBSCRIBED.format(criteria=saved.criteria, when=saved.next_digest),
        timing.caveat,
    ]
    if short_lived := criteria.without(*lasting.stated()):
        lines.append(texts.NOT_LASTING.format(short_lived))
    said = "\n".join(filter(None, [*lines, await window_warning(ctx, saved)]))
    reply = Reply(
        said, [Choice(texts.MINE, "/subscribe")], key=_receipt_key([saved]), note=f"id={saved.id}"
    )
    return await receipt(ctx, reply, texts.SUBSCRIBING.format(saved.criteria))


async def listing(ctx: ToolContext) -> Reply:
    held = await read_rows(ctx, store.load)
    if not held:
        return Reply(texts.NONE)
    entries = [Entry("subscription", each.id, str(each.criteria)) for each in held]
    lines = await numbered(ctx, entries, [str(each) for each in held])
    positions = [line.partition(".")[0] for line in lines]
    choices = [
        Choice(texts.ACTIONS[action] + position, f"/subscribe {action} {handle(each.id)}")
        for position, each in zip(positions, held, strict=True)
        for action in ("resume" if each.is_paused else "pause", "cancel")
    ]
    hint = texts.COMMAND_HINT if len(choices) > ROOM else ""
    return joined(Reply("\n".join(lines), choices[:ROOM]), hint)


async def manage(
    ctx: ToolContext,
    action: Action,
    named: Sequence[Reference] = (),
    *,
    every: bool = False,
    when: str = "",
    change: Change = lambda criteria: criteria,
) -> Reply:
    """Apply the action to the named subscriptions: to all of them or, on an error, to none."""
    held = await read_rows(ctx, store.load)
    if not held:
        return Reply(texts.GONE if named else texts.NONE)
    if len(held) > 1 and not (named or every):
        return joined(texts.WHICH, await listing(ctx))
    try:
        ids = [row_id or (await pick(ctx, place, "subscription")).id for place, row_id in named]
    except ToolError:  # the last list is of something else, or shorter
        if len(held) > 1 or any(each != _FIRST for each in named):
            return joined(texts.WHICH, await listing(ctx))
        ids = [held[0].id]

    def write(rows: UndoableRows) -> list[Subscription]:
        chosen = dict.fromkeys(ids or [each.id for each in held])
        return [_apply(rows, action, store.get(rows, each), when, change) for each in chosen]

    changed = await change_rows(ctx, write)
    lines = [texts.DONE[action].format(each) for each in changed]
    warning = await window_warning(ctx, changed[0]) if action in ("resume", "change") else ""
    name = texts.MANAGING.format(texts.ACTIONS[action], "；".join(str(e.criteria) for e in changed))
    reply = Reply("\n".join([*lines, warning]).strip(), key=_receipt_key(changed))
    return await receipt(ctx, reply, name)


async def describe_subscriptions(ctx: ToolContext) -> str | None:
    """For a briefing. A group is told nothing."""
    held = [] if ctx.session.is_group else await read_rows(ctx, store.load)
    return texts.HELD.format("；".join(f"{handle(e.id)} {e}" for e in held)) if held else None


def _receipt_key(changed: Sequence[Subscription]) -> str:
    """Within a turn, a later receipt for the same subscriptions replaces an earlier one."""
    return f"subscriptions {[each.id for each in changed]}"


def _apply(
    rows: UndoableRows, action: Action, chosen: Subscription, when: str, change: Change
) -> Subscription:
    """Carry out the action, and return the subscription as the receipt should show it."""
    if action == "cancel" or (action == "pause" and not when):
        (store.cancel if action == "cancel" else store.pause)(rows, chosen)
        return replace(chosen, is_paused=False, paused_until=None)
    criteria, timing, until = chosen.criteria, chosen.when, None
    if action == "pause":
        until = _resume_time(when, rows.now)
    elif action == "change":
        criteria = change(criteria).without(*_SHORT_LIVED)
        timing = _schedule(when, rows.now, timing) if when else timing
        if not when and criteria == chosen.criteria:
            raise ToolError(texts.NO_CHANGE.format(chosen))
    return store.put(rows, chosen, criteria, timing, send_digest, until)


def _resume_time(said: str, now: datetime) -> datetime:
    """The start of the day on which digests come again."""
    # Of a span, take the first day for 下周 and the last for 两周.
    day = next((each for each in day_span(said, now.date()) if each > now.date()), None)
    if day is None:
        raise ToolError(texts.NOT_A_LATER_DAY)
    return datetime.combine(day, time(), now.tzinfo)


def _schedule(said: str, now: datetime, moving: When | None = None) -> When:
    """When digests come. 晚上八点 means every evening, and 每周一 means at the usual hour."""
    when = upcoming(said.strip() or texts.DAILY, now, moving=moving, usual_hour=_USUAL_HOUR)
    if "UNTIL" in (when.repeat or ""):
        raise ToolError(texts.NO_LAST_DAY)
    if not when.repeat and when.start - now > timedelta(days=1):
        raise ToolError(texts.NOT_REPEATING)
    return When(when.start, repeat=when.repeat or "FREQ=DAILY", caveat=when.caveat)
