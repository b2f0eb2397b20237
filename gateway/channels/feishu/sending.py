"""Sending one message. Feishu keeps at most one for each `uuid`, so a retry is harmless."""

from dataclasses import dataclass
from functools import partial

from gateway.channels.feishu import formats
from gateway.channels.feishu.api import Api, Refused, message_path
from gateway.channels.rest import upload_form
from gateway.messages import Address, Blob
from tools.text import Json, compact_json

MAX_FILE_BYTES = 30_000_000
MAX_IMAGE_BYTES = 10_000_000

_QUOTED_IS_GONE = {230011, 230019, 230071, 231003}  # recalled or deleted, or its topic is
_FORMAT_REJECTED = {230001, 230025, 230099, 200570, 200860}


@dataclass(frozen=True)
class Envelope:
    to: Address
    uuid: str
    is_reply: bool


async def send_text(api: Api, envelope: Envelope, markdown: str) -> str:
    try:
        return await send(api, envelope, "post", formats.post(markdown))
    except Refused as refusal:
        if refusal.code not in _FORMAT_REJECTED:
            raise
    return await send(api, envelope, "text", formats.plain(markdown))


async def send_file(api: Api, envelope: Envelope, file: Blob) -> str:
    if file.kind == "image" and len(file.content) <= MAX_IMAGE_BYTES:
        kind, fields = "image", {"image_type": "message"}
    else:
        kind, fields = "file", {"file_type": "stream", "file_name": file.name}
    uploaded = await api.upload(f"im/v1/{kind}s", partial(upload_form, fields, kind, file))
    return await send(api, envelope, kind, {f"{kind}_key": uploaded["data"][f"{kind}_key"]})


async def send(api: Api, envelope: Envelope, kind: str, content: Json) -> str:
    """A reply in a group quotes its question, and whatever belongs to a topic stays in it."""
    to = envelope.to
    body = {"msg_type": kind, "content": compact_json(content), "uuid": envelope.uuid}
    in_thread = bool(to.route.get("in_thread"))
    if in_thread or (to.group and envelope.is_reply):
        path = message_path(to.route["message"], "reply")
        try:
            return _id_in(await api.call("POST", path, body | {"reply_in_thread": in_thread}))
        except Refused as refusal:
            if refusal.code not in _QUOTED_IS_GONE:
                raise
    body["receive_id"], id_type = (to.group, "chat_id") if to.group else (to.sender, "open_id")
    return _id_in(await api.call("POST", "im/v1/messages", body, receive_id_type=id_type))


def _id_in(answer: Json) -> str:
    return str((answer.get("data") or {}).get("message_id", ""))
