"""From the Markdown that agents write, to parts that a platform shows well and accepts."""

import asyncio
from collections.abc import Callable

from gateway.channels.rendering.dialect import Dialect, utf8_size
from gateway.channels.rendering.pieces import split
from gateway.channels.rendering.writer import write

__all__ = ["Dialect", "aside_if_long", "render", "render_draft", "utf8_size"]

SHORT_CHARS = 300  # even the worst Markdown of this length is parsed within 25 ms


def render(markdown: str, dialect: Dialect) -> list[str]:
    return split(write(markdown, dialect), lambda part: dialect.size(part) <= dialect.limit)


async def aside_if_long(markdown: str, rendering: Callable[[str], list[str]]) -> list[str]:
    """Render a long text in a thread, since it can take a second and would hold up every chat."""
    if len(markdown) <= SHORT_CHARS:
        return rendering(markdown)
    return await asyncio.to_thread(rendering, markdown)


async def render_draft(markdown: str, dialect: Dialect) -> str:
    """As much of an unfinished answer as one message shows."""
    return "".join((await aside_if_long(markdown, lambda text: render(text, dialect)))[:1])
