"""One tool call, through three layers: is it well formed, is it allowed, and does it work."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic_core import to_jsonable_python

from agents import texts
from agents.history import Journal
from agents.limits import Limits
from agents.models.wire import ToolCall
from tools.backoff import back_off
from tools.context import ToolContext
from tools.errors import ToolError, TransientError, Unconfirmed
from tools.reply import Reply
from tools.result import ToolResult
from tools.signature import Arguments
from tools.store.database import Interruption
from tools.text import shortened
from tools.tool import Tool

log = logging.getLogger(__name__)

_abandoned: set[asyncio.Task[ToolResult]] = set()  # cancelled, and not yet ended


@dataclass(frozen=True)
class Caller:
    ctx: ToolContext
    tools: Mapping[str, Tool]
    limits: Limits
    journal: Journal
    save: Callable[[], Awaitable[None]]
    before_change: Callable[[], None] = lambda: None

    def having_agreed(self, questions: Sequence[str]) -> "Caller":
        """A yes is good for one run, so not even an idempotent tool is retried or resumed."""
        if not questions:
            return self
        once = {
            name: replace(tool, options=replace(tool.options, idempotent=False))
            for name, tool in self.tools.items()
        }
        return replace(self, ctx=replace(self.ctx, _agreed=questions), tools=once)

    async def call(self, call: ToolCall) -> ToolResult:
        try:
            tool, arguments = self._understand(call)
            fingerprint = await self._admit(call, tool, arguments)
        except ToolError as error:
            return ToolResult.failure(str(error))
        result = await self._execute(tool, arguments)
        if result.question:
            self.journal.spent.asking.add(fingerprint)
        elif tool.options.writes and result.success:
            self.journal.spent.count_write(fingerprint)
        return result

    def _understand(self, call: ToolCall) -> tuple[Tool, Arguments]:
        tool = self.tools.get(call.name)
        interrupted = call.id in self.journal.started  # by a crash; its MCP server may be gone too
        if interrupted and not (tool and tool.options.idempotent):
            raise ToolError(texts.OUTCOME_UNKNOWN)
        if tool is None:
            names = "、".join(self.tools) or "无"
            raise ToolError(texts.UNKNOWN_TOOL.format(tool=shortened(call.name, 64), names=names))
        try:
            given = call.decoded()
        except ValueError as error:
            raise ToolError(texts.BROKEN_JSON.format(cause=error)) from None
        try:
            return tool, tool.parse(given)
        except ToolError:
            raise
        except Exception:
            log.exception("a validator of tool %s failed", tool.name)
            raise ToolError(texts.TOOL_CRASHED) from None

    async def _admit(self, call: ToolCall, tool: Tool, arguments: Arguments) -> str:
        """Count the call against the limits, note that it has started, and give its fingerprint."""
        if call.id in self.journal.started:  # it was admitted and counted before a crash
            return self.journal.started[call.id]
        fingerprint = _fingerprint(tool, arguments)
        if refusal := self.journal.spent.admit(tool, fingerprint, self.limits):
            raise ToolError(refusal)
        self.journal.started[call.id] = fingerprint
        if tool.options.writes or not tool.options.idempotent:
            self.before_change()
        if not tool.options.idempotent:
            await self.save()
        return fingerprint

    async def _execute(self, tool: Tool, arguments: Arguments) -> ToolResult:
        """After a passing error, an idempotent tool is tried once more."""
        try:
            return await self._attempt(tool, arguments)
        except TransientError as error:
            if not (tool.options.idempotent and self.journal.spent.admit_retry(self.limits)):
                return ToolResult.failure(str(error))
        await asyncio.sleep(back_off(0))
        try:
            return await self._attempt(tool, arguments)
        except TransientError as error:
            return ToolResult.failure(str(error))

    async def _attempt(self, tool: Tool, arguments: Arguments) -> ToolResult:
        """Run the tool in a task of its own, so that one which ignores cancellation can be left."""
        seconds = tool.options.timeout or self.limits.tool_timeout
        task = asyncio.create_task(self._contained(tool, arguments))
        try:
            await asyncio.wait([task], timeout=seconds)
        finally:
            if task.cancel():
                _abandoned.add(task)
                task.add_done_callback(_abandoned.discard)
        if not task.done():
            doubt = "" if tool.options.idempotent else texts.OUTCOME_UNKNOWN
            raise TransientError(texts.TOOL_TIMED_OUT.format(seconds=seconds) + doubt)
        return ToolResult.failure(texts.TOOL_CRASHED) if task.cancelled() else task.result()

    async def _contained(self, tool: Tool, arguments: Arguments) -> ToolResult:
        try:
            value = await tool.invoke(self.ctx, arguments)
            options = tool.options
            return ToolResult.of(value, max_items=options.max_items, max_chars=options.max_chars)
        except (TransientError, Interruption, asyncio.CancelledError):
            raise
        except ToolError as error:
            return ToolResult.failure(str(error))
        except Unconfirmed as asked:
            return ToolResult.asking(asked.question)
        except BaseException:  # `sys.exit` in a tool must not stop the gateway
            log.exception("tool %s failed", tool.name)
            return ToolResult.failure(texts.TOOL_CRASHED)


def for_the_user(result: ToolResult) -> ToolResult:
    """Make sure that the result has a reply for the user, even if it is plain or a failure."""
    if result.reply or result.question:
        return result
    told = result.told()
    if result.success:
        text = told or texts.DONE
    elif texts.OUTCOME_UNKNOWN in told:
        text = texts.UNSURE
    else:
        text = texts.NOT_DONE.format(cause=texts.CRASHED if told == texts.TOOL_CRASHED else told)
    return replace(result, reply=Reply(text))


def _fingerprint(tool: Tool, arguments: Arguments) -> str:
    """The same for calls that differ only in key order, spelling of values or omitted defaults."""
    try:
        plain = to_jsonable_python(arguments, fallback=repr, bytes_mode="base64")
    except ValueError as error:
        raise ToolError(texts.BROKEN_JSON.format(cause=error)) from None
    canonical = json.dumps([tool.name, plain], sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]
