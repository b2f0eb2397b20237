"""What code says to the user itself, with no model typing it out again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tools.text import shortened, storable

MAX_LABEL_CHARS = 20
MAX_SENDS_CHARS = 200
MAX_CHOICES = 10  # under one message


@dataclass(frozen=True)
class Choice:
    """A button. Tapping it, or typing its label, is the same as typing `sends`.

    It carries no authority, so make `sends` a command with stable ids: anyone may tap it, at any
    time, and more than once.
    """

    label: str
    sends: str = ""  # the label, if empty

    def __post_init__(self) -> None:
        label = " ".join(storable(self.label).split())
        sends = storable(self.sends).strip() or label
        if not label or len(sends) > MAX_SENDS_CHARS:
            raise ValueError(
                f"a choice has a label, and sends at most {MAX_SENDS_CHARS} characters"
            )
        object.__setattr__(self, "label", shortened(label, MAX_LABEL_CHARS))
        object.__setattr__(self, "sends", sends)


@dataclass(frozen=True)
class Reply:
    """
    text: Markdown, which the user gets as it is. The model is told that they have seen it.
    key: a later reply of the turn with the same key takes this one's place.
    note: for the model alone, such as the ids behind the text.
    data: what a client of `/mcp` gets in place of the text.
    same_as: a command that gives this very reply, so no choice beside it need send that.
    """

    text: str
    choices: Sequence[Choice] = ()
    key: str = field(default="", kw_only=True)
    note: str = field(default="", kw_only=True)
    data: object = field(default=None, kw_only=True)
    same_as: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        if not all(isinstance(choice, Choice) for choice in self.choices):
            raise TypeError('write each choice of a reply as Choice("label", sends="/command")')


class Secret(Reply):
    """A command's reply with a token in it, of which no copy is kept once it is delivered."""


def as_reply(said: "Reply | str | None") -> Reply:
    return said if isinstance(said, Reply) else Reply(said or "")


def choices_that_fit(*groups: Sequence[Choice]) -> list[Choice]:
    """The largest group gives up its last, so that a long list leaves room for a receipt's."""
    latest = {choice.label: choice for group in groups for choice in group}
    kept = [[latest.pop(c.label) for c in group if c.label in latest] for group in groups]
    while sum(map(len, kept)) > MAX_CHOICES:
        max(kept, key=len).pop()
    return [choice for group in kept for choice in group]
