"""Reading a list from a model whose replies may be cut off at any character."""

import json
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from agents.models.wire import ModelError, ModelReply
from tools.text import Json

MAX_ROUNDS = 10
WINDOW = 10  # messages, of which the instructions and the source are always two

Ask = Callable[[Sequence[Json]], Awaitable[ModelReply]]
Ending = Literal["complete", "rounds", "restarted", "garbled", "error"]

_WRAPPER = re.compile(r'\{\s*"jobs"\s*:')
_LIST = re.compile(r'"jobs"\s*:\s*\[|\[(?=\s*\{)|\A\s*\[')
_ITEM = re.compile(r'\{\s*"(?!jobs")\w+"\s*:')
_VALUE = re.compile(r"[^\s,]")
_DECODER = json.JSONDecoder(strict=False)  # models put bare line breaks in strings


@dataclass(frozen=True)
class Reading:
    items: list[Json]
    ending: Ending


async def read_list(ask: Ask, instructions: Json, source: Json, go_on: str) -> Reading:
    """The items of `{"jobs": [...]}`, each once. Only the first round's error is raised."""
    items: list[Json] = []
    exchange: list[Json] = []
    answer = _Answer.of("")
    for round_ in range(MAX_ROUNDS):
        try:
            reply = await ask([instructions, source, *exchange[2 - WINDOW :]])
        except ModelError:
            if not round_:
                raise
            return Reading(items, "error")
        before, answer = answer, answer.followed_by(reply.text)
        began_anew = answer.text != before.text + reply.text
        restarted = began_anew and bool(items) and answer.items[:1] == items[:1]
        known = len(items)
        for item in answer.items:
            if item not in items:
                items.append(item)
        if answer.closed:
            return Reading(items, "complete")
        if restarted:
            return Reading(items, "restarted")
        if round_ and len(items) == known and not reply.cut_off:
            return Reading(items, "garbled")
        exchange.append({"role": "assistant", "content": reply.text or "…"})
        exchange.append({"role": "user", "content": go_on})
    return Reading(items, "rounds")


@dataclass(frozen=True)
class _Answer:
    """One JSON text as far as it has come."""

    text: str
    items: list[Json]  # the complete ones
    closed: bool

    @classmethod
    def of(cls, text: str) -> "_Answer":
        items: list[Json] = []
        opening = _LIST.search(text)
        if opening is None:
            return cls(text, items, closed=False)
        place = opening.end()
        while value := _VALUE.search(text, place):
            try:
                item, place = _DECODER.raw_decode(text, value.start())
            except (ValueError, RecursionError):
                break
            if isinstance(item, dict):
                items.append(item)
        return cls(text, items, closed=value is not None and value[0] == "]")

    def followed_by(self, reply: str) -> "_Answer":
        """Models go on with a new list as asked, or from the very character, or from the item."""
        if _WRAPPER.search(reply):
            return _Answer.of(reply)
        joined = _Answer.of(self.text + reply)
        item = _ITEM.search(reply)
        if joined.closed or item is None:
            return joined
        if len(joined.items) > len(self.items) and reply[: item.start()].strip():
            return joined
        resumed = _Answer.of(f"[{reply[item.start() :]}")
        return resumed if resumed.items else joined
