"""Messages as every channel gives and takes them."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

import filetype

from tools.conversation import MediaKind
from tools.reply import Choice
from tools.text import Json

TOPIC = "topic"  # in `Incoming.pending`: the message that began the topic

_COMMAND = re.compile(
    r"\s*[/／]([A-Za-zＡ-Ｚａ-ｚ][A-Za-z0-9_Ａ-Ｚａ-ｚ-]*+)(?![/.])(.*)", re.DOTALL
)

# The words by which Chinese services are asked for a person. 转人工智能 is about something else.
_FOR_A_PERSON = re.compile(
    r"\s*+(?:请|我要|帮我)?[转轉]人工(?:客服|服务)?(?:[\s：:，,。.！!]++(.*)|\Z)", re.DOTALL
)


@dataclass(frozen=True)
class Address:
    """One person in one chat, which is to say a session, and how to write to them there."""

    channel: str
    sender: str  # the platform's id for the person, as `admins` spells it
    group: str = ""  # empty in a direct chat
    route: Json = field(default_factory=dict)  # the channel's own; it may hold credentials

    @property
    def session_id(self) -> str:
        return digest(self.channel, self.sender, self.group)


@dataclass(frozen=True)
class Media:
    """An attachment that is still on the platform. `source` tells its channel where."""

    kind: MediaKind
    name: str
    source: Json
    size: int = 0  # if the platform says


@dataclass(frozen=True)
class Incoming:
    id: str  # unique within its channel, and the same when the platform delivers it again
    address: Address
    text: str = ""  # without the mention of the bot; for a voice note, its transcript
    media: tuple[Media, ...] = ()
    quote: str = ""
    sender_name: str = ""
    aliases: tuple[str, ...] = ()  # other ids by which the platform knows the sender
    unsupported: str = ""  # the platform's name for a type of message that cannot be read
    pending: Json = field(default_factory=dict)  # what `Channel.complete` has yet to look up
    tapped: bool = False  # a choice, whose `sends` is the text

    @property
    def is_bare(self) -> bool:
        """Whether its text is all there is to it. Being written in a topic adds nothing."""
        return not (self.media or self.quote or self.pending.keys() - {TOPIC})


@dataclass(frozen=True)
class Blob:
    name: str
    content: bytes = field(repr=False)
    kind: MediaKind = "file"


@dataclass(frozen=True)
class Outgoing:
    """What one call to the platform carries: a rendered part of a text, or a file."""

    to: Address
    key: str  # the same on every attempt; at most 40 letters, digits and dashes
    text: str = ""
    file: Blob | None = None
    is_reply: bool = False  # it answers, in good time, the message that `to` came with
    live: Json | None = None  # a message that showed progress, for this text to finish
    choices: tuple[Choice, ...] = ()  # on the last part of a text
    by_label: bool = True  # a choice can be typed as its label, and not only as its `sends`


def kind_of(file: bytes | Path) -> MediaKind:
    """By its content, for a file that comes with no platform to say."""
    if filetype.is_image(file):
        return "image"
    return "audio" if filetype.is_audio(file) else "file"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:32]


def as_command(text: str) -> tuple[str, str] | None:
    """The name and the argument of `/name argument`, also as a Chinese keyboard types it."""
    if asked := _FOR_A_PERSON.match(text):
        return "human", (asked[1] or "").strip()
    found = _COMMAND.match(text)
    return (unicodedata.normalize("NFKC", found[1]).lower(), found[2].strip()) if found else None
