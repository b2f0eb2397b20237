"""What became of a message, in a word that someone who is no developer can act on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from gateway.engine.rows import InboxRow, OutboxRow

Tone = Literal["good", "warn", "bad", ""]

# Each is the key of a text in `verdict.toml` and of one in `advice.toml`.
TONES: dict[str, Tone] = {
    "delivered": "good",
    **dict.fromkeys(("queued", "working", "sending", "silent", "stopped", "moved", "dropped"), ""),
    **dict.fromkeys(("held", "retrying", "no_model", "quota", "refused"), "warn"),
    **dict.fromkeys(("blocked", "no_access", "too_fast", "too_large"), "warn"),
    **dict.fromkeys(("undeliverable", "model_failed", "gave_up", "failed", "parked"), "bad"),
}


@dataclass(frozen=True)
class Verdict:
    key: str
    detail: str = ""  # in the words of the gateway or the platform
    cause: str | None = None  # of a delivery; the key of a text in `cause.toml`

    @property
    def tone(self) -> Tone:
        return TONES[self.key]


def of_turn(turn: InboxRow, replies: Sequence[OutboxRow]) -> Verdict:
    """A reply that has not arrived matters more than what it says."""
    if turn.lane:
        return Verdict("working" if turn.runner else "queued")
    own = [reply for reply in replies if reply.user_id == turn.user_id]  # the rest alert admins
    if unsent := next((reply for reply in own if reply.status != "sent"), None):
        return of_delivery(unsent)
    if turn.outcome == "answered":
        return Verdict("delivered" if own else "silent")
    return Verdict(turn.cause or str(turn.outcome), turn.problem or "")


def of_delivery(reply: OutboxRow) -> Verdict:
    pending = "retrying" if reply.reason else "sending"
    keys = {"sent": "delivered", "failed": "undeliverable", "pending": pending}
    return Verdict(keys.get(reply.status, reply.status), reply.reason, reply.cause)
