"""The admins' tools for watched sources."""

from typing import Annotated

from agents.jobs.collect.actions import check_watched_source
from tools.context import ToolContext
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.review import receipt
from tools.jobs.collecting.watches import Watches
from tools.reply import Reply
from tools.tool import tool
from tools.web.download import host_of

DAILY = 24


@tool(idempotent=True, writes=True, admins_only=True)
async def watch_source(
    ctx: ToolContext,
    url: str,
    hours: Annotated[int, "每隔几小时检查"] = DAILY,
    publish: Annotated[bool | None, "直接发布，不存为草稿"] = None,
) -> Reply:
    """定时收集一个页面，或修改它的设置。"""
    watches = ctx.mine(Watches)
    host_of(url)
    if publish is None:
        publish = any(watch.publish for watch in await watches.all() if watch.url == url)
    fate = texts.WATCH_PUBLISHES if publish else texts.WATCH_DRAFTS
    ctx.confirm(texts.WATCH_QUESTION.format(url=url, hours=hours, fate=fate))
    return await watch_now(ctx, url, hours, publish=publish)


async def watch_now(ctx: ToolContext, url: str, hours: int, *, publish: bool) -> Reply:
    watch = await ctx.mine(Watches).add(url, hours, check_watched_source, publish=publish)
    undo = texts.STOP_WATCHING, f"/watch stop {watch.id}"
    line = wording.watch_line(watch, ctx.user.timezone)
    return await receipt(ctx, line, texts.WATCHING.format(watch=watch.id), undo)


@tool(idempotent=True, admins_only=True)
async def list_sources(ctx: ToolContext) -> Reply:
    """列出监控中的来源和它们的故障。"""
    lines = [wording.watch_line(each, ctx.user.timezone) for each in await ctx.mine(Watches).all()]
    return Reply("\n\n".join(lines) or texts.NO_WATCHES)


@tool(idempotent=True, writes=True, admins_only=True)
async def check_source(ctx: ToolContext, source_id: int) -> Reply:
    """立刻检查一个来源。"""
    await ctx.mine(Watches).check_now(source_id)
    return Reply(texts.WATCH_DUE.format(watch=source_id))


@tool(max_calls=1, admins_only=True)
async def unwatch_source(ctx: ToolContext, source_id: int) -> Reply:
    """停止监控一个来源。"""
    ctx.confirm(texts.UNWATCH_QUESTION.format(watch=await ctx.mine(Watches).get(source_id)))
    return await stop_watching(ctx, source_id)


async def stop_watching(ctx: ToolContext, source_id: int) -> Reply:
    watch = await ctx.mine(Watches).get(source_id)
    await ctx.mine(Watches).remove(source_id)
    undo = texts.WATCH_AGAIN, f"/watch {watch.url} {watch.hours}{' publish' * watch.publish}"
    text = texts.WATCH_REMOVED.format(watch=source_id)
    return await receipt(ctx, text, texts.UNWATCHING.format(watch=source_id), undo)


WATCH_TOOLS = (watch_source, list_sources, check_source, unwatch_source)
