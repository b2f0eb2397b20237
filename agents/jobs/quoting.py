"""The tools in which a model reads prose and quotes it, and code checks the quotes.

Each puts one small question to the model. If no usable answer comes, code reads what it can.
"""

import asyncio
import hashlib
from contextlib import suppress
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, OnErrorOmit, ValidationError

from agents.document_tool import text_in
from agents.jobs.aside import ask_aside
from agents.models.client import Models
from agents.models.wire import ModelError
from tools import Reply, ToolContext, ToolError, tool
from tools.errors import Unconfirmed
from tools.jobs.advice.gaps import MAX_POST_CHARS, Comparison, Point, pasted_job, report
from tools.jobs.last_list import JobId, Position, pick_job
from tools.jobs.resume import texts
from tools.jobs.resume.claims import Claim
from tools.jobs.resume.layout import plain
from tools.jobs.resume.quotes import Quotable
from tools.jobs.resume.saving import AWAITING, Reading, readable_text, reading_of, save, text_of
from tools.store.notes import Notes
from tools.store.recent_files import RecentFiles

Answer = TypeVar("Answer", bound=BaseModel)

_TOOL_SECONDS = 150
_SCANNED_PAGES = 4
_QUESTION_CHARS = 80  # the most that a model may cut from around a résumé
_REMARK_CHARS = 40  # a message this short is about the file sent before it


class _Read(BaseModel):
    kind: Literal["resume", "job", "other"]
    facts: list[OnErrorOmit[Claim]] = []
    span: str | None = None  # a quote of the résumé, where a question was pasted with it


class _Compared(BaseModel):
    points: list[OnErrorOmit[Point]]


@tool(idempotent=True, writes=True, timeout=_TOOL_SECONDS)
async def read_resume(
    ctx: ToolContext,
    file_id: Annotated[int | None, "贴在这条消息里的不填"] = None,
    transcript: Annotated[str, "贴在更早的消息里的，照抄于此"] = "",
) -> Reply:
    """保存用户本人的简历，任何语言都行，并从中更新资料。要替换旧的，系统会先请他确认。"""
    file_id = file_id or (None if transcript else await _file_at_hand(ctx))
    pasted = transcript or ("" if file_id else ctx.message.text)
    key, notes = hashlib.sha256(f"{file_id}:{pasted}".encode()).hexdigest(), ctx.mine(Notes)
    reading = (await notes.get(AWAITING) or {}).get(key)
    if reading is None:
        title, text = (
            await _name_and_text(ctx, file_id, pasted) if file_id else (texts.PASTED, pasted)
        )
        reading = await _read(ctx, title, text)
    try:
        return await save(ctx, reading)
    except Unconfirmed:
        await notes.put(AWAITING, {key: reading})
        raise


@tool(idempotent=True, writes=True, timeout=_TOOL_SECONDS)
async def compare_with_job(
    ctx: ToolContext,
    position: Position = None,
    job_id: JobId = None,
    pasted: Annotated[bool, "岗位描述贴在或引用在这条消息里"] = False,
    file_id: Annotated[int | None, "岗位描述是文件或图片"] = None,
    text: Annotated[str, "岗位描述在更早的消息里的，把要求照抄于此"] = "",
) -> Reply:
    """逐条对照岗位要求和用户的简历，标出满足、缺少或未知，并给出依据。"""
    if pasted and not (file_id or text or ctx.message.quote):
        file_id = await _file_at_hand(ctx)
    if file_id:
        text = plain((await _name_and_text(ctx, file_id))[1][:MAX_POST_CHARS])
    elif pasted:
        text = text or ctx.message.quote or ctx.message.text
    job = pasted_job(text) if text else await pick_job(ctx, position, job_id)
    comparison = await Comparison.of(ctx, job)
    if file_id and comparison.resume.startswith(text[:200]):
        raise ToolError(texts.IS_THE_RESUME)
    both = f"<job>\n{comparison.post}\n</job>\n<resume>\n{comparison.background}\n</resume>"
    answer = await _ask(ctx, "gaps", both, _Compared) if comparison.resume else None
    return await report(comparison, answer.points if answer else ())


async def _read(ctx: ToolContext, title: str, markdown: str) -> Reading:
    text = await asyncio.to_thread(readable_text, markdown)
    answer = await _ask(ctx, "resume", text, _Read)
    if answer and answer.kind != "resume":
        raise ToolError(texts.A_POST if answer.kind == "job" else texts.NOT_A_RESUME)
    claims, span = (answer.facts, answer.span) if answer else (None, None)
    if span and (quoted := await asyncio.to_thread(Quotable(text).find, span)):
        text = quoted if len(text) - len(quoted) <= _QUESTION_CHARS else text
    return await asyncio.to_thread(reading_of, title, text, claims, ctx.now())


async def _file_at_hand(ctx: ToolContext) -> int | None:
    files = list(ctx.message.attachments)
    if not files and len(ctx.message.text) <= _REMARK_CHARS:
        files = await ctx.mine(RecentFiles).about(ctx.message)
    return next((file.id for file in files if file.kind != "audio"), None)


async def _name_and_text(ctx: ToolContext, file_id: int, transcript: str = "") -> tuple[str, str]:
    """A file's name and text. For a picture, `transcript` or else what the vision model reads."""
    name, text, pictures = await text_of(ctx, file_id)
    if not (text := text.strip() or transcript):
        with suppress(ModelError):
            models, pages = ctx.shared(Models), pictures[:_SCANNED_PAGES]
            text = "\n".join([await text_in(page, models) for page in pages])
    if not text:
        raise ToolError(texts.NO_TEXT)
    return name, text


async def _ask(ctx: ToolContext, name: str, material: str, shape: type[Answer]) -> Answer | None:
    text = await ask_aside(ctx, name, material, json=True)
    try:
        return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return None
