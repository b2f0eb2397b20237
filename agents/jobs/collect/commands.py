"""Collecting's commands, which need no model."""

import re
import unicodedata

from agents.agent import Command
from agents.jobs.collect import toolset, watching
from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.collecting import review, texts, wording
from tools.jobs.collecting.complaining import report_command
from tools.jobs.collecting.tasks import ACTIVE, Tasks
from tools.jobs.collecting.watches import DAILY, Terms
from tools.jobs.normalise.links import links, without_links
from tools.jobs.normalise.posting import FIELDS
from tools.jobs.talks import texts as talk_texts
from tools.jobs.talks.tools import talks_command
from tools.reply import Choice, Reply
from tools.undo_log import undo_command

_FIELD_NAMED = {label: field for field, label in FIELDS.items()} | {
    "城市": "cities",
    "地点": "cities",
}
_FLAGS = {
    "publish": "publish",
    "发布": "publish",
    "experienced": "experienced",
    "社招": "experienced",
}
_NEXT_FIELD = re.compile(r"[;；\n](?= ?\w{2,16} ?[=＝])")


async def _import(ctx: ToolContext, argument: str) -> Reply:
    sources = [toolset.link(url) for url in links(argument)] or toolset.attached(ctx)
    sources = sources or await toolset.just_sent(ctx, again=True)
    return await toolset.start(ctx, sources, without_links(argument))


async def _task(ctx: ToolContext, argument: str) -> Reply:
    match _words(argument):
        case []:
            return await toolset.show_task(ctx)
        case [int(task)]:
            return await toolset.show_task(ctx, task)
        case ["cancel" | "取消", int(task)] | [int(task), "cancel" | "取消"]:
            return await toolset.cancel_task(ctx, task)
        case ["undo", int(task)]:
            return await _undo_task(ctx, task)
    raise _usage("task", texts.TASK_USAGE)


async def _undo_task(ctx: ToolContext, task_id: int) -> Reply:
    task = await ctx.mine(Tasks).get(task_id)
    if task.state in ACTIVE:
        return await toolset.cancel_task(ctx, task_id)
    if task.batch is None or task.state == "cancelled":
        raise ToolError(texts.NOTHING_TO_UNDO.format(task=task_id))
    return await review.undo_batch(ctx, task.batch)


async def _drafts(ctx: ToolContext, argument: str) -> Reply:
    match _words(argument):
        case []:
            waiting = await ctx.mine(Batches).recent(waiting=True)
            choices = [Choice(texts.OPEN_BATCH.format(b.id), f"/drafts {b.id}") for b in waiting]
            return Reply(
                "\n".join(map(wording.batch_line, waiting)) or texts.NO_DRAFTS, choices[:5]
            )
        case [int(batch)]:
            return await review.list_collected(ctx, batch)
        case [int(batch), int(page)]:
            return await review.list_collected(ctx, batch, page)
    raise _usage("drafts", texts.DRAFTS_USAGE)


async def _publish(ctx: ToolContext, argument: str) -> Reply:
    batch, *job_ids = _numbers(argument, "publish", texts.PUBLISH_USAGE)
    return await review.publish_now(ctx, batch, job_ids or None)


async def _batch(ctx: ToolContext, argument: str) -> Reply:
    """A button may be tapped by mistake, so it asks where the typed command does not."""
    match _words(argument):
        case [int(batch), "publish"]:
            return await review.publish_drafts(ctx, batch)
        case [int(batch), "undo"]:
            return await review.undo_batch(ctx, batch)
    return await review.list_batches(ctx)


async def _discard(ctx: ToolContext, argument: str) -> Reply:
    return await review.discard_jobs(ctx, _numbers(argument, "discard", texts.JOBS_USAGE))


async def _restore(ctx: ToolContext, argument: str) -> Reply:
    return await review.restore_jobs(ctx, _numbers(argument, "restore", texts.JOBS_USAGE))


async def _correct(ctx: ToolContext, argument: str) -> Reply:
    reference, _, rest = argument.strip().partition(" ")
    pairs = [re.split("[=＝]", part, maxsplit=1) for part in _NEXT_FIELD.split(rest)]
    if any(len(pair) != 2 for pair in pairs):
        raise _usage("correct", texts.CORRECT_USAGE)
    changes = {_FIELD_NAMED.get(name.strip(), name.strip()): text for name, text in pairs}
    job, *_ = _numbers(reference, "correct", texts.CORRECT_USAGE)
    return await review.correct_job(ctx, job, changes)


async def _undo(ctx: ToolContext, argument: str) -> Reply:
    match _words(argument):
        case [int(batch)]:
            return await review.undo_now(ctx, batch)
    return await undo_command(ctx, argument.strip())


async def _watch(ctx: ToolContext, argument: str) -> Reply:
    first, *rest = argument.split() or [""]
    if "://" in first:
        return await watching.watch_now(ctx, await _terms(ctx, first, rest))
    if first.lower() == "starter":
        return await watching.watch_starter(ctx, "".join(rest))
    match _words(argument):
        case []:
            return await watching.list_sources(ctx)
        case ["check", int(watch)]:
            return await watching.check_source(ctx, watch)
        case ["stop", int(watch)]:
            return await watching.stop_watching(ctx, watch)
    raise _usage("watch", texts.WATCH_USAGE)


async def _terms(ctx: ToolContext, url: str, words: list[str]) -> Terms:
    hours = int(words.pop(0)) if words and re.fullmatch(r"\d{1,6}", words[0]) else DAILY
    flags = {_FLAGS[word.lower()] for word in words if word.lower() in _FLAGS}
    company = " ".join(word for word in words if word.lower() not in _FLAGS)
    if re.match(r"[\d每-]", company):  # an interval in other words
        raise _usage("watch", texts.WATCH_USAGE)
    terms = Terms(url, hours, company=company, experienced="experienced" in flags or None)
    return await watching.terms_for(ctx, terms, "publish" in flags)


def _words(argument: str) -> list[int | str]:
    words = re.findall(r"\d{1,18}|[^\d\s#,、]+", unicodedata.normalize("NFKC", argument).lower())
    return [int(word) if word.isdecimal() else word for word in words]


def _numbers(argument: str, command: str, usage: str) -> list[int]:
    words = _words(argument)
    numbers = [word for word in words if isinstance(word, int)]
    if not numbers or numbers != words:
        raise _usage(command, usage)
    return numbers


def _usage(command: str, usage: str) -> ToolError:
    return ToolError(texts.USAGE.format(command=command, usage=usage))


UNDO = Command("undo", texts.UNDO_HELP, _undo, texts.UNDO_USAGE)
COMMANDS = (
    Command("import", texts.IMPORT_HELP, _import, texts.IMPORT_USAGE),
    Command("task", texts.TASK_HELP, _task, texts.TASK_USAGE),
    Command("correct", texts.CORRECT_HELP, _correct, texts.CORRECT_USAGE),
    Command("discard", texts.DISCARD_HELP, _discard, texts.JOBS_USAGE),
    Command("batch", texts.BATCH_HELP, _batch, listed=False),
    UNDO,
    Command("report", texts.REPORT_HELP, report_command, texts.REPORT_USAGE),
    Command("talks", talk_texts.HELP, talks_command, talk_texts.USAGE),
    Command("drafts", texts.DRAFTS_HELP, _drafts, texts.DRAFTS_USAGE, admins_only=True),
    Command("publish", texts.PUBLISH_HELP, _publish, texts.PUBLISH_USAGE, admins_only=True),
    Command("restore", texts.RESTORE_HELP, _restore, texts.JOBS_USAGE, admins_only=True),
    Command("watch", texts.WATCH_HELP, _watch, texts.WATCH_USAGE, admins_only=True),
)
