"""Other ways to put a field that a provider refuses by name."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from tools.text import Json

Edit = Callable[[Json], Json]

ROOM_TO_THINK = 4000  # tokens; `max_completion_tokens` counts a model's thoughts too
NO_THOUGHT = "."  # for a provider that takes empty reasoning for missing
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}  # Google's own
_ESSENTIAL = {"model", "messages", "tools", "role", "content", "tool_calls", "tool_call_id"}
_ESSENTIAL |= {"id", "type", "function"}


def with_reasoning(stand_in: str, body: Json) -> Json:
    """Give every assistant message a `reasoning_content`, as a thinking model demands."""
    return _each_reply(
        lambda reply: reply | {"reasoning_content": reply.get("reasoning_content") or stand_in},
        body,
    )


def _signed(body: Json) -> Json:
    """Give Google's stand-in signature to calls that another model, or the gateway, made."""

    def sign(reply: Json) -> Json:
        first, *others = reply.get("tool_calls") or [None]
        if first is None:
            return reply
        return reply | {"tool_calls": [{"extra_content": _UNSIGNED} | first, *others]}

    return _each_reply(sign, body)


def _with_completion_tokens(body: Json) -> Json:
    if "max_tokens" not in body:
        return body
    limit = {"max_completion_tokens": body["max_tokens"] + ROOM_TO_THINK}
    return _without("max_tokens", body) | limit


def _streamed_or_not(streamed: bool, body: Json) -> Json:
    return (
        body | {"stream": True}
        if streamed
        else _without("stream_options", _without("stream", body))
    )


def _without(name: str, body: Json) -> Json:
    def less(holder: Json) -> Json:
        kept = {key: value for key, value in holder.items() if key != name}
        calls = kept.get("tool_calls")
        return kept | {"tool_calls": [*map(less, calls)]} if calls else kept

    return _each_reply(less, less(body))


def _each_reply(edit: Edit, body: Json) -> Json:
    messages = [edit(each) if each["role"] == "assistant" else each for each in body["messages"]]
    return body | {"messages": messages}


# What to try, in order, before leaving the field out.
_WAYS: dict[str, tuple[Edit, ...]] = {
    "max_tokens": (_with_completion_tokens,),
    "reasoning_effort": (lambda body: body | {"reasoning_effort": "none"},),
    "enable_thinking": (lambda body: body | {"enable_thinking": False},),
    "reasoning_content": (partial(with_reasoning, NO_THOUGHT),),
    "thought_signature": (_signed,),
    "stream": (partial(_streamed_or_not, False), partial(_streamed_or_not, True)),
}
_ALSO_CALLED = {"json_object": "response_format", "include_usage": "stream_options"}


@dataclass(frozen=True)
class Adaptation:
    """For each field that has been refused, which of its ways is taken."""

    fixed: Json  # the operator's `extra`, which is never changed
    taken: Mapping[str, int] = field(default_factory=dict)

    def apply(self, body: Json) -> Json:
        for name, way in self.taken.items():
            body = _ways(name)[way](body)
        return {key: value for key, value in (body | self.fixed).items() if value is not None}

    def after(self, refusal: str, body: Json) -> "Adaptation | None":
        """The next adaptation to try for a field that the refusal names, or None."""
        sent = self.apply(body)
        known = {*_WAYS, *_fields(sent)} - _ESSENTIAL
        words = (_ALSO_CALLED.get(word, word) for word in re.findall(r"\w+", refusal, re.ASCII))
        for name in dict.fromkeys(word for word in words if word in known):
            for way in range(self.taken.get(name, -1) + 1, len(_ways(name))):
                following = Adaptation(self.fixed, {**self.taken, name: way})
                if following.apply(body) != sent:
                    return following
        return None


def _ways(name: str) -> tuple[Edit, ...]:
    return (*_WAYS.get(name, ()), partial(_without, name))


def _fields(body: Json) -> Iterator[str]:
    yield from body
    for message in body["messages"]:
        for holder in (message, *message.get("tool_calls", ())):
            yield from holder
