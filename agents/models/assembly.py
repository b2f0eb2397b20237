"""From a provider's chunks to one reply. A whole reply is read as a stream of one chunk."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from agents.models.wire import ModelError, ModelReply, ToolCall
from tools.text import Json, compact_json, storable

MAX_CALLS = 20  # of one reply; the rest would only be refused, at a cost in tokens
MAX_CHARS = 1_000_000

_THOUGHT = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_LEAKED_CALL = re.compile(r"</?\s*[|｜‖]+\s*(?:DSML|tool▁)|</?tool_calls?>")
_OPEN_TAG = re.compile(r"<[^<>\n]{0,16}\Z")


@dataclass
class _Fragments:
    index: object
    id: str
    name: str = ""
    arguments: str = ""


class Assembly:
    def __init__(self) -> None:
        self.usage: Json = {}
        self.chars = 0
        self._content = ""
        self._reasoning = ""
        self._calls: list[_Fragments] = []
        self._finish_reason: str | None = None

    def add(self, chunk: Json) -> None:
        self.usage = chunk.get("usage") or self.usage
        for choice in (chunk.get("choices") or [])[:1]:
            self.usage = choice.get("usage") or self.usage
            self._finish_reason = choice.get("finish_reason") or self._finish_reason
            whole = choice.get("message")
            delta = whole or choice.get("delta") or {}
            self._content += self._counted(_text_of(delta.get("content")))
            self._reasoning += self._counted(delta.get("reasoning_content"))
            for fragment in delta.get("tool_calls") or []:
                self._add_fragment(fragment, whole=bool(whole))
            if whole:
                self._finish_reason = self._finish_reason or "stop"

    def so_far(self) -> str:
        """What may be shown now. A tag can span chunks, so a possible start of one is held back."""
        return _OPEN_TAG.sub("", self._visible()[0]).strip()

    def reply(self, history: Sequence[Json], *, may_be_empty: bool) -> ModelReply:
        """Raises ModelError unless the reply is complete and holds something to use."""
        reason = self._finish_reason
        if reason in ("content_filter", "sensitive"):
            raise ModelError("moderation", "the provider filtered the reply")
        if reason in (None, "insufficient_system_resource", "aborted", "network_error"):
            raise ModelError("unavailable", f"the reply ended early ({reason or 'no reason'})")
        text, leaked = self._visible()
        cut_off = reason == "length"
        calls = () if cut_off else self._named_calls(history)
        if not calls and (leaked or self._calls):
            raise ModelError("unavailable", "a tool call was cut off or written as text")
        if not (calls or text.strip() or may_be_empty):
            raise ModelError("unavailable", "the reply was empty")
        # A text that was cut off is kept whole, so that its continuation can be joined to it.
        return ModelReply(
            text if cut_off else text.strip(), calls, storable(self._reasoning), cut_off
        )

    def _visible(self) -> tuple[str, bool]:
        spoken = _THOUGHT.sub("", storable(self._content)).rpartition("</think>")[2]
        before, *leaked = _LEAKED_CALL.split(spoken, maxsplit=1)
        return before, bool(leaked)

    def _add_fragment(self, fragment: Json, *, whole: bool) -> None:
        index, call_id = fragment.get("index"), str(fragment.get("id") or "")
        function = fragment.get("function") or {}
        name, arguments = self._counted(function.get("name")), function.get("arguments")
        call = None if whole else self._continued(index, call_id, name)
        if call is None:
            self._calls.append(call := _Fragments(index, call_id))
        call.id = call.id or call_id
        call.name = call.name or name
        as_text = arguments if isinstance(arguments, str | None) else compact_json(arguments)
        call.arguments += self._counted(as_text)

    def _continued(self, index: object, call_id: str, name: str) -> _Fragments | None:
        """Providers omit the index or the id, number every call 0, or give all the same id."""
        same_place = [call for call in self._calls if index is None or call.index == index]
        same_id = [call for call in same_place if call.id == call_id and call_id]
        if not same_place or (call_id and same_place[-1].id and not same_id):
            return None
        call = (same_id or same_place)[-1]
        starts_another = name and call.name and (name != call.name or _is_whole(call.arguments))
        return None if starts_another else call

    def _named_calls(self, history: Sequence[Json]) -> tuple[ToolCall, ...]:
        if not self._calls:
            return ()
        taken = {message.get("tool_call_id", "") for message in history} | {""}
        calls = []
        for call in self._calls[:MAX_CALLS]:
            call_id = storable(call.id)
            taken.add(call_id := f"call_{secrets.token_hex(8)}" if call_id in taken else call_id)
            calls.append(ToolCall(call_id, storable(call.name).strip(), storable(call.arguments)))
        return tuple(calls)

    def _counted(self, text: str | None) -> str:
        self.chars += len(text or "")
        if self.chars > MAX_CHARS:
            raise ModelError("rejected", f"the reply passed {MAX_CHARS} characters")
        return text or ""


def _text_of(content: str | list[Json] | None) -> str | None:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content


def _is_whole(arguments: str) -> bool:
    try:
        ToolCall("", "", arguments).decoded()
    except ValueError:
        return False
    return bool(arguments)
