"""The types of a session's rows. `identity.py` has the tables, and says what each column means."""

from typing import Protocol

from tools.text import Json


class Reachable(Protocol):
    """What says where, and for how long, a session can be written to."""

    address: Json
    is_group: bool
    heard_at: float
    sends: int


class ChatRow(Reachable, Protocol):
    """A row of `sessions`."""

    id: str
    user_id: str
    channel: str
    shut: bool
    pinned_agent: str | None
    last_agent: str | None
    name_asked_at: float | None
    forgotten_at: float | None
    held_by: str | None
    choices: dict[str, str] | None
    question: Json | None


class SessionRow(ChatRow, Protocol):
    """The same, with its user's columns."""

    name: str
    timezone: str | None
    is_admin: bool
    allowed: bool
    blocked: bool
    created_at: float
    is_new: bool | None
    recent: list[float]
    warned_at: float
