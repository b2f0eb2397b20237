"""A turn: access, then a yes or a command, or the router and the agent that it picks."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from pydantic import BaseModel
from sqlalchemy import Connection

from agents.agent import Agent
from agents.controller import Controller, Run
from agents.history import Journal, StoredCall
from agents.models.wire import ToolCall
from agents.router import Router
from agents.texts import UNSURE
from gateway import texts
from gateway.channels.base import Channel
from gateway.commands.conversation import unknown_command
from gateway.config import Config
from gateway.engine import attachments, inbox
from gateway.engine.claimed import Result, Turn
from gateway.engine.confirmation import CONFIRM, Question, as_answer
from gateway.engine.progress import showing
from gateway.messages import Address, as_command
from gateway.packs.roster import Roster
from gateway.people.access import accept_invitation
from gateway.people.identity import handle_of, update_session
from tools.context import ToolContext
from tools.conversation import Attachment, ChannelInfo, Message, Session
from tools.errors import ToolError, Unconfirmed
from tools.reply import Reply, Secret, as_reply
from tools.services import Services
from tools.store.database import Database
from tools.text import Json

COMMAND_SECONDS = 60
_A_PICTURE = Attachment(0, "picture.png", "image", 100_000)
_COMMAND_BEGUN = {"confirmed": "command"}  # the journal of a command that runs after a yes


class Progress(BaseModel):
    """What an agent's turn stores as it goes, and resumes from."""

    agent: str
    spoken: str
    notices: tuple[str, ...] = ()
    journal: Journal
    about: Message | None = None  # after a yes, the message that led to the question
    attached: list[Attachment] = []


@dataclass(frozen=True)
class Turns:
    config: Config
    database: Database
    channels: Mapping[str, Channel]
    roster: Roster
    router: Router
    controller: Controller
    services: Services

    async def handle(self, turn: Turn) -> Result:
        if turn.row.kind == "download":
            result = await self._download_early(turn)
        elif (address := turn.address) is None:
            result = await self._act(turn)
        else:
            result = self._with_welcome(turn, await self._answer(turn, address))
        return Result("moved", texts.MOVED) if turn.chat.moved else result

    async def _answer(self, turn: Turn, address: Address) -> Result:
        name, argument = as_command(turn.row.payload["text"]) or ("", "")
        said, code = as_answer(turn.row.payload["text"])
        asked = Question.open_in(turn.session, code, turn.row.received_at)
        if said and not turn.claim.row.journal and not (asked and said == CONFIRM):
            return Result("answered", texts.CANCELLED if asked else texts.NO_QUESTION)
        if not (turn.standing.admitted or _is_open_to_all(name, argument, asked)):
            return await self._turn_away(turn, address)
        if turn.claim.row.journal == _COMMAND_BEGUN:
            return Result("failed", UNSURE, problem="a confirmed command was interrupted")
        if asked:
            return await self._carry_out(turn, asked)
        fetching = attachments.fetch_all(turn.store, self.channels[address.channel], turn.rows)
        fetched = await turn.chat.stopper.unless_stopped(fetching)
        if fetched is None:
            return Result("stopped")
        ctx = self._context(turn, Message(turn.row.key, fetched.text, fetched.files, fetched.quote))
        if progress := self._resumable(turn):
            return await self._converse(turn, ctx, progress)
        if said:
            return Result("failed", UNSURE, problem="the agent of a confirmed call has gone")
        if name:
            return await self._obey(turn, ctx, _as_call(name, argument))
        return await self._begin(turn, ctx, fetched)

    async def _turn_away(self, turn: Turn, address: Address) -> Result:
        if self.config.access == "allowlist":
            notice = texts.NOT_LISTED.format(handle=handle_of(address.channel, address.sender))
            return Result("refused", notice, problem="not on the allowlist", cause="no_access")
        user_id, code = turn.session.user_id, turn.row.payload["text"]
        if await turn.store.write(lambda c: accept_invitation(c, user_id, code)):
            return Result("answered", texts.WELCOME)
        return Result("refused", texts.NEEDS_INVITATION, problem="not invited", cause="no_access")

    async def _carry_out(self, turn: Turn, question: Question) -> Result:
        """One write takes the question and notes it in the journal, so no yes is used twice."""
        ctx = self._context(turn, replace(question.message, id=turn.row.key))
        if command := question.command:
            await self._take_question(turn, _COMMAND_BEGUN)
            return await self._obey(turn, ctx, command)
        if not {call.agent for call in question.calls} <= self.roster.agents_for(ctx.user).keys():
            return Result("answered", texts.NO_QUESTION)
        progress = Progress(
            agent=question.calls[-1].agent,
            spoken=ctx.message.text,
            journal=Journal.confirming(question.calls),
            about=ctx.message,
        )
        await self._take_question(turn, progress.model_dump(mode="json"))
        return await self._converse(turn, ctx, progress)

    async def _take_question(self, turn: Turn, journal: Json) -> None:
        def take(connection: Connection) -> None:
            turn.claim.advance(connection, journal=journal)
            update_session(connection, turn.session.id, question=None)

        await self.database.write(take)

    async def _obey(self, turn: Turn, ctx: ToolContext, command: StoredCall) -> Result:
        name, argument = command.call.name, command.call.arguments
        commands = self.roster.commands_for(ctx.user)
        if name not in commands:
            return Result("answered", unknown_command(name, commands))
        work = _said_by(
            partial(commands[name].run, replace(ctx, _agreed=command.questions), argument)
        )
        question = None
        try:
            async with asyncio.timeout(COMMAND_SECONDS):
                reply = await turn.chat.stopper.unless_stopped(work)
        except Unconfirmed as asked:
            reply = Reply(f"{asked.question}\n\n{asked.postscript}".strip())
            question = Question.new(ctx.user.id, ctx.message, [command.asking(asked.question)])
        if reply is None:
            return Result("stopped")
        result = Result("answered", reply.text, choices=reply.choices, question=question)
        if isinstance(reply, Secret):
            return replace(result, secret=True)
        if owner := self.roster.owners.get(name):  # a follow-up may refer to what it showed
            exchange = _exchange(ctx.message.text, reply.text)
            return replace(result, agent=owner.name, remembered=exchange)
        return result

    def _resumable(self, turn: Turn) -> Progress | None:
        """What an earlier attempt stored, if its agents are still there for this user."""
        if not turn.claim.row.journal:
            return None
        progress = Progress.model_validate(turn.claim.row.journal)
        needed = {progress.agent, *progress.journal.agents()}
        return progress if needed <= self.roster.agents_for(turn.standing.user).keys() else None

    async def _begin(self, turn: Turn, ctx: ToolContext, fetched: attachments.Fetched) -> Result:
        words = await turn.chat.stopper.unless_stopped(attachments.put_into_words(ctx, fetched))
        if words is None:
            return Result("stopped")
        if not words.for_model:
            return Result("answered", "\n\n".join(words.notices) or texts.EMPTY)
        if turn.session.held_by in self.roster.commands_for(ctx.user):
            turn.chat.stopper.no_restart()
            ctx = replace(ctx, message=replace(ctx.message, text=words.spoken))
            return await self._obey(turn, ctx, _as_call(turn.session.held_by, words.spoken))
        if not (agent := await self._choose(turn, words.for_router)):
            return Result("refused", texts.NO_AGENT, problem="no agent is open to the user")
        journal = Journal.begin(words.for_model)
        progress = Progress(
            agent=agent.name, spoken=words.spoken, notices=words.notices, journal=journal
        )
        return await self._converse(turn, ctx, progress)

    async def _choose(self, turn: Turn, text: str) -> Agent | None:
        session, began = turn.session, time.time()
        allowed = self.roster.agents_for(turn.standing.user)
        if pinned := allowed.get(session.pinned_agent):
            turn.trace.add("route", pinned.name, began, True, "pinned with /agent", by="pinned")
            return pinned
        if not allowed:
            return None
        candidates = list(allowed.values())
        route = await self.router.route(text, candidates, session.last_agent, turn.history.messages)
        turn.trace.add("route", route.agent.name, began, True, route.reason, by=route.by)
        return route.agent

    async def _converse(self, turn: Turn, ctx: ToolContext, progress: Progress) -> Result:
        agents, journal = self.roster.agents_for(ctx.user), progress.journal
        ctx = replace(ctx, message=progress.about or replace(ctx.message, text=progress.spoken))
        turn.chat.attached = progress.attached  # one list, so that attached files are stored too

        async def save() -> None:
            stored: Json = {
                "journal": progress.model_dump(mode="json"),
                "trace": list(turn.trace.steps),
            }
            await self.database.write(lambda connection: turn.claim.advance(connection, **stored))

        async with showing(turn, self.channels[turn.row.channel], self.database) as watcher:
            run = Run(
                *(agents[progress.agent], ctx, journal, turn.history.messages, save, watcher),
                agents=agents,
                may_hand_over=turn.session.pinned_agent not in agents,
                before_change=turn.chat.stopper.no_restart,
            )
            answer = await turn.chat.stopper.unless_stopped(self.controller.run(run))
        if answer is None:
            journal.close(texts.STOPPED)
            return Result("stopped", agent=run.current.name, remembered=journal.messages)
        return Result(
            "failed" if answer.problem else "answered",
            "\n\n".join([*progress.notices, answer.text]),
            agent=run.current.name,
            problem=answer.problem,
            cause=answer.cause,
            remembered=journal.messages if answer.remember else [],
            choices=answer.choices,
            question=Question.new(ctx.user.id, ctx.message, answer.asked) if answer.asked else None,
        )

    def _with_welcome(self, turn: Turn, result: Result) -> Result:
        """It follows the first answer of an agent in a direct chat, unless that one asks."""
        is_due = turn.session.is_new and not turn.session.is_group
        if not (is_due and result.agent and result.text) or result.question:
            return result
        agents = self.roster.agents_for(turn.standing.user).values()
        if not (welcome := next((agent.welcome for agent in agents if agent.welcome), None)):
            return result
        text, choices = f"{result.text}\n\n{welcome.text}", [*result.choices, *welcome.choices]
        return replace(result, text=text, choices=choices, welcomes=True)

    async def _act(self, turn: Turn) -> Result:
        """Run the action that a timer names, and push what it returns."""
        name, arguments = turn.row.payload["action"], turn.row.payload["with"]
        if not turn.standing.admitted:
            return Result("refused", problem="the user has no access", cause="no_access")
        if name not in self.roster.actions:
            problem = f"no configured agent has the action {name}"
            return Result("failed", texts.ACTION_FAILED, problem=problem)
        ctx = self._context(turn, Message(turn.row.key, ""))
        reply = await _said_by(partial(self.roster.actions[name], ctx, **arguments))
        exchange = _exchange(texts.PUSHED, reply.text)
        return Result("answered", reply.text, remembered=exchange, choices=reply.choices)

    async def _download_early(self, turn: Turn) -> Result:
        """Fetch the files of a message that waits for its turn, before their links expire."""
        waiting = await self.database.read(lambda c: inbox.find(c, turn.row.payload["of"]))
        if waiting.lane and turn.standing.admitted:
            await attachments.fetch(turn.store, self.channels[waiting.channel], waiting)
        return Result("answered")

    def _context(self, turn: Turn, message: Message) -> ToolContext:
        session = turn.session
        channel = self.channels[session.channel]
        info = ChannelInfo(session.channel, channel.port.type, channel.takes(_A_PICTURE))
        here = Session(session.id, session.is_group)
        return ToolContext(
            turn.standing.user, here, info, message, turn.chat, turn.store, self.services
        )


def _is_open_to_all(name: str, argument: str, confirmed: Question | None) -> bool:
    """A second identity gets in by its code, and whoever has lost access still owns their data."""
    if confirmed and confirmed.command:
        name = confirmed.command.call.name
    return name in ("export", "forget") or (name == "link" and bool(argument))


def _as_call(command: str, argument: str) -> StoredCall:
    return StoredCall("", ToolCall("", command, argument))


async def _said_by(work: Callable[[], Awaitable[Reply | str | None]]) -> Reply:
    try:
        return as_reply(await work())
    except ToolError as error:
        return Reply(str(error))


def _exchange(asked: str, said: str) -> list[Json]:
    pair = [{"role": "user", "content": asked}, {"role": "assistant", "content": said}]
    return pair if said else []
