"""What one turn may spend, and the count of what it has spent."""

from collections import Counter
from typing import Self

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from agents import texts
from tools.settings import Seconds, Settings
from tools.tool import Tool

MAX_REFUSALS = 2


class Limits(Settings):
    steps: PositiveInt = 10
    tool_calls: NonNegativeInt = 6
    calls_per_tool: PositiveInt = 3
    tool_timeout: Seconds = 5
    turn_timeout: Seconds = 180
    turn_tokens: PositiveInt = 200_000

    def overridden_by(self, other: "Limits") -> Self:
        return self.model_copy(update=other.model_dump(exclude_unset=True))


class Spent(BaseModel):
    """One turn's counters. They are in its journal, so a crash does not reset them."""

    steps: int = 0
    tokens: int = 0
    last_step_tokens: int = 0
    calls: Counter[str] = Field(default_factory=Counter)
    retries: int = 0
    made: set[str] = Field(default_factory=set)  # fingerprints of calls since the last write
    asking: set[str] = Field(default_factory=set)  # those of calls that wait for a yes
    refused_in: set[int] = Field(default_factory=set)  # the steps in which a call was refused

    def exhausted(self, limits: Limits) -> bool:
        return self.steps >= limits.steps or self.tokens >= limits.turn_tokens

    def must_answer(self, limits: Limits) -> bool:
        """Whether the next step is the last one that the limits leave room for."""
        return (
            self.steps + 1 >= limits.steps
            or self.tokens + 2 * self.last_step_tokens >= limits.turn_tokens
            or len(self.refused_in) >= MAX_REFUSALS
        )

    def count_step(self, tokens: int) -> None:
        self.steps += 1
        self.tokens += tokens
        self.last_step_tokens = tokens

    def admit(self, tool: Tool, fingerprint: str, limits: Limits) -> str | None:
        """Count a call before it runs, or say why it may not."""
        allowed = tool.options.max_calls or limits.calls_per_tool
        if fingerprint in self.made:
            reason = texts.REPEATED_CALL
        elif self._out_of_calls(limits):
            reason = texts.TOO_MANY_CALLS.format(limit=limits.tool_calls)
        elif self.calls[tool.name] >= allowed:
            reason = texts.TOO_MANY_OF_TOOL.format(tool=tool.name, limit=allowed)
        else:
            self.calls[tool.name] += 1
            self.made.add(fingerprint)
            return None
        self.refused_in.add(self.steps)
        return reason + (texts.ADVICE if len(self.refused_in) < MAX_REFUSALS else texts.WARNING)

    def admit_retry(self, limits: Limits) -> bool:
        if self._out_of_calls(limits):
            return False
        self.retries += 1
        return True

    def count_write(self, fingerprint: str) -> None:
        """After a write, other calls may be repeated, since their results may have changed.

        A call that waits for a yes may not, or the yes would run it twice.
        """
        self.made = {fingerprint, *self.asking}

    def _out_of_calls(self, limits: Limits) -> bool:
        return self.calls.total() + self.retries >= limits.tool_calls
