"""The stand-ins of the built-in channels, and the base of those that push over a socket."""

import asyncio
import random
from contextlib import asynccontextmanager, suppress
from pkgutil import resolve_name

from aiohttp import web

from gateway.testing.platform import FakePlatform

PLATFORMS = {
    "feishu": "tests.fakes.feishu:FakeFeishu",
    "feishu_webhook": "tests.fakes.feishu:FakeFeishuWebhook",
    "dingtalk": "tests.fakes.dingtalk:FakeDingTalk",
    "wechat": "tests.fakes.ilink:FakeILink",
    "wechat_mp": "tests.fakes.official_account:FakeOfficialAccount",
    "wecom": "tests.fakes.wecom:FakeWeCom",
}


def platform_type(name):
    return resolve_name(PLATFORMS[name])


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
