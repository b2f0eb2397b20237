"""One model at one provider: a single attempt at a call, with every failure as a ModelError."""

import asyncio
import hashlib
import logging
import math
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from dataclasses import replace

from agents.models.adapting import NO_THOUGHT, Adaptation, with_reasoning
from agents.models.assembly import Assembly
from agents.models.connection import Connection
from agents.models.refusals import MAX_DETAIL_CHARS, Refusal
from agents.models.settings import ModelSettings
from agents.models.wire import ModelError, ModelReply, ModelRequest, NoReply, NotYet, Usage, as_sent
from tools.text import Json, shortened, storable, without_url_secrets

CHARS_PER_TOKEN = 2  # for a provider that reports no usage, so that budgets still hold

MAX_ADAPTATIONS = 5  # in one call
SLOW_SECONDS = 600  # for which a model that was slow is asked to stream

log = logging.getLogger(__name__)


class Endpoint:
    def __init__(self, settings: ModelSettings, connection: Connection, role: str) -> None:
        self.settings, self.role = settings, role
        self.adaptation = Adaptation(settings.extra)
        self.hung_at = -math.inf
        self._preset = settings.preset
        self._seconds, self._first_token_seconds = settings.seconds, settings.first_token_seconds
        self._source = hashlib.sha256(f"{settings.url} {settings.model}".encode()).hexdigest()[:12]
        self._connection = connection
        self._slow_until = 0.0
        self._begins_in_thought = False

    async def complete(self, request: ModelRequest) -> ModelReply:
        assembly = Assembly(
            self._source, has_tools=bool(request.tools), begins_in_thought=self._begins_in_thought
        )
        try:
            await self._ask_adapting(request, assembly)
            may_be_empty = request.may_be_empty or request.json
            with _as_model_errors():
                reply = assembly.reply(request.messages, may_be_empty=may_be_empty)
        except ModelError as error:
            if assembly.chars or assembly.usage:
                error.usage = self._usage(request, assembly)
            raise
        self._begins_in_thought |= assembly.spoken().began_in_thought
        return replace(reply, model=self.settings.model, usage=self._usage(request, assembly))

    async def transcribe(self, audio: bytes) -> str:
        async with self._calling():
            heard = await self._connection.transcription(self.settings.model, audio)
            return storable(_checked(heard)["text"]).strip()

    async def _ask_adapting(self, request: ModelRequest, assembly: Assembly) -> None:
        """Ask again with a refused field changed. Only changes that led to an answer are kept."""
        body, known = self._body(request), self.adaptation
        trying = known
        for left in reversed(range(MAX_ADAPTATIONS + 1)):
            try:
                await self._ask(trying.apply(body), request, assembly)
                break
            except Refusal as refusal:
                may_adapt = left and refusal.kind == "rejected"
                if not (following := may_adapt and trying.after(refusal.said, body)):
                    raise
                trying = following
        if trying is not known:
            log.info("model %s needs changes to: %s", self.settings.model, ", ".join(trying.taken))
            self.adaptation = trying

    async def _ask(self, body: Json, request: ModelRequest, assembly: Assembly) -> None:
        """One request. Its first token has a deadline, unless the model is unable to stream."""
        patience, streams = self._first_token_seconds, bool(body.get("stream"))
        cannot_stream = not streams and "stream" in (*self.adaptation.taken, *self.settings.extra)
        limited = patience < self._seconds and not cannot_stream
        async with self._calling():
            began = time.monotonic()
            try:
                async with asyncio.timeout(patience if limited else None) as first_token:
                    async with aclosing(self._connection.chunks(body)) as chunks:
                        async for chunk in chunks:
                            assembly.add(_checked(chunk))
                            if assembly.chars and first_token.when():
                                first_token.reschedule(None)
                            if request.watcher and streams:
                                request.watcher(assembly.so_far)
            except TimeoutError:
                late = NoReply if streams else NotYet
                raise late("unavailable", f"no first token in {patience:g} s") from None
            finally:
                if time.monotonic() - began > patience / 2:
                    self._slow_until = time.monotonic() + SLOW_SECONDS

    def _body(self, request: ModelRequest) -> Json:
        is_chat = self.role == "chat"
        messages = [as_sent(each, self._source, is_chat_model=is_chat) for each in request.messages]
        body = {"model": self.settings.model, "messages": messages} | self._preset.fields
        if request.tools:
            body |= {"tools": request.tools} | self._preset.fields_with_tools
        if self._streams(request):
            body |= {"stream": True, "stream_options": {"include_usage": True}}
            body |= self._preset.fields_when_streaming
        if request.json:
            body |= {"response_format": {"type": "json_object"}}
        body |= {"max_tokens": request.max_tokens} if request.max_tokens else {}
        if self._preset.needs_reasoning or self.settings.model.startswith("deepseek"):
            is_off = (body | self.settings.extra).get("thinking") == {"type": "disabled"}
            return with_reasoning("" if is_off else NO_THOUGHT, body)
        has_thought = any("reasoning_content" in message for message in messages)
        return with_reasoning("", body) if has_thought else body

    def _streams(self, request: ModelRequest) -> bool:
        """A stream costs more CPU. It is used for a watcher, or to tell if a slow model lives."""
        is_long = request.json or request.role == "vision"
        is_slow = is_long or time.monotonic() < self._slow_until
        return bool(request.watcher) or (is_slow and request.role != "router")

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
        with _as_model_errors():
            try:
                async with self._connection.slots, asyncio.timeout(self._seconds):
                    yield
            except TimeoutError:
                raise NoReply("unavailable", f"no reply in {self._seconds:g} s") from None


@contextmanager
def _as_model_errors() -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # a broken socket, or a body that is not what it should be
        detail = storable(without_url_secrets(f"{type(error).__name__}: {error}"))
        raise ModelError("unavailable", shortened(detail, MAX_DETAIL_CHARS)) from None


def _count(reported: object, *path: str) -> int:
    """The count at that path in a provider's JSON, or 0 if there is none."""
    for key in path:
        reported = reported.get(key) if isinstance(reported, dict) else None
    return max(reported, 0) if isinstance(reported, int) else 0


def _estimated_tokens(request: ModelRequest) -> int:
    texts = (message.get("content") for message in request.messages)
    return sum(len(text) for text in texts if isinstance(text, str)) // CHARS_PER_TOKEN


def _checked(body: object) -> Json:
    if not isinstance(body, dict):
        raise ModelError("unavailable", "the answer is not JSON; check base_url")
    if body.get("error") or _count(body, "base_resp", "status_code"):  # the latter is MiniMax's
        raise Refusal(None, body.get("error") or body["base_resp"])
    return body
