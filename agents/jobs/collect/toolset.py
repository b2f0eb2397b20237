"""The tools that start and follow background work, and the same for a turn with no model."""

import re
from typing import Annotated

from agents.jobs.collect.actions import check_watched_source, run_collect_task
from tools.browser.pool import Browsers, snapshot
from tools.context import ToolContext
from tools.conversation import Attachment
from tools.errors import ToolError
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.consent import UNWATCH, WATCH, without_links
from tools.jobs.collecting.tasks import Source, Tasks
from tools.jobs.collecting.watches import Watches
from tools.jobs.normalise.links import links
from tools.jobs.offline.search import keyword_search
from tools.store.recent_files import RecentFiles
from tools.text import storable
from tools.tool import tool
from tools.web.download import host_of

DAILY = 24
MIN_POST_CHARS = 40  # a message with fewer, links aside, is a request and not a job post

_FILE_KINDS = ("file", "image")


class TaskTools:
    @tool(idempotent=True, writes=True, timeout=60)
    async def collect_jobs(
        self,
        ctx: ToolContext,
        urls: Annotated[tuple[str, ...], "网页或在线文件的链接"] = (),
        file_ids: Annotated[tuple[int, ...], "用户发来的文件或图片"] = (),
        text: Annotated[str, "不在用户这条消息里的招聘原文"] = "",
        current_page: Annotated[bool, "收集浏览器当前的页面"] = False,
    ) -> list[dict[str, object]]:
        """在后台收集岗位，立即返回任务编号，结果稍后推送给用户。

        不带参数时，收集用户这条消息里的附件、链接或招聘文字，或他刚发的文件。
        """
        tasks = ctx.mine(Tasks)
        sources = [_link(url) for url in urls]
        sources += [_file(await ctx.mine(RecentFiles).pick(ctx.message, each)) for each in file_ids]
        if text.strip():
            sources.append(Source(texts.PASTED, text=storable(text)))
        if current_page:
            async with ctx.shared(Browsers).page(ctx.user.id) as page:
                seen = await snapshot(page)
            sources.append(Source(seen.url, seen.url, text=storable(seen.content.decode())))
        sources = sources or await _sources_meant(ctx, with_model=True) or _pasted(ctx.message.text)
        if not sources:
            raise ToolError(texts.NOTHING_TO_COLLECT)
        started = await tasks.start(sources, run_collect_task, ctx.message.id)
        return [{"task_id": task.id, "source": task.name} for task in started]

    @tool(idempotent=True)
    async def show_task(
        self, ctx: ToolContext, task_id: Annotated[int | None, "不填则列出最近的任务"] = None
    ) -> str:
        """查看收集任务的进度和结果，包括哪些行没有收录、为什么。"""
        return await task_status(ctx, task_id)

    @tool
    async def cancel_task(self, ctx: ToolContext, task_id: int) -> str:
        """取消一个还没结束的收集任务。"""
        await ctx.mine(Tasks).cancel(task_id)
        return texts.CANCELLED.format(task=task_id)


class WatchTools:
    @tool(idempotent=True, writes=True)
    async def watch_source(
        self, ctx: ToolContext, url: str, hours: Annotated[int, "每隔几小时检查"] = DAILY
    ) -> str:
        """定时收集一个页面，新岗位存为草稿。对已监控的页面则修改间隔。仅限管理员。"""
        watches = ctx.mine(Watches)
        known = next((watch for watch in await watches.all() if watch.url == url), None)
        if not (WATCH.given_in(ctx.message) and (known or url in ctx.message.text)):
            raise ToolError(texts.ASK_FOR_COMMAND.format(command=f"/watch {url} {hours}"))
        publish = bool(known and known.publish)
        watch = await watches.add(url, hours, check_watched_source, publish=publish)
        return wording.watch_line(watch, ctx.user.timezone)

    @tool(idempotent=True)
    async def list_sources(self, ctx: ToolContext) -> str:
        """列出监控中的来源、上次检查的时间和故障原因。仅限管理员。"""
        return await watch_status(ctx)

    @tool(idempotent=True, writes=True)
    async def check_source(self, ctx: ToolContext, source_id: int) -> str:
        """立刻检查一个监控中的来源。仅限管理员。"""
        await ctx.mine(Watches).check_now(source_id)
        return texts.WATCH_DUE.format(watch=source_id)

    @tool(max_calls=1)
    async def unwatch_source(self, ctx: ToolContext, source_id: int) -> str:
        """停止监控一个来源。仅限管理员。"""
        watches = ctx.mine(Watches)
        if not UNWATCH.covers(ctx.message, [source_id], latest=True):
            raise ToolError(texts.ASK_FOR_COMMAND.format(command=f"/watch stop {source_id}"))
        await watches.remove(source_id)
        return texts.WATCH_REMOVED.format(watch=source_id)


async def task_status(ctx: ToolContext, task_id: int | None = None) -> str:
    tasks = ctx.mine(Tasks)
    if task_id is not None:
        return wording.task_details(await tasks.get(task_id))
    if not (recent := await tasks.recent()):
        return texts.NO_TASKS
    latest = wording.task_details(recent[0], brief=True)
    return "\n".join([latest, *map(wording.task_line, recent[1:])])


async def watch_status(ctx: ToolContext) -> str:
    lines = [wording.watch_line(each, ctx.user.timezone) for each in await ctx.mine(Watches).all()]
    return "\n\n".join(lines) or texts.NO_WATCHES


async def collect_without_model(ctx: ToolContext) -> str:
    tasks = ctx.mine(Tasks)
    if not (sources := await _sources_meant(ctx, with_model=False)):
        return await keyword_search(ctx) or await task_status(ctx)
    started = await tasks.start(sources, run_collect_task, ctx.message.id)
    return "\n".join([*map(wording.task_line, started), texts.STARTED])


async def _sources_meant(ctx: ToolContext, *, with_model: bool) -> list[Source]:
    """What a message offers: its files, a post, its links, what it quotes, or a file just sent."""
    message = ctx.message
    if attached := [file for file in message.attachments if file.kind in _FILE_KINDS]:
        return [_file(file) for file in attached]
    if written := _written_in(message.text, with_model) or _written_in(message.quote, with_model):
        return written
    for file in (await ctx.mine(RecentFiles).about(message))[:1]:
        if file.kind in _FILE_KINDS and not await ctx.mine(Tasks).has_read(file.id):
            return [_file(file)]
    return []


def _written_in(text: str, with_model: bool) -> list[Source]:
    """A post with a link in it is the source, unless there is no model to read it."""
    words, urls = without_links(text), links(text)
    is_table = len(re.findall(r"^.+[\t,|].+$", words, re.M)) > 1
    if is_table or (len(words) >= MIN_POST_CHARS and (with_model or not urls)):
        return _pasted(text)
    return [Source(url, url) for url in urls]


def _pasted(text: str) -> list[Source]:
    return [Source(texts.PASTED, text=text)] if text.strip() else []


def _link(url: str) -> Source:
    host_of(url)
    return Source(url, url)


def _file(file: Attachment) -> Source:
    return Source(file.name, file_id=file.id)
