"""The types of the inbox's and the outbox's rows. Their tables say what each column means."""

from typing import Literal, Protocol

from gateway.people.rows import Reachable
from tools.text import Json

Kind = Literal["message", "action", "download"]
Outcome = Literal["answered", "failed", "stopped", "moved", "refused", "parked"]
Status = Literal["pending", "sent", "held", "failed", "dropped"]


class InboxRow(Protocol):
    id: int
    key: str
    kind: Kind
    channel: str
    user_id: str
    session_id: str
    payload: Json  # None only in a finished row that was refused or forgotten
    received_at: float
    lane: str | None
    attempt: int
    runner: str | None
    crashes: int
    forgiven: int
    stop: bool
    through: int | None
    fetched: Json | None
    journal: Json | None
    live: Json | None
    agent: str | None
    trace: list[Json] | None
    outcome: Outcome | None
    problem: str | None
    cause: str | None
    finished_at: float | None


class OutboxRow(Protocol):
    id: int
    key: str
    turn_id: int
    user_id: str
    session_id: str
    channel: str
    reply_to: Json | None
    live: Json | None
    text: str
    file: Json | None
    choices: list[dict[str, str]] | None
    created_at: float
    status: Status
    reason: str
    cause: str | None
    secret: bool | None
    rank: int | None
    timer_id: int | None
    missed: int | None
    announcement_id: int | None
    late: bool
    parts_sent: int
    failures: int
    attempts: list[Json]


class SendingRow(OutboxRow, Reachable, Protocol):
    """An outgoing message, with what delivery needs of its session."""
