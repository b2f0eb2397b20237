"""From a callback's body to the gateway's message."""

import re
import time
from typing import Annotated

from pydantic import Field

from gateway.channels.payloads import Content, Payload
from gateway.channels.texts import QUOTE_UNSEEN
from gateway.channels.wechat import texts
from gateway.messages import Address, Incoming, Media
from tools.conversation import MediaKind

DIRECT = "single"

_MENTION = re.compile(r"\A\s*@[^\s/／]+(?:\s+|(?=[/／]))")
_FILES: dict[str, tuple[MediaKind, str]] = {
    "image": ("image", texts.IMAGE_NAME),
    "file": ("file", texts.FILE_NAME),
    "video": ("video", texts.VIDEO_NAME),
}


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
        if self.msgtype in _FILES:
            source = getattr(self, self.msgtype).model_dump()
            return Content(media=(Media(*_FILES[self.msgtype], source),))
        if self.msgtype == "text" or self.voice.content:
            return Content(self.text.content or self.voice.content)
        return Content(unsupported=self.msgtype[:40])


class _Sender(Payload):
    userid: str = ""


class _Event(Payload):
    eventtype: str = ""


class Callback(_Body):
    msgid: str = ""
    chattype: str = DIRECT
    chatid: str = ""
    sender: Annotated[_Sender, Field(alias="from")] = _Sender()
    quote: object = None  # read apart, so that an odd one does not lose the question
    event: _Event = _Event()


def incoming(callback: Callback, channel: str, req_id: str) -> Incoming | None:
    """In a group, WeCom passes on only what mentions the bot."""
    if callback.msgtype == "event" or not (callback.msgid and callback.sender.userid):
        return None
    if callback.chattype != DIRECT and not callback.chatid:  # others would see a private reply
        return None
    group = "" if callback.chattype == DIRECT else callback.chatid
    own, quoted = callback.content, _quoted(callback.quote)
    return Incoming(
        callback.msgid,
        Address(channel, callback.sender.userid, group, {"req_id": req_id, "at": time.time()}),
        text=_MENTION.sub("", own.text) if group else own.text,
        media=(*quoted.media, *own.media),
        quote=quoted.text,
        unsupported=own.unsupported,
    )


def _quoted(quote: object) -> Content:
    if not quote:
        return Content()
    return body.content if (body := _Body.read(quote)) else Content(QUOTE_UNSEEN)
