"""A turn as the worker hands it over, and what it gets back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Self

from pydantic import BaseModel

from agents.history import Journal, StoredCall
from gateway.engine.confirmation import Question
from gateway.engine.inbox import Cause, Claim
from gateway.engine.rows import InboxRow, Outcome
from gateway.engine.turn_chat import TurnChat
from gateway.messages import Address
from gateway.people.access import Standing
from gateway.people.rows import SessionRow
from gateway.people.transcript import History
from gateway.telemetry.trace import Trace
from tools.conversation import Attachment, Message
from tools.reply import Choice
from tools.store.database import Guarded
from tools.text import Json

MOVED = "/direct"  # ends the key of a message that was moved out of a group


class Progress(BaseModel):
    """What an agent's turn stores as it goes, and resumes from."""

    agent: str
    spoken: str
    notices: tuple[str, ...] = ()
    journal: Journal
    about: Message | None = None  # after a yes, the message that led to the question
    attached: list[Attachment] = []

    @classmethod
    def confirming(cls, calls: Sequence[StoredCall], about: Message) -> Self:
        journal = Journal.confirming(calls)
        return cls(agent=calls[-1].agent, spoken=about.text, journal=journal, about=about)


@dataclass
class Turn:
    """One inbox row or a burst. The first holds the claim and journal; the last is answered."""

    claim: Claim
    rows: Sequence[InboxRow]
    session: SessionRow
    standing: Standing
    history: History
    trace: Trace
    chat: TurnChat
    store: Guarded  # the database; each write first checks that the claim still stands
    live: Json | None  # the platform's message that shows its progress
    shown: str = ""  # what that message showed when the turn ended

    @property
    def row(self) -> InboxRow:
        return self.rows[-1]

    @property
    def address(self) -> Address | None:
        """Where the message came from. A timer comes from nowhere."""
        return Address(**self.row.payload["address"]) if self.row.kind == "message" else None

    @property
    def reply_to(self) -> Address | None:
        """What was moved out of a group has no message in the direct chat to reply to."""
        return None if self.row.key.endswith(MOVED) else self.address

    def progress_among(self, agents: Collection[str]) -> Progress | None:
        """What an earlier attempt stored, if it was an agent's and needs only these agents."""
        if "agent" not in (self.claim.row.journal or ()):
            return None
        progress = Progress.model_validate(self.claim.row.journal)
        return progress if {progress.agent, *progress.journal.agents()} <= {*agents} else None


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    text: str = ""
    agent: str = ""
    problem: str = ""  # for the operator
    cause: Cause | None = None
    remembered: list[Json] = field(default_factory=list)  # for the session's history
    moderated: bool = False  # the model's provider refused the turn's content
    choices: Sequence[Choice] = ()
    question: Question | None = None  # the question that the text ends with
    secret: bool = False  # the text holds a token
    welcomes: bool = False  # the text ends with a new user's welcome
