"""The tools for a résumé and a profile."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from tools import ToolContext, ToolError, tool
from tools.documents.read import read_document
from tools.jobs.advice import texts
from tools.jobs.advice.gaps import requirements
from tools.jobs.advice.recommending import recommend
from tools.jobs.job import Posting
from tools.jobs.last_list import Position, pick_job
from tools.jobs.normalise import terms
from tools.jobs.profile.describing import spelled
from tools.jobs.profile.skills import skills_in
from tools.jobs.profile.store import Profiles
from tools.jobs.resume.inventions import inventions
from tools.jobs.resume.skimming import Section, facts_in, sections, updated
from tools.jobs.search.dialogue import Page
from tools.store.files import Files
from tools.store.recent_files import RecentFiles

MAX_RESUME_CHARS = 12_000
MAX_SKILLS = 80
_REMARK_CHARS = 40  # a message this short is no résumé, and speaks of the file before it

Name = Annotated[str, Field(max_length=40)]
_ASKS_TO_ERASE = re.compile(r"删|清[空除掉]|忘|delete|erase|forget|clear|remove", re.I)


@tool(idempotent=True, writes=True, timeout=40)
async def read_resume(
    ctx: ToolContext,
    file_id: Annotated[int | None, "简历文件；简历直接贴在这条消息里时不填"] = None,
    transcript: Annotated[str, "只用于图片：把消息里识别出的文字原样抄来"] = "",
) -> str:
    """保存用户发来的简历，返回从中读出的资料，供用户确认。"""
    profiles = ctx.mine(Profiles)
    title, text = await _resume_text(ctx, file_id, transcript)
    if len(text) > MAX_RESUME_CHARS:
        raise ToolError(texts.TOO_LONG.format(limit=MAX_RESUME_CHARS))
    facts = facts_in(text, ctx.now())
    if not (sections(text) or (facts.school and facts.degree)):
        raise ToolError(texts.NOT_A_RESUME)
    await profiles.keep("original", title, text)
    additions = (await profiles.resume()).additions
    facts = replace(facts, skills=_joined(facts.skills, skills_in("\n".join(additions))))
    profile = await profiles.change(lambda known: updated(known, facts))
    return texts.READ.format(spelled(profile))


@tool(idempotent=True, max_chars=MAX_RESUME_CHARS + 4000)
async def show_resume(
    ctx: ToolContext,
    version: Annotated[
        Literal["current", "earlier", "rewrites"], "当前的原文、上一份原文，或存过的改写"
    ] = "current",
) -> str:
    """读简历全文。点评、改写之前先读。"""
    profiles = ctx.mine(Profiles)
    if version == "current":
        found = [(await profiles.resume()).text]
    elif version == "earlier":
        found = [each.text for each in (await profiles.versions("original"))[1:2]]
    else:
        found = [
            f"【{each.title}】\n{each.text}" for each in (await profiles.versions("rewrite"))[:3]
        ]
    if not any(found):
        raise ToolError(texts.NO_RESUME if version == "current" else texts.NO_SUCH_VERSION)
    return "\n\n".join(found)


@tool(idempotent=True, writes=True)
async def recommend_jobs(
    ctx: ToolContext,
    query: Annotated[str, "这次另加的条件，如“上海 实习”；资料里已有的不用写"] = "",
    more: Annotated[bool, "换一批：沿用上次的条件，不重复"] = False,
) -> Page:
    """按用户的资料推荐 5 个有资格投的岗位，各带匹配分、理由和差距。"""
    return await recommend(ctx, query, more=more)


@tool(idempotent=True, writes=True)
async def compare_with_job(
    ctx: ToolContext,
    position: Position = None,
    pasted: Annotated[bool, "岗位要求是用户贴在这条消息里的，不在列表中"] = False,
) -> str:
    """逐条对照岗位要求和用户的简历，标出满足、缺少或未知，并给出依据。"""
    profiles = ctx.mine(Profiles)
    job = _pasted_job(ctx) if pasted else await pick_job(ctx, position)
    resume = (await profiles.resume()).text
    checks = requirements(await profiles.get(), resume, job, ctx.now().date())
    report = "\n".join(map(str, checks)) or texts.NO_REQUIREMENTS
    return f"{job.company} {job.title}\n{report}".strip()


@tool(idempotent=True, writes=True)
async def save_rewrite(
    ctx: ToolContext,
    text: Annotated[str, Field(min_length=1, max_length=MAX_RESUME_CHARS), "改写后的文字"],
    source: Annotated[
        Literal[Section, "全文", "本条消息"], "改的是简历的哪一部分；求职信和自我介绍用“全文”"
    ] = "全文",
    target: Annotated[Name, "为哪个岗位改的"] = "",
) -> str:
    """核对改写有没有添加原文没有的数字、技术、名称和头衔，通过才保存。原文不会被改动。"""
    profiles = ctx.mine(Profiles)
    resume = await profiles.resume()
    if source == "本条消息":
        evidence = ctx.message.text
    elif not resume.text:
        raise ToolError(texts.NO_RESUME)
    else:
        parts: dict[Any, str] = sections(resume.original.text) if resume.original else {}
        part = None if source == "自我评价" else parts.get(source)
        evidence = "\n".join([part, *resume.additions]) if part else resume.text
    if invented := inventions(text, evidence):
        raise ToolError(texts.INVENTED.format("、".join(invented[:20])))
    await profiles.keep("rewrite", f"{source} {target}".strip(), text)
    return texts.REWRITE_KEPT


@tool(idempotent=True, writes=True)
async def erase_resume(
    ctx: ToolContext, profile_too: Annotated[bool, "连同资料和意向一起清空"] = False
) -> str:
    """删除保存的简历和全部改写，不能恢复。只在用户明确要求时使用。"""
    profiles = ctx.mine(Profiles)
    if not _ASKS_TO_ERASE.search(ctx.message.text):  # and not some page that the model has read
        raise ToolError(texts.NOT_ASKED_TO_ERASE)
    await profiles.erase(profile_too=profile_too)
    return texts.ERASED


async def _resume_text(ctx: ToolContext, file_id: int | None, transcript: str) -> tuple[str, str]:
    """Its title and its text."""
    at_hand = list(ctx.message.attachments)
    if not at_hand and len(ctx.message.text) <= _REMARK_CHARS:
        at_hand = await ctx.mine(RecentFiles).about(ctx.message)
    file_id = file_id or next((file.id for file in at_hand), None)
    if file_id is None:
        return texts.PASTED, ctx.message.text
    file, content = await ctx.mine(Files).open(file_id)
    text = (
        transcript if file.kind == "image" else (await read_document(content, file.name)).markdown()
    )
    if not text.strip():
        raise ToolError(texts.NEEDS_TRANSCRIPT if file.kind == "image" else texts.SCANNED)
    return file.name, text.strip()


def _pasted_job(ctx: ToolContext) -> Posting:
    text = ctx.message.quote or ctx.message.text
    years = terms.graduation_years_in_prose(text)
    return Posting(description=text, degree=terms.degree(text), graduation_years=years)


def _joined(skills: tuple[str, ...], more: list[str]) -> tuple[str, ...]:
    unique = {skill.lower(): skill for skill in [*skills, *more] if skill}
    return tuple(unique.values())[:MAX_SKILLS]
