"""The tools for a saved résumé, and `/resume`. Those that ask a model are with the agent."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field

from tools import Choice, Reply, ToolContext, ToolError, tool
from tools.jobs.last_list import handle, pick_job, reference
from tools.jobs.listing import details
from tools.jobs.profile.facts import Name
from tools.jobs.resume import rewriting, texts
from tools.jobs.resume.saving import (
    MAX_RESUME_CHARS,
    erase,
    readable_text,
    reading_of,
    save,
    text_of,
)
from tools.jobs.resume.store import POST_AT_HAND, Resumes
from tools.store.notes import Notes
from tools.store.recent_files import RecentFiles
from tools.text import shortened

_SHOWN_CHARS = 1500


@tool(idempotent=True, max_chars=MAX_RESUME_CHARS + 8000)
async def show_resume(
    ctx: ToolContext,
    version: Literal["current", "earlier", "rewrites"] = "current",
    job_id: Annotated[int | None, "连同这个 #编号 岗位的要求"] = None,
) -> str:
    """读简历全文、上一份或存过的改写。点评、改写之前先读。"""
    store = ctx.mine(Resumes)
    if version == "current":
        found = [(await store.current()).text]
    elif version == "earlier":
        found = [each.text for each in (await store.versions("original"))[1:2]]
    else:
        latest = (await store.versions("rewrite"))[:6]
        found = [f"【{each.title}】{handle(each.id)}\n{each.text}" for each in latest]
    if not any(found):
        raise ToolError(texts.NO_RESUME if version == "current" else texts.NO_SUCH_VERSION)
    if job_id:
        job = await pick_job(ctx, None, job_id)
        found.append(texts.THE_JOB.format(details(job, ctx.now().date())))
    elif version == "current" and (post := await ctx.mine(Notes).get(POST_AT_HAND)):
        found.append(texts.THE_JOB.format(post))
    return "\n\n".join(found)


@tool(idempotent=True, writes=True, max_calls=8)
async def save_rewrite(
    ctx: ToolContext,
    text: Annotated[str, Field(min_length=1, max_length=MAX_RESUME_CHARS), "改写后的文字"],
    source: Annotated[rewriting.Source, "改的是哪一部分；求职信、自我介绍用全文"] = "全文",
    replaces: Annotated[str, "被替换的原文，照抄，长的写“开头…结尾”；不填则替换整个部分"] = "",
    target: Annotated[Name, "为哪家的什么岗位"] = "",
) -> Reply:
    """核对一处改写没有编造，通过才发给用户，由他决定是否采用。原文不变。"""
    return await rewriting.offer(ctx, text, source, replaces, target)


@tool(idempotent=True, writes=True, timeout=20)
async def export_resume(
    ctx: ToolContext, accept: Annotated[tuple[int, ...], "他这次要采用的改写的 #编号"] = ()
) -> Reply:
    """把简历连同已采用的改写做成 Word 发给用户。"""
    rewrites = await rewriting.rewrites_numbered(ctx, accept)
    unseen = await rewriting.offered_just_now(ctx)
    if new := [each for each in rewrites if each.id in unseen and not each.accepted_at]:
        lines = (f"{handle(each.id)} {shortened(' '.join(each.text.split()), 40)}" for each in new)
        ctx.confirm(texts.ACCEPT_THESE.format("\n".join(lines)))
    return await rewriting.export(ctx, accept)


@tool(idempotent=True, writes=True)
async def erase_resume(
    ctx: ToolContext, profile_too: Annotated[bool, "连同资料和意向"] = False
) -> Reply:
    """删除简历和全部改写。系统会先请用户确认。"""
    return Reply(await erase(ctx, profile_too=profile_too))


async def resume_command(ctx: ToolContext, argument: str) -> Reply:
    verb, *rest = argument.split(maxsplit=1) or [""]
    match texts.VERBS.get(verb.lower(), verb):
        case "" if not ctx.message.attachments:
            return await _overview(ctx)
        case texts.SAVE | "":
            return await _save_named(ctx, "".join(rest))
        case texts.ACCEPT if rest:
            return await rewriting.accept(ctx, _ids(rest[0]))
        case texts.EXPORT:
            return await rewriting.export(ctx, _ids("".join(rest)))
        case texts.DELETE if not rest:
            return Reply(await erase(ctx, profile_too=False))
    raise ToolError(texts.NOT_DONE + texts.USAGE)


async def save_skimmed(ctx: ToolContext, title: str, markdown: str) -> Reply:
    """Save a résumé as code alone reads it."""
    reading = await asyncio.to_thread(
        lambda: reading_of(title, readable_text(markdown), None, ctx.now())
    )
    return await save(ctx, reading)


async def describe_resume(ctx: ToolContext) -> str:
    """For a briefing."""
    resume = await ctx.mine(Resumes).current()
    return texts.HAS_RESUME.format(resume.title) if resume.original else texts.HAS_NONE


async def _overview(ctx: ToolContext) -> Reply:
    resume = await ctx.mine(Resumes).current()
    if not resume.original:
        return Reply(f"{texts.NO_RESUME}\n\n{texts.USAGE}")
    parts = texts.HAS_RESUME.format(resume.title), shortened(resume.text, _SHOWN_CHARS), texts.USAGE
    deleting = Choice(texts.ERASING, f"/resume {texts.DELETE}")
    return Reply("\n\n".join(parts), [rewriting.MAKE_WORD, deleting])


async def _save_named(ctx: ToolContext, words: str) -> Reply:
    """The words are a file's `#id` or the résumé itself. With none, it is the last file."""
    if words and not words.lstrip("#＃").isdigit():
        return await save_skimmed(ctx, texts.PASTED, words)
    recent = await ctx.mine(RecentFiles).about(ctx.message)
    if not (file_ids := _ids(words) or [file.id for file in recent]):
        raise ToolError(texts.NO_FILE)
    title, markdown, _ = await text_of(ctx, file_ids[0])
    return await save_skimmed(ctx, title, markdown)


def _ids(words: str) -> list[int]:
    numbered = words.replace("、", " ").replace("，", " ").replace(",", " ").split()[:30]
    return [position or row_id or 0 for position, row_id in map(reference, numbered)]
