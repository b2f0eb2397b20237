"""One socket, on which each command is acknowledged under its `req_id`."""

import asyncio
import json
import secrets
from collections.abc import AsyncGenerator
from contextlib import suppress

from aiohttp import WSMsgType
from pydantic import Field

from gateway.channels.base import RetryLater
from gateway.channels.payloads import Payload
from gateway.channels.sockets import Socket
from tools.text import Json, compact_json, shortened

ACK_SECONDS = 10

TOO_OFTEN = (45009, 45033, 846607)
BUSY = (-1, 6000)  # 6000: a frame came before the previous one was processed


class _Headers(Payload):
    req_id: str = ""


class Frame(Payload):
    cmd: str = ""
    headers: _Headers = _Headers()
    body: Json = Field(default_factory=dict)
    errcode: int = 0
    errmsg: str = ""


class Refused(Exception):
    def __init__(self, ack: Frame) -> None:
        super().__init__(f"WeCom refused with {ack.errcode} {shortened(ack.errmsg, 100)}".strip())
        self.code = ack.errcode


class Link:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self._waiting: dict[str, asyncio.Future[Frame | None]] = {}

    async def callbacks(self) -> AsyncGenerator[Frame, None]:
        """Until the socket closes. Requests are only answered while this is being read."""
        try:
            async for received in self._socket:
                if (frame := _frame(received.type, received.data)) is None:
                    continue
                if frame.cmd:
                    yield frame
                elif (waiting := self._waiting.get(frame.headers.req_id)) and not waiting.done():
                    waiting.set_result(frame)
        finally:
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_result(None)

    async def request(self, command: str, body: Json | None = None, req_id: str = "") -> Json:
        """Raises Refused or RetryLater."""
        req_id = req_id or secrets.token_hex(12)
        if req_id in self._waiting:
            raise RetryLater("an earlier frame of this reply is not yet acknowledged")
        waiting = self._waiting[req_id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(ACK_SECONDS):
                await self.tell(command, body, req_id)
                ack = await waiting
        except (TimeoutError, ConnectionError):
            ack = None
        finally:
            del self._waiting[req_id]
        if ack is None:
            await self.close()  # or a late acknowledgement would be taken for the next frame's
            raise RetryLater(f"WeCom did not acknowledge {command}")
        if ack.errcode:
            raise Refused(ack)
        return dict(ack.body)

    async def tell(self, command: str, body: Json | None, req_id: str) -> None:
        frame = {"cmd": command, "headers": {"req_id": req_id}}
        await self._socket.send_str(compact_json(frame | {"body": body} if body else frame))

    async def close(self) -> None:
        await self._socket.close()


def _frame(kind: WSMsgType, data: str | bytes) -> Frame | None:
    if kind in (WSMsgType.TEXT, WSMsgType.BINARY):
        with suppress(ValueError, RecursionError):
            return Frame.model_validate(json.loads(data))
    return None
