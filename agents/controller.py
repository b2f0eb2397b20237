"""The ReAct loop: ask the model, run the tools that it calls, and repeat until there is an answer.

Whatever the model or a tool does, a run ends within its limits, with something to tell the user
and a journal that is a valid history. The journal is saved before a step's calls run and after each
of them, so a run that a crash cut short can be given to `Controller.run` again.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

from agents import texts
from agents.agent import Agent
from agents.answer import Answer, Setback
from agents.calls import Caller, for_the_user
from agents.chaining import chained
from agents.fallback import without_model
from agents.hand_over import hand_over_tools
from agents.history import Journal, StoredCall
from agents.limits import Limits
from agents.middleware import Middleware
from agents.models.client import Models
from agents.models.wire import ModelError, ModelReply, ModelRequest, ToolCall, Watcher
from agents.prompt import definition, opening
from tools.context import ToolContext
from tools.errors import ToolError, Unconfirmed
from tools.reply import Reply, as_reply
from tools.result import ToolResult
from tools.store.database import Interruption
from tools.text import Json
from tools.tool import Tool

_SETBACK_OF_FAILURE: dict[str, Setback] = {"quota": "quota", "unset": "no_model"}

log = logging.getLogger(__name__)


async def _keep_nowhere() -> None:
    """For a run that need not survive a crash."""


@dataclass(frozen=True)
class Run:
    """One turn's work for the controller."""

    agent: Agent  # the one that begins; it may hand over to others
    ctx: ToolContext
    journal: Journal
    history: Sequence[Json] = ()  # the messages of earlier turns
    save: Callable[[], Awaitable[None]] = _keep_nowhere  # makes the journal durable
    watcher: Watcher | None = None  # is shown the model's words as they arrive
    agents: Mapping[str, Agent] = field(default_factory=dict)  # all that are open to the user
    may_hand_over: bool = True
    # Called before anything that has an effect. From then on, the run cannot be started over.
    before_change: Callable[[], None] = lambda: None

    def agent_named(self, name: str) -> Agent:
        return self.agent if name == self.agent.name else self.agents[name]

    @property
    def current(self) -> Agent:
        """The agent that took over last, or else the first."""
        return self.agent_named([self.agent.name, *self.journal.taken_over_by][-1])


@dataclass(frozen=True)
class Controller:
    models: Models
    limits: Limits = field(default_factory=Limits)
    middleware: Sequence[Middleware] = ()
    # An agent's tools as they stand now, given its name and its own: MCP servers come and go.
    overlay: Callable[[str, Sequence[Tool]], Sequence[Tool]] = lambda _, local: local

    async def run(self, run: Run) -> Answer:
        """Each agent does its part in turn: the first, and then any that were handed something."""
        seconds = self._limits(run.agent).turn_timeout
        try:
            async with asyncio.timeout(seconds):
                await self._carry_out_confirmed(run)
                while await self._take_steps(run):
                    if not run.journal.start_next_agent():
                        return _conclude(run.journal)
            words, problem = texts.GAVE_UP, "the model gave no answer within the limits"
        except TimeoutError:
            words, problem = texts.TURN_TIMED_OUT, f"not done in {seconds:g} s"
        except ModelError as error:
            cause = _SETBACK_OF_FAILURE.get(error.kind, "model_failed")
            return replace(await _without_model(run, error), problem=f"model: {error}", cause=cause)
        return replace(_conclude(run.journal, words), problem=problem, cause="gave_up")

    async def call_once(
        self, agent: Agent, ctx: ToolContext, call: ToolCall, agreed: Sequence[str] = ()
    ) -> ToolResult:
        """Run one call from outside a turn, as over MCP, with the same checks and middleware."""
        tools = {tool.name: tool for tool in agent.tools_for(ctx.user)}
        caller = Caller(ctx, tools, self._limits(agent), Journal.begin(""), _keep_nowhere)
        return await self._perform(agent, caller.having_agreed(agreed), call)

    async def _take_steps(self, run: Run) -> bool:
        """Think and act until the current agent has answered. False if it gave up before that.

        Acting comes first, because a resumed run may have calls that have no result yet.
        """
        agent, journal, spent = run.current, run.journal, run.journal.spent
        limits, prompt = self._limits(agent), None
        while True:
            if journal.open_calls():
                await self._act(run)
            if journal.is_answered():
                return True
            if spent.exhausted(limits):
                return False
            prompt = prompt or await opening(agent, run.ctx, run.history, journal.messages[0])
            is_last = spent.must_answer(limits)
            messages = [*prompt, *journal.messages[1:]]
            if is_last and spent.steps:
                messages.append({"role": "user", "content": texts.ANSWER_NOW})
            reply = await self._think(run, messages, {} if is_last else self._tools(run, agent))
            spent.count_step(reply.usage.total)
            said = reply.text.replace(texts.NOTHING_TO_ADD, "").strip()
            is_silent = not (reply.calls or said or journal.has_shown())
            if is_silent or (reply.calls and is_last):
                return False
            journal.add_reply(reply)
            if reply.calls:
                await run.save()

    async def _think(self, run: Run, messages: list[Json], tools: Mapping[str, Tool]) -> ModelReply:
        """Ask the model once, through the agent's middleware."""
        layers = (layer.model_call for layer in run.current.middleware)
        request = ModelRequest(
            messages,
            [definition(tool) for tool in tools.values() if tool.options.listed],
            watcher=run.watcher,
            may_be_empty=run.journal.has_shown(),
        )
        return await chained(layers, self.models.complete)(request)

    async def _act(self, run: Run) -> None:
        """Run the calls that have no result yet, and save each result as it comes."""
        agent, caller = run.current, self._caller(run, run.current)

        async def answer(call: ToolCall) -> None:
            result = await self._perform(agent, caller, call)
            run.journal.add_result(StoredCall(agent.name, call), result)
            await run.save()

        for batch in _batches(run.journal.open_calls(), caller.tools):
            try:
                async with asyncio.TaskGroup() as group:
                    for call in batch:
                        group.create_task(answer(call))
            except* Interruption as interruptions:
                raise interruptions.exceptions[0] from None

    async def _carry_out_confirmed(self, run: Run) -> None:
        """Run the calls that the user has said yes to. Their results go straight to the user."""
        for stored in run.journal.confirmed:
            if stored.call in run.journal.open_calls():
                agent = run.agent_named(stored.agent)
                caller = self._caller(run, agent).having_agreed(stored.questions)
                result = await self._perform(agent, caller, stored.call)
                run.journal.add_result(stored, for_the_user(result))
                await run.save()

    async def _perform(self, agent: Agent, caller: Caller, call: ToolCall) -> ToolResult:
        """One call, through the middleware. Whatever goes wrong in it becomes its result."""
        layers = (
            partial(each.tool_call, caller.ctx) for each in (*self.middleware, *agent.middleware)
        )
        try:
            return await chained(layers, caller.call)(call)
        except ToolError as error:
            return ToolResult.failure(str(error))
        except Unconfirmed as asked:
            return ToolResult.asking(asked.question)
        except Interruption:
            raise
        except Exception:
            log.exception("middleware failed on tool %s", call.name)
            return ToolResult.failure(texts.TOOL_CRASHED)

    def _caller(self, run: Run, agent: Agent) -> Caller:
        tools, limits = self._tools(run, agent), self._limits(agent)
        return Caller(run.ctx, tools, limits, run.journal, run.save, run.before_change)

    def _tools(self, run: Run, agent: Agent) -> dict[str, Tool]:
        """The agent's tools, and `hand_over` unless it has a tool of that name itself."""
        tools = {t.name: t for t in self.overlay(agent.name, agent.tools_for(run.ctx.user))}
        others = [each for each in run.agents.values() if each is not run.agent]
        for added in hand_over_tools(run.journal, others if run.may_hand_over else ()):
            tools.setdefault(added.name, added)
        return tools

    def _limits(self, agent: Agent) -> Limits:
        return self.limits.overridden_by(agent.limits)


def _batches(calls: list[ToolCall], tools: Mapping[str, Tool]) -> Iterator[list[ToolCall]]:
    """Consecutive calls that only read run together. A write runs alone, and keeps its place."""

    def writes(call: ToolCall) -> bool:
        return call.name in tools and tools[call.name].options.writes

    for alone, neighbours in groupby(calls, writes):
        batch = list(neighbours)
        yield from [[call] for call in batch] if alone else [batch]


def _conclude(journal: Journal, last: Reply | str = "") -> Answer:
    """The answer, with `last` at its end. The journal is closed, to serve as history."""
    answer = Answer.of(journal, as_reply(last))
    journal.close(as_reply(last).text)
    return answer


async def _without_model(run: Run, error: ModelError) -> Answer:
    """Say why the model failed. If nothing is done yet, the agent tries to answer offline."""
    notice = texts.MODEL_FAILURES[error.kind]
    if error.kind == "moderation":
        return replace(_conclude(run.journal, notice), moderated=True)
    if run.journal.has_shown():  # part of the message is done, and must not be done again
        return _conclude(run.journal, texts.REST_NOT_DONE + notice)
    run.before_change()
    return _conclude(run.journal, await without_model(run.current, run.ctx, error.kind))
