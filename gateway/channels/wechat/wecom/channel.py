"""The `wecom` channel: a reply as a stream while that is allowed, and all else as a push."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from gateway.channels import texts as channel_texts
from gateway.channels.base import (
    Capabilities,
    Cause,
    Channel,
    RetryLater,
    Undeliverable,
    WindowClosed,
)
from gateway.channels.draft import Draft
from gateway.channels.port import Port
from gateway.channels.rendering import Dialect, render, render_draft
from gateway.channels.urls import SuppliedUrls
from gateway.channels.wechat import texts
from gateway.channels.wechat.wecom import buttons, files
from gateway.channels.wechat.wecom.connection import Connection
from gateway.channels.wechat.wecom.link import BUSY, TOO_OFTEN, Link, Refused
from gateway.channels.wechat.wecom.settings import WeComSettings
from gateway.messages import Address, Blob, Media, Outgoing, digest
from tools.reply import Choice
from tools.store.files import MAX_FILE_BYTES
from tools.text import Json

DIALECT = Dialect("markdown", 20_480, tables=100)
STREAM_SECONDS = 300  # after 6 minutes, frames are refused or silently dropped
REFRESH_SECONDS = 1.0
MAX_REFRESHES = 12  # of one answer, in case they count towards a chat's 30 messages a minute

_UNSUBSCRIBED = 846609
_PASSING = (*TOO_OFTEN, *BUSY, _UNSUBSCRIBED)
_CAUSES: dict[int, Cause] = {40008: "format", 45002: "format"}


class WeCom(Channel):
    def __init__(self, port: Port, settings: WeComSettings) -> None:
        super().__init__(port)
        self.capabilities = Capabilities(
            streaming=True,
            max_file_bytes=MAX_FILE_BYTES,
            single_connection=True,
            buttons=settings.buttons,
        )
        self._connection = Connection(port, settings)
        self._urls = SuppliedUrls(port.http, [settings.base_url], port.guard)

    async def run(self) -> None:
        await self._connection.run()

    async def check(self) -> None:
        await self._connection.check()

    def render(self, markdown: str) -> list[str]:
        return render(markdown, DIALECT)

    def shows(self, choices: Sequence[Choice]) -> bool:
        return super().shows(choices) and len(choices) <= buttons.MAX_BUTTONS

    def with_room_for(self, choices: Sequence[Choice], parts: list[str]) -> list[str]:
        return [*parts, channel_texts.CHOOSE]

    def direct(self, address: Address) -> Address:
        """Without the route, by which a reply would go to the group."""
        return Address(address.channel, address.sender)

    async def download(self, media: Media, max_bytes: int) -> Blob:
        return await files.download(self._urls, media, max_bytes)

    async def send(self, message: Outgoing) -> str:
        if (link := self._connection.link) is None:
            raise RetryLater("not connected to WeCom")
        try:
            if message.file:
                await _push(link, message.to, await files.upload(link, message.file))
            elif not await _as_card_or_stream(link, message):
                markdown = {"content": self.listed(message)}
                await _push(link, message.to, {"msgtype": "markdown", "markdown": markdown})
        except Refused as error:
            if error.code == _UNSUBSCRIBED:
                await link.close()
            raise _failure(error, message.to) from None
        return ""

    async def show_progress(self, to: Address, draft: Draft) -> None:
        """A node that does not hold the socket shows nothing."""
        if not (self._connection.link and _stream_seconds_left(to) > 0):
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(_stream_seconds_left(to)):
                with suppress(Refused, RetryLater):
                    await self._refresh(to, draft)
                await draft.ends_within(STREAM_SECONDS)
                return
        if draft.live and (link := self._connection.link):
            await _stream(link, to, draft.live["stream"], texts.STILL_WORKING, finish=True)

    async def _refresh(self, to: Address, draft: Draft) -> None:
        shown = 0
        async for text in draft.updates(REFRESH_SECONDS):
            if (part := await render_draft(text, DIALECT)) and (link := self._connection.link):
                live = draft.live or {"stream": digest(to.route["req_id"])}
                if not draft.live:  # stored first, so that no crash leaves a bubble unfinished
                    await draft.shown_in(live)
                await _stream(link, to, live["stream"], part, finish=False)
                if (shown := shown + 1) == MAX_REFRESHES:
                    return


async def _as_card_or_stream(link: Link, message: Outgoing) -> bool:
    """Whether it went. If not, a push of Markdown is left to try."""
    try:
        if message.choices:
            await _push(link, message.to, buttons.card(message.choices, message.key))
        elif message.is_reply and _stream_seconds_left(message.to) > 0:
            stream = message.live["stream"] if message.live else message.key
            await _stream(link, message.to, stream, message.text, finish=True)
        else:
            return False
    except Refused as error:
        if error.code in _PASSING:
            raise
        return False
    return True


async def _stream(link: Link, to: Address, stream: str, text: str, *, finish: bool) -> None:
    body = {"msgtype": "stream", "stream": {"id": stream, "content": text, "finish": finish}}
    await link.request("aibot_respond_msg", body, to.route["req_id"])


async def _push(link: Link, to: Address, content: Json) -> None:
    chat = {"chatid": to.group or to.sender, "chat_type": 2 if to.group else 1}
    await link.request("aibot_send_msg", chat | content)


def _stream_seconds_left(to: Address) -> float:
    return float(to.route.get("at", 0)) + STREAM_SECONDS - time.time()


def _failure(error: Refused, to: Address) -> Exception:
    if error.code in TOO_OFTEN:
        return RetryLater(str(error), after=1, cause="rate_limit")
    if error.code in _PASSING:
        return RetryLater(str(error))
    if not to.route:
        return WindowClosed(f"{error}; the user has yet to write in the direct chat")
    return Undeliverable(str(error), cause=_CAUSES.get(error.code))
