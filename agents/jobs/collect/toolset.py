"""The tools that start and follow background work."""

import re
from dataclasses import replace
from typing import Annotated

from agents.jobs.collect.actions import run_collect_task, task_reply
from tools.browser.pool import Browsers, snapshot
from tools.context import ToolContext
from tools.conversation import Attachment
from tools.errors import ToolError
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.receipts import final_receipt
from tools.jobs.collecting.tasks import Source, Tasks
from tools.jobs.normalise.links import links, without_links
from tools.reply import Choice, Reply
from tools.store.recent_files import RecentFiles
from tools.text import shortened, storable
from tools.tool import tool
from tools.web.download import host_of

MIN_POST_CHARS = 40  # a message with fewer, links aside, is too short to be a job post

_FILE_KINDS = ("file", "image")
_SEPARATOR = re.compile(r"[\t,|]")


@tool(idempotent=True, writes=True, timeout=60)
async def collect_jobs(
    ctx: ToolContext,
    urls: tuple[str, ...] = (),
    file_ids: tuple[int, ...] = (),
    text: Annotated[str, "不在这条消息里的招聘原文"] = "",
    current_page: Annotated[bool, "收集浏览器当前的页面"] = False,
    company: Annotated[str, "资料没写、而用户说了的公司名称"] = "",
    experienced: Annotated[bool | None, "招聘网站的社招岗位也要"] = None,
) -> Reply:
    """在后台收集岗位。不给来源则收集这条消息的附件、招聘文字、链接，或刚发的文件。"""
    sources = [link(url) for url in urls]
    sources += [file(await ctx.mine(RecentFiles).pick(ctx.message, each)) for each in file_ids]
    if text.strip():
        sources.append(pasted(text))
    if current_page:
        async with ctx.shared(Browsers).page(ctx.user.id) as page:
            seen = await snapshot(page)
        sources.append(Source(seen.url, seen.url, text=storable(seen.content.decode())))
    sources = [replace(each, experienced=experienced) for each in sources or await _at_hand(ctx)]
    return await start(ctx, sources, company)


@tool(idempotent=True)
async def show_task(
    ctx: ToolContext, task_id: Annotated[int | None, "不填则列出最近的"] = None
) -> Reply:
    """查看收集任务的进度和结果。"""
    tasks = ctx.mine(Tasks)
    recent = await tasks.recent()
    if task_id is not None:
        return await task_reply(ctx, await tasks.get(task_id))
    if not recent:
        return Reply(texts.NO_TASKS)
    latest = await task_reply(ctx, recent[0], brief=True)
    earlier = (wording.task_line(task) + wording.in_batch(task) for task in recent[1:])
    return replace(latest, text="\n".join([latest.text, *earlier]))


@tool
async def cancel_task(ctx: ToolContext, task_id: int) -> Reply:
    """取消还没结束的收集任务。"""
    await ctx.mine(Tasks).cancel(task_id)
    text = texts.CANCELLED.format(task=task_id)
    return await final_receipt(ctx, text, texts.CANCELLING.format(task_id))


async def start(ctx: ToolContext, sources: list[Source], company: str = "") -> Reply:
    tasks = ctx.mine(Tasks)
    if not sources:
        raise ToolError(texts.NOTHING_TO_COLLECT)
    named = [replace(each, company=shortened(storable(company).strip(), 100)) for each in sources]
    started = await tasks.start(named, run_collect_task, ctx.message.id)
    for task in started:
        name = texts.IMPORTING.format(name=shortened(task.name, 40))
        await final_receipt(ctx, "", name, (texts.UNDO_IMPORT, f"/task undo {task.id}"))
    cancel = [
        Choice(texts.CANCEL, f"/task cancel {task.id}") for task in started if not started[1:]
    ]
    return Reply(
        "\n".join([*map(wording.task_line, started), texts.STARTED]),
        [Choice(texts.PROGRESS, "/task"), *cancel],
        data=[{"task_id": task.id, "source": task.name} for task in started],
    )


def attached(ctx: ToolContext) -> list[Source]:
    return [file(each) for each in ctx.message.attachments if each.kind in _FILE_KINDS]


async def just_sent(ctx: ToolContext, *, again: bool = False) -> list[Source]:
    """The last file, unless it has been collected and is not wanted `again`."""
    for last in (await ctx.mine(RecentFiles).about(ctx.message))[:1]:
        if last.kind in _FILE_KINDS and (again or not await ctx.mine(Tasks).has_read(last.id)):
            return [file(last)]
    return []


def is_table(text: str) -> bool:
    return sum(bool(_SEPARATOR.search(line[1:-1])) for line in text.split("\n")) > 1


def link(url: str) -> Source:
    host_of(url)
    return Source(url, url)


def file(sent: Attachment) -> Source:
    return Source(sent.name, file_id=sent.id)


def pasted(text: str) -> Source:
    return Source(texts.PASTED, text=storable(text))


async def _at_hand(ctx: ToolContext) -> list[Source]:
    """The material that a message carries. What it asks for is the model's to judge."""
    message = ctx.message
    found = attached(ctx) or _carried_by(message.text) or _carried_by(message.quote)
    return found or await just_sent(ctx) or [pasted(message.text)] * bool(message.text.strip())


def _carried_by(text: str) -> list[Source]:
    """A post with a link in it is the source, and not the page that it links to."""
    words = without_links(text)
    if is_table(words) or len(words) >= MIN_POST_CHARS:
        return [pasted(text)]
    caption = storable(text) if len(words) >= MIN_POST_CHARS / 2 else ""
    return [replace(link(url), caption=caption) for url in links(text)]
