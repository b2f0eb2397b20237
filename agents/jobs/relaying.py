"""What the user must hear of a plan reaches them, even if the model leaves it out."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from agents.middleware import Middleware
from agents.models.wire import AskModel, ModelReply, ModelRequest
from tools.text import Json

# A line of a result is passed on unless the answer has the first of these that the line has.
_GISTS = (r"时间(冲突)", r"(/link)", r"^(?:日程|已设好提醒|提醒已改为)：.*?(\d+月\d+日（周.）)")


class Relay(Middleware):
    """Adds the dates and warnings in these tools' results to an answer that lacks them."""

    def __init__(self, *tools: str) -> None:
        self._tools = tools

    async def model_call(self, request: ModelRequest, proceed: AskModel) -> ModelReply:
        reply = await proceed(request)
        if reply.calls or not reply.text:
            return reply
        heard = _squeezed(reply.text)
        untold = [
            line
            for line in dict.fromkeys(self._lines(request.messages))
            if (gist := _gist(line)) and _squeezed(gist) not in heard
        ]
        return replace(reply, text="\n".join([reply.text, "", *untold])) if untold else reply

    def _lines(self, messages: Sequence[Json]) -> Iterator[str]:
        """Of this turn, which follows the last answer."""
        turn = [*takewhile(lambda message: not _is_answer(message), reversed(messages))][::-1]
        calls = (call for message in turn for call in message.get("tool_calls", ()))
        ids = {call["id"] for call in calls if call["function"]["name"] in self._tools}
        for message in turn:
            if message.get("tool_call_id") in ids:
                data = json.loads(message["content"]).get("data", "")
                yield from data if isinstance(data, list) else data.splitlines()


def _is_answer(message: Json) -> bool:
    return message["role"] == "assistant" and not message.get("tool_calls")


def _gist(line: str) -> str | None:
    return next((found[1] for gist in _GISTS if (found := re.search(gist, line))), None)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s（）()*]", "", text).replace("星期", "周")
