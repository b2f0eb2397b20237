"""From what a poll returns to the gateway's messages."""

from dataclasses import replace

from gateway.channels.payloads import Payload
from gateway.channels.records import Records
from gateway.channels.wechat import texts
from gateway.messages import Address, Incoming, Media, digest
from tools.conversation import MediaKind
from tools.text import Json

FROM_BOT = 2


class _Stored(Payload):
    """Where a file lies on the CDN."""

    full_url: str = ""
    encrypt_query_param: str = ""
    aes_key: str = ""


class _Content(Payload):
    text: str = ""
    media: _Stored = _Stored()
    aeskey: str = ""
    file_name: str = ""
    len: str = ""

    def as_media(self, kind: MediaKind, name: str) -> Media:
        source = self.media.model_dump() | {"hex_key": self.aeskey}
        size = int(self.len[:18]) if self.len.isdecimal() else 0
        return Media(kind, self.file_name or name, source, size)


class _Reference(Payload):
    title: str = ""
    svr_id: str = ""
    message_item: "_Item | None" = None


class _Item(Payload):
    type: str = ""
    msg_id: str = ""
    text_item: _Content | None = None
    image_item: _Content | None = None
    voice_item: _Content | None = None
    file_item: _Content | None = None
    video_item: _Content | None = None
    ref_msg: _Reference | None = None

    @property
    def words(self) -> str:
        return (self.text_item or self.voice_item or _Content()).text

    @property
    def media(self) -> Media | None:
        unheard = None if self.words else self.voice_item
        contents: list[tuple[_Content | None, MediaKind, str]] = [
            (self.image_item, "image", texts.IMAGE_NAME),
            (self.file_item, "file", texts.FILE_NAME),
            (self.video_item, "video", texts.VIDEO_NAME),
            (unheard, "audio", texts.VOICE_NAME.format(format="silk")),
        ]
        return next((each.as_media(kind, name) for each, kind, name in contents if each), None)


class _Envelope(Payload):
    from_user_id: str
    message_id: str = ""
    message_type: int = 1
    context_token: str = ""


class _Items(Payload):
    item_list: tuple[_Item, ...] = ()


def message_id(sender: str, platform_id: str) -> str:
    """The platform's ids are only known to differ within an account."""
    return f"{sender}/{platform_id}"


async def with_quote(message: Incoming, records: Records) -> Incoming:
    """Newer phones quote by id alone. Raises LookupError."""
    address, wanted = message.address, message.pending["quote"]
    if quoted := await records.received(address, message_id(address.sender, wanted)):
        return replace(message, quote=quoted.text, media=(*quoted.media, *message.media))
    if words := await records.sent(address, wanted) or message.quote:  # a summary came with it
        return replace(message, quote=words)
    raise LookupError("the quoted message is not on record")


def messages_in(body: Json, channel: str, account_id: str) -> list[Incoming]:
    """One that cannot be read must not hold up the account's cursor."""
    messages = []
    for raw in body.get("msgs") or []:
        envelope = _Envelope.read(raw)
        if envelope and envelope.from_user_id and envelope.message_type != FROM_BOT:
            route = {"account": account_id, "context_token": envelope.context_token}
            address = Address(channel, envelope.from_user_id, route=route)
            key = message_id(address.sender, envelope.message_id or digest(raw))
            messages.append(_incoming(key, address, raw))
    return messages


def _incoming(key: str, address: Address, raw: Json) -> Incoming:
    if (content := _Items.read(raw)) is None:
        return Incoming(key, address, unsupported="item_list")
    items = content.item_list
    reference = next((item.ref_msg for item in items if item.ref_msg), _Reference())
    quoted = reference.message_item or _Item()
    by_id = "" if quoted.words or quoted.media else reference.svr_id or quoted.msg_id
    unread = (item for item in items if not (item.text_item or item.words or item.media))
    return Incoming(
        key,
        address,
        text="\n".join(item.words for item in items if item.words),
        media=tuple(media for item in (quoted, *items) if (media := item.media)),
        quote=quoted.words or reference.title,
        unsupported=next((f"type {item.type[:20]}" for item in unread), ""),
        pending={"quote": by_id} if by_id else {},
    )
