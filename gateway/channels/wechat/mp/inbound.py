"""From a callback's fields to the gateway's message."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from gateway.channels import texts as channel_texts
from gateway.channels.payloads import Payload
from gateway.channels.wechat import texts
from gateway.messages import Address, Incoming, Media

_ID = r"^[\w.@-]{1,128}$"
# What WeChat writes in place of a sticker, or whatever else it does not pass on.
_NOT_PASSED_ON = re.compile(
    r"[【\[](收到不支[持援]的[消訊]息[类類]型[，,]\s?[暂暫][无無]法[显顯]示"
    r"|Unsupported Message)[】\]]",
    re.IGNORECASE,
)


class Callback(Payload):
    account: Annotated[str, Field(alias="ToUserName", pattern=_ID)]
    sender: Annotated[str, Field(alias="FromUserName", pattern=_ID)]
    kind: Annotated[str, Field(alias="MsgType", max_length=40)]
    created: Annotated[str, Field(alias="CreateTime", max_length=40)] = ""
    number: Annotated[str, Field(alias="MsgId", max_length=128)] = ""
    event: Annotated[str, Field(alias="Event", max_length=40)] = ""
    content: Annotated[str, Field(alias="Content")] = ""
    link_number: Annotated[str, Field(alias="bizmsgmenuid")] = ""
    transcript: Annotated[str, Field(alias="Recognition")] = ""
    title: Annotated[str, Field(alias="Title")] = ""
    url: Annotated[str, Field(alias="Url")] = ""
    picture_url: Annotated[str, Field(alias="PicUrl")] = ""
    media_id: Annotated[str, Field(alias="MediaId")] = ""
    format: Annotated[str, Field(alias="Format")] = "amr"

    @property
    def id(self) -> str:
        """Events have no number."""
        return f"{self.sender}/{self.number or f'{self.created}/{self.event}'}"


def incoming(callback: Callback, address: Address) -> Incoming | None:
    """None for an event that wants no answer. A new follower is shown what the bot can do."""
    message = Incoming(callback.id, address)
    source = {"url": callback.picture_url, "media_id": callback.media_id}
    match callback.kind:
        case "event":
            return replace(message, text="/help") if callback.event == "subscribe" else None
        case "text" if _NOT_PASSED_ON.fullmatch(callback.content.strip()):
            return replace(message, unsupported=channel_texts.STICKER)
        case "text":
            return replace(message, text=callback.content, tapped=bool(callback.link_number))
        case "link":
            return replace(message, text=f"{callback.title}\n{callback.url}".strip())
        case "image":
            return replace(message, media=(Media("image", texts.IMAGE_NAME, source),))
        case "voice" if callback.transcript:
            return replace(message, text=callback.transcript)
        case "voice":
            name = texts.VOICE_NAME.format(format=callback.format)
            return replace(message, media=(Media("audio", name, source),))
    return replace(message, unsupported=callback.kind)
