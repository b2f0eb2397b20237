"""A turn's timeline, for the operator who asks what happened to a message."""

import time
from contextvars import ContextVar
from dataclasses import dataclass, field

from agents.middleware import Middleware, RunTool
from agents.models.wire import AskModel, ModelError, ModelReply, ModelRequest, ToolCall, Usage
from gateway.telemetry.logs import describe
from gateway.telemetry.metrics import Metrics
from tools.context import ToolContext
from tools.result import ToolResult
from tools.text import Json, shortened

MAX_STEPS = 200
MAX_DETAIL_CHARS = 1000


@dataclass
class Trace:
    """A step has `kind` (route, model, tool, merged), `at`, `seconds`, `name`, `ok`, `detail`."""

    steps: list[Json] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    quota: str | None = None  # the daily limit that bars this turn from the models

    @classmethod
    def resumed(cls, steps: list[Json], quota: str | None) -> "Trace":
        spent = (Usage(**step["usage"]) for step in steps if "usage" in step)
        return cls(steps, sum(spent, Usage()), quota)

    def check_quota(self) -> None:
        if self.quota:
            raise ModelError("quota", f"over {self.quota}")

    def add(
        self, kind: str, name: str, began: float, ok: bool, detail: str, **more: object
    ) -> None:
        if len(self.steps) < MAX_STEPS:
            step = {"kind": kind, "at": began, "seconds": round(time.time() - began, 3)}
            detail = shortened(detail, MAX_DETAIL_CHARS)
            self.steps.append({**step, "name": name, "ok": ok, "detail": detail, **more})


def merged_into(turn_id: int, received_at: float) -> list[Json]:
    """The trace of a message that a later one's turn has answered."""
    trace = Trace()
    trace.add("merged", str(turn_id), received_at, True, "")
    return trace.steps


current_trace: ContextVar[Trace | None] = ContextVar("current_trace", default=None)


@dataclass(frozen=True)
class Tracer(Middleware):
    """It sees every model call, a tool's and the router's too, so quotas are enforced here."""

    metrics: Metrics

    async def model_call(self, request: ModelRequest, proceed: AskModel) -> ModelReply:
        trace, began = current_trace.get() or Trace(), time.time()
        trace.check_quota()
        try:
            reply = await proceed(request)
        except ModelError as error:
            self._count(trace, request, error.usage, error.kind)
            trace.add("model", request.role, began, False, describe(error), usage=vars(error.usage))
            raise
        self._count(trace, request, reply.usage, "ok")
        self.metrics.model_seconds.labels(request.role).observe(reply.seconds)
        called = ", ".join(call.name for call in reply.calls)
        trace.add(
            "model", request.role, began, True, called, usage=vars(reply.usage), model=reply.model
        )
        return reply

    async def tool_call(self, ctx: ToolContext, call: ToolCall, proceed: RunTool) -> ToolResult:
        began = time.time()
        result = await proceed(call)
        self.metrics.tool_calls.labels("ok" if result.success else "failed").inc()
        if trace := current_trace.get():
            name, arguments = shortened(call.name, 64), shortened(call.arguments, MAX_DETAIL_CHARS)
            shown = "question" if result.question else "reply" if result.reply else ""
            more = {"arguments": arguments} | ({"shown": shown} if shown else {})
            trace.add("tool", name, began, result.success, result.content, **more)
        return result

    def _count(self, trace: Trace, request: ModelRequest, usage: Usage, result: str) -> None:
        trace.usage += usage
        self.metrics.model_calls.labels(request.role, result).inc()
        for kind in ("prompt", "cached", "completion"):
            self.metrics.tokens.labels(kind).inc(getattr(usage, kind))
