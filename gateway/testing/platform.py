"""The base of a stand-in for a chat platform, which the channels' contract suite drives."""

import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from gateway.testing.server import FakeServer
from gateway.testing.waiting import until
from tools.text import Json

Fault = int | Callable[[web.Request, Handler], Awaitable[web.StreamResponse]]

serial = itertools.count(1)


@dataclass
class Sent:
    """A user's message or tap."""

    id: str
    user: str
    group: str = ""
    mention: bool = True
    acked: bool = False
    deliveries: int = 0

    @property
    def chat(self) -> str:
        return self.group or self.user


@dataclass
class Reply:
    """A message of the bot's, as its reader sees it at this moment."""

    text: str = ""
    file: tuple[str, bytes] | None = None
    kind: str = ""  # in the platform's words
    streaming: bool = False
    raw: Any = None
    buttons: Json = field(default_factory=dict)  # by label, whatever a tap on it needs


class FakePlatform(FakeServer):
    """A subclass gives `routes`, `credentials`, `user_id`, `deliver` and the two bodies.

    Its sending route calls `next_fault()` first, and adds what it shows to `replies`.
    """

    type = ""  # of the channel
    credentials: Json  # the channel's settings, besides `base_url`
    text_bytes = 2048  # the most that one message holds
    has_groups = True
    has_buttons = True
    takes_files = True  # from users
    sends_files = True  # to users
    audits = True  # it refuses a text that `is_forbidden`, with a code of its own
    acknowledges = True  # else a message counts as acknowledged once it is on the wire

    def __init__(self, name: str | None = None) -> None:
        self.name = name or self.type
        self.replies: dict[str, list[Reply]] = defaultdict(list)  # by user, or by group
        self.calls: Counter[str] = Counter()  # by method and route
        self.refusals: list[object] = []  # codes of the calls that were refused
        self.tokens: set[str] = set()
        self.send_faults: deque[Any] = deque()  # for the next sends: "error" or "rate limit"
        self.forbidden: str | None = None
        self.gateway_url = ""  # where a platform that calls back finds the gateway
        self._faults: list[tuple[str, Fault]] = []

    @property
    def settings(self) -> Json:
        """The channel's entry in the configuration."""
        return {"type": self.type, "name": self.name, "base_url": self.url, **self.credentials}

    def user_id(self, user: str) -> str:
        """The id by which the gateway knows the user."""
        raise NotImplementedError

    def text_body(self, text: str, sent: Sent) -> Json:
        raise NotImplementedError

    def file_body(self, name: str, content: bytes) -> Json:
        raise NotImplementedError

    async def deliver(self, sent: Sent, body: Json) -> None:
        """Hand the message to the gateway, and return. Repeat it until it is acknowledged."""
        raise NotImplementedError

    async def deliver_tap(self, sent: Sent, reply: Reply, label: str) -> None:
        """By default, a button makes the user's app send its text."""
        await self.deliver(sent, self.text_body(reply.buttons[label], sent))

    async def drop_connections(self) -> None:
        """Nothing to do for a platform that only calls back."""

    def expire_tokens(self) -> None:
        self.tokens.clear()

    async def say(self, user: str, text: str, **options: Any) -> Sent:
        sent = _sent(user, **options)
        await self.deliver(sent, self.text_body(text, sent))
        return sent

    async def say_file(self, user: str, name: str, content: bytes, **options: Any) -> Sent:
        return await self.say_raw(user, self.file_body(name, content), **options)

    async def say_raw(self, user: str, body: Json, **options: Any) -> Sent:
        """`body` is laid over the platform's own fields of a message."""
        sent = _sent(user, **options)
        await self.deliver(sent, body)
        return sent

    async def tap(self, user: str, reply: Reply, label: str, **options: Any) -> Sent:
        sent = _sent(user, **options)
        await self.deliver_tap(sent, reply, label)
        return sent

    def texts(self, chat: str) -> list[str]:
        return [reply.text for reply in self.replies[chat] if not reply.file]

    async def answer(self, chat: str, containing: str = "") -> Reply:
        """Wait for a finished reply that contains the text."""

        def found() -> Reply | None:
            done = (reply for reply in self.replies[chat] if not reply.streaming)
            return next((reply for reply in done if containing in reply.text), None)

        reply: Reply = await until(found)
        return reply

    def intercept(self, route: str, fault: Fault, times: int = 1) -> None:
        """For the next calls whose "METHOD /path" contains `route`.

        `fault` is an HTTP status, or an async function of the request and its handler.
        """
        self._faults += [(route, fault)] * times

    def stop_intercepting(self) -> None:
        self._faults.clear()

    def next_fault(self) -> Any:
        """For "error", it raises the HTTP 500 itself."""
        fault = self.send_faults.popleft() if self.send_faults else None
        if fault == "error":
            raise web.HTTPInternalServerError
        return fault

    def is_forbidden(self, text: str) -> bool:
        return self.forbidden is not None and self.forbidden in text

    def new_token(self) -> str:
        self.tokens.add(token := f"token-{next(serial)}")
        return token

    def middlewares(self) -> list[Middleware]:
        @web.middleware
        async def observe(request: web.Request, handler: Handler) -> web.StreamResponse:
            resource = request.match_info.route.resource
            self.calls[f"{request.method} {resource.canonical if resource else request.path}"] += 1
            called = f"{request.method} {request.path}"
            if (found := next((f for f in self._faults if f[0] in called), None)) is None:
                return await handler(request)
            self._faults.remove(found)
            _, fault = found
            return await fault(request, handler) if callable(fault) else web.Response(status=fault)

        return [observe]


def _sent(user: str, message_id: str | None = None, **options: Any) -> Sent:
    return Sent(message_id or f"m{next(serial)}", user, **options)
