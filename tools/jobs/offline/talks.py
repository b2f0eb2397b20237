"""Asking what talks are on, with no model."""

import re

from tools import Reply, ToolContext
from tools.jobs.talks.tools import SPAN, talks_command

_ASKED = re.compile(
    rf"(?P<span>{SPAN})?(?:最近|学校|都?有(?:什么|哪些|没有)?)*"
    r"(?:(?:宣讲会?|双选会|招聘会)[和或、]?)+吗?\W*"
)


async def talks_plainly(ctx: ToolContext) -> Reply | None:
    """As in 这周有什么宣讲会."""
    asked = _ASKED.fullmatch(ctx.message.text.strip()[:40])
    return await talks_command(ctx, asked["span"] or "") if asked else None
