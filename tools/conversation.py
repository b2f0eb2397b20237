"""Who is speaking, where, and what they sent."""

from dataclasses import dataclass
from typing import Literal
from zoneinfo import ZoneInfo

MediaKind = Literal["image", "file", "audio", "video"]


@dataclass(frozen=True)
class User:
    id: str
    name: str
    is_admin: bool
    timezone: ZoneInfo


@dataclass(frozen=True)
class Session:
    id: str
    is_group: bool = False


@dataclass(frozen=True)
class ChannelInfo:
    name: str
    type: str
    shows_images: bool = False


@dataclass(frozen=True)
class Attachment:
    """A file in the user's own store; `ctx.mine(Files)` has its content."""

    id: int
    name: str
    kind: MediaKind
    size: int


@dataclass(frozen=True)
class Message:
    id: str
    text: str
    attachments: tuple[Attachment, ...] = ()
    quote: str = ""
