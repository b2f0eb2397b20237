"""Searching with no model: `/jobs WORDS`, and plain messages while there is no model to ask."""

import re

from tools.context import ToolContext
from tools.jobs.last_list import pick_job
from tools.jobs.listing import details
from tools.jobs.offline.positions import positions_in
from tools.jobs.offline.query_parser import Request, read_request
from tools.jobs.search.criteria import SYNONYMS, Criteria
from tools.jobs.search.dialogue import TRAIL, Mode, search
from tools.jobs.search.finder import Finder
from tools.store.notes import Notes

_ASKS_FOR_DETAILS = re.compile(
    r"详细|详情|展开|介绍|要求|jd|链接|^第?\s*\w\w?\s*[个号]呢?\W*$", re.I
)
_ABOUT_JOBS = re.compile(r"岗位|职位|找工作|招聘|在招|招人|\bjobs?\b", re.I)
_RECORDS_SOMETHING = re.compile(r"投了|投过|挂了|面试|提醒|叫我|收藏")


async def jobs_command(ctx: ToolContext, words: str) -> str:
    if shown := await _details(ctx, words):
        return shown
    request = read_request(words, ctx.now())
    mode: Mode = "more" if request.more else "refine" if request.follows_up else "new"
    return str(await search(ctx, words, mode))


async def keyword_search(ctx: ToolContext) -> str | None:
    """The answer to a message that is plainly a search, and None to any other."""
    text = ctx.message.text
    if shown := await _details(ctx, text):
        return shown
    if not positions_in(text) and await _is_search(ctx, read_request(text, ctx.now())):
        return str(await search(ctx, text))
    return None


async def _details(ctx: ToolContext, text: str) -> str | None:
    if (positions := positions_in(text)) and _ASKS_FOR_DETAILS.search(text):
        return details(await pick_job(ctx, positions[0]), ctx.now().date())
    return None


async def _is_search(ctx: ToolContext, request: Request) -> bool:
    text, criteria = ctx.message.text, request.criteria
    if ctx.message.attachments or _RECORDS_SOMETHING.search(text) or "://" in text:
        return False
    if request.more or request.lifted or request.conceded or request.accepted:
        return await ctx.mine(Notes).get(TRAIL) is not None
    if _ABOUT_JOBS.search(text):
        return True
    unknown = [word for word in criteria.words() if word not in SYNONYMS]
    if not unknown:
        return bool(criteria.without("excluded") or await _excludes_from_last(ctx, criteria))
    if len(criteria.without_words(*unknown).stated()) > 1:
        return True
    # Small talk can occur in any description, but hardly in a title or an employer's name.
    named = Criteria(keywords=tuple((word,) for word in unknown))
    if await ctx.mine(Finder).has_heading(named):
        return True
    return bool(criteria.places) and " " in text.strip()  # 上海 量子计算


async def _excludes_from_last(ctx: ToolContext, criteria: Criteria) -> bool:
    known = any(word in SYNONYMS for word in criteria.excluded)
    return known and await ctx.mine(Notes).get(TRAIL) is not None
