"""What a run tells the user: the model's words, each reply in order, and then the questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from agents import texts
from agents.history import Journal, StoredCall, then_of
from tools.reply import Choice, Reply, choices_that_fit
from tools.text import shortened

MAX_THEN_CHARS = 100

Setback = Literal["gave_up", "quota", "no_model", "model_failed"]


@dataclass(frozen=True)
class Answer:
    text: str
    problem: str = ""  # why the run did not end as its model meant it to
    cause: Setback | None = None
    moderated: bool = False  # the provider refused its content, so later requests must not hold it
    choices: Sequence[Choice] = ()
    asked: Sequence[StoredCall] = ()  # their questions end the text

    @classmethod
    def of(cls, journal: Journal, last: Reply) -> "Answer":
        """All that the journal has for the user, and then `last`, such as why the run gave up."""
        replies, asked = [*_not_superseded(journal), last], journal.in_order(journal.questions)
        questions = dict.fromkeys(map(_question, asked))
        parts = [
            *_words(journal),
            texts.CUT_OFF * journal.cut_off,
            *(reply.text for reply in replies),
            *questions,
        ]
        shown = {reply.same_as for reply in replies}
        offered = ([c for c in reply.choices if c.sends not in shown] for reply in replies)
        choices = choices_that_fit(*offered)
        text = "\n\n".join(part for part in parts if part.strip())
        return cls(text, choices=choices, asked=asked)


def _words(journal: Journal) -> Iterator[str]:
    """The model's words, without those that may claim what has not happened.

    Words beside calls are written before the results are known. They are dropped unless every call
    replied. If a call has a `then`, they are also dropped when any call failed or waits for a yes.
    """
    is_all_done = not (journal.failed or journal.questions)
    for text, calls in journal.steps():
        replied = all(call.id in journal.replies for call in calls)
        promised = any(then_of(call) for call in calls)
        if replied and (is_all_done or not promised):
            yield text.replace(texts.NOTHING_TO_ADD, "")


def _not_superseded(journal: Journal) -> list[Reply]:
    """Of the replies that share a key, only the latest is kept."""
    replies = journal.in_order(journal.replies)
    latest = {reply.key: reply for reply in replies}
    return [reply for reply in replies if not reply.key or latest[reply.key] is reply]


def _question(stored: StoredCall) -> str:
    then = shortened(" ".join(then_of(stored.call).split()), MAX_THEN_CHARS)
    return stored.questions[-1] + (texts.AFTER_A_YES.format(then=then) if then else "")
