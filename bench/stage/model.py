"""The tests' model, playing each question's part. It counts requests and keeps none."""

import asyncio
import json
from collections import Counter, deque
from collections.abc import Iterator

from aiohttp import web

from agents.texts import ROUTING
from bench.stage import markers
from bench.stage.tally import Tally
from gateway.testing.model import Request, ScriptedModel, calls, says
from tools.text import Json

CHUNK_CHARS = 24


class Model(ScriptedModel):
    def __init__(self, tally: Tally) -> None:
        super().__init__()
        self.requests, self.default = deque(maxlen=0), self._respond
        self.delay = 0.0  # seconds to the first token
        self.spent: Counter[str] = Counter()
        self.off_script: list[str] = []  # tools that were not on offer, or failed
        self.peak_calls = self._calls = 0
        self._tally = tally

    def routes(self) -> list[web.RouteDef]:
        return [*super().routes(), web.get("/v1/models", self._list)]

    async def _list(self, _: web.Request) -> web.Response:
        return web.json_response({"data": [{"id": self.settings["model"], "object": "model"}]})

    async def _respond(self, request: Request) -> web.Response | list[Json]:
        size = len(await request.http.read())
        self.spent.update(calls=1, bytes=size)
        await self._think()
        step = self._step(request)
        envelope = {"id": "bench", "created": 0, "model": request["model"]}
        usage = {"prompt_tokens": size // 4, "completion_tokens": 50}
        usage["total_tokens"] = sum(usage.values())
        if not request.get("stream"):
            whole = {"object": "chat.completion", "choices": [step | {"index": 0}], "usage": usage}
            return web.json_response(envelope | whole)
        chunks: list[Json] = [{"choices": [choice | {"index": 0}]} for choice in _deltas(step)]
        if (request.get("stream_options") or {}).get("include_usage"):
            chunks.append({"choices": [], "usage": usage})
        return [envelope | {"object": "chat.completion.chunk"} | chunk for chunk in chunks]

    async def _think(self) -> None:
        self._calls += 1
        self.peak_calls = max(self.peak_calls, self._calls)
        try:
            await asyncio.sleep(self.delay)
        finally:
            self._calls -= 1

    def _step(self, request: Request) -> Json:
        messages = request["messages"]
        numbers = markers.numbers_in(str([m["content"] for m in messages if m["role"] == "user"]))
        self._tally.see_prompt(numbers)
        if not numbers:
            return says("OK")
        question = self._tally.turns[numbers[-1]].question
        if str(messages[0]["content"]).startswith(ROUTING.splitlines()[0]):
            self.spent.update(router_calls=1)
            return says(question.agent)
        if "response_format" in request:  # a collecting task reads its source
            return says('{"jobs": []}')
        return self._tool_call(numbers[-1], request) or says(markers.answer(numbers[-1]))

    def _tool_call(self, number: int, request: Request) -> Json | None:
        question = self._tally.turns[number].question
        if (last := request["messages"][-1])["role"] == "tool":
            if error := json.loads(last["content"]).get("error"):
                self.off_script.append(f"{question.tool} failed: {error}")
        elif question.tool in request.tool_names:
            step: Json = calls(question.tool, **question.arguments)
            offered = request["tools"][request.tool_names.index(question.tool)]["function"]
            if "then" in offered["parameters"]["properties"]:  # its reply will end the turn
                step["message"]["content"] = markers.question("echo", number)
            return step
        elif question.tool:
            self.off_script.append(f"{question.tool} is not on offer for {question.text}")
        return None


def _deltas(step: Json) -> Iterator[Json]:
    text = step["message"]["content"] or ""
    yield {"delta": {"role": "assistant", "content": ""}}
    for start in range(0, len(text), CHUNK_CHARS):
        yield {"delta": {"content": text[start : start + CHUNK_CHARS]}}
    for index, call in enumerate(step["message"].get("tool_calls", ())):
        yield {"delta": {"tool_calls": [call | {"index": index}]}}
    yield {"delta": {}, "finish_reason": step["finish_reason"]}
