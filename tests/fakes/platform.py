"""What every stand-in for a platform offers, to the contract suite and to a real process alike."""

import asyncio
import itertools
import random
from collections import Counter, defaultdict, deque
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pkgutil import resolve_name

from aiohttp import web

from tests.fakes.server import FakeServer
from tests.support import until

PLATFORMS = {
    "feishu": "tests.fakes.feishu:FakeFeishu",
    "feishu_webhook": "tests.fakes.feishu:FakeFeishuWebhook",
    "dingtalk": "tests.fakes.dingtalk:FakeDingTalk",
    "wechat": "tests.fakes.ilink:FakeILink",
    "wechat_mp": "tests.fakes.official_account:FakeOfficialAccount",
    "wecom": "tests.fakes.wecom:FakeWeCom",
}

serial = itertools.count(1)


def platform_type(name):
    return resolve_name(PLATFORMS[name])


@dataclass
class Sent:
    """A user's message."""

    id: str
    user: str
    group: str = ""
    mention: bool = True
    acked: bool = False
    deliveries: int = 0

    @property
    def chat(self):
        return self.group or self.user


@dataclass
class Reply:
    """A message of the bot's, as its reader sees it at this moment."""

    text: str = ""
    file: tuple[str, bytes] | None = None
    kind: str = ""  # in the platform's words
    streaming: bool = False
    raw: object = None
    buttons: dict = field(default_factory=dict)  # by label, whatever a tap on it needs


class FakePlatform(FakeServer):
    """A subclass gives `routes`, `credentials`, `user_id`, `deliver` and the two bodies.

    Its sending route calls `next_fault()` first, and its tokens are those in `tokens`.
    """

    type = ""
    text_bytes = 2048  # the most that one message holds
    has_groups = True
    takes_files = True  # from users
    sends_files = True  # to users
    has_buttons = True
    audits = True  # it has a code for a text that it will not pass on
    acknowledges = True  # else a message counts as acknowledged once it is on the wire

    def __init__(self, name=None):
        self.name = name or self.type
        self.replies = defaultdict(list)  # by user, or by group
        self.calls = Counter()  # by method and route
        self.refusals = []  # codes of the calls that were refused
        self.tokens = set()
        self.send_faults = deque()  # for the next sends: "error" (HTTP 500) or "rate limit"
        self.gateway_url = ""  # where a platform that calls back finds the gateway
        self.forbidden = None  # a text that the platform's audit refuses
        self._faults = []

    @property
    def settings(self):
        """The channel's entry in the configuration."""
        return {"type": self.type, "name": self.name, "base_url": self.url, **self.credentials}

    def user_id(self, user):
        """The id by which the gateway knows the user."""
        raise NotImplementedError

    def text_body(self, text, sent):
        raise NotImplementedError

    def file_body(self, name, content):
        raise NotImplementedError

    async def deliver(self, sent, body):
        """Without waiting for the acknowledgement, and again until that comes."""
        raise NotImplementedError

    async def deliver_tap(self, sent, reply, label):
        """By default, a button makes the user's app send its text."""
        await self.deliver(sent, self.text_body(reply.buttons[label], sent))

    async def drop_connections(self):
        """Nothing to do for a platform that only calls back."""

    def expire_tokens(self):
        self.tokens.clear()

    async def say(self, user, text, **options):
        sent = self._sent(user, **options)
        await self.deliver(sent, self.text_body(text, sent))
        return sent

    async def say_file(self, user, name, content, **options):
        return await self.say_raw(user, self.file_body(name, content), **options)

    async def say_raw(self, user, body, **options):
        """`body` is laid over the platform's own fields of a message."""
        sent = self._sent(user, **options)
        await self.deliver(sent, body)
        return sent

    async def tap(self, user, reply, label, **options):
        sent = self._sent(user, **options)
        await self.deliver_tap(sent, reply, label)
        return sent

    def texts(self, chat):
        return [reply.text for reply in self.replies[chat] if not reply.file]

    async def answer(self, chat, containing=""):
        """Wait for a finished reply that contains the text."""

        def found():
            done = (reply for reply in self.replies[chat] if not reply.streaming)
            return next((reply for reply in done if containing in reply.text), None)

        return await until(found)

    def intercept(self, route, fault, times=1):
        """For the next calls whose "METHOD /path" contains `route`.

        `fault` is an HTTP status, or an async function of the request and its handler.
        """
        self._faults += [(route, fault)] * times

    def stop_intercepting(self):
        self._faults.clear()

    def next_fault(self):
        """Raises the HTTP 500 itself."""
        fault = self.send_faults.popleft() if self.send_faults else None
        if fault == "error":
            raise web.HTTPInternalServerError
        return fault

    def is_forbidden(self, text):
        return self.forbidden is not None and self.forbidden in text

    def new_token(self):
        self.tokens.add(token := f"token-{next(serial)}")
        return token

    def middlewares(self):
        @web.middleware
        async def observe(request, handler):
            resource = request.match_info.route.resource
            self.calls[f"{request.method} {resource.canonical if resource else request.path}"] += 1
            called = f"{request.method} {request.path}"
            if (found := next((f for f in self._faults if f[0] in called), None)) is None:
                return await handler(request)
            self._faults.remove(found)
            _, fault = found
            return await fault(request, handler) if callable(fault) else web.Response(status=fault)

        return [observe]

    def _sent(self, user, message_id=None, **options):
        return Sent(message_id or f"m{next(serial)}", user, **options)


class PushPlatform(FakePlatform):
    """An event goes to one of the open sockets, and to another if that closes before the ack."""

    def __init__(self, name=None):
        super().__init__(name)
        self.sockets = []
        self.connections = 0  # ever made
        self._unacked = {}  # key -> the message and its frames
        self._carriers = {}  # key -> socket
        self._orphans = asyncio.Event()
        self._choice = random.Random(0).choice

    async def __aenter__(self):
        self._redelivery = asyncio.create_task(self._keep_redelivering())
        return await super().__aenter__()

    async def __aexit__(self, *_):
        self._redelivery.cancel()
        await super().__aexit__()

    async def drop_connections(self):
        for socket in list(self.sockets):
            await socket.close(code=1001)

    @asynccontextmanager
    async def accepted(self, request):
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        self.sockets.append(socket)
        self.connections += 1
        self._orphans.set()
        try:
            yield socket
        finally:
            self.retire(socket)

    def retire(self, socket):
        """Deliver nothing more on it."""
        if socket in self.sockets:
            self.sockets.remove(socket)
            self._orphans.set()

    async def push(self, key, sent, *frames):
        self._unacked[key] = sent, frames
        if self._orphans.is_set():  # older ones go first
            await self._redeliver()
        else:
            await self._transmit(key)

    def acknowledged(self, key):
        self._carriers.pop(key, None)
        if key in self._unacked:
            self._unacked.pop(key)[0].acked = True

    async def _keep_redelivering(self):
        while await self._orphans.wait():
            await self._redeliver()

    async def _redeliver(self):
        self._orphans.clear()
        for key in list(self._unacked):
            await self._transmit(key)

    async def _transmit(self, key):
        if key not in self._unacked or not self.sockets or self._carriers.get(key) in self.sockets:
            return
        sent, frames = self._unacked[key]
        socket = self._carriers[key] = self._choice(self.sockets)
        sent.deliveries += 1
        with suppress(ConnectionError):
            for frame in frames:
                await (socket.send_str if isinstance(frame, str) else socket.send_bytes)(frame)
