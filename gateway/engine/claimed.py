"""A turn as the worker hands it over, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gateway.engine.confirmation import Question
from gateway.engine.inbox import Cause, Claim, Outcome
from gateway.engine.turn_chat import TurnChat
from gateway.messages import Address
from gateway.people.access import Standing
from gateway.people.transcript import History
from gateway.telemetry.trace import Trace
from tools.reply import Choice
from tools.store.database import Guarded
from tools.store.owned import Record
from tools.text import Json

MOVED = "/direct"  # ends the key of a message that was moved out of a group


@dataclass
class Turn:
    """The claim and the journal are on the first of its rows. The answer is to the last."""

    claim: Claim
    rows: Sequence[Record]  # of the inbox
    session: Record
    standing: Standing
    history: History
    trace: Trace
    chat: TurnChat
    store: Guarded
    live: Json | None  # the platform's message that shows its progress

    @property
    def row(self) -> Record:
        return self.rows[-1]

    @property
    def address(self) -> Address | None:
        """Where the message came from. A timer comes from nowhere."""
        return Address(**self.row.payload["address"]) if self.row.kind == "message" else None

    @property
    def reply_to(self) -> Address | None:
        """What was moved out of a group has no message in the direct chat to reply to."""
        return None if self.row.key.endswith(MOVED) else self.address


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    text: str = ""
    agent: str = ""
    problem: str = ""  # for the operator
    cause: Cause | None = None
    remembered: list[Json] = field(default_factory=list)  # for the session's history
    choices: Sequence[Choice] = ()
    question: Question | None = None  # that the text ends with
    secret: bool = False  # the text holds a token
    welcomes: bool = False  # the text ends with a new user's welcome
