"""From Feishu's events to messages, and the look-up of what they quote or forward."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import AliasPath, Field

from gateway.channels import texts
from gateway.channels.feishu.api import Api, message_path
from gateway.channels.feishu.content import PLACEHOLDER, read_content
from gateway.channels.payloads import Content, Payload
from gateway.messages import Address, Incoming
from tools.text import Json

FORWARD = "merge_forward"
EVERYONE = "@_all"


class _Mention(Payload):
    key: str
    name: str = ""
    open_id: str | None = Field(None, validation_alias=AliasPath("id", "open_id"))


class _Message(Payload):
    message_id: str = Field(min_length=1)
    chat_id: str = Field(min_length=1)
    chat_type: str
    message_type: str
    content: str = ""
    mentions: tuple[_Mention, ...] = ()
    parent_id: str = ""
    thread_id: str = ""


class _Event(Payload):
    message: _Message
    sender: str = Field(min_length=1, validation_alias=AliasPath("sender", "sender_id", "open_id"))
    sender_type: str = Field("user", validation_alias=AliasPath("sender", "sender_type"))


class _Stored(Payload):
    """A message as the API returns it."""

    message_id: str
    msg_type: str = ""
    content: str = Field("", validation_alias=AliasPath("body", "content"))
    sender: str = Field("", validation_alias=AliasPath("sender", "id"))
    mentions: tuple[_Mention, ...] = ()
    deleted: bool = False

    def body(self) -> Content:
        if self.deleted:
            return Content(texts.QUOTE_UNSEEN)
        return read_content(self.message_id, self.msg_type, self.content, _names(self.mentions))


def read_event(channel: str, envelope: Json, bot_id: str, answer_at_all: bool) -> Incoming | None:
    """None unless a person has written to the bot."""
    header = envelope.get("header")
    if not isinstance(header, dict) or header.get("event_type") != "im.message.receive_v1":
        return None
    if (event := _Event.read(envelope.get("event"))) is None:
        return None
    message = event.message
    for_bot = {mention.key for mention in message.mentions if mention.open_id == bot_id}
    if answer_at_all and EVERYONE in dict(PLACEHOLDER.findall(message.content)):
        for_bot.add(EVERYONE)
    group = "" if message.chat_type == "p2p" else message.chat_id
    if event.sender_type != "user" or (group and not for_bot):
        return None
    route = {"message": message.message_id, "in_thread": bool(message.thread_id)}
    pending = {"quote": message.parent_id} if message.parent_id else {}
    if message.message_type == FORWARD:
        content, pending = Content(), pending | {"forward": message.message_id}
    else:
        names = _names(message.mentions) | dict.fromkeys(for_bot, "")
        content = read_content(message.message_id, message.message_type, message.content, names)
    return Incoming(
        message.message_id,
        Address(channel, event.sender, group, route),
        content.text,
        content.media,
        unsupported=content.unsupported,
        pending=pending,
    )


async def completed(api: Api, message: Incoming) -> Incoming:
    if forward := message.pending.get("forward"):
        message = replace(message, text=(await _looked_up(api, forward)).text)
    if quote := message.pending.get("quote"):
        quoted = await _looked_up(api, quote)
        message = replace(message, quote=quoted.in_words(), media=message.media + quoted.media)
    return replace(message, pending={})


async def _looked_up(api: Api, message_id: str) -> Content:
    """Without the parameter, a card comes back as a notice to upgrade the client."""
    path = message_path(message_id)
    answer = await api.call("GET", path, card_msg_content_type="user_card_content")
    items = [_Stored.model_validate(item) for item in answer["data"]["items"]]
    if len(items) == 1 and items[0].msg_type != FORWARD:
        return items[0].body()
    said = [item for item in items if item.msg_type != FORWARD]
    senders = list(dict.fromkeys(item.sender for item in said))
    lines = (
        f"{texts.SPEAKER.format(number=senders.index(item.sender) + 1)}：{item.body().in_words()}"
        for item in said
    )
    return Content(texts.FORWARDED.format(lines="\n".join(lines)))  # its files cannot be had


def _names(mentions: Sequence[_Mention]) -> dict[str, str]:
    return {EVERYONE: texts.EVERYONE} | {each.key: f"@{each.name}" for each in mentions}
