"""The DingTalk channel, put together from its parts."""

from dataclasses import asdict, replace

from gateway.channels import texts
from gateway.channels.base import Capabilities, Channel, RetryLater, Unreadable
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
from tools.text import Json

QUOTA_CODE = "20001"
QUOTA_USED_UP = "the organisation's monthly quota is used up, so messages arrive without content"


class DingTalk(Channel):
    def __init__(self, port: Port, settings: DingTalkSettings) -> None:
        super().__init__(port)
        self.capabilities = Capabilities(
            streaming=settings.streaming, max_file_bytes=MAX_FILE_BYTES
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

    async def send(self, message: Outgoing) -> str:
        try:
            if message.file:
                return await self._sender.file(message.to, message.file)
            if message.live and await self._cards.finish(message.live, message.text):
                return ""
            return await self._sender.text(message.to, message.text)
        except NeedsOperator as error:  # the message waits for the fix
            raise RetryLater(str(error), after=30) from None

    def direct(self, address: Address) -> Address:
        """Without the webhook, which leads to the group."""
        route = Route(**address.route)
        return replace(address, group="", route=asdict(Route(route.robot, route.staff_id)))

    async def download(self, media: Media, max_bytes: int) -> Blob:
        body = {"robotCode": media.source["robot"], "downloadCode": media.source["code"]}
        try:
            found = await self._api.call("POST", "robot/messageFiles/download", body)
        except Refused as refusal:
            raise Unreadable(texts.DOWNLOAD_REFUSED.format(code=refusal.code)) from None
        content = await self._urls.download(found["downloadUrl"], max_bytes)
        return Blob(media.name, content, media.kind)

    async def show_progress(self, to: Address, draft: Draft) -> None:
        await self._cards.stream(to, draft)

    async def check(self) -> None:
        await self._api.token.current()

    def _read(self, data: Json) -> Incoming | None:
        if str(data.get("errorCode") or data.get("code")) == QUOTA_CODE:
            self.port.health.report("up", QUOTA_USED_UP)
            return None
        return read_callback(self.port.name, self._settings.client_id, data)
