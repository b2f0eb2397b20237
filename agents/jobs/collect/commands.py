"""Collecting's commands, which need no model."""

import re
import unicodedata

from agents.agent import Command
from agents.jobs.collect.actions import check_watched_source
from agents.jobs.collect.toolset import DAILY, TaskTools, WatchTools, task_status, watch_status
from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.review import listing
from tools.jobs.collecting.watches import Watches
from tools.reply import Reply
from tools.undo_log import undo_command


async def _task(ctx: ToolContext, argument: str) -> str:
    match _words(argument):
        case []:
            return await task_status(ctx)
        case [int(task)]:
            return await task_status(ctx, task)
        case ["cancel" | "取消", int(task)] | [int(task), "cancel" | "取消"]:
            return await TaskTools().cancel_task(ctx, task)
    raise _usage("task", texts.TASK_USAGE)


async def _drafts(ctx: ToolContext, argument: str) -> str:
    match _words(argument):
        case []:
            waiting = [
                each for each in await ctx.mine(Batches).recent(200) if each.state == "draft"
            ]
            return "\n".join(map(wording.batch_line, waiting)) or texts.NO_DRAFTS
        case [int(batch)]:
            return await _page(ctx, batch, 1)
        case [int(batch), int(page)]:
            return await _page(ctx, batch, page)
    raise _usage("drafts", texts.DRAFTS_USAGE)


async def _page(ctx: ToolContext, batch: int, page: int) -> str:
    found = await listing(ctx, batch, page)
    onward = [texts.NEXT_PAGE.format(batch=batch, page=page + 1)] if found.more else []
    return "\n".join([*found.jobs, *onward]) or texts.EMPTY_PAGE


async def _publish(ctx: ToolContext, argument: str) -> str:
    words = _words(argument)
    numbers = [word for word in words if isinstance(word, int)]
    if not numbers or numbers != words:
        raise _usage("publish", texts.PUBLISH_USAGE)
    batch, *job_ids = numbers
    count = await ctx.mine(Batches).publish(batch, job_ids or None)
    return texts.PUBLISHED.format(count=count, batch=batch)


async def _undo(ctx: ToolContext, argument: str) -> Reply | str:
    match _words(argument):
        case [int(batch)]:
            return texts.UNDONE.format(batch=batch, count=await ctx.mine(Batches).undo(batch))
    return await undo_command(ctx, argument.strip())


async def _watch(ctx: ToolContext, argument: str) -> str:
    url, *terms = argument.split() or [""]
    match _words(" ".join(terms) if "://" in url else argument):
        case [] if not url:
            return await watch_status(ctx)
        case ["check", int(watch)]:
            return await WatchTools().check_source(ctx, watch)
        case ["stop", int(watch)]:
            await ctx.mine(Watches).remove(watch)
            return texts.WATCH_REMOVED.format(watch=watch)
        case ([] | ["publish"]) as words:
            return await _add_watch(ctx, url, DAILY, publish="publish" in words)
        case ([int(hours)] | [int(hours), "publish"]) as words:
            return await _add_watch(ctx, url, hours, publish="publish" in words)
    raise _usage("watch", texts.WATCH_USAGE)


async def _add_watch(ctx: ToolContext, url: str, hours: int, *, publish: bool) -> str:
    watch = await ctx.mine(Watches).add(url, hours, check_watched_source, publish=publish)
    return wording.watch_line(watch, ctx.user.timezone)


def _words(argument: str) -> list[int | str]:
    words = re.findall(r"\d{1,18}|[^\d\s#,、]+", unicodedata.normalize("NFKC", argument).lower())
    return [int(word) if word.isdecimal() else word for word in words]


def _usage(command: str, usage: str) -> ToolError:
    return ToolError(texts.USAGE.format(command=command, usage=usage))


UNDO = Command("undo", texts.UNDO_HELP, _undo, texts.UNDO_USAGE)
COMMANDS = (
    Command("task", texts.TASK_HELP, _task, texts.TASK_USAGE),
    UNDO,
    Command("drafts", texts.DRAFTS_HELP, _drafts, texts.DRAFTS_USAGE, admins_only=True),
    Command("publish", texts.PUBLISH_HELP, _publish, texts.PUBLISH_USAGE, admins_only=True),
    Command("watch", texts.WATCH_HELP, _watch, texts.WATCH_USAGE, admins_only=True),
)
