"""The Feishu channel, put together from its parts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

from aiohttp import web

from gateway.channels import texts
from gateway.channels.base import Capabilities, Channel, RetryLater, Unreadable
from gateway.channels.choices import with_room
from gateway.channels.draft import Draft
from gateway.channels.feishu import formats, inbound, sending
from gateway.channels.feishu.api import Api, Refused, message_path
from gateway.channels.feishu.cards import Cards
from gateway.channels.feishu.connection import Connection
from gateway.channels.feishu.settings import FeishuSettings
from gateway.channels.feishu.webhook import Webhook
from gateway.channels.health import NeedsOperator
from gateway.channels.port import Port
from gateway.channels.rendering import render
from gateway.messages import Address, Blob, Incoming, Media, Outgoing
from tools.reply import Choice
from tools.text import Json

NO_BOT = "the app has no bot{code}; add the Bot feature in its console and publish a version"


class Feishu(Channel):
    def __init__(self, port: Port, settings: FeishuSettings) -> None:
        super().__init__(port)
        self.capabilities = Capabilities(
            streaming=settings.streaming,
            max_file_bytes=sending.MAX_FILE_BYTES,
            buttons=settings.buttons,
            names=True,
        )
        self._settings = settings
        self._api = Api(port, settings)
        self._sender = sending.Sender(self._api)
        self._cards = Cards(port, self._api, self._sender)
        self._bot_id = ""  # by which a mention of the bot is known

    async def run(self) -> None:
        await self._know_bot()
        if self._settings.mode == "webhook":
            await super().run()
        else:
            await Connection(self.port, self._api, self._read).run()

    def routes(self) -> list[web.RouteDef]:
        if self._settings.mode != "webhook":
            return []
        webhook = Webhook(self.port, self._settings, self._read_once_known)
        return [web.post(self.port.callback_path, webhook.handle)]

    def render(self, markdown: str) -> list[str]:
        return render(markdown, formats.MARKDOWN)

    def with_room_for(self, choices: Sequence[Choice], parts: list[str]) -> list[str]:
        return with_room(parts, formats.size_of(choices), formats.MARKDOWN)

    async def send(self, message: Outgoing) -> str:
        envelope = sending.Envelope(message.to, message.key, message.is_reply)
        try:
            if message.file:
                return await self._sender.file(envelope, message.file)
            return await self._send_text(envelope, message)
        except NeedsOperator as error:  # the message waits for the fix
            raise RetryLater(str(error), after=30, cause="credentials") from None

    def direct(self, address: Address) -> Address:
        return replace(address, group="", route={})

    async def complete(self, message: Incoming) -> Incoming:
        return await inbound.completed(self._api, self.port.records, message)

    async def name_of(self, address: Address) -> str:
        """From the contacts, or else from the chat's members. Each takes its own permission."""
        with suppress(Refused):
            found = await self._api.call(
                "GET", f"contact/v3/users/{quote(address.sender, safe='')}"
            )
            if name := found["data"]["user"].get("name"):
                return str(name)
        chat = quote(address.group or address.route["chat"], safe="")
        found = await self._api.call("GET", f"im/v1/chats/{chat}/members", page_size="100")
        members = {each["member_id"]: each.get("name", "") for each in found["data"]["items"]}
        return str(members.get(address.sender, ""))

    async def download(self, media: Media, max_bytes: int) -> Blob:
        path = message_path(media.source["message"], "resources", media.source["key"])
        kind = "image" if media.kind == "image" else "file"
        try:
            content = await self._api.download(path, max_bytes, type=kind)
        except Refused as refusal:
            raise Unreadable(texts.DOWNLOAD_REFUSED.format(code=refusal.code)) from None
        return Blob(media.name, content, media.kind)

    async def show_progress(self, to: Address, draft: Draft) -> None:
        await self._cards.stream(to, draft)

    async def check(self) -> None:
        try:
            bot = (await self._api.call("GET", "bot/v3/info")).get("bot") or {}
        except Refused as refusal:
            raise NeedsOperator(NO_BOT.format(code=f" (code {refusal.code})")) from None
        if not bot.get("open_id"):
            raise NeedsOperator(NO_BOT.format(code=""))
        self._bot_id = bot["open_id"]

    async def _know_bot(self) -> None:
        if not self._bot_id:
            await self.check()

    async def _send_text(self, envelope: sending.Envelope, message: Outgoing) -> str:
        buttons = formats.buttons(message.choices, message.to)
        card = formats.card(message.text, buttons=buttons) if buttons or message.live else {}
        if message.live:
            finished = await self._cards.finish(message.live, message.to, card)
            if finished is not None:
                return finished
        return await self._sender.text(envelope, self.listed(message), card if buttons else None)

    def _read(self, event: Json) -> inbound.Event:
        return inbound.read_event(self.port.name, event, self._bot_id, self._settings.answer_at_all)

    async def _read_once_known(self, event: Json) -> inbound.Event:
        await self._know_bot()
        return self._read(event)
