"""One model at one provider: a single attempt at a call, with every failure as a ModelError."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import filetype
import httpx2
import openai

from agents.models.assembly import Assembly
from agents.models.settings import ModelSettings
from agents.models.wire import Failure, ModelError, ModelReply, ModelRequest, NoReply, Usage
from tools.text import Json, shortened, storable

CHARS_PER_TOKEN = 2  # for a provider that reports no usage, so that budgets still hold

_MODERATED = re.compile(r"Content Exists Risk|data_inspection_failed|content_filter|'1301'", re.I)
_BY_STATUS: dict[int, Failure] = {401: "credentials", 402: "balance", 403: "credentials"}


class Connection:
    """The client and the bound on concurrent calls that one provider's models share."""

    def __init__(self, settings: ModelSettings) -> None:
        self.slots = asyncio.Semaphore(settings.concurrency)
        self.client = openai.AsyncOpenAI(
            base_url=settings.url,
            api_key=settings.api_key.get_secret_value() if settings.api_key else "none",
            max_retries=0,
            http_client=openai.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=settings.concurrency, keepalive_expiry=30)
            ),
        )


class Endpoint:
    def __init__(self, settings: ModelSettings, connection: Connection) -> None:
        self.settings = settings
        self._preset = settings.preset
        self._seconds = settings.seconds
        self._connection = connection

    async def complete(self, request: ModelRequest) -> ModelReply:
        assembly = Assembly()
        try:
            async with self._calling():
                await self._receive(request, assembly)
                may_be_empty = request.may_be_empty or request.json
                reply = assembly.reply(request.messages, may_be_empty=may_be_empty)
        except ModelError as error:
            if assembly.chars or assembly.usage:
                error.usage = self._usage(request, assembly)
            raise
        return replace(reply, model=self.settings.model, usage=self._usage(request, assembly))

    async def transcribe(self, audio: bytes) -> str:
        name = f"voice.{filetype.guess_extension(audio) or 'ogg'}"
        async with self._calling():
            heard = await self._connection.client.audio.transcriptions.create(
                model=self.settings.model, file=(name, audio)
            )
            return storable(heard.text).strip()

    async def _receive(self, request: ModelRequest, assembly: Assembly) -> None:
        # `post` with plain JSON costs less than half of what the typed `create` does.
        client, body = self._connection.client, self._body(request)
        if request.watcher is None:
            whole = await client.post("/chat/completions", body=body, cast_to=object)
            assembly.add(_checked(whole))
            return
        stream = await client.post(
            "/chat/completions",
            body=body,
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )
        async with stream:
            if "json" in stream.response.headers.get("content-type", ""):  # it does not stream
                await stream.response.aread()
                assembly.add(_checked(stream.response.json()))
                return
            async for chunk in stream:
                assembly.add(_checked(chunk))
                request.watcher(assembly.so_far)

    def _body(self, request: ModelRequest) -> Json:
        body = {"model": self.settings.model, "messages": self._messages(request)}
        body |= self._preset.fields
        if request.tools:
            body |= {"tools": request.tools} | self._preset.fields_with_tools
        if request.watcher:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
            body |= self._preset.fields_when_streaming
        if request.json:
            body |= {"response_format": {"type": "json_object"}}
        body |= {"max_tokens": request.max_tokens} if request.max_tokens else {}
        return {
            key: value for key, value in (body | self.settings.extra).items() if value is not None
        }

    def _messages(self, request: ModelRequest) -> object:
        """A model that thinks wants `reasoning_content` back on every message of its own."""
        thinks = self._preset.needs_reasoning or self.settings.model.startswith("deepseek")
        if not (thinks or any("reasoning_content" in message for message in request.messages)):
            return request.messages
        return [
            {"reasoning_content": ""} | message if message["role"] == "assistant" else message
            for message in request.messages
        ]

    def _usage(self, request: ModelRequest, assembly: Assembly) -> Usage:
        reported = assembly.usage
        cached = _count(reported, "prompt_cache_hit_tokens") or _count(
            reported, "prompt_tokens_details", "cached_tokens"
        )
        prompt = _count(reported, "prompt_tokens") or _estimated_tokens(request)
        completion = _count(reported, "completion_tokens") or assembly.chars // CHARS_PER_TOKEN
        return Usage(prompt, cached, completion, self.settings.price.of(prompt, cached, completion))

    @asynccontextmanager
    async def _calling(self) -> AsyncIterator[None]:
        """The deadline is over the whole call, because keep-alives defeat a read timeout."""
        try:
            async with self._connection.slots, asyncio.timeout(self._seconds):
                yield
        except ModelError:
            raise
        except TimeoutError:
            raise NoReply("unavailable", f"no reply in {self._seconds:g} s") from None
        except openai.APIStatusError as error:
            raise _refusal(error) from None
        except Exception as error:  # a broken socket, or a body that is not what it should be
            raise _failure(f"{type(error).__name__}: {error}", "unavailable") from None


def _count(reported: object, *path: str) -> int:
    """0 unless there is a count at that place."""
    for key in path:
        reported = reported.get(key) if isinstance(reported, dict) else None
    return max(reported, 0) if isinstance(reported, int) else 0


def _estimated_tokens(request: ModelRequest) -> int:
    texts = (message.get("content") for message in request.messages)
    return sum(len(text) for text in texts if isinstance(text, str)) // CHARS_PER_TOKEN


def _checked(body: object) -> Json:
    if not isinstance(body, dict):
        raise ModelError("unavailable", "the answer is not JSON; check base_url")
    if body.get("error"):
        raise _failure(f"an error in the reply: {body['error']}", "unavailable")
    return body


def _refusal(error: openai.APIStatusError) -> ModelError:
    status = error.status_code
    transient = status in (408, 409, 429) or status >= 500
    kind = "unavailable" if transient else _BY_STATUS.get(status, "rejected")
    refusal = _failure(f"HTTP {status}: {error.body}", kind)
    asked = error.response.headers.get("retry-after", "")
    refusal.retry_after = float(asked) if asked.isdecimal() else 0
    return refusal


def _failure(detail: str, otherwise: Failure) -> ModelError:
    kind = "moderation" if _MODERATED.search(detail) else otherwise
    return ModelError(kind, shortened(storable(detail), 300))
