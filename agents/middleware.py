"""Code that runs before and after every model call and tool call."""

import logging
import time
from collections.abc import Awaitable, Callable

from agents.models.wire import AskModel, ModelReply, ModelRequest, ToolCall
from tools.context import ToolContext
from tools.result import ToolResult

RunTool = Callable[[ToolCall], Awaitable[ToolResult]]

log = logging.getLogger(__name__)


class Middleware:
    """Override either method. It may change what goes in, what comes out, or not proceed."""

    async def model_call(self, request: ModelRequest, proceed: AskModel) -> ModelReply:
        return await proceed(request)

    async def tool_call(self, ctx: ToolContext, call: ToolCall, proceed: RunTool) -> ToolResult:
        """Refused and malformed calls pass through here too."""
        return await proceed(call)


class StepLog(Middleware):
    """Each step at debug level, the only level at which the log holds what people wrote."""

    async def model_call(self, request: ModelRequest, proceed: AskModel) -> ModelReply:
        reply = await proceed(request)
        log.debug(
            "%s model, %d tokens in %.2f s: %r %r",
            *(request.role, reply.usage.total, reply.seconds, reply.text, reply.calls),
        )
        return reply

    async def tool_call(self, ctx: ToolContext, call: ToolCall, proceed: RunTool) -> ToolResult:
        began = time.monotonic()
        result = await proceed(call)
        seconds = time.monotonic() - began
        log.debug("tool %s %s in %.2f s: %s", call.name, call.arguments, seconds, result.content)
        return result
