"""Reading what platforms send, whose shape varies more than their documents say."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from gateway.messages import Media
from gateway.texts import MARKERS
from tools.text import Json, storable

MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)

log = logging.getLogger(__name__)


class Payload(BaseModel):
    """Ids come as numbers too big for other readers, so they are read as text."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True)

    @classmethod
    def read(cls, given: object) -> Self | None:
        """None for what would be just as unreadable if it were delivered again."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            log.warning("%s: unreadable at %s", cls.__module__, error.errors()[0]["loc"])
            return None

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, given: object) -> object:
        """A null counts as absent, and half an emoji does not spoil a message."""
        if not isinstance(given, dict):
            return given
        present = ((key, value) for key, value in given.items() if value is not None)
        return {key: storable(value) if isinstance(value, str) else value for key, value in present}


@dataclass(frozen=True)
class Content:
    """The body of one message, be it the one that came or one that it quotes."""

    text: str = ""
    media: tuple[Media, ...] = ()
    unsupported: str = ""

    def in_words(self) -> str:
        markers = (MARKERS[each.kind].format(name=each.name) for each in self.media)
        unsupported = f"[{self.unsupported}]" if self.unsupported else ""
        return self.text or " ".join(markers) or unsupported


def decoded(value: object) -> object:
    """Platforms send the same field now as JSON, now as a string that holds JSON."""
    return json.loads(value) if isinstance(value, str) else value


def objects_in(value: object) -> Iterator[Json]:
    """Every object in a tree such as a card, in reading order."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)
