"""The admins' tools for watched sources."""

from dataclasses import replace
from typing import Annotated

from agents.jobs.collect.actions import check_watched_source
from tools.context import ToolContext
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.receipts import final_receipt
from tools.jobs.collecting.watches import DAILY, Terms, Watches, starter_terms
from tools.reply import Reply
from tools.tool import tool

SHOWN = 10


@tool(idempotent=True, writes=True, admins_only=True)
async def watch_source(
    ctx: ToolContext,
    url: str,
    hours: Annotated[int, "每隔几小时检查"] = DAILY,
    publish: Annotated[bool | None, "直接发布，不存为草稿"] = None,
    company: str = "",
    experienced: Annotated[bool | None, "社招也要"] = None,
) -> Reply:
    """定时收集一个招聘网站或页面，或修改它的设置。"""
    terms = await terms_for(ctx, Terms(url, hours, bool(publish), company, experienced), publish)
    fate = texts.WATCH_PUBLISHES if terms.publish else texts.WATCH_DRAFTS
    ctx.confirm(texts.WATCH_QUESTION.format(url=url, hours=hours, fate=fate))
    return await watch_now(ctx, terms)


async def terms_for(ctx: ToolContext, terms: Terms, publish: bool | None) -> Terms:
    """A source that is watched already keeps the terms that are not given."""
    terms.check()
    known = await ctx.mine(Watches).at(terms.url) or terms
    return replace(
        terms,
        publish=known.publish if publish is None else publish,
        experienced=known.experienced if terms.experienced is None else terms.experienced,
    )


async def watch_now(ctx: ToolContext, terms: Terms) -> Reply:
    watch = await ctx.mine(Watches).add(terms)
    await ctx.mine(Watches).check_now(watch.id, check_watched_source)
    undo = texts.STOP_WATCHING, f"/watch stop {watch.id}"
    line = wording.watch_line(watch, ctx.user.timezone)
    return await final_receipt(ctx, line, texts.WATCHING.format(watch=watch.id), undo)


async def watch_starter(ctx: ToolContext, industry: str) -> Reply:
    watches, sources = ctx.mine(Watches), starter_terms(industry, publish=True)
    ctx.confirm(texts.STARTER_QUESTION.format(count=len(sources)))
    count = len(await watches.add_new(sources))
    text, name = texts.STARTER_ADDED.format(count=count), texts.ADDING_STARTER.format(count=count)
    return await final_receipt(ctx, text, name)


@tool(idempotent=True, admins_only=True)
async def list_sources(ctx: ToolContext) -> Reply:
    """列出监控中的来源和它们的故障。"""
    watches = ctx.mine(Watches)
    first = await watches.find(limit=SHOWN)
    lines = [wording.watch_line(each, ctx.user.timezone) for each in first]
    if (tally := await watches.tally()).sources > SHOWN:
        lines = [texts.TALLY.format(tally=tally), *lines, texts.MORE_TROUBLE]
    return Reply("\n\n".join(lines) or texts.NO_WATCHES)


@tool(idempotent=True, writes=True, admins_only=True)
async def check_source(ctx: ToolContext, source_id: int) -> Reply:
    """立刻检查一个来源。"""
    await ctx.mine(Watches).check_now(source_id, check_watched_source)
    return Reply(texts.WATCH_DUE.format(watch=source_id))


@tool(max_calls=1, admins_only=True)
async def unwatch_source(ctx: ToolContext, source_id: int) -> Reply:
    """停止监控一个来源。"""
    ctx.confirm(texts.UNWATCH_QUESTION.format(watch=await ctx.mine(Watches).get(source_id)))
    return await stop_watching(ctx, source_id)


async def stop_watching(ctx: ToolContext, source_id: int) -> Reply:
    watch = await ctx.mine(Watches).remove(source_id)
    flags = ["publish"] * watch.publish + ["experienced"] * bool(watch.experienced)
    again = " ".join(["/watch", watch.url, str(watch.hours), *flags, watch.company])
    text = texts.WATCH_REMOVED.format(watch=source_id)
    name = texts.UNWATCHING.format(watch=source_id)
    return await final_receipt(ctx, text, name, (texts.WATCH_AGAIN, again))


WATCH_TOOLS = (watch_source, list_sources, check_source, unwatch_source)
