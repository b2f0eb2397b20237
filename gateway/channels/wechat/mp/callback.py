"""The webhook, and the race against WeChat's deadline: five seconds, and three tries."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from gateway.channels.port import Port
from gateway.channels.webhooks import read_body
from gateway.channels.wechat import texts
from gateway.channels.wechat.mp.envelope import Envelope
from gateway.channels.wechat.mp.inbound import Callback, incoming
from gateway.engine import passive
from gateway.engine.delivery import record
from gateway.engine.outbox import AWAITED_UNTIL, delivery_topic
from gateway.engine.passive import Arrival, Page
from gateway.messages import Address
from tools.store.database import StoreUnavailable
from tools.tasks import set_within

WAIT_SECONDS = 3.5  # for the answer
PROBE_SECONDS = 0.8  # then, to learn whether it could be pushed
LATEST_SECONDS = 4.7  # a response that leaves later may never be shown
AWAITED_SECONDS = 5.0  # for which delivery leaves the answer alone
DROPPED_SECONDS = 6.0  # by when WeChat has hung up
LAST_TRY_SECONDS = 7.5  # a try that comes this long after the first is the third


@dataclass(frozen=True)
class _Try:
    request: web.Request
    callback: Callback
    began: float


@dataclass(frozen=True)
class Webhook:
    port: Port
    envelope: Envelope
    render: passive.Render
    may_push: Callable[[str, float], Awaitable[bool]]  # to whom, and the seconds to find out

    async def verify(self, request: web.Request) -> web.Response:
        self.envelope.verify(request.query)
        echo = request.query.get("echostr", "").encode(errors="replace")
        return web.Response(body=echo, content_type="text/plain")

    async def receive(self, request: web.Request) -> web.StreamResponse:
        began = time.time()
        self.envelope.verify(request.query)
        callback = self.envelope.open(request.query, await read_body(request))
        route = {AWAITED_UNTIL: began + AWAITED_SECONDS, "message": callback.id}
        address = Address(self.port.name, callback.sender, route=route)
        if (message := incoming(callback, address)) is None:
            return _nothing()
        news, session_id = asyncio.Event(), address.session_id
        database, topic = self.port.database, delivery_topic(self.port.name)
        try:
            with database.listening(topic, lambda lane: news.set() if lane == session_id else None):
                arrival = await database.write(partial(passive.arrive, self.port, message))
                page = await self._await_page(arrival, news, began + WAIT_SECONDS)
        except StoreUnavailable:
            raise web.HTTPServiceUnavailable from None
        return await self._answer(_Try(request, callback, began), arrival, page)

    async def _await_page(self, arrival: Arrival, news: asyncio.Event, until: float) -> Page:
        look = partial(passive.next_page, arrival, self.render)
        if not arrival.queued:
            news.set()
        while True:
            in_time = await set_within(news, until - time.time())
            news.clear()
            page = await self.port.database.read(look)
            if page.settled or not in_time or time.time() > until:
                return page

    async def _answer(self, this: _Try, arrival: Arrival, page: Page) -> web.StreamResponse:
        may_push = partial(self.may_push, this.callback.sender, PROBE_SECONDS)
        if page.settled:
            if not page.parts:
                return _nothing()
            must_ask = "held" in page.left or (page.left and not await may_push())
            return await self._respond(this, page, texts.MORE if must_ask else "")
        if await may_push():
            return _nothing()
        if this.began - arrival.first_at > LAST_TRY_SECONDS:
            return await self._respond(this, page, texts.STILL_THINKING)
        # Silence earns another try, and so another five seconds.
        await asyncio.sleep(this.began + DROPPED_SECONDS - time.time())
        raise web.HTTPServiceUnavailable

    async def _respond(self, this: _Try, page: Page, closing: str) -> web.StreamResponse:
        """The page is recorded as sent only once it has left, and in time."""
        if time.time() > this.began + LATEST_SECONDS:
            raise web.HTTPServiceUnavailable
        text = passive.JOINER.join(filter(None, (page.text, closing)))
        xml = self.envelope.reply(this.callback, text)
        response = web.Response(text=xml, content_type="application/xml")
        try:
            await response.prepare(this.request)
            await response.write_eof()
        except ConnectionError:
            return response
        if page.parts:
            await record(self.port.database, partial(passive.mark_sent, page))
        return response


def _nothing() -> web.Response:
    return web.Response(text="success")
