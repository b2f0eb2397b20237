"""What goes to a model and what comes back. Messages are plain JSON in OpenAI's format."""

import base64
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import filetype

from tools.text import Json, compact_json

Role = Literal["chat", "fallback", "router", "vision", "speech"]
Failure = Literal[
    "unset", "quota", "unavailable", "credentials", "balance", "rejected", "moderation"
]
# Told of each piece that arrives. Its argument gives the whole visible text so far, when asked.
Watcher = Callable[[Callable[[], str]], None]
ATTACHED = "attached"  # a key of ours in a stored message, which no provider is sent


@dataclass(frozen=True)
class ModelRequest:
    messages: Sequence[Json]
    tools: Sequence[Json] = ()
    role: Role = "chat"
    json: bool = False  # JSON mode; the prompt must hold the word "json" and an example
    max_tokens: int | None = None
    watcher: Watcher | None = None
    may_be_empty: bool = False  # else a reply with neither text nor calls is a failure


@dataclass(frozen=True)
class Usage:
    prompt: int = 0
    cached: int = 0  # of the prompt
    completion: int = 0
    cost: float = 0

    @property
    def total(self) -> int:
        return self.prompt + self.completion

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.prompt + other.prompt,
            self.cached + other.cached,
            self.completion + other.completion,
            self.cost + other.cost,
        )


class ModelError(Exception):
    """Its text is for the operator. `agents.texts.MODEL_FAILURES` has the user's, by kind.

    What follows a colon in it is the provider's own words, which may quote the request.
    """

    def __init__(self, kind: Failure, detail: str, *, retry_after: float = 0) -> None:
        super().__init__(detail)
        self.kind = kind
        self.retry_after = retry_after
        self.usage = Usage()  # an unusable reply is paid for too


class NoReply(ModelError):
    """A deadline of the call passed."""


class NotYet(NoReply):
    """A call without streaming is late. The model may only be slow, which a stream would show."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # as the model wrote them

    def decoded(self) -> Json:
        """The arguments as an object that can be stored, or ValueError."""
        try:
            value = json.loads(self.arguments.strip() or "{}", strict=False)
            if isinstance(value, str):  # encoded twice
                value = json.loads(value or "{}", strict=False)
            value = json.loads(compact_json(value))
        except RecursionError:
            raise ValueError("nested too deeply") from None
        if not isinstance(value, dict | None):
            raise ValueError(f"got {type(value).__name__}")
        return value or {}

    def for_history(self) -> Json:
        """Providers refuse a history with an odd name, or with arguments that are not JSON."""
        try:
            arguments = compact_json(self.decoded())
        except (ValueError, RecursionError):
            arguments = "{}"
        name = re.sub(r"[^a-zA-Z0-9_-]", "_", self.name)[:64] or "unnamed"
        function = {"name": name, "arguments": arguments}
        return {"id": self.id, "type": "function", "function": function}


@dataclass(frozen=True)
class Attached:
    """A provider's own fields on a reply, such as signatures. Only that model gets them back."""

    source: str  # the model that wrote these fields and the message's `reasoning_content`
    to_message: Json = field(default_factory=dict)
    to_calls: dict[str, Json] = field(default_factory=dict)  # by their ids


def as_sent(message: Json, source: str, *, is_chat_model: bool) -> Json:
    """A message of the history, for this model. Reasoning of unknown source is the chat model's."""
    if ATTACHED not in message and (is_chat_model or "reasoning_content" not in message):
        return message
    sent = dict(message)
    attached = Attached(**sent.pop(ATTACHED, {"source": ""}))
    if attached.source != source:
        sent.pop("reasoning_content", None)
        return sent
    if calls := sent.get("tool_calls"):
        sent["tool_calls"] = [attached.to_calls.get(call["id"], {}) | call for call in calls]
    return attached.to_message | sent


@dataclass(frozen=True)
class ModelReply:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    reasoning: str = ""
    cut_off: bool = False
    model: str = ""
    usage: Usage = Usage()
    seconds: float = 0
    attached: Attached | None = None

    def for_history(self) -> Json:
        message: Json = {"role": "assistant", "content": self.text}
        if self.reasoning:
            message["reasoning_content"] = self.reasoning
        if self.calls:
            message["tool_calls"] = [call.for_history() for call in self.calls]
        if self.attached:
            message[ATTACHED] = vars(self.attached)
        return message


AskModel = Callable[[ModelRequest], Awaitable[ModelReply]]


def image_part(image: bytes) -> Json:
    """An image as one part of a message's content, for the vision model."""
    media_type = filetype.guess_mime(image) or "image/jpeg"
    url = f"data:{media_type};base64,{base64.b64encode(image).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
