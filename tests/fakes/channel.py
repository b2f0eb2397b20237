"""A channel with no platform behind it, for tests of everything else."""

import inspect
from collections import deque
from typing import Any

from gateway.channels.base import Capabilities, Channel, ChannelSettings
from gateway.messages import Blob


class FakeChannel(Channel):
    def __init__(self, port, settings):
        super().__init__(port)
        self.capabilities = settings.capabilities
        self._wire = settings.wire

    def render(self, markdown):
        size = self._wire.part_chars
        return [markdown[start : start + size] for start in range(0, len(markdown), size)]

    async def send(self, message):
        self._wire.tried.append(message)
        fault = self._wire.faults.popleft() if self._wire.faults else None
        if isinstance(fault, Exception):
            raise fault
        if inspect.iscoroutinefunction(fault):
            await fault()
        self._wire.sent.append(message)
        return f"sent-{len(self._wire.sent)}"

    async def download(self, media, max_bytes):
        content = self._wire.uploads[media.source["upload"]]
        if isinstance(content, Exception):
            raise content
        return Blob(media.name, content, media.kind)

    async def show_progress(self, to, draft):
        async for text in draft.updates(every=0.01):
            self._wire.drafts.append(text)
            if not draft.live:
                await draft.shown_in({"card": len(self._wire.drafts)})


class Wire:
    """The far side of a fake channel, which outlives a restart of the gateway."""

    def __init__(self):
        self.sent, self.tried, self.drafts, self.uploads = [], [], [], []
        self.faults = deque()  # for the next sends: an exception, an async function, or None
        self.part_chars = 100_000


class FakeChannelSettings(ChannelSettings):
    type: str = "test"
    capabilities: Capabilities
    wire: Any

    def build(self, port):
        return FakeChannel(port, self)


def fake_channel(name="test", **capabilities):
    able = Capabilities(**{"max_file_bytes": 20 << 20, "buttons": True} | capabilities)
    return FakeChannelSettings(name=name, capabilities=able, wire=Wire())
