"""The coach's commands."""

import re
import unicodedata
from typing import Any, Literal

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.amounts import amount
from tools.jobs.coach import texts
from tools.jobs.coach.brief import morning_brief
from tools.jobs.coach.calendar import calendar_address
from tools.jobs.coach.funnel import funnel
from tools.jobs.coach.offers import Offer, record_offers
from tools.jobs.tracker.arguments import application_named, asking_which
from tools.jobs.tracker.parameters import MAX_WORDS_CHARS, limited
from tools.reply import Reply

_TIMES_MONTHS = re.compile(r"(.+)[x×*·]([0-9]{2}(?:\.[0-9])?)薪?", re.I)
_FIELDS = {word: name for name, word in texts.TERMS.items()}
_CALENDAR: dict[str, Literal["show", "renew", "revoke"]] = {
    "": "show",
    texts.RENEW: "renew",
    texts.REVOKE: "revoke",
}


async def brief_command(ctx: ToolContext, argument: str) -> Reply:
    said = "" if argument.strip() in texts.STARTS else argument.strip()
    return await morning_brief(ctx, said, stop=said in texts.STOPS)


async def funnel_command(ctx: ToolContext, _: str) -> Reply:
    return await funnel(ctx)


async def calendar_command(ctx: ToolContext, argument: str) -> Reply:
    if (action := _CALENDAR.get(argument.strip())) is None:
        raise ToolError(texts.CALENDAR_USAGE)
    return await calendar_address(ctx, action)


async def offers_command(ctx: ToolContext, argument: str) -> Reply:
    words = unicodedata.normalize("NFKC", limited(argument, MAX_WORDS_CHARS)).split()
    if not words:
        return await record_offers(ctx, [])
    is_term = [bool(word in _FIELDS or amount(word) or _pay_and_months(word)) for word in words[1:]]
    if True not in is_term:
        raise ToolError(texts.UNREAD.format(words[-1]) + texts.OFFERS_USAGE)
    start = is_term.index(True) + 1
    offer = Offer(company=words[0], **_stated(words[start:]))

    async def work() -> Reply:
        return await record_offers(ctx, [(await application_named(ctx, words[:start]), offer)])

    return await asking_which(work(), "/offers", *words[start:])


def _stated(words: list[str]) -> dict[str, Any]:
    """Pairs such as 城市 上海. Only 18k×15 needs no name, since a bare 25万 could be either pay."""
    stated: dict[str, Any] = {}
    rest = iter(words)
    for word in rest:
        if pay := _pay_and_months(word):
            stated |= pay
        elif (name := _FIELDS.get(word)) == "afresh":
            stated[name] = True
        elif name and (value := next(rest, "")):
            stated[name] = _value(name, value)
        else:
            raise ToolError(texts.UNREAD.format(word) + texts.OFFERS_USAGE)
    return stated


def _value(name: str, word: str) -> object:
    if name in ("city", "perks", "reply_by"):
        return limited(word)
    if name == "hukou" and word in texts.YES_OR_NO:
        return texts.YES_OR_NO[word]
    number = amount(word.removesuffix("薪") if name == "months" else word)
    if name == "hukou" or number is None:
        raise ToolError(texts.UNREAD.format(word) + texts.OFFERS_USAGE)
    return number if name == "months" else round(number)


def _pay_and_months(word: str) -> dict[str, float]:
    """What 18k×15 states. Empty for any other word."""
    found = _TIMES_MONTHS.fullmatch(word)
    monthly = amount(found[1]) if found else None
    return {"monthly": round(monthly), "months": float(found[2])} if found and monthly else {}
