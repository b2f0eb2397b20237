"""Collecting with no model. A message that says more than "import this" imports nothing."""

import re

from agents.jobs.collect import toolset
from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.collecting import texts
from tools.jobs.normalise.links import links, without_links
from tools.reply import MAX_SENDS_CHARS, Choice, Reply

_VERB = r"导入|导进去|导一下|收集|采集|抓取|收录|录入|收一下|保存|import"
_ONLY_IMPORT = re.compile(
    rf"(?:{_VERB}|[请把帮我下它的是这个些份张里面中吧\W_]|麻烦|一下|[本这]周|最新|看看|链接|网页|页面|文件|表格?"
    r"|名单|岗位|职位|招聘|[校秋春]招|实习|信息|汇总|please|this|these|jobs)*+",
    re.I,
)
_SPEECH = re.compile(r"[我你别不吗呢?？]")
_TITLE_CHARS = 15  # an app shares a page as its title and its link


async def collect_without_model(ctx: ToolContext) -> Reply | None:
    """None if the message brings nothing to collect."""
    text, files = ctx.message.text, toolset.attached(ctx)
    words, urls = without_links(text).strip(), links(text) or links(ctx.message.quote)
    if not files and toolset.is_table(words):
        return await toolset.start(ctx, [toolset.pasted(text)])
    sources = files or [toolset.link(url) for url in urls]
    is_title = len(words) >= _TITLE_CHARS and not _SPEECH.search(words)
    if _ONLY_IMPORT.fullmatch(words) or (sources and is_title):
        if not sources and re.search(_VERB, words, re.I):
            return await toolset.start(ctx, await toolset.just_sent(ctx))
        return await toolset.start(ctx, sources) if sources else None
    if sources:
        command = "/import" if files else f"/import {urls[0]}"
        choices = [Choice(texts.IMPORT, command)] if len(command) <= MAX_SENDS_CHARS else []
        return Reply(texts.NOT_COLLECTED.format(command=command), choices)
    if len(words) >= toolset.MIN_POST_CHARS:
        raise ToolError(texts.NEEDS_MODEL)
    return None
