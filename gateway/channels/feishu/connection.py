"""The long connection: protobuf frames over a WebSocket."""

import asyncio
import base64
import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import aiohttp
from yarl import URL

from gateway.channels.base import RetryLater
from gateway.channels.feishu.api import Api
from gateway.channels.feishu.inbound import Event
from gateway.channels.feishu.sdk import imported_alone
from gateway.channels.health import NeedsOperator
from gateway.channels.payloads import MALFORMED
from gateway.channels.port import Port
from gateway.channels.sockets import Arrival, Socket, acknowledging, connected
from tools.tasks import running
from tools.text import Json, compact_json

CONTROL = 0  # a frame's method; any other frame carries an event
PING_SECONDS = 120  # until Feishu names another interval
FRAGMENT_SECONDS = 30
MAX_FRAGMENTS = 256  # held at once

log = logging.getLogger(__name__)


@cache
def frame_types() -> tuple[Any, type[Exception]]:
    """The SDK's Frame, and the error that its parser raises."""
    names = "lark_oapi.ws.pb.pbbp2_pb2", "lark_oapi.ws.pb.google.protobuf.message"
    with imported_alone(*names) as (frames, protobuf):
        for message in (frames.Frame, frames.Header):
            message.DESCRIPTOR.GetOptions()  # its first call imports, which later loads the SDK
        return frames.Frame, protobuf.DecodeError


@dataclass
class Fragments:
    """A large event comes in several frames, in any order, cut at any byte."""

    _held: dict[tuple[str, int], tuple[float, bytes]] = field(default_factory=dict)

    def joined(self, headers: dict[str, str], payload: bytes) -> bytes | None:
        total = int(headers.get("sum") or 1)
        if total <= 1:
            return payload
        if total > MAX_FRAGMENTS:
            raise ValueError("too many fragments")
        event, now = headers["message_id"], time.monotonic()
        newest = list(self._held.items())[1 - MAX_FRAGMENTS :]
        self._held = {key: held for key, held in newest if held[0] > now}
        self._held[event, int(headers["seq"])] = now + FRAGMENT_SECONDS, payload
        keys = [(event, place) for place in range(total)]
        if not all(key in self._held for key in keys):
            return None
        return b"".join(self._held.pop(key)[1] for key in keys)


class Connection:
    def __init__(self, port: Port, api: Api, read: Callable[[Json], Event]) -> None:
        self._port = port
        self._api = api
        self._read = read
        self._frame, self._decode_error = frame_types()
        self._fragments = Fragments()
        self._ping_seconds: float = PING_SECONDS

    async def run(self) -> None:
        found = await self._api.with_credentials("/callback/ws/endpoint", "AppID", "AppSecret")
        url = found["data"]["URL"]
        self._configure(found["data"].get("ClientConfig") or {})
        try:
            async with (
                connected(self._port.http, url) as socket,
                running(self._keep_pinging(socket, int(URL(url).query.get("service_id", 0)))),
            ):
                self._port.health.report("up")
                await self._listen(socket)
        except RetryLater as error:
            raise _explained(error) from None

    async def _listen(self, socket: Socket) -> None:
        async with acknowledging(self._port) as arrivals:
            async for received in socket:
                try:
                    arrival = self._arrival(socket, received.data)
                except (self._decode_error, *MALFORMED) as error:
                    log.warning("a frame from Feishu was unreadable: %s", type(error).__name__)
                    continue
                if arrival:
                    await arrivals.put(arrival)

    def _arrival(self, socket: Socket, data: bytes) -> Arrival | None:
        frame = self._frame.FromString(data)
        if frame.method == CONTROL:
            self._configure(json.loads(frame.payload or "{}"))
            return None
        headers = {header.key: header.value for header in frame.headers}
        if (payload := self._fragments.joined(headers, frame.payload)) is None:
            return None
        event = self._read(json.loads(payload))
        acknowledge = partial(_acknowledge, socket, frame, event.answer, time.monotonic())
        return Arrival(event.message, acknowledge, event.due_in)

    def _configure(self, config: Json) -> None:
        self._ping_seconds = max(config.get("PingInterval") or self._ping_seconds, 1)

    async def _keep_pinging(self, socket: Socket, service: int) -> None:
        ping = self._frame(SeqID=0, LogID=0, service=service, method=CONTROL)
        ping.headers.add(key="type", value="ping")
        with suppress(ConnectionError):
            while True:
                await socket.send_bytes(ping.SerializeToString())
                await asyncio.sleep(self._ping_seconds)


async def _acknowledge(socket: Socket, frame: Any, answer: Json, began: float) -> None:
    data = {"data": base64.b64encode(compact_json(answer).encode()).decode()} if answer else {}
    frame.payload = compact_json({"code": 200, **data}).encode()
    frame.headers.add(key="biz_rt", value=str(round((time.monotonic() - began) * 1000)))
    await socket.send_bytes(frame.SerializeToString())


def _explained(error: RetryLater) -> Exception:
    refusal = error.__cause__
    if isinstance(refusal, aiohttp.WSServerHandshakeError) and refusal.headers:
        if refusal.headers.get("handshake-autherrcode") == "1000040350":
            fix = "the app has too many connections; stop other programs that use it"
            return NeedsOperator(fix, retry_after=30)
        if refusal.headers.get("handshake-status") == "403":
            return NeedsOperator("Feishu forbids the long connection; only self-built apps have it")
    return error
