"""The DingTalk channel, put together from its parts."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import filetype

from gateway.channels import texts
from gateway.channels.base import Capabilities, Channel, RetryLater, Unreadable
from gateway.channels.choices import with_room
from gateway.channels.dingtalk import formats
from gateway.channels.dingtalk.api import Api, Refused
from gateway.channels.dingtalk.cards import Cards
from gateway.channels.dingtalk.connection import listen
from gateway.channels.dingtalk.inbound import Route, read_callback
from gateway.channels.dingtalk.sending import MAX_FILE_BYTES, Sender
from gateway.channels.dingtalk.settings import DingTalkSettings
from gateway.channels.draft import Draft
from gateway.channels.health import NeedsOperator
from gateway.channels.port import Port
from gateway.channels.rendering import render
from gateway.channels.urls import SuppliedUrls
from gateway.messages import Address, Blob, Incoming, Media, Outgoing
from tools.reply import Choice
from tools.text import Json

QUOTA_CODE = "20001"
QUOTA_USED_UP = "the organisation's monthly quota is used up, so messages arrive without content"


class DingTalk(Channel):
    def __init__(self, port: Port, settings: DingTalkSettings) -> None:
        super().__init__(port)
        self.capabilities = Capabilities(
            streaming=settings.streaming, max_file_bytes=MAX_FILE_BYTES, buttons=settings.buttons
        )
        self._settings = settings
        self._api = Api(port, settings)
        self._urls = SuppliedUrls(port.http, (settings.base_url, settings.legacy_url), port.guard)
        self._sender = Sender(self._api, self._urls)
        self._cards = Cards(self._api, settings)

    async def run(self) -> None:
        await listen(self.port, self._api, self._read)

    def render(self, markdown: str) -> list[str]:
        return render(markdown, formats.MARKDOWN)

    def shows(self, choices: Sequence[Choice]) -> bool:
        return super().shows(choices) and len(formats.links(choices)) <= formats.MAX_LINKS_CHARS

    def with_room_for(self, choices: Sequence[Choice], parts: list[str]) -> list[str]:
        return with_room(parts, len(formats.links(choices) + texts.IF_NO_TAP), formats.MARKDOWN)

    async def send(self, message: Outgoing) -> str:
        try:
            if message.file:
                return await self._sender.file(message.to, message.file)
            text = _with_links(message)
            if message.live and await self._cards.finish(message.live, text):
                return ""
            return await self._sender.text(message.to, text, self.listed(message))
        except NeedsOperator as error:  # the message waits for the fix
            raise RetryLater(str(error), after=30, cause="credentials") from None

    def direct(self, address: Address) -> Address:
        """Without the webhook, which leads to the group."""
        route = Route(**address.route)
        return replace(address, group="", route=asdict(Route(route.robot, route.staff_id)))

    def without_credentials(self, address: Address) -> Address:
        return replace(self.direct(address), group=address.group)

    async def download(self, media: Media, max_bytes: int) -> Blob:
        body = {"robotCode": media.source["robot"], "downloadCode": media.source["code"]}
        try:
            found = await self._api.call("POST", "robot/messageFiles/download", body)
        except Refused as refusal:
            raise Unreadable(texts.DOWNLOAD_REFUSED.format(code=refusal.code)) from None
        content = await self._urls.download(found["downloadUrl"], max_bytes)
        suffix = filetype.guess_extension(content) if media.kind == "audio" else None
        return Blob(f"voice.{suffix}" if suffix else media.name, content, media.kind)

    async def show_progress(self, to: Address, draft: Draft) -> None:
        await self._cards.stream(to, draft)

    async def check(self) -> None:
        await self._api.token.current()

    def _read(self, data: Json) -> Incoming | None:
        if str(data.get("errorCode") or data.get("code")) == QUOTA_CODE:
            self.port.health.report("up", QUOTA_USED_UP)
            return None
        return read_callback(self.port.name, self._settings.client_id, data)


def _with_links(message: Outgoing) -> str:
    """Some apps leave the mention out of a tap in a group, which then never arrives."""
    if not message.choices:
        return message.text
    hint = [texts.IF_NO_TAP] if message.to.group and message.by_label else []
    return "\n\n".join([message.text, formats.links(message.choices), *hint])
