"""The ReAct loop: ask the model, run the tools that it calls, and repeat until it answers.

Whatever the model or a tool does, a run ends within its limits, with something to tell the user
and a journal that is a valid history.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from agents import texts
from agents.agent import Agent, Responder
from agents.calls import Caller
from agents.chaining import chained
from agents.history import Journal
from agents.limits import Limits
from agents.middleware import Middleware
from agents.models.client import Models
from agents.models.wire import ModelError, ModelReply, ModelRequest, ToolCall, Watcher
from tools.context import ToolContext
from tools.errors import ToolError
from tools.result import ToolResult
from tools.store.database import Interruption
from tools.text import Json, spelled_date
from tools.tool import Tool, collect_tools

log = logging.getLogger(__name__)


async def _keep_nowhere() -> None:
    """For a run that need not survive a crash."""


@dataclass(frozen=True)
class Run:
    agent: Agent
    ctx: ToolContext
    journal: Journal
    history: Sequence[Json] = ()
    save: Callable[[], Awaitable[None]] = _keep_nowhere  # makes the journal durable
    watcher: Watcher | None = None
    tools: Sequence[object] | None = None  # in place of the agent's, for this run


@dataclass(frozen=True)
class Answer:
    text: str
    problem: str = ""  # why this is not the model's own answer
    remember: bool = True  # False if the turn must stay out of later requests


@dataclass(frozen=True)
class Controller:
    models: Models
    limits: Limits = field(default_factory=Limits)
    middleware: Sequence[Middleware] = ()
    # An agent's tools as they stand now, given its name and its own: MCP servers come and go.
    overlay: Callable[[str, Sequence[Tool]], Sequence[Tool]] = lambda _, local: local

    async def run(self, run: Run) -> Answer:
        limits = self.limits.overridden_by(run.agent.limits)
        try:
            async with asyncio.timeout(limits.turn_timeout):
                if text := await self._loop(run, limits):
                    return Answer(text)
            answer = Answer(texts.GAVE_UP, "the model gave no answer within the limits")
        except TimeoutError:
            answer = Answer(texts.TURN_TIMED_OUT, f"not done in {limits.turn_timeout:g} s")
        except ModelError as error:
            answer = await _without_model(run, error)
        run.journal.close(answer.text)
        return answer

    async def call_once(self, agent: Agent, ctx: ToolContext, call: ToolCall) -> ToolResult:
        """A call that comes from no model of ours, under the same checks and middleware."""
        limits, tools = self.limits.overridden_by(agent.limits), _by_name(agent.toolbox)
        caller = Caller(ctx, tools, limits, Journal.begin(""), _keep_nowhere)
        return await self._perform(agent, caller, call)

    async def _loop(self, run: Run, limits: Limits) -> str | None:
        """The answer, or None. Acting comes first, since a resumed run may have calls open."""
        journal, spent = run.journal, run.journal.spent
        own = run.agent.toolbox if run.tools is None else collect_tools(run.tools)
        opening = await _opening(run)

        def tools() -> dict[str, Tool]:
            return _by_name(self.overlay(run.agent.name, own))

        while True:
            if journal.open_calls():
                await self._act(run, Caller(run.ctx, tools(), limits, journal, run.save))
            if spent.exhausted(limits):
                return None
            last = spent.must_answer(limits)
            messages = [*opening, *journal.messages[1:]]
            if last and spent.steps:
                messages.append({"role": "user", "content": texts.ANSWER_NOW})
            reply = await self._think(run, messages, {} if last else tools())
            spent.count_step(reply.usage.total)
            if reply.calls and not last:
                journal.add_reply(reply)
                await run.save()
            elif reply.calls or not reply.text.strip():
                return None
            else:
                journal.add_reply(reply)
                return reply.text + (texts.CUT_OFF if reply.cut_off else "")

    async def _think(self, run: Run, messages: list[Json], tools: Mapping[str, Tool]) -> ModelReply:
        ask = chained((layer.model_call for layer in run.agent.middleware), self.models.complete)
        definitions = [tool.definition for tool in tools.values()]
        return await ask(ModelRequest(messages, definitions, watcher=run.watcher))

    async def _act(self, run: Run, caller: Caller) -> None:
        async def answer(call: ToolCall) -> None:
            run.journal.add_result(call, await self._perform(run.agent, caller, call))
            await run.save()

        for batch in _batches(run.journal.open_calls(), caller.tools):
            try:
                async with asyncio.TaskGroup() as group:
                    for call in batch:
                        group.create_task(answer(call))
            except* Interruption as interruptions:
                raise interruptions.exceptions[0] from None

    async def _perform(self, agent: Agent, caller: Caller, call: ToolCall) -> ToolResult:
        layers = (
            partial(each.tool_call, caller.ctx) for each in (*self.middleware, *agent.middleware)
        )
        try:
            return await chained(layers, caller.call)(call)
        except ToolError as error:
            return ToolResult.failure(str(error))
        except Interruption:
            raise
        except Exception:
            log.exception("middleware failed on tool %s", call.name)
            return ToolResult.failure(texts.TOOL_CRASHED)


def _by_name(tools: Sequence[Tool]) -> dict[str, Tool]:
    return {tool.name: tool for tool in tools}


def _batches(calls: list[ToolCall], tools: Mapping[str, Tool]) -> Iterator[list[ToolCall]]:
    """Neighbours that only read run together. A write runs alone, in its place."""

    def writes(call: ToolCall) -> bool:
        return call.name in tools and tools[call.name].options.writes

    for alone, neighbours in groupby(calls, writes):
        batch = list(neighbours)
        yield from [[call] for call in batch] if alone else [batch]


async def _opening(run: Run) -> list[Json]:
    """What changes from turn to turn comes last, so that providers can cache all before it."""
    now = run.ctx.now()
    facts = [texts.CLOCK.format(now=now, spelled=spelled_date(now))]
    if briefing := await _ask(run.agent.briefing, run.ctx):
        facts.append(briefing)
    context = "\n".join(["<context>", *facts, "</context>"])
    system = f"{run.agent.instructions}\n\n{texts.RULES}".strip()
    question = {"role": "user", "content": f"{run.journal.messages[0]['content']}\n\n{context}"}
    return [{"role": "system", "content": system}, *run.history, question]


async def _without_model(run: Run, error: ModelError) -> Answer:
    notice, problem = texts.MODEL_FAILURES[error.kind], f"model: {error}"
    if error.kind == "moderation":
        return Answer(notice, problem, remember=False)
    found = await _ask(run.agent.offline, run.ctx)
    return Answer(f"{found}\n\n{notice}" if found else notice, problem)


async def _ask(responder: Responder | None, ctx: ToolContext) -> str | None:
    """A turn can do without its briefing or its offline answer."""
    try:
        return await responder(ctx) if responder else None
    except ToolError:
        return None
    except Interruption:
        raise
    except Exception:
        log.exception("%r failed", responder)
        return None
