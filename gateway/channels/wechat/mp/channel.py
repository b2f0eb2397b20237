"""The `wechat_mp` channel: what is sent outside a callback, and what the account may send."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from aiohttp import web

from gateway.channels.base import (
    Capabilities,
    Channel,
    RetryLater,
    Undeliverable,
    Window,
    WindowClosed,
)
from gateway.channels.choices import with_room
from gateway.channels.draft import Draft
from gateway.channels.health import NeedsOperator
from gateway.channels.port import Port
from gateway.channels.rendering import Dialect, render, utf8_size
from gateway.channels.urls import SuppliedUrls
from gateway.channels.wechat.mp import links
from gateway.channels.wechat.mp.api import Api, NotPermitted
from gateway.channels.wechat.mp.callback import Webhook
from gateway.channels.wechat.mp.envelope import Envelope
from gateway.channels.wechat.mp.settings import OfficialAccountSettings
from gateway.messages import Address, Blob, Media, Outgoing
from gateway.telemetry.logs import describe
from tools.conversation import Attachment
from tools.reply import Choice
from tools.tasks import running
from tools.text import Json

DIALECT = Dialect("plain", 1900)  # 2,048 bytes, less the notes that may go around a part
TYPING_AFTER_SECONDS = 0.7
TYPING_CALL_SECONDS = 5

_VERIFIED = Capabilities(
    typing=True, max_file_bytes=2 << 20, window=Window(sends=5, seconds=48 * 3600, reserve=1)
)
_UNVERIFIED = replace(_VERIFIED, max_file_bytes=0, window=Window(sends=0, seconds=0, reserve=0))


class OfficialAccount(Channel):
    capabilities = _VERIFIED  # until WeChat says otherwise

    def __init__(self, port: Port, settings: OfficialAccountSettings) -> None:
        super().__init__(port)
        self._api = Api(port.http, settings)
        self._urls = SuppliedUrls(port.http, [settings.base_url], port.guard)
        self._webhook = Webhook(port, Envelope(settings), self, self._show_typing)
        self._with_links = settings.buttons
        self._uploads_images = True

    async def run(self) -> None:
        await self.check()
        await super().run()

    async def check(self) -> None:
        await self._api.token.current()

    def routes(self) -> list[web.RouteDef]:
        path = self.port.callback_path
        return [web.get(path, self._webhook.verify), web.post(path, self._webhook.receive)]

    def render(self, markdown: str) -> list[str]:
        return render(markdown, DIALECT)

    def render_choices(
        self, markdown: str, choices: Sequence[Choice], *, by_label: bool
    ) -> list[str]:
        """The links are part of the text, so that a passive reply carries them too."""
        ending = links.links(choices) if self._with_links else ""
        if not 0 < utf8_size(ending) <= links.MAX_BYTES:
            return super().render_choices(markdown, choices, by_label=by_label)
        *earlier, last = with_room(self.render(markdown), utf8_size(ending), DIALECT)
        return [*earlier, f"{last}\n\n{ending}"]

    def takes(self, file: Attachment) -> bool:
        return file.kind == "image" and self._uploads_images and super().takes(file)

    async def send(self, message: Outgoing) -> str:
        content: Json = {"msgtype": "text", "text": {"content": message.text}}
        if message.file:
            content = {"msgtype": "image", "image": {"media_id": await self._upload(message.file)}}
        await self._customer_service("send", {"touser": message.to.sender} | content)
        return ""

    async def download(self, media: Media, max_bytes: int) -> Blob:
        """By its address where it has one, which an unverified account may fetch too."""
        if url := media.source["url"]:
            content = await self._urls.download(url, max_bytes)
        else:
            content = await self._api.download(media.source["media_id"], max_bytes)
        return Blob(media.name, content, media.kind)

    async def show_progress(self, to: Address, draft: Draft) -> None:
        if not await draft.ends_within(TYPING_AFTER_SECONDS):
            async with running(self._show_typing(to.sender, TYPING_CALL_SECONDS)):
                await draft.ends_within(TYPING_CALL_SECONDS)

    async def _show_typing(self, user: str, seconds: float) -> bool:
        """Returns whether it worked, which also tells whether the account may push messages."""
        try:
            async with asyncio.timeout(seconds):
                await self._customer_service("typing", {"touser": user, "command": "Typing"})
        except (WindowClosed, RetryLater, TimeoutError):
            return False
        except Undeliverable:  # such as for typing already
            pass
        return True

    async def _customer_service(self, action: str, body: Json) -> None:
        """While the account cannot send, messages are held for passive replies to take."""
        try:
            await self._api.post(f"message/custom/{action}", body)
        except NotPermitted:
            self.capabilities = _UNVERIFIED
            raise
        except NeedsOperator as error:
            self.port.health.report(error.state, describe(error))
            raise WindowClosed(str(error), cause="credentials") from None
        self.capabilities = _VERIFIED
        self.port.health.report("up")

    async def _upload(self, image: Blob) -> str:
        try:
            return await self._api.upload_image(image)
        except (NotPermitted, NeedsOperator, Undeliverable) as error:
            self._uploads_images = False
            raise RetryLater(f"{error}; images go as links") from None
