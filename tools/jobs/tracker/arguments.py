"""Reading a command's argument: its words, its time, and the application or plan that it names."""

import re
import unicodedata
from collections.abc import Awaitable, Callable, Sequence

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.last_list import reference
from tools.jobs.tracker import texts
from tools.jobs.tracker.application import (
    Application,
    Post,
)
from tools.jobs.tracker.choosing import Ambiguous, listed_post, which_application, which_plan
from tools.jobs.tracker.items import Plan, handle_of, item_with
from tools.jobs.tracker.parameters import MAX_LINK_CHARS, limited
from tools.jobs.tracker.signing import which_offer
from tools.reply import MAX_SENDS_CHARS, Choice, Reply
from tools.when import split_time, upcoming

REFERENCE = re.compile(r"#a?[0-9]{1,18}|[0-9]{1,2}")
_NO_NAME = re.compile(r"[0-9,、]+号?|第.{1,2}个")
_PAGE = re.compile(texts.PAGE.format("([0-9]{1,4})"))


def words_of(argument: str) -> list[str]:
    return unicodedata.normalize("NFKC", limited(argument, MAX_LINK_CHARS)).split()


def split_at(argument: str, is_verb: Callable[[str], bool]) -> tuple[list[str], str, list[str]]:
    """What stands before the first verb, the verb, and what follows it."""
    words = words_of(argument)
    place = next((n for n, word in enumerate(words) if is_verb(word)), len(words))
    return words[:place], "".join(words[place : place + 1]), words[place + 1 :]


def split_page(argument: str) -> tuple[list[str], int]:
    words = words_of(argument)
    found = _PAGE.fullmatch(words[-1]) if words else None
    return (words[:-1], int(found[1])) if found else (words, 1)


def is_time(text: str) -> bool:
    found = split_time(text)
    return found is not None and found[1].strip() in ("", "起", "答复", "回复")


def take_time(ctx: ToolContext, argument: str, usage: str) -> tuple[str, str]:
    """The first time that an argument holds, and the rest of it."""
    if (found := split_time(argument)) is None:
        raise ToolError(texts.NO_TIME + usage)
    try:
        when = upcoming(found[0], ctx.now())
    except ToolError as error:  # it may be a question, and no command waits for the answer
        raise ToolError(f"{error}\n{texts.SEND_AGAIN}") from None
    if when.all_day and split_time(found[1]):  # 周五 交材料 三点
        raise ToolError(texts.TIME_IN_PIECES + usage)
    return found[0], found[1].strip(" ,。")


def post_from(words: Sequence[str]) -> Post:
    if any(word.startswith("#") for word in words) or _NO_NAME.fullmatch("".join(words)):
        raise ToolError(texts.NO_HANDLE)
    return Post(limited("".join(words[:1])), limited(" ".join(words[1:])))


async def application_named(ctx: ToolContext, words: Sequence[str]) -> Application | Post:
    """The application that a handle, a position, or a company and title name."""
    if len(words) == 1 and REFERENCE.fullmatch(words[0]):
        return await referred_to(ctx, words[0])
    post = post_from(words)
    return await which_application(ctx, post.company, post.title)


async def referred_to(ctx: ToolContext, word: str) -> Application | Post:
    if isinstance(item := await item_with(ctx, word), Application):
        return item
    position, job_id = reference(word)
    return await listed_post(ctx, position, job_id=job_id)


async def offer_named(ctx: ToolContext, words: Sequence[str]) -> Application | Post:
    return await (application_named(ctx, words) if words else which_offer(ctx))


async def plan_named(ctx: ToolContext, words: Sequence[str]) -> Plan:
    said = limited(" ".join(words))
    if (item := await item_with(ctx, said)) and not isinstance(item, Application):
        return item
    is_position = said.isascii() and said.isdigit() and len(said) <= 2
    return await (which_plan(ctx, "", int(said)) if is_position else which_plan(ctx, said))


async def asking_which(work: Awaitable[Reply], before: str, *after: str) -> Reply:
    """Run `work`. If several items fit, offer the same command once with each one's handle."""
    try:
        return await work
    except Ambiguous as error:
        sends = {n: " ".join([before, handle_of(e), *after]) for n, e in error.numbered.items()}
        choices = [Choice(n, each) for n, each in sends.items() if len(each) <= MAX_SENDS_CHARS]
        return Reply(str(error), choices)
