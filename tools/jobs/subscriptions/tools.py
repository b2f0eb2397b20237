"""The tools for subscribing."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Literal

from tools import ToolContext, ToolError, tool
from tools.jobs.last_list import Entry, Position, numbered, pick
from tools.jobs.offline.query_parser import read_request
from tools.jobs.profile.store import Profiles
from tools.jobs.search.criteria import Criteria
from tools.jobs.search.dialogue import TRAIL
from tools.jobs.search.finder import Finder
from tools.jobs.subscriptions import texts
from tools.jobs.subscriptions.digest import send_digest, window_warning
from tools.jobs.subscriptions.store import Subscription, Subscriptions
from tools.store.notes import Notes
from tools.when import When, upcoming

Action = Literal["list", "pause", "resume", "cancel", "change"]

USUAL_HOUR = "20:00"
USUAL_TIME = f"每天{USUAL_HOUR}"


@tool(idempotent=True, writes=True)
async def subscribe(
    ctx: ToolContext,
    query: Annotated[str, "条件，写法同 search_jobs；不填就用上一次搜索的条件"] = "",
    when: Annotated[str, "用户的原话，如“每晚八点”“每周一早上九点”"] = USUAL_TIME,
) -> str:
    """订阅：到点把新出现的岗位汇总推给用户。"""
    store = ctx.mine(Subscriptions)
    request = read_request(query, ctx.now())
    if request.criteria:
        criteria = request.applied_to((await ctx.mine(Profiles).get()).standing_criteria())
    elif trail := await ctx.mine(Notes).get(TRAIL):
        criteria = trail.criteria
    else:
        raise ToolError(texts.NOTHING_TO_SUBSCRIBE)
    saved = await _save(ctx, store, criteria, _recurring(when or USUAL_TIME, ctx.now()))
    done = texts.SUBSCRIBED.format(criteria=saved.criteria, when=saved.when)
    return f"{done}\n{await window_warning(ctx, saved)}".strip()


@tool(idempotent=True, writes=True)
async def manage_subscriptions(
    ctx: ToolContext,
    action: Action = "list",
    position: Position = None,
    every: Annotated[bool, "对全部订阅操作"] = False,
    query: Annotated[str, "change 时条件的变化，如“再加成都”"] = "",
    when: Annotated[str, "change 时新的推送时间"] = "",
) -> str:
    """查看、暂停、恢复、取消或修改订阅。只有一个订阅时不用填 position，否则先 list。"""
    store = ctx.mine(Subscriptions)
    chosen = await store.all()
    if not chosen:
        return texts.NONE
    if action == "list":
        return await _listing(ctx, chosen)
    if position is not None:
        entry = await pick(ctx, position, "subscription")
        if not (chosen := [each for each in chosen if each.id == entry.id]):
            raise ToolError(texts.GONE)
    elif len(chosen) > 1 and not every:
        raise ToolError(texts.WHICH.format(await _listing(ctx, chosen)))
    return "\n".join([await _apply(ctx, action, each, query, when) for each in chosen])


async def _apply(
    ctx: ToolContext, action: Action, chosen: Subscription, query: str, when: str
) -> str:
    store, done = ctx.mine(Subscriptions), texts.DONE[action]
    if action in ("pause", "cancel"):
        await (store.pause if action == "pause" else store.cancel)(chosen.id)
        return done.format(replace(chosen, is_paused=False))
    if action == "resume":
        running = await store.resume(chosen.id, send_digest)
    else:
        criteria = read_request(query, ctx.now()).applied_to(chosen.criteria)
        moved = _recurring(when, ctx.now(), chosen.when) if when else chosen.when
        running = await _save(ctx, store, criteria, moved, chosen.id)
    return f"{done.format(running)}。\n{await window_warning(ctx, running)}".strip()


async def _save(
    ctx: ToolContext,
    store: Subscriptions,
    criteria: Criteria,
    when: When,
    replacing: int | None = None,
) -> Subscription:
    lasting = criteria.without("closing_by", "listed_after")  # 这周 would soon be over
    until = await ctx.mine(Finder).last_listed_at()
    return await store.save(lasting, when, send_digest, covered_until=until, replacing=replacing)


async def _listing(ctx: ToolContext, subscriptions: list[Subscription]) -> str:
    entries = [Entry("subscription", each.id, str(each.criteria)) for each in subscriptions]
    return "\n".join(await numbered(ctx, entries, [str(each) for each in subscriptions]))


def _recurring(said: str, now: datetime, moving: When | None = None) -> When:
    """晚上八点 means every evening, and 每周一 means at the usual hour."""
    hour = "" if moving or re.search("[点时:：早午]", said) else f" {USUAL_HOUR}"
    when = upcoming(said + hour, now, moving=moving)
    if not when.repeat and when.start - now > timedelta(days=1):
        raise ToolError(texts.NOT_REPEATING)
    return When(when.start, repeat=when.repeat or "FREQ=DAILY")
