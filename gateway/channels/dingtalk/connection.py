"""Stream mode: JSON frames over a WebSocket."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from dingtalk_stream import AckMessage, CallbackMessage
from yarl import URL

from gateway.channels.dingtalk.api import Api
from gateway.channels.payloads import MALFORMED
from gateway.channels.port import Port
from gateway.channels.sockets import Arrival, Socket, acknowledging, connected
from gateway.messages import Incoming
from tools.text import Json

MESSAGES = "/v1.0/im/bot/messages/get"

log = logging.getLogger(__name__)


async def listen(port: Port, api: Api, read: Callable[[Json], Incoming | None]) -> None:
    """Ends at a `disconnect` frame: the socket stays open a while, but nothing more comes."""
    subscriptions = [{"type": "CALLBACK", "topic": MESSAGES}]
    opened = await api.with_credentials(
        "gateway/connections/open", "clientId", "clientSecret", subscriptions=subscriptions
    )
    url = URL(opened["endpoint"]).update_query(ticket=opened["ticket"])
    async with connected(port.http, str(url)) as socket, acknowledging(port) as arrivals:
        port.health.report("up")
        async for received in socket:
            try:
                frame = CallbackMessage.from_dict(json.loads(received.data))
                topic = frame.headers.topic
                message = read(frame.data) if topic == MESSAGES else None
            except MALFORMED as error:
                log.warning("a frame from DingTalk was unreadable: %s", type(error).__name__)
                continue
            if topic == "disconnect":
                return
            if topic == "ping":  # at once, however long the messages before it take to store
                with suppress(ConnectionError):
                    await _acknowledge(socket, frame, frame.data)
            else:
                acknowledge = partial(_acknowledge, socket, frame, {"response": None})
                await arrivals.put(Arrival(message, acknowledge))


async def _acknowledge(socket: Socket, frame: Any, data: Json) -> None:
    ack = AckMessage()
    ack.code, ack.message, ack.data = ack.STATUS_OK, "OK", data
    ack.headers.message_id = frame.headers.message_id
    ack.headers.content_type = ack.headers.CONTENT_TYPE_APPLICATION_JSON
    await socket.send_json(ack.to_dict())
