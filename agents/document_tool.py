"""`read_document`, the tool that reads what the user has sent. Pictures need the vision model."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from agents import texts
from agents.models.client import Models
from agents.models.wire import ModelError, ModelRequest, image_part
from tools.context import ToolContext
from tools.documents import read
from tools.errors import ToolError
from tools.store.recent_files import RecentFiles
from tools.tool import tool
from tools.web import texts as web_texts
from tools.web.parts import RESULT_CHARS, Part, PartNumber, pieces

COPY_OUT = "逐字抄录图片里的全部文字，保留链接、日期和表格的行列关系。没有文字就用两句话描述图片。"
NO_VISION = (
    "这是图片或扫描件，而现在没有配置视觉模型（models.vision），无法读取。请改发文字或表格。"
)
NOTHING_TO_READ = "文件里没有可读的文字。"


@dataclass(frozen=True)
class Contents:
    name: str
    content: Part


@tool(idempotent=True, timeout=120, max_chars=RESULT_CHARS)
async def read_document(
    ctx: ToolContext,
    file_id: Annotated[int | None, "不填则读用户最近发的文件"] = None,
    part: PartNumber = 1,
) -> Contents:
    """读取用户发来的表格、Word、PDF、网页、文本或图片，返回 Markdown。"""
    files = ctx.mine(RecentFiles)
    file, content = await files.open((await files.pick(ctx.message, file_id)).id)
    document = await read.read_document(content, file.name, user=ctx.user.id)
    text = await asyncio.to_thread(document.markdown)
    parts: list[str | bytes] = [*(pieces(text) if text.strip() else ()), *document.images]
    if not parts:
        raise ToolError(NOTHING_TO_READ)
    if not 1 <= part <= len(parts):
        raise ToolError(web_texts.NO_SUCH_PART.format(parts=len(parts)))
    chosen = parts[part - 1]
    try:
        if isinstance(chosen, bytes):
            chosen = await text_in(chosen, ctx.shared(Models))
    except ModelError as error:
        cause = NO_VISION if error.kind == "unset" else texts.MODEL_FAILURES[error.kind]
        raise ToolError(cause) from None
    return Contents(file.name, Part(chosen, part, len(parts)))


async def text_in(image: bytes, models: Models) -> str:
    content = [{"type": "text", "text": COPY_OUT}, image_part(image)]
    request = ModelRequest([{"role": "user", "content": content}], role="vision")
    return (await models.complete(request)).text
