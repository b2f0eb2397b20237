"""The tools that read a link."""

import asyncio
from dataclasses import dataclass, replace

from tools.context import ToolContext
from tools.documents.document import Document
from tools.documents.read import read_document
from tools.errors import ToolError
from tools.tool import tool
from tools.web import texts
from tools.web.fetcher import MAX_SECONDS, Fetcher
from tools.web.parts import RESULT_CHARS, Part, PartNumber, part_of

_SECONDS = MAX_SECONDS + 30  # to download, and then to parse


@dataclass(frozen=True)
class Page:
    url: str
    content: Part


@tool(idempotent=True, timeout=_SECONDS, max_chars=RESULT_CHARS)
async def fetch_page(ctx: ToolContext, url: str, part: PartNumber = 1) -> Page:
    """读取网页或在线文件，返回保留链接的 Markdown。"""
    return await _page(await _document_at(ctx, url), part)


@tool(idempotent=True, timeout=_SECONDS, max_chars=RESULT_CHARS)
async def fetch_table(ctx: ToolContext, url: str, part: PartNumber = 1) -> Page:
    """只读取网页里的表格。页面没有表格时返回正文。"""
    document = await _document_at(ctx, url)
    return await _page(replace(document, text="") if document.tables else document, part)


async def _document_at(ctx: ToolContext, url: str) -> Document:
    download = await ctx.shared(Fetcher).cached(url, ctx.user.id)
    return await read_document(download.content, download.name, download.url, user=ctx.user.id)


async def _page(document: Document, part: int) -> Page:
    text = await asyncio.to_thread(document.markdown)
    if not text.strip():
        raise ToolError(texts.NO_TEXT)
    return Page(document.url, part_of(text, part))
