"""Subscribing with no model. Nothing changes unless every word was understood."""

import re
import unicodedata

from tools import Reply, ToolContext, ToolError
from tools.jobs.finding.criteria import SYNONYMS, is_among
from tools.jobs.finding.finder import Finder
from tools.jobs.last_list import reference
from tools.jobs.listing import joined
from tools.jobs.offline import texts
from tools.jobs.offline.positions import MENTION, positions_in
from tools.jobs.offline.query_parser import MAX_QUERY_CHARS, Request, read_query, tidy
from tools.jobs.offline.search import needs_a_model
from tools.jobs.search.trail import HANDLE, search_named
from tools.jobs.subscriptions import managing, store
from tools.jobs.subscriptions.managing import Action
from tools.undo_log import read_rows
from tools.when import split_time

_ACTIONS: dict[str, Action] = {
    **dict.fromkeys(["暂停", "pause"], "pause"),
    **dict.fromkeys(["恢复", "resume"], "resume"),
    **dict.fromkeys(["取消", "退订", "cancel"], "cancel"),
    **dict.fromkeys(["修改", "change"], "change"),
}
_MANAGING = re.compile(
    rf"(?P<action>{'|'.join(_ACTIONS)})(?:订阅|推送)? ?(?P<every>全部|所有|all)?"
    r"(?P<named>(?:[ ,、和]*#?\d+(?=[ ,、和到的]|$))*)"
    r"(?:的?(?:订阅|推送))? ?(?P<rest>.*?)(?:的?订阅)?"
)
_LISTING = re.compile(r"|list|(?:查看|我的)?订阅(?:列表)?|我订阅了(?:哪些|什么)")
_WISH = re.compile(
    r"(?:帮我)?订阅(?P<what>.*)"
    r"|(?P<where>.*?)一?[有出]了?新的?(?P<which>.*?)就(?:告诉|通知|提醒|发给?|推给)我(?P<when>.*)"
)
_TOPIC = re.compile("订阅|退订|推送")


async def subscribe_command(ctx: ToolContext, words: str) -> Reply:
    if len(words := tidy(words)) > MAX_QUERY_CHARS:
        raise ToolError(texts.TOO_LONG.format(MAX_QUERY_CHARS))
    words = unicodedata.normalize("NFKC", words)
    if _LISTING.fullmatch(words):
        return await managing.listing(ctx)
    if HANDLE.fullmatch(words):
        return await managing.subscribe(ctx, (await search_named(ctx, words)).criteria)
    if said := _MANAGING.fullmatch(MENTION.sub(_as_number, words)):
        return await _manage(ctx, said)
    return await _subscribe(ctx, words)


async def subscribe_plainly(ctx: ToolContext) -> Reply | None:
    text = unicodedata.normalize("NFKC", tidy(ctx.message.text)).strip("。!")
    if needs_a_model(ctx, text):
        return None
    if (wish := _WISH.fullmatch(text)) and not _LISTING.fullmatch(text):
        if not text.endswith(("吗", "?", "呢")):
            return await _subscribe(ctx, " ".join(wish.groups("")), is_plain=True)
    elif not _TOPIC.search(text):
        return None
    elif _LISTING.fullmatch(text) or _MANAGING.fullmatch(text):
        return await subscribe_command(ctx, text)
    return await _not_understood(ctx)


async def _subscribe(ctx: ToolContext, words: str, *, is_plain: bool = False) -> Reply:
    when, request = await _read(ctx, words)
    unknown = await ctx.mine(Finder).unmentioned(request.criteria.words()) if is_plain else []
    scraps = [word for word in unknown if word not in SYNONYMS]
    if scraps or request.ignored or re.search("|".join(_ACTIONS), words):
        return await _not_understood(ctx)
    return await managing.subscribe(ctx, await managing.wanted(ctx, request.applied_to), when)


async def _manage(ctx: ToolContext, said: re.Match[str]) -> Reply:
    action, rest, every = _ACTIONS[said["action"]], said["rest"], bool(said["every"])
    named = [reference(each) for each in re.findall(r"#?\d+", said["named"])]
    if action == "change":
        when, request = await _read(ctx, rest)
        if request.ignored:
            return await _not_understood(ctx)
        change = request.applied_to
        return await managing.manage(ctx, action, named, every=every, when=when, change=change)
    until = rest[1:] if action == "pause" and rest.startswith(("到", "至")) else ""
    if rest and not until and (named or not (named := await _described(ctx, rest))):
        return await _not_understood(ctx)
    return await managing.manage(ctx, action, named, every=every, when=until)


async def _described(ctx: ToolContext, words: str) -> list[managing.Reference]:
    """The one subscription that has all these words, as in 取消深圳的订阅."""
    fitting = [
        each.id
        for each in await read_rows(ctx, store.load)
        if all(is_among(word, each.criteria.names()) for word in words.split())
    ]
    return [(None, fitting[0])] if len(fitting) == 1 else []


async def _read(ctx: ToolContext, words: str) -> tuple[str, Request]:
    """The time of the digest, and the filters. 这周截止 is a filter, though it names a time."""
    split = split_time(words)
    when, rest = split if split and re.search("每|点|:|工作日", split[0]) else ("", words)
    return when, await read_query(rest, ctx.now(), ctx.mine(Finder))


async def _not_understood(ctx: ToolContext) -> Reply:
    held = await read_rows(ctx, store.load)
    listed = await managing.listing(ctx) if held else None
    return joined(texts.NOT_SUBSCRIBED + texts.TO_SUBSCRIBE, listed)


def _as_number(mention: re.Match[str]) -> str:
    """第二个 is a position, and 3号 may be a day."""
    return f" {positions_in(mention[0])[0]} " if mention[0].startswith("第") else mention[0]
