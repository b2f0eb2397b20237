"""Subscribing with no model: `/subscribe`, and plain messages while there is no model to ask."""

import re

from tools import ToolContext
from tools.jobs.offline.positions import positions_in
from tools.jobs.offline.query_parser import read_request
from tools.jobs.search.criteria import SYNONYMS, is_among
from tools.jobs.subscriptions import texts
from tools.jobs.subscriptions.store import Subscriptions
from tools.jobs.subscriptions.tools import USUAL_TIME, Action, manage_subscriptions, subscribe
from tools.when import split_time

_ACTIONS: dict[Action, str] = {
    "pause": "暂停|停一下|pause",
    "resume": "恢复|resume",
    "cancel": "取消|退订|cancel",
    "list": r"^$|^list$|订阅了|我的订阅|订阅列表",
}
_SUBSCRIBING = re.compile(r"订阅|退订|推送|推给我|(?<=就)(?:告诉|通知|提醒|叫|发)我")
# A change, a question or a denial, which gets the list and how to manage it.
_UNCLEAR = re.compile(
    "改|再加|怎么|为什么|太|(?:取消|暂停|退订).*[吗?？]"
    "|(?:不[要用想]?|别|没有?|停止)再?(?:给我)?(?:取消|暂停|恢复|退订|订阅|推)"
)
_FILLER = re.compile(r"按?这个条件|以后|要是|一?[有出]了?新")


async def subscribe_command(ctx: ToolContext, words: str) -> str:
    action = next((name for name, said in _ACTIONS.items() if re.search(said, words.strip())), None)
    if action is None:
        split = split_time(words)
        when, rest = (
            split if split and re.search("每|点|:|工作日", split[0]) else (USUAL_TIME, words)
        )
        return await subscribe(ctx, _FILLER.sub(" ", _SUBSCRIBING.sub(" ", rest)), when)
    position = next(iter(positions_in(words) or map(int, re.findall(r"\b\d\d?\b", words))), None)
    if position is None and await _spares_some(ctx, words):
        action = "list"
    answer = await manage_subscriptions(
        ctx, action, position, bool(re.search("全部|所有|all", words))
    )
    return (
        f"{answer}\n\n{texts.COMMAND_HINT}" if action == "list" and answer != texts.NONE else answer
    )


async def _spares_some(ctx: ToolContext, words: str) -> bool:
    """取消北京的订阅 must not take the one for 深圳, even if there is no other."""
    said = read_request(words, ctx.now()).criteria
    named = said.without_words(*(word for word in said.words() if word not in SYNONYMS)).names()
    held = await ctx.mine(Subscriptions).all()
    return not all(is_among(name, each.criteria.names()) for each in held for name in named)


async def subscribe_plainly(ctx: ToolContext) -> str | None:
    text = ctx.message.text
    if not _SUBSCRIBING.search(text):
        return None
    return await subscribe_command(ctx, "" if _UNCLEAR.search(text) else text)
