"""The record of one turn, and how many earlier turns the model sees."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import BaseModel, Field

from agents import texts
from agents.limits import Spent
from agents.models.wire import ModelReply, ToolCall
from tools.reply import Reply
from tools.result import ToolResult, shown_in
from tools.text import Json

T = TypeVar("T")

MAX_TURNS = 30
MAX_CHARS = 30_000

_BLANK_THEN = ("", "none", "null", "false", "无")  # what models write for an empty `then`


@dataclass(frozen=True)
class StoredCall:
    """A call that waits for a yes, with all that it has asked. The last question is open."""

    agent: str
    call: ToolCall
    questions: tuple[str, ...] = ()

    def asking(self, question: str) -> "StoredCall":
        return replace(self, questions=(*self.questions, question))


class Journal(BaseModel):
    """Everything that a turn needs to go on after a crash."""

    messages: list[Json]  # the user's, then the model's and the tools'
    calls: list[ToolCall] = Field(default_factory=list)  # of the latest step
    started: dict[str, str] = Field(default_factory=dict)  # their fingerprints, by call id
    spent: Spent = Field(default_factory=Spent)
    replies: dict[str, Reply] = Field(default_factory=dict)  # by call id
    questions: dict[str, StoredCall] = Field(default_factory=dict)  # by call id
    failed: bool = False  # whether any call has failed
    cut_off: bool = False  # whether the model's words met its limit on length
    confirmed: list[StoredCall] = Field(default_factory=list)  # this turn's yes was to these
    handed: dict[str, list[str]] = Field(default_factory=dict)  # agent: what it is asked to do
    taken_over_by: list[str] = Field(default_factory=list)  # those agents, as they begin

    @classmethod
    def begin(cls, text: str) -> "Journal":
        return cls(messages=[{"role": "user", "content": text}])

    @classmethod
    def confirming(cls, stored: Sequence[StoredCall]) -> "Journal":
        """A yes, followed by the stored calls as if a model had just made them."""
        journal = cls.begin(texts.SAID_YES)
        for each in stored:
            call = ToolCall(f"call_{secrets.token_hex(8)}", each.call.name, each.call.arguments)
            journal.confirmed.append(replace(each, call=call))
        journal.add_reply(ModelReply(calls=tuple(each.call for each in journal.confirmed)))
        return journal

    def add_reply(self, reply: ModelReply) -> None:
        if not (reply.calls or reply.text.strip()):  # providers refuse an empty message
            reply = replace(reply, text=texts.NOTHING_TO_ADD)
        self.messages.append(reply.for_history())
        self.calls, self.started = list(reply.calls), {}
        self.cut_off |= reply.cut_off

    def add_result(self, stored: StoredCall, result: ToolResult) -> None:
        call = stored.call
        self.failed |= not result.success
        if result.question:
            self.questions[call.id] = stored.asking(result.question)
        elif result.reply:
            self.replies[call.id] = replace(result.reply, note="", data=None)
        self._insert_result(call, result)

    def open_calls(self) -> list[ToolCall]:
        answered = {message.get("tool_call_id") for message in self.messages}
        return [call for call in self.calls if call.id not in answered]

    def is_answered(self) -> bool:
        """Whether the current agent has spoken, or its calls have said all that there is to say.

        The `then` of a call that asks waits for the yes.
        """
        return self.messages[-1]["role"] != "user" and all(
            call.id in self.questions or (call.id in self.replies and not then_of(call))
            for call in self.calls
        )

    def has_shown(self) -> bool:
        """Whether the calls so far have a reply or a question for the user."""
        return bool(self.questions) or any(reply.text for reply in self.replies.values())

    def start_next_agent(self) -> bool:
        """Let the next agent that was handed something take over, if there is one."""
        waiting = [name for name in self.handed if name not in self.taken_over_by]
        if waiting:
            self.taken_over_by.append(waiting[0])
            request = texts.TAKING_OVER.format(request="；".join(self.handed[waiting[0]]))
            self.messages.append({"role": "user", "content": request})
        return bool(waiting)

    def close(self, words: str) -> None:
        """End the turn from outside the model, leaving a history that any provider accepts."""
        for call in self.open_calls():
            reason = texts.OUTCOME_UNKNOWN if call.id in self.started else texts.NOT_RUN
            self._insert_result(call, ToolResult.failure(reason))
        if words or self.messages[-1]["role"] != "assistant":
            self.add_reply(ModelReply(words))

    def agents(self) -> set[str]:
        """The agents that were handed something or have a confirmed call."""
        return {*self.handed, *(stored.agent for stored in self.confirmed)}

    def steps(self) -> Iterator[tuple[str, list[ToolCall]]]:
        """The words and the calls of each of the model's replies."""
        for message in self.messages:
            if message["role"] == "assistant":
                made = message.get("tool_calls", ())
                yield message["content"], [ToolCall(c["id"], **c["function"]) for c in made]

    def in_order(self, by_call: Mapping[str, T]) -> list[T]:
        """The values, in the order in which their calls were made."""
        ids = (message.get("tool_call_id", "") for message in self.messages)
        return [by_call[call_id] for call_id in ids if call_id in by_call]

    def _insert_result(self, call: ToolCall, result: ToolResult) -> None:
        """Results stand in the order of their calls, whichever finishes first."""
        later = self.calls[self.calls.index(call) + 1 :]
        place = len(self.messages) - len(set(later) - set(self.open_calls()))
        message = {"role": "tool", "tool_call_id": call.id, "content": result.content}
        self.messages.insert(place, message)


def then_of(call: ToolCall) -> str:
    """What the model has said that it will do after this call."""
    try:
        then = str(call.decoded().get("then") or "").strip()
    except ValueError:
        return ""
    return "" if then.lower() in _BLANK_THEN else then


def as_the_user_saw(history: Sequence[Json]) -> list[tuple[str, str]]:
    """The role and the text of each message, with replies and without the controller's notes."""
    notes = texts.NOTHING_TO_ADD, texts.TAKING_OVER.partition("{")[0]
    said = [
        ("assistant", shown_in(m["content"])) if m["role"] == "tool" else (m["role"], m["content"])
        for m in history
    ]
    return [(role, text) for role, text in said if text and not text.startswith(notes)]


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
