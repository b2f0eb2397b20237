"""The bot's one connection: subscribing, pinging and taking in callbacks."""

import asyncio
from contextlib import aclosing, suppress
from functools import partial

from gateway.channels.base import RetryLater
from gateway.channels.health import NeedsOperator
from gateway.channels.port import Port
from gateway.channels.sockets import Arrival, Arrivals, acknowledging, connected
from gateway.channels.wechat import texts
from gateway.channels.wechat.wecom.inbound import Callback, incoming
from gateway.channels.wechat.wecom.link import BUSY, TOO_OFTEN, Link, Refused
from gateway.channels.wechat.wecom.settings import WeComSettings
from tools.tasks import running

PING_SECONDS = 30
SUBSCRIBE_PAUSE_SECONDS = 5  # after subscribing was rate limited

_DISPLACED = "another program has connected as this bot; stop that one, then restart jobgate"


class Connection:
    def __init__(self, port: Port, settings: WeComSettings) -> None:
        self.link: Link | None = None  # while it is subscribed
        self._port = port
        self._settings = settings

    async def run(self) -> None:
        port, url = self._port, self._settings.base_url
        async with acknowledging(port) as arrivals, connected(port.http, url) as socket:
            link = Link(socket)
            async with running(self._read(link, arrivals)) as reading:
                await self._subscribe(link)
                try:
                    self.link = link
                    port.health.report("up")
                    async with running(_keep_pinging(link)):
                        displaced = await reading
                finally:
                    self.link = None
        if displaced:  # coming back would have the two programs evict each other for ever
            raise NeedsOperator(_DISPLACED, retry_after=None)

    async def check(self) -> None:
        """Subscribing would displace a running gateway, so only the address is tried."""
        async with connected(self._port.http, self._settings.base_url):
            pass

    async def _subscribe(self, link: Link) -> None:
        secret = self._settings.secret.get_secret_value()
        try:
            await link.request(
                "aibot_subscribe", {"bot_id": self._settings.bot_id, "secret": secret}
            )
        except Refused as error:
            if error.code in (*TOO_OFTEN, *BUSY):
                raise RetryLater(str(error), after=SUBSCRIBE_PAUSE_SECONDS) from None
            raise NeedsOperator(f"{error}; check bot_id and secret") from None

    async def _read(self, link: Link, arrivals: Arrivals) -> bool:
        """Says whether it ended because another connection took this one's place."""
        async with aclosing(link.callbacks()) as frames:
            async for frame in frames:
                if (callback := Callback.read(frame.body)) is None:
                    continue
                event, req_id = callback.event.eventtype, frame.headers.req_id
                if event == "disconnected_event":
                    return True
                if event == "enter_chat":
                    await arrivals.put(Arrival(None, partial(_welcome, link, req_id)))
                elif message := incoming(callback, self._settings, req_id):
                    await arrivals.put(Arrival(message, _no_acknowledgement))
        return False


async def _keep_pinging(link: Link) -> None:
    """A ping that fails closes the link, which ends the reading."""
    with suppress(Refused, RetryLater):
        while True:
            await asyncio.sleep(PING_SECONDS)
            await link.request("ping")
    await link.close()


async def _welcome(link: Link, req_id: str) -> None:
    greeting = {"msgtype": "text", "text": {"content": texts.WELCOME}}
    await link.tell("aibot_respond_welcome_msg", greeting, req_id)


async def _no_acknowledgement() -> None:
    """The protocol has none for a message."""
