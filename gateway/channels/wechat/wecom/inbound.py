"""From a callback's body to the gateway's message."""

import re
import time
from dataclasses import replace
from typing import Annotated

from pydantic import AliasPath, Field

from gateway.channels import texts as channel_texts
from gateway.channels.mentions import command_among, without_last_mentions
from gateway.channels.payloads import Content, Payload
from gateway.channels.wechat import texts
from gateway.channels.wechat.wecom import buttons
from gateway.channels.wechat.wecom.settings import WeComSettings
from gateway.messages import Address, Incoming, Media, as_command
from tools.conversation import MediaKind

DIRECT = "single"

_MENTION = re.compile(r"\A\s*@\S+\s+")


class _Words(Payload):
    content: str = ""


class _File(Payload):
    url: str = ""
    aeskey: str = ""


class _Mixed(Payload):
    msg_item: tuple["_Body", ...] = ()


class _Body(Payload):
    msgtype: str = ""
    text: _Words = _Words()
    voice: _Words = _Words()
    image: _File = _File()
    file: _File = _File()
    video: _File = _File()
    mixed: _Mixed | None = None

    @property
    def content(self) -> Content:
        if self.mixed:
            items = [item.content for item in self.mixed.msg_item]
            text = "\n".join(item.text for item in items if item.text)
            return Content(text, tuple(media for item in items for media in item.media))
        files: dict[str, tuple[MediaKind, str]] = {
            "image": ("image", texts.IMAGE_NAME),
            "file": ("file", texts.FILE_NAME),
            "video": ("video", texts.VIDEO_NAME),
        }
        if self.msgtype in files:
            source = getattr(self, self.msgtype).model_dump()
            return Content(media=(Media(*files[self.msgtype], source),))
        if self.msgtype == "text" or self.voice.content:
            return Content(self.text.content or self.voice.content)
        return Content(unsupported=self.msgtype[:40])


class _Sender(Payload):
    userid: str = ""
    name: str = ""  # not always given


class _Event(Payload):
    eventtype: str = ""
    tapped: str = Field("", validation_alias=AliasPath("template_card_event", "event_key"))
    event_key: str = ""  # where the Node SDK's types put it


class Callback(_Body):
    msgid: str = ""
    chattype: str = DIRECT
    chatid: str = ""
    sender: Annotated[_Sender, Field(alias="from")] = _Sender()
    quote: object = None  # read apart, so that an odd one does not lose the question
    event: _Event = _Event()


def incoming(callback: Callback, settings: WeComSettings, req_id: str) -> Incoming | None:
    """In a group, WeCom passes on only what mentions the bot."""
    if not (callback.msgid and callback.sender.userid):
        return None
    if callback.chattype != DIRECT and not callback.chatid:  # others would see a private reply
        return None
    group = "" if callback.chattype == DIRECT else callback.chatid
    address = Address(settings.name, callback.sender.userid, group, {"req_id": req_id})
    if callback.msgtype == "event":  # its route has no time, since no stream may answer it
        sends = buttons.sends_of(callback.event.tapped or callback.event.event_key)
        return Incoming(callback.msgid, address, sends, tapped=True) if sends else None
    own, quoted = callback.content, _quoted(callback.quote)
    return Incoming(
        callback.msgid,
        replace(address, route=address.route | {"at": time.time()}),
        text=without_mention(own.text, settings.bot_name) if group else own.text,
        media=(*quoted.media, *own.media),
        quote=quoted.text,
        sender_name=callback.sender.name,
        unsupported=own.unsupported,
    )


def without_mention(text: str, bot_name: str) -> str:
    """Without its name, the bot is taken to be the first one mentioned."""
    if bot_name and f"@{bot_name}" in text:
        text = text.replace(f"@{bot_name}", "", 1).strip()
        return command_among(text) or text
    if as_command(text):
        return without_last_mentions(text)
    return command_among(text) or _MENTION.sub("", text)


def _quoted(quote: object) -> Content:
    if not quote:
        return Content()
    return body.content if (body := _Body.read(quote)) else Content(channel_texts.QUOTE_UNSEEN)
