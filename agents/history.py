"""The record of one turn, and how many earlier turns the model sees."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from agents import texts
from agents.limits import Spent
from agents.models.wire import ModelReply, ToolCall
from tools.result import ToolResult
from tools.text import Json

MAX_TURNS = 30
MAX_CHARS = 30_000


class Journal(BaseModel):
    """Everything that a turn needs to go on after a crash."""

    messages: list[Json]  # the user's, then the model's and the tools'
    calls: list[ToolCall] = Field(default_factory=list)  # of the latest step
    started: dict[str, str] = Field(default_factory=dict)  # call id: fingerprint
    spent: Spent = Field(default_factory=Spent)

    @classmethod
    def begin(cls, text: str) -> "Journal":
        return cls(messages=[{"role": "user", "content": text}])

    def add_reply(self, reply: ModelReply) -> None:
        self.messages.append(reply.for_history())
        self.calls, self.started = list(reply.calls), {}

    def add_result(self, call: ToolCall, result: ToolResult) -> None:
        """Results stand in the order of their calls, whichever finishes first."""
        later = self.calls[self.calls.index(call) + 1 :]
        place = len(self.messages) - len(set(later) - set(self.open_calls()))
        message = {"role": "tool", "tool_call_id": call.id, "content": result.content}
        self.messages.insert(place, message)

    def open_calls(self) -> list[ToolCall]:
        answered = {message.get("tool_call_id") for message in self.messages}
        return [call for call in self.calls if call.id not in answered]

    def close(self, answer: str) -> None:
        """End the turn from outside the model, leaving a history that any provider accepts."""
        for call in self.open_calls():
            reason = texts.OUTCOME_UNKNOWN if call.id in self.started else texts.NOT_RUN
            self.add_result(call, ToolResult.failure(reason))
        self.add_reply(ModelReply(answer))


def turns_to_drop(sizes: Sequence[int]) -> int:
    """How many of the oldest turns to forget, given each turn's size in characters.

    Providers cache a prompt's prefix, so nothing goes until a limit is passed, and then half does.
    """
    if len(sizes) <= MAX_TURNS and sum(sizes) <= MAX_CHARS:
        return 0
    dropped = max(0, len(sizes) - MAX_TURNS // 2)
    while dropped < len(sizes) - 1 and sum(sizes[dropped:]) > MAX_CHARS // 2:
        dropped += 1
    return dropped
