"""Sending one message. Feishu keeps at most one for each `uuid`, so a retry is harmless."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from gateway.channels.base import RetryLater, WindowClosed
from gateway.channels.feishu import formats
from gateway.channels.feishu.api import Api, Refused, message_path
from gateway.channels.rest import MAX_QUICK_WAIT, first_taken, upload_form
from gateway.messages import Address, Blob
from tools.text import Json, compact_json

MAX_FILE_BYTES = 30_000_000
MAX_IMAGE_BYTES = 10_000_000

_PERSONAL_APP = 230101


@dataclass(frozen=True)
class Envelope:
    to: Address
    uuid: str
    is_reply: bool


class Sender:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._is_personal = False  # such an app must name the chat, and not the user

    async def text(self, envelope: Envelope, markdown: str, card: Json | None) -> str:
        """As a card if one is given, else as a post, else as plain text."""
        send = partial(self.send, envelope)
        ways: list[Callable[[], Awaitable[str]]] = [
            *([partial(send, "interactive", card)] if card else []),
            partial(send, "post", formats.post(markdown)),
            lambda: send("text", formats.plain(markdown)),
        ]
        return await first_taken(ways, past=("format", "refused"))

    async def file(self, envelope: Envelope, file: Blob) -> str:
        if file.kind == "image" and len(file.content) <= MAX_IMAGE_BYTES:
            kind, fields = "image", {"image_type": "message"}
        else:
            kind, fields = "file", {"file_type": "stream", "file_name": file.name}
        stored = await self._api.upload(f"im/v1/{kind}s", partial(upload_form, fields, kind, file))
        return await self.send(envelope, kind, {f"{kind}_key": stored["data"][f"{kind}_key"]})

    async def send(self, envelope: Envelope, kind: str, content: Json) -> str:
        """A reply in a group quotes its question, and whatever belongs to a topic stays in it."""
        to, route = envelope.to, envelope.to.route
        body = {"msg_type": kind, "content": compact_json(content), "uuid": envelope.uuid}
        chat = to.group or route.get("chat")
        by_chat = [partial(self._create, body, "chat_id", chat)] if chat else []
        by_user = [] if to.group else [partial(self._create, body, "open_id", to.sender)]
        by_id = by_chat + by_user if self._is_personal else by_user + by_chat
        by_reply = [partial(self._reply, body, route)] if "message" in route else []
        quotes = route.get("in_thread") or (to.group and envelope.is_reply)
        ways = by_reply + by_id if quotes else by_id + by_reply
        try:
            return await first_taken(ways, past=("address", "refused"))
        except RetryLater as error:
            # Digests can use up a minute's sends, and replies have a quota of their own.
            if not (envelope.is_reply and by_reply and not quotes and error.after > MAX_QUICK_WAIT):
                raise
            return await by_reply[0]()
        except Refused as refusal:
            if refusal.code == _PERSONAL_APP and len(ways) == 1:  # their next message opens others
                raise WindowClosed(str(refusal)) from None
            raise

    async def _create(self, body: Json, id_type: str, receiver: str) -> str:
        addressed = body | {"receive_id": receiver}
        try:
            sent = await self._api.call(
                "POST", "im/v1/messages", addressed, receive_id_type=id_type
            )
        except Refused as refusal:
            self._is_personal |= refusal.code == _PERSONAL_APP
            raise
        return _id_in(sent)

    async def _reply(self, body: Json, route: Json) -> str:
        body = body | {"reply_in_thread": bool(route.get("in_thread"))}
        return _id_in(await self._api.call("POST", message_path(route["message"], "reply"), body))


def _id_in(answer: Json) -> str:
    return str((answer.get("data") or {}).get("message_id", ""))
