"""From Feishu's events to messages, and the look-up of what they quote or forward."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import AliasPath, Field

from gateway.channels import texts
from gateway.channels.feishu.api import Api, message_path
from gateway.channels.feishu.content import PLACEHOLDER, read_content
from gateway.channels.mentions import command_among
from gateway.channels.payloads import Content, Payload
from gateway.channels.records import Records
from gateway.messages import TOPIC, Address, Incoming
from tools.text import Json

FORWARD = "merge_forward"
EVERYONE = "@_all"
TAP_SECONDS = 2  # of the three after which the user sees an error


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
    root_id: str = ""
    thread_id: str = ""


class _Received(Payload):
    message: _Message
    sender: str = Field(min_length=1, validation_alias=AliasPath("sender", "sender_id", "open_id"))
    sender_type: str = Field("user", validation_alias=AliasPath("sender", "sender_type"))


class _Button(Payload):
    """What `formats.buttons` put into the button that was tapped."""

    label: str = ""
    sends: str = Field(min_length=1)
    chat: str
    is_group: bool
    in_thread: bool = False


class _Tap(Payload):
    sender: str = Field(min_length=1, validation_alias=AliasPath("operator", "open_id"))
    button: _Button = Field(validation_alias=AliasPath("action", "value"))
    card: str = Field(min_length=1, validation_alias=AliasPath("context", "open_message_id"))
    chat: str = Field(validation_alias=AliasPath("context", "open_chat_id"))


@dataclass(frozen=True)
class Event:
    message: Incoming | None = None  # None unless a person has written to the bot
    answer: Json = field(default_factory=dict)  # for the acknowledgement to carry

    @property
    def due_in(self) -> float | None:
        """A tap is never sent again, so answering before it is stored loses nothing."""
        return TAP_SECONDS if self.answer else None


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


def read_event(channel: str, envelope: Json, bot_id: str, answer_at_all: bool) -> Event:
    body = envelope.get("event")
    match envelope.get("header"):
        case {"event_type": "im.message.receive_v1"} if received := _Received.read(body):
            return Event(_written(channel, received, bot_id, answer_at_all))
        case {"event_type": "card.action.trigger", "event_id": str(key)} if tap := _Tap.read(body):
            toast = {"type": "info", "content": texts.CHOSEN.format(label=tap.button.label)}
            message = Incoming(key, _place_of(channel, tap), tap.button.sends, tapped=True)
            return Event(message, {"toast": toast})
    return Event()


def _place_of(channel: str, tap: _Tap) -> Address:
    """A card that was forwarded may be in any kind of chat, so its tap is answered in private."""
    if tap.chat != tap.button.chat:
        return Address(channel, tap.sender)
    route = {"message": tap.card, "chat": tap.chat, "in_thread": tap.button.in_thread}
    return Address(channel, tap.sender, tap.chat if tap.button.is_group else "", route)


def _written(channel: str, event: _Received, bot_id: str, answer_at_all: bool) -> Incoming | None:
    message = event.message
    for_bot = {mention.key for mention in message.mentions if mention.open_id == bot_id}
    if answer_at_all and EVERYONE in dict(PLACEHOLDER.findall(message.content)):
        for_bot.add(EVERYONE)
    group = "" if message.chat_type == "p2p" else message.chat_id
    if event.sender_type != "user" or (group and not for_bot):
        return None
    in_thread = bool(message.thread_id)
    route = {"message": message.message_id, "chat": message.chat_id, "in_thread": in_thread}
    # Every message of a topic has its root for a parent, whether or not it means to quote it.
    parent = TOPIC if in_thread and message.root_id in ("", message.parent_id) else "quote"
    pending = {parent: message.parent_id} if message.parent_id else {}
    if message.message_type == FORWARD:
        content, pending = Content(), pending | {"forward": message.message_id}
    else:
        names = _names(message.mentions) | dict.fromkeys(for_bot, "")
        content = read_content(message.message_id, message.message_type, message.content, names)
    return Incoming(
        message.message_id,
        Address(channel, event.sender, group, route),
        (group and command_among(content.text)) or content.text,
        content.media,
        unsupported=content.unsupported,
        pending=pending,
    )


async def completed(api: Api, records: Records, message: Incoming) -> Incoming:
    if forward := message.pending.get("forward"):
        message = replace(message, text=(await _looked_up(api, forward)).text)
    root = message.pending.get(TOPIC)
    if parent := root or message.pending.get("quote"):
        quoted = await _looked_up(api, parent)
        is_known = root and quoted.media and _was_seen(root, await records.before(message))
        media = message.media + (() if is_known else quoted.media)
        message = replace(message, quote=quoted.in_words(), media=media)
    return replace(message, pending={})


def _was_seen(root: str, earlier: Sequence[Incoming]) -> bool:
    """Whether an earlier message already brought the files of this topic's first message."""
    return any(root in (each.id, each.pending.get(TOPIC)) for each in earlier)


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
