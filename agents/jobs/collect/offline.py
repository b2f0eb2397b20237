"""Collecting with no model. A message that says more than "import this" imports nothing."""

from agents.jobs.collect import toolset
from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.collecting import texts
from tools.jobs.normalise.links import links, without_links
from tools.jobs.offline.collecting import asks_for_nothing_else, asks_to_import, is_title
from tools.reply import MAX_SENDS_CHARS, Choice, Reply


async def collect_without_model(ctx: ToolContext) -> Reply | None:
    """None if the message brings nothing to collect."""
    text, files = ctx.message.text, toolset.attached(ctx)
    words, urls = without_links(text).strip(), links(text) or links(ctx.message.quote)
    if not files and toolset.is_table(words):
        return await toolset.start(ctx, [toolset.pasted(text)])
    sources = files or [toolset.link(url) for url in urls]
    if not sources and asks_to_import(words):
        return await toolset.start(ctx, await toolset.just_sent(ctx))
    if asks_for_nothing_else(words) or (sources and is_title(words)):
        return await toolset.start(ctx, sources) if sources else None
    if sources:
        command = "/import" if files else f"/import {urls[0]}"
        choices = [Choice(texts.IMPORT, command)] if len(command) <= MAX_SENDS_CHARS else []
        return Reply(texts.NOT_COLLECTED.format(command=command), choices)
    if len(words) >= toolset.MIN_POST_CHARS:
        raise ToolError(texts.NEEDS_MODEL)
    return None
