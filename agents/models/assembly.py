"""From a provider's chunks to one reply. A whole reply is read as a stream of one chunk."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.models.markup import Spoken, settled, spoken
from agents.models.wire import Attached, ModelError, ModelReply, ToolCall
from tools.text import Json, compact_json, storable

MAX_CALLS = 20  # of one reply; the rest would only be refused, at a cost in tokens
MAX_CHARS = 1_000_000

_OF_MESSAGE = {"role", "content", "reasoning_content", "tool_calls", "function_call", "name"}
_OF_MESSAGE |= {"refusal", "annotations", "audio", "index"}
_OF_CALL = {"id", "type", "index", "function"}
_IN_PIECES = {"reasoning", "reasoning_text", "thinking", "text", "summary"}

# Finish reasons. Gemini's go on after a colon, as in `content_filter: SAFETY`.
_FILTERED = {"content_filter", "sensitive", "safety", "prohibited_content", "refusal"}
_BROKEN_OFF = {"", "error", "aborted", "abort", "network_error", "insufficient_system_resource"}
_BROKEN_OFF |= {"function_call_filter", "malformed_function_call"}
_CUT_OFF = {"length", "max_tokens", "model_length", "model_context_window_exceeded"}


@dataclass
class _Fragments:
    index: object
    id: str
    name: str = ""
    arguments: str = ""
    attached: Json = field(default_factory=dict)


class Assembly:
    """`begins_in_thought`: this model is known to think first, with no tag to say so."""

    def __init__(
        self, source: str = "", *, has_tools: bool = True, begins_in_thought: bool = False
    ) -> None:
        self._source, self._has_tools = source, has_tools
        self._begins_in_thought = begins_in_thought
        self._attached: Json = {}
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
            self._attach(self._attached, delta, _OF_MESSAGE)
            for fragment in delta.get("tool_calls") or []:
                self._add_fragment(fragment, whole=bool(whole))
            if whole:
                self._finish_reason = self._finish_reason or "stop"

    def so_far(self) -> str:
        """What may be shown now."""
        said = self.spoken()
        is_thinking = self._begins_in_thought and not said.began_in_thought
        return "" if is_thinking else settled(said.text).strip()

    def spoken(self) -> Spoken:
        return spoken(storable(self._content), has_tools=self._has_tools)

    def reply(self, history: Sequence[Json], *, may_be_empty: bool) -> ModelReply:
        """Raises ModelError unless the reply is complete and holds something to use."""
        reason = (self._finish_reason or "").partition(":")[0].lower()
        if reason in _FILTERED:
            raise ModelError("moderation", "the provider filtered the reply")
        if reason in _BROKEN_OFF:
            raise ModelError("unavailable", f"the reply ended early ({reason or 'no reason'})")
        said = self.spoken()
        text, leaked = said.text, said.has_call
        cut_off = reason in _CUT_OFF
        calls = () if cut_off else self._named_calls(history)
        if not calls and (leaked or self._calls):
            raise ModelError("unavailable", "a tool call was cut off or written as text")
        if not (calls or text.strip() or may_be_empty):
            raise ModelError("unavailable", "the reply was empty")
        # A text that was cut off is kept whole, so that its continuation can be joined to it.
        text, reasoning = text if cut_off else text.strip(), storable(self._reasoning)
        to_calls = {
            c.id: f.attached for c, f in zip(calls, self._calls, strict=False) if f.attached
        }
        has_own = reasoning or self._attached or to_calls
        attached = Attached(self._source, self._attached, to_calls) if has_own else None
        return ModelReply(text, calls, reasoning, cut_off, attached=attached)

    def _attach(self, attached: Json, given: Json, common: set[str]) -> None:
        if own := {key: given[key] for key in given.keys() - common if given[key]}:
            _merge(attached, json.loads(self._counted(compact_json(own))))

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
        self._attach(call.attached, fragment, _OF_CALL)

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


def _merge(whole: Json, piece: Json) -> None:
    for key, value in piece.items():
        known = whole.get(key)
        if isinstance(known, dict) and isinstance(value, dict):
            _merge(known, value)
        elif isinstance(known, list) and isinstance(value, list):
            for item in value:
                if known and _continues(known[-1], item):
                    _merge(known[-1], item)
                else:
                    known.append(item)
        elif isinstance(known, str) and isinstance(value, str) and key in _IN_PIECES:
            whole[key] += value
        else:
            whole[key] = value or known or value


def _continues(last: object, item: object) -> bool:
    """A list such as `reasoning_details` streams each of its texts in pieces."""
    if not (isinstance(last, dict) and isinstance(item, dict) and last.keys() & _IN_PIECES):
        return False
    return all(last.get(key) == item.get(key) for key in ("type", "index"))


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
