"""From a robot callback to a message: who wrote it, where, and how they can be answered."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from gateway.channels.dingtalk.content import body_of, read_content, read_quote
from gateway.channels.mentions import command_among
from gateway.channels.payloads import Payload
from gateway.messages import Address, Incoming
from tools.text import Json

GUEST = "guest:"  # before the opaque id of a sender who has no staff id in the organisation
DIRECT = "1"

_MENTION = re.compile(r"@\S+(?:\s+|$)")


@dataclass(frozen=True)
class Route:
    robot: str
    staff_id: str = ""
    webhook: str = ""
    webhook_ends: float = 0


def is_addressable(to: Address) -> bool:
    """Whether the API can write there. A guest's direct chat has only its webhook."""
    return bool(to.group or Route(**to.route).staff_id)


class _Callback(Payload):
    model_config = ConfigDict(alias_generator=to_camel)

    msg_id: str = Field(min_length=1)
    msgtype: str = "unknownMsgType"
    conversation_id: str = Field(min_length=1)
    conversation_type: str
    is_in_at_list: bool = True
    sender_id: str = ""
    sender_staff_id: str = ""
    sender_nick: str = ""
    sender_corp_id: str = ""
    chatbot_corp_id: str = ""
    robot_code: str = ""
    session_webhook: str = ""
    session_webhook_expired_time: float = 0

    @property
    def staff_id(self) -> str:
        """Empty for a sender from another organisation, whose id could equal one of ours."""
        corps = {self.sender_corp_id, self.chatbot_corp_id} - {""}
        return self.sender_staff_id if len(corps) < 2 else ""


def read_callback(channel: str, client_id: str, data: Json) -> Incoming | None:
    """None unless the message is addressed to the robot and its sender has an id."""
    if (callback := _Callback.read(data)) is None:
        return None
    group = "" if callback.conversation_type == DIRECT else callback.conversation_id
    if (group and not callback.is_in_at_list) or not (callback.staff_id or callback.sender_id):
        return None
    opaque_id = callback.sender_id and GUEST + callback.sender_id
    sender, *aliases = filter(None, (callback.staff_id, opaque_id))
    route = Route(
        callback.robot_code or client_id,
        callback.staff_id,
        callback.session_webhook,
        callback.session_webhook_expired_time / 1000,
    )
    body = body_of(data)
    if group and callback.msgtype == "richText":
        body = _without_mention(body)
    content = read_content(callback.msgtype, body, route.robot)
    quoted = read_quote(data, route.robot)
    return Incoming(
        callback.msg_id,
        Address(channel, sender, group, asdict(route)),
        (group and command_among(content.text)) or content.text,
        content.media + quoted.media,
        quoted.in_words(),
        callback.sender_nick,
        tuple(aliases),
        content.unsupported,
    )


def _without_mention(body: Any) -> Any:
    """Rich text keeps the "@robot" that plain text loses. It is taken to be the first mention."""
    match body:
        case {"richText": [*segments]}:
            for place, segment in enumerate(segments):
                match segment:
                    case {"text": str(text)} if found := _MENTION.match(text.lstrip()):
                        segments[place] = {"text": text.lstrip()[found.end() :]}
                        return {"richText": segments}
    return body
