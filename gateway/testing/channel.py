"""A channel with no platform behind it."""

import inspect
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

from gateway.channels.base import Capabilities, Channel, ChannelSettings
from gateway.channels.draft import Draft
from gateway.channels.port import Port
from gateway.messages import Address, Blob, Media, Outgoing


@dataclass
class Wire:
    """The far side of a fake channel, which outlives a restart of the gateway."""

    sent: list[Outgoing] = field(default_factory=list)
    tried: list[Outgoing] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    uploads: list[bytes | Exception] = field(default_factory=list)
    # For the next sends: an exception, an async function, or None.
    faults: deque[object] = field(default_factory=deque)
    part_chars: int = 100_000


class FakeChannel(Channel):
    def __init__(self, port: Port, settings: "FakeChannelSettings") -> None:
        super().__init__(port)
        self.capabilities = settings.capabilities
        self._wire: Wire = settings.wire

    def render(self, markdown: str) -> list[str]:
        size = self._wire.part_chars
        return [markdown[start : start + size] for start in range(0, len(markdown), size)]

    async def send(self, message: Outgoing) -> str:
        self._wire.tried.append(message)
        fault = self._wire.faults.popleft() if self._wire.faults else None
        if isinstance(fault, Exception):
            raise fault
        if inspect.iscoroutinefunction(fault):
            await fault()
        self._wire.sent.append(message)
        return f"sent-{len(self._wire.sent)}"

    async def download(self, media: Media, max_bytes: int) -> Blob:
        content: bytes | Exception = self._wire.uploads[media.source["upload"]]
        if isinstance(content, Exception):
            raise content
        return Blob(media.name, content, media.kind)

    async def show_progress(self, to: Address, draft: Draft) -> None:
        async for text in draft.updates(every=0.01):
            self._wire.drafts.append(text)
            if not draft.live:
                await draft.shown_in({"card": len(self._wire.drafts)})


class FakeChannelSettings(ChannelSettings):
    type: str = "test"
    capabilities: Capabilities
    wire: Any

    def build(self, port: Port) -> FakeChannel:
        return FakeChannel(port, self)


def fake_channel(name: str = "test", **capabilities: Any) -> FakeChannelSettings:
    able = replace(Capabilities(max_file_bytes=20 << 20, buttons=True), **capabilities)
    return FakeChannelSettings(name=name, capabilities=able, wire=Wire())
