"""The webhook, and the race against WeChat's deadline: five seconds, and three tries."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from gateway.channels.port import Port
from gateway.channels.records import AWAITED_UNTIL, PAGE_JOINER, Page, Pickup, Renderer
from gateway.channels.webhooks import read_body
from gateway.channels.wechat import texts
from gateway.channels.wechat.mp.envelope import Envelope
from gateway.channels.wechat.mp.inbound import Callback, incoming
from gateway.messages import Address
from tools.store.database import StoreUnavailable

PAGE_BYTES = 1960  # of 2,048, which leaves room for a closing line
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
    renderer: Renderer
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
        goes_on = not message.tapped and message.text.strip(' \n。.!！“”"') in texts.GO_ON
        pickup = Pickup(self.renderer, PAGE_BYTES, began + WAIT_SECONDS, turns_page=goes_on)
        try:
            page = await self.port.records.pick_up(message, pickup)
        except StoreUnavailable:
            raise web.HTTPServiceUnavailable from None
        return await self._answer(_Try(request, callback, began), page)

    async def _answer(self, this: _Try, page: Page) -> web.StreamResponse:
        may_push = partial(self.may_push, this.callback.sender, PROBE_SECONDS)
        if page.settled:
            if not page.text:
                return _nothing()
            must_ask = page.more_held or (page.more and not await may_push())
            return await self._respond(this, page, texts.MORE if must_ask else "")
        if await may_push():
            return _nothing()
        if this.began - page.first_at > LAST_TRY_SECONDS:
            return await self._respond(this, page, texts.STILL_THINKING)
        # Silence earns another try, and so another five seconds.
        await asyncio.sleep(this.began + DROPPED_SECONDS - time.time())
        raise web.HTTPServiceUnavailable

    async def _respond(self, this: _Try, page: Page, closing: str) -> web.StreamResponse:
        """The page is recorded as sent only once it has left, and in time."""
        if time.time() > this.began + LATEST_SECONDS:
            raise web.HTTPServiceUnavailable
        text = PAGE_JOINER.join(filter(None, (page.text, closing)))
        xml = self.envelope.reply(this.callback, text)
        response = web.Response(text=xml, content_type="application/xml")
        try:
            await response.prepare(this.request)
            await response.write_eof()
        except ConnectionError:
            return response
        await page.mark_sent()
        return response


def _nothing() -> web.Response:
    return web.Response(text="success")
