"""Searching with no model: the commands, and plain messages while there is no model to ask."""

import re
from dataclasses import replace

from tools.context import ToolContext
from tools.jobs.finding.criteria import SYNONYMS
from tools.jobs.finding.finder import Finder
from tools.jobs.last_list import job_named, pick_job
from tools.jobs.listing import joined
from tools.jobs.offline import texts
from tools.jobs.offline.positions import MENTION, positions_in
from tools.jobs.offline.query_parser import Request, read_against, read_query, read_request, tidy
from tools.jobs.profile.command import profile_command
from tools.jobs.search import choices, sheet
from tools.jobs.search.applicant import applicant_of
from tools.jobs.search.dialogue import first_page, next_page, search, show_job
from tools.jobs.search.trail import HANDLE, Trail, last_search, search_named
from tools.reply import Choice, Reply
from tools.text import NO_WORDS, YES_WORDS

MAX_MESSAGE_CHARS = 60  # anything longer needs a model
_WORD_CHARS = 8

_DETAILS = re.compile(r"(?:看看?|说说)?@的?(?:详细说说|详情|详细|展开|介绍一?下|要求|链接|呢)?\W*")
_SHEET = re.compile(
    r"(?:帮我)?把?(?:我能[报投]的|(?P<these>这些))(?:岗位)?导[出成]+(?:表格|[eE]xcel)\W*"
)
_SENTENCE = re.compile(r"[我你他她吗呢了吧啊呀哈怎?？!！]|^[\x00-\x7f]+$")
_ABOUT_JOBS = re.compile(r"岗位|职位|找工作|招聘|在招|招人|\bjobs?\b", re.I)


async def jobs_command(ctx: ToolContext, words: str) -> Reply:
    """A choice sends the handle of its search, and the step to take from there."""
    name, _, step = words.partition(" ")
    if HANDLE.fullmatch(name):
        trail = await search_named(ctx, name)
        if step == choices.MENU:
            return choices.menu(trail)
        told = step.partition("/profile ")[2]
        noted = await profile_command(ctx, told) if told else Reply("")
        page = await first_page(ctx, choices.refined(trail, step))
        return replace(joined(noted, page), choices=[*page.choices, *noted.choices])
    if shown := await _details(ctx, tidy(words)):
        return shown
    return await _search(ctx, await read_query(words, ctx.now(), ctx.mine(Finder)))


async def job_command(ctx: ToolContext, reference: str) -> Reply:
    shown = await _details(ctx, tidy(reference))
    return shown or await show_job(ctx, await job_named(ctx, reference))


async def more_command(ctx: ToolContext, name: str) -> Reply:
    return await next_page(ctx, await search_named(ctx, name))


async def sheet_command(ctx: ToolContext, words: str) -> Reply:
    if HANDLE.fullmatch(words):
        return await sheet.export_search(ctx, words)
    request = await read_query(words, ctx.now(), ctx.mine(Finder))
    criteria = request.applied_to((await applicant_of(ctx)).standing)
    return request.explaining(await sheet.export(ctx, Trail(criteria)))


async def export_plainly(ctx: ToolContext) -> Reply | None:
    """Answer a plain request for a sheet, in which 这些 means the last search's jobs."""
    if wish := _SHEET.fullmatch(tidy(ctx.message.text)):
        return await (sheet.export_search(ctx) if wish["these"] else sheet.export_all(ctx))
    return None


async def keyword_search(ctx: ToolContext) -> Reply | None:
    """The answer to a message that is plainly a search, and None to any other."""
    text = tidy(ctx.message.text)
    if needs_a_model(ctx, text) or _is_one_of(text, (*texts.GREETINGS, *YES_WORDS, *NO_WORDS)):
        return None
    if text.isdecimal() and len(text) <= 2:
        return await job_command(ctx, text)
    if positions_in(text):
        return await _details(ctx, text)
    request = await read_against(text, ctx.now(), ctx.mine(Finder))
    if not await _is_search(ctx, text, request):
        return None
    asked, last = request.criteria, await last_search(ctx)
    # 要20k以上的 and 北京 change the last search, while 北京 国企 is a new one.
    is_whole = asked.keywords or (asked.places and asked.without("places"))
    if last and asked and request.mode == "new" and not is_whole and not _ABOUT_JOBS.search(text):
        request = replace(request, mode="refine")
    return await _search(ctx, request)


def needs_a_model(ctx: ToolContext, text: str) -> bool:
    """Whether the message has a file or a link, or is too long to be a plain request."""
    return bool(ctx.message.attachments) or "://" in text or len(text) > MAX_MESSAGE_CHARS


async def not_done(ctx: ToolContext) -> Reply:
    """Say that nothing was done, and show the command that would do it."""
    text = tidy(ctx.message.text)
    if _is_one_of(text, (*YES_WORDS, *NO_WORDS)):
        return Reply(texts.NOTHING_ASKED)
    advice, buttons = _hint(text) or texts.USUAL_HINT
    offered = [Choice(label, sends) for label, sends in buttons.items()]
    if _is_one_of(text, texts.GREETINGS):
        return Reply(texts.HELLO + advice, offered)
    if 0 < len(text) <= 2 * _WORD_CHARS and not _hint(text):
        offered.insert(0, Choice(texts.AS_KEYWORDS, f"/jobs {text}"))
    return Reply(texts.NOT_DONE + advice, offered)


async def _search(ctx: ToolContext, request: Request) -> Reply:
    last = await last_search(ctx)
    found = await search(ctx, request.applied_to, request.mode, request.barred)
    is_same = last and request.applied_to(last.criteria) == last.criteria and not request.barred
    if request.mode == "refine" and is_same:
        found = replace(found, text=texts.UNCHANGED + found.text)
    return request.explaining(found)


async def _details(ctx: ToolContext, text: str) -> Reply | None:
    if (positions := positions_in(text)) and _DETAILS.fullmatch(MENTION.sub("@", text)):
        return await show_job(ctx, await pick_job(ctx, positions[0]))
    return None


async def _is_search(ctx: ToolContext, text: str, request: Request) -> bool:
    """True for a few keywords, a sentence about jobs, or one whose every word is in some job."""
    if request.unread or not (
        request.criteria or request.mode != "new" or _ABOUT_JOBS.search(text)
    ):
        return False
    is_short = all(len(word) <= _WORD_CHARS for word in text.split())
    is_list = is_short and not _SENTENCE.search(text) and (" " in text or not _hint(text))
    if (is_list and request.mode == "new") or _ABOUT_JOBS.search(text):
        return True
    refused = read_request(" ".join(request.criteria.excluded), ctx.now()).criteria
    named = [*request.criteria.words(), *refused.words(), *request.ignored]
    named += [*request.dropped.words(), *request.accepted.words()]
    unknown = [word for word in named if word not in SYNONYMS]
    if _hint(text) and not request.criteria.without("keywords", "years", "degree"):
        return False
    is_aimed = request.criteria.places and request.criteria.without_words(*unknown).keywords
    return bool(is_aimed) or not await ctx.mine(Finder).unmentioned(unknown)


def _is_one_of(text: str, words: tuple[str, ...]) -> bool:
    return text.lower().rstrip("啊呀~!！?？。. ") in words


def _hint(text: str) -> tuple[str, dict[str, str]] | None:
    return next((hint for words, hint in texts.HINTS.items() if re.search(words, text, re.I)), None)
