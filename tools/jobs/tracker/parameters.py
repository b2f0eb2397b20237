"""The parameters that the tracker's tools share. Limits stay out of the schemas, to save tokens."""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator

from tools.errors import ToolError
from tools.jobs.tracker import texts

MAX_NAME_CHARS = 100
MAX_WORDS_CHARS = 500
MAX_LINK_CHARS = 2000
MAX_ROUND = 99


def limited(text: str, limit: int = MAX_NAME_CHARS) -> str:
    if len(text := text.strip()) > limit:
        raise ToolError(texts.TOO_LONG.format(start=text[:10], limit=limit))
    return text


def _round(number: int | None) -> int | None:
    if number and not 0 < number <= MAX_ROUND:
        raise ToolError(texts.NO_SUCH_ROUND.format(limit=MAX_ROUND))
    return number or None


Name = Annotated[str, AfterValidator(limited)]
Words = Annotated[str, AfterValidator(partial(limited, limit=MAX_WORDS_CHARS))]
Link = Annotated[str, AfterValidator(partial(limited, limit=MAX_LINK_CHARS))]
Position = Annotated[int | None, "列表序号"]
Time = Annotated[str, "原话或 ISO 8601"]
Round = Annotated[int | None, AfterValidator(_round)]
