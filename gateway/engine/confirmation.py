"""The question that a session's next message may say yes to, and the calls that wait for it."""

import re
import secrets
import time
from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

from agents.history import StoredCall
from gateway import texts
from gateway.people.rows import SessionRow
from tools.conversation import Message
from tools.reply import Choice

CONFIRM, CANCEL = "confirm", "cancel"
MINUTES = 10

# What the two buttons send. With any other argument, these names are free for an agent's commands.
_ANSWER = re.compile(rf"/({CONFIRM}|{CANCEL}) (q[0-9a-f]{{8}})")


def as_answer(text: str) -> tuple[str, str]:
    """CONFIRM or CANCEL, and the question's code. Both are empty for any other text."""
    found = _ANSWER.fullmatch(text.strip())
    return (found[1], found[2]) if found else ("", "")


class Question(BaseModel):
    code: str  # its buttons send this
    user_id: str
    asked_at: float
    message: Message  # the one that led to the question
    calls: Sequence[StoredCall]  # a command is stored as a single call with no agent

    @classmethod
    def new(cls, user_id: str, message: Message, calls: Sequence[StoredCall]) -> Self:
        code, now = f"q{secrets.token_hex(4)}", time.time()
        return cls(code=code, user_id=user_id, asked_at=now, message=message, calls=calls)

    @classmethod
    def open_in(cls, session: SessionRow, code: str, answered_at: float) -> Self | None:
        """The session's question, if `code` names it in time and its user is still the same."""
        if not session.question:
            return None
        asked = cls.model_validate(session.question)
        is_fresh = answered_at - asked.asked_at <= MINUTES * 60
        return (
            asked if is_fresh and (asked.code, asked.user_id) == (code, session.user_id) else None
        )

    @property
    def command(self) -> StoredCall | None:
        return None if self.calls[0].agent else self.calls[0]

    @property
    def choices(self) -> list[Choice]:
        return [
            Choice(texts.YES, f"/{CONFIRM} {self.code}"),
            Choice(texts.NO, f"/{CANCEL} {self.code}"),
        ]
