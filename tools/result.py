"""A tool's outcome as the model receives it: valid JSON of a bounded size."""

import json
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

from pydantic_core import to_jsonable_python

from tools.reply import Reply
from tools.text import Json, compact_json, shortened, storable

MAX_ERROR_CHARS = 2000
MAX_NOTE_CHARS = 4000
_MAX_DEPTH = 32
_PLACES_NAMED = 10
_ASKED = "问的这件事还没有执行。系统正在请用户确认，同意后会自动执行；不要再调用或再问。"


@dataclass(frozen=True)
class ToolResult:
    success: bool
    content: str
    reply: Reply | None = None  # for the user
    question: str = ""  # the call did nothing, and waits for a yes to this

    @classmethod
    def asking(cls, question: str) -> Self:
        body = {"success": False, "error": _ASKED, "question": question}
        return cls(True, compact_json(body), question=question)

    @classmethod
    def failure(cls, error: str) -> Self:
        body = {"success": False, "error": shortened(error, MAX_ERROR_CHARS)}
        return cls(False, compact_json(body))

    @classmethod
    def of(cls, value: object, *, max_items: int, max_chars: int) -> Self:
        """Cut lists to `max_items`, then texts, lists and keys until `max_chars` holds.

        What was left out is counted under "omitted", so that `data` keeps its shape.
        """
        reply = replace(value, text=storable(value.text)) if isinstance(value, Reply) else None
        data = reply.text if reply else value
        data = to_jsonable_python(data, inf_nan_mode="null", bytes_mode="base64")
        cut = _Cut(items=max_items, chars=max_chars, keys=max_chars, beside=_beside(reply))
        while len(content := cut.apply(data)) > max_chars and cut.tighten():
            pass
        return cls(True, content, reply)

    def told(self) -> str:
        """The error, or the data if it is a text. Middleware may have put anything in `content`."""
        try:
            told = json.loads(self.content)["data" if self.success else "error"]
        except (ValueError, TypeError, KeyError):
            return ""
        return told if isinstance(told, str) else ""


def shown_in(content: str) -> str:
    """The reply or the question that a stored result put before the user, if it did."""
    try:
        body = json.loads(content)
        return str(body["data"] if body.get("shown") else body.get("question", ""))
    except (ValueError, AttributeError, KeyError):
        return ""


def _beside(reply: Reply | None) -> Json:
    if reply is None:
        return {}
    note = {"note": shortened(reply.note, MAX_NOTE_CHARS)} if reply.note else {}
    return {"shown": True, **note} if reply.text else note


@dataclass
class _Cut:
    items: int
    chars: int
    keys: int
    beside: Json

    def apply(self, data: Any) -> str:
        self._omitted: dict[str, str] = {}
        body = {"success": True, "data": self._trim(data, "data", 0), **self.beside}
        if self._omitted:
            # A shortened text shows; a shortened list does not, so lists are named first.
            places = sorted(self._omitted.items(), key=lambda each: each[1].endswith("characters"))
            body["omitted"] = dict(places[:_PLACES_NAMED])
        return compact_json(body)

    def tighten(self) -> bool:
        """Give up the least useful detail first: long texts, then items, then keys."""
        if self.chars > 200:
            self.chars = self.chars * 3 // 4
        elif self.items > 1:
            self.items //= 2
        elif self.keys:
            self.keys //= 2
        elif self.chars > 10:
            self.chars //= 2
        else:
            return False
        return True

    def _trim(self, value: Any, place: str, depth: int) -> Any:
        if isinstance(value, str):
            self._note(place, len(value) - self.chars, "characters")
            return value[: self.chars]
        if depth == _MAX_DEPTH and isinstance(value, list | dict):
            self._note(place, len(value), "items")
            return None
        if isinstance(value, list):
            self._note(place, len(value) - self.items, "items")
            kept = enumerate(value[: self.items])
            return [self._trim(item, f"{place}[{index}]", depth + 1) for index, item in kept]
        if isinstance(value, dict):
            self._note(place, len(value) - self.keys, "keys")
            pairs = islice(value.items(), self.keys)
            return {key: self._trim(item, f"{place}.{key}", depth + 1) for key, item in pairs}
        return value

    def _note(self, place: str, count: int, unit: str) -> None:
        if count > 0:
            self._omitted[place] = f"{count} more {unit}"
