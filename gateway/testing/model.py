"""A scripted provider that is as strict about a history as the strictest real one."""

import inspect
import itertools
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, MutableSequence
from typing import Any, NoReturn

from aiohttp import web

from gateway.testing.server import FakeServer
from tools.text import Json

Step = Any  # see ScriptedModel

_serial = itertools.count(1)


def says(text: str | None, finish_reason: str = "stop", **fields: object) -> Json:
    message = {"role": "assistant", "content": text, **fields}
    return {"message": message, "finish_reason": finish_reason}


def calls(tool: str, /, **arguments: object) -> Json:
    return calls_together((tool, arguments))


def calls_together(*pairs: tuple[str, Json | str], **fields: Any) -> Json:
    """Arguments that are a string go out as they are, JSON or not."""
    listed = [
        {
            "id": f"call_{next(_serial)}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": given if isinstance(given, str) else json.dumps(given),
            },
        }
        for name, given in pairs
    ]
    return says(fields.pop("content", None), "tool_calls", tool_calls=listed, **fields)


def fails(
    status: int, message: str = "no", headers: Mapping[str, str] | None = None, **fields: object
) -> Step:
    body = {"error": {"message": message, **fields}}
    return lambda _: web.json_response(body, status=status, headers=headers)


class Request(dict[str, Any]):
    """The body that the gateway sent."""

    http: web.Request

    @property
    def tool_names(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.get("tools", [])]

    @property
    def question(self) -> Any:
        """The latest user message, without the context that the controller adds."""
        content = next(m["content"] for m in reversed(self["messages"]) if m["role"] == "user")
        return content.split("\n\n<context>")[0] if isinstance(content, str) else content

    @property
    def results(self) -> list[Json]:
        return [json.loads(m["content"]) for m in self["messages"] if m["role"] == "tool"]

    @property
    def text(self) -> str:
        return json.dumps(self["messages"], ensure_ascii=False)


class ScriptedModel(FakeServer):
    """Answers from the script, then with `default`.

    A step is `says(...)`, `calls(...)`, a list of raw stream chunks, an HTTP response, or a
    function of the request, plain or async, that returns one of these.
    """

    def __init__(self) -> None:
        self.requests: MutableSequence[Request] = []
        self.refusals: list[str] = []
        self.default: Step = lambda request: says(f"echo {request.question}")
        self.router_requests: list[Request] = []  # a bot's router asks apart from the script
        self.router: Step = lambda request: says("?")
        self.transcript = "听写的文字"
        self._script: deque[Step] = deque()

    @property
    def settings(self) -> Json:
        return {"base_url": f"{self.url}/v1", "api_key": "sk-fake-key", "model": "fake"}

    def script(self, *steps: Step) -> None:
        self._script.extend(steps)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/chat/completions", self._complete),
            web.post("/v1/audio/transcriptions", self._transcribe),
        ]

    async def _transcribe(self, http: web.Request) -> web.Response:
        upload: Any = (await http.post())["file"]
        self.heard = upload.file.read()
        return web.json_response({"text": self.transcript})

    async def _complete(self, http: web.Request) -> web.StreamResponse:
        request = Request(await http.json())
        request.http = http
        if request["model"] == "router":
            self.router_requests.append(request)
            return web.json_response({"choices": [self.router(request)]})
        self.requests.append(request)
        if fault := history_fault(request["messages"]):
            self.refusals.append(fault)
            return web.json_response({"error": {"message": fault}}, status=400)
        step = self._script.popleft() if self._script else self.default
        while callable(step):
            step = step(request)
            step = await step if inspect.isawaitable(step) else step
        if isinstance(step, web.StreamResponse):
            return step
        usage = {"prompt_tokens": len(request.text) // 2, "completion_tokens": 10}
        if isinstance(step, list):
            return await stream(http, step)
        if request.get("stream"):
            return await stream(http, [*_chunks(step), {"choices": [], "usage": usage}])
        return web.json_response({"choices": [step], "usage": usage})


def delta(finish_reason: str | None = None, **fields: object) -> Json:
    return {"choices": [{"delta": fields, "finish_reason": finish_reason}]}


async def stream(http: web.Request, chunks: Iterable[Any]) -> web.StreamResponse:
    """A chunk that is an async function is awaited, which pauses the stream."""
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(http)
    for chunk in chunks:
        if callable(chunk):
            await chunk()
        else:
            await response.write(f"data: {json.dumps(chunk)}\n\n".encode())
    await response.write_eof(b"data: [DONE]\n\n")
    return response


def _chunks(step: Json) -> Iterator[Json]:
    message = step["message"]
    for key in ("reasoning_content", "content"):
        yield from (delta(**{key: piece}) for piece in _pieces(message.get(key) or ""))
    if others := message.keys() - {"role", "reasoning_content", "content", "tool_calls"}:
        yield delta(**{key: message[key] for key in others})
    for index, call in enumerate(message.get("tool_calls", [])):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        yield delta(tool_calls=[call | {"index": index, "function": {"name": name}}])
        for piece in _pieces(arguments):
            yield delta(tool_calls=[{"index": index, "function": {"arguments": piece}}])
    yield delta(step["finish_reason"])


def _pieces(text: str) -> list[str]:
    size = max(7, len(text) // 20)
    return [text[start : start + size] for start in range(0, len(text), size)]


def history_fault(messages: list[Json]) -> str | None:
    """Why some provider would answer 400 to these messages, if one would."""
    thinks = any(message.get("reasoning_content") for message in messages)
    waiting: list[str] = []
    seen = set()
    for place, message in enumerate(messages):
        if message["role"] == "tool":
            if not waiting or waiting.pop(0) != message["tool_call_id"]:
                return f"messages[{place}] answers no call, or not the next one"
        elif waiting:
            break
        elif thinks and message["role"] == "assistant" and "reasoning_content" not in message:
            return f"messages[{place}] lacks reasoning_content"
        elif not (message.get("content") or message.get("tool_calls")):
            return f"messages[{place}] is empty"
        for call in message.get("tool_calls", []):
            if not call["id"] or call["id"] in seen or not _well_formed(call["function"]):
                return f"messages[{place}] has a bad call: {call}"
            seen.add(call["id"])
            waiting.append(call["id"])
    return f"calls without a result: {waiting}" if waiting else None


def _well_formed(function: Json) -> bool:
    def refuse(constant: str) -> NoReturn:
        raise ValueError(constant)

    try:
        arguments = json.loads(function["arguments"], parse_constant=refuse)
    except ValueError:
        return False
    is_named = re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", function["name"])
    return bool(is_named) and isinstance(arguments, dict)
