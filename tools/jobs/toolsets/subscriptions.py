"""The tools for subscribing."""

from typing import Annotated

from tools import Reply, ToolContext, tool
from tools.jobs.last_list import Position
from tools.jobs.profile.facts import AnyDegree, Whole
from tools.jobs.subscriptions import managing
from tools.jobs.subscriptions.managing import Action
from tools.jobs.toolsets.search import Query, Words, Years, asked_in


@tool(idempotent=True, writes=True)
async def subscribe(
    ctx: ToolContext,
    query: Query = "",
    when: Annotated[str, "原话或 RRULE，默认每天20:00"] = "",
    keywords: Words = (),
    any_keywords: Words = (),
    cities: Words = (),
    exclude: Words = (),
    job_types: Words = (),
    year: Years = None,
    degree: AnyDegree | None = None,
    min_pay: Whole | None = None,
    max_pay: Whole | None = None,
    start: Annotated[str, "从哪天起才推"] = "",
) -> Reply:
    """到点推送新岗位。条件同 search_jobs，都不填就订阅上次的搜索。"""
    asked = await asked_in(ctx, dict(locals()))
    return await managing.subscribe(ctx, await managing.wanted(ctx, asked.applied_to), when, start)


@tool(idempotent=True, writes=True)
async def manage_subscriptions(
    ctx: ToolContext,
    action: Action = "list",
    position: Position = None,
    subscription_id: int | None = None,
    every: Annotated[bool, "全部订阅"] = False,
    query: Query = "",
    when: Annotated[str, "change 的新时间；pause 到哪天恢复"] = "",
    keywords: Words = (),
    any_keywords: Words = (),
    cities: Annotated[Words, "整体替换"] = (),
    exclude: Words = (),
    job_types: Words = (),
    min_pay: Whole | None = None,
    max_pay: Whole | None = None,
    clear: Words = (),
) -> Reply:
    """查看或改动订阅。"""
    given = dict(locals())
    if action == "list":
        return await managing.listing(ctx)
    asked = await asked_in(ctx, given)
    named = [(position, subscription_id)] if position is not None or subscription_id else []
    return await managing.manage(
        ctx, action, named, every=every, when=when, change=asked.applied_to
    )
