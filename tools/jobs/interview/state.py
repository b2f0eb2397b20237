"""The interview under way. It is a note of the session, so it outlives a restart."""

from dataclasses import dataclass, replace
from typing import Self

from tools.jobs.interview import texts
from tools.jobs.tracker.application import Post
from tools.store.notes import Note
from tools.text import shortened

MAX_ANSWERS = 30
MAX_ANSWER_CHARS = 2000


@dataclass(frozen=True)
class Exchange:
    question: str
    answer: str  # empty if the question was skipped


@dataclass(frozen=True)
class Interview:
    post: Post | None  # None for practice with no employer in mind
    round: str
    structured: bool  # as for public posts: set kinds of question, and no small talk
    question: str = ""  # the one that waits for an answer
    exchanges: tuple[Exchange, ...] = ()
    message_id: str = ""  # the last message handled
    asked_at: float = 0

    def __str__(self) -> str:
        kind = texts.STRUCTURED if self.structured else texts.MOCK
        return " ".join(filter(None, [str(self.post or ""), self.round, kind]))

    @property
    def answered(self) -> list[Exchange]:
        return [each for each in self.exchanges if each.answer]

    def answering(self, words: str) -> Self:
        exchange = Exchange(self.question, shortened(words, MAX_ANSWER_CHARS))
        return replace(self, exchanges=(*self.exchanges, exchange))


UNDER_WAY = Note("interview", Interview)
