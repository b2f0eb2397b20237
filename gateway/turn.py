"""A turn: access, then a command, or the router and the agent that it picks."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches

from pydantic import BaseModel

from agents.agent import Agent
from agents.controller import Controller, Run
from agents.history import Journal
from agents.models.wire import Watcher
from agents.router import Router
from gateway import texts
from gateway.channels.base import Channel
from gateway.channels.draft import Draft
from gateway.config import Config
from gateway.engine import attachments, inbox, outbox
from gateway.engine.worker import Result, Turn
from gateway.messages import Address, as_command
from gateway.packs.roster import Roster
from gateway.people.access import accept_invitation
from gateway.people.identity import handle_of
from gateway.telemetry.logs import describe
from tools.context import ToolContext
from tools.conversation import Attachment, ChannelInfo, Message, Session
from tools.errors import ToolError
from tools.services import Services
from tools.store.database import Database
from tools.tasks import running
from tools.text import Json, shortened

COMMAND_SECONDS = 60
PROGRESS_GRACE_SECONDS = 10  # for a card that is being opened as the answer completes

log = logging.getLogger(__name__)


class Progress(BaseModel):
    """What an agent's turn stores as it goes, and resumes from."""

    agent: str
    spoken: str
    notices: tuple[str, ...]
    journal: Journal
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
            result = await self._answer(turn, address)
        return Result("moved", texts.MOVED) if turn.chat.moved else result

    async def _answer(self, turn: Turn, address: Address) -> Result:
        name, argument = as_command(turn.row.payload["text"]) or ("", "")
        # A second identity gets in by its code, and whoever has lost access still owns their data.
        open_to_all = (name == "link" and argument) or name in ("export", "forget")
        if not (turn.standing.admitted or open_to_all):
            return await self._turn_away(turn, address)
        fetched = await attachments.fetch(turn.store, self.channels[address.channel], turn.row)
        ctx = self._context(turn, Message(turn.row.key, fetched.text, fetched.files, fetched.quote))
        if name:
            return await self._obey(ctx, name, argument)
        if progress := self._resumable(turn):
            return await self._converse(turn, ctx, progress)
        return await self._begin(turn, ctx, fetched)

    async def _turn_away(self, turn: Turn, address: Address) -> Result:
        if self.config.access == "allowlist":
            notice = texts.NOT_LISTED.format(handle=handle_of(address.channel, address.sender))
            return Result("refused", notice, problem="not on the allowlist")
        user_id, code = turn.session.user_id, turn.row.payload["text"]
        if await turn.store.write(lambda c: accept_invitation(c, user_id, code)):
            return Result("answered", texts.WELCOME)
        return Result("refused", texts.NEEDS_INVITATION, problem="not invited")

    async def _obey(self, ctx: ToolContext, name: str, argument: str) -> Result:
        commands = self.roster.commands_for(ctx.user)
        if name not in commands:
            return Result("answered", _unknown_command(name, commands))
        async with asyncio.timeout(COMMAND_SECONDS):
            text = await _said_by(commands[name].run(ctx, argument))
        if owner := self.roster.owners.get(name):  # a follow-up may refer to what it showed
            exchange = _exchange(ctx.message.text, text)
            return Result("answered", text, owner.name, remembered=exchange)
        return Result("answered", text)

    def _resumable(self, turn: Turn) -> Progress | None:
        """What an earlier attempt stored, if its agent is still there for this user."""
        if not turn.row.journal:
            return None
        progress = Progress.model_validate(turn.row.journal)
        return progress if progress.agent in self.roster.agents_for(turn.standing.user) else None

    async def _begin(self, turn: Turn, ctx: ToolContext, fetched: attachments.Fetched) -> Result:
        question = await turn.chat.stopper.unless_stopped(attachments.put_into_words(ctx, fetched))
        if question is None:
            return Result("stopped")
        if not question.for_model:
            return Result("answered", "\n\n".join(question.notices) or texts.EMPTY)
        if not (agent := await self._choose(turn, question.for_router)):
            return Result("refused", texts.NO_AGENT, problem="no agent is open to the user")
        journal = Journal.begin(question.for_model)
        progress = Progress(
            agent=agent.name, spoken=question.spoken, notices=question.notices, journal=journal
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
        agent, journal = self.roster.agents[progress.agent], progress.journal
        ctx = replace(ctx, message=replace(ctx.message, text=progress.spoken))
        turn.chat.attached = progress.attached  # one list, so that attached files are stored too

        async def save() -> None:
            stored: Json = {
                "journal": progress.model_dump(mode="json"),
                "trace": list(turn.trace.steps),
            }
            await self.database.write(lambda connection: turn.claim.advance(connection, **stored))

        async with self._showing(turn) as watcher:
            run = Run(agent, ctx, journal, turn.history.messages, save, watcher)
            answer = await turn.chat.stopper.unless_stopped(self.controller.run(run))
        if answer is None:
            journal.close(texts.STOPPED)
            return Result("stopped", agent=agent.name, remembered=journal.messages)
        return Result(
            "failed" if answer.problem else "answered",
            "\n\n".join([*progress.notices, answer.text]),
            agent=agent.name,
            problem=answer.problem,
            remembered=journal.messages if answer.remember else [],
        )

    @asynccontextmanager
    async def _showing(self, turn: Turn) -> AsyncIterator[Watcher | None]:
        """Let the channel show that an answer is coming, or the answer as it is written."""
        channel, address = self.channels[turn.row.channel], turn.reply_to
        if not (address and (channel.capabilities.streaming or channel.capabilities.typing)):
            yield None
            return

        async def store(live: Json) -> None:
            turn.live = live
            await self.database.write(lambda connection: turn.claim.save(connection, live=live))

        async def is_next() -> bool:
            return not await self.database.read(lambda c: outbox.has_unsent(c, turn.session.id))

        async def show() -> None:
            try:
                await channel.show_progress(address, draft)
            except Exception as error:
                log.warning("progress could not be shown: %s", describe(error))

        draft = Draft(turn.live, store, is_next)
        async with running(show()) as showing:
            yield draft.watch if channel.capabilities.streaming else None
            draft.end()
            await asyncio.wait([showing], timeout=PROGRESS_GRACE_SECONDS)

    async def _act(self, turn: Turn) -> Result:
        """Run the action that a timer names, and push what it returns."""
        name, arguments = turn.row.payload["action"], turn.row.payload["with"]
        if not turn.standing.admitted:
            return Result("refused", problem="the user has no access")
        if name not in self.roster.actions:
            problem = f"no configured agent has the action {name}"
            return Result("failed", texts.ACTION_FAILED, problem=problem)
        ctx = self._context(turn, Message(turn.row.key, ""))
        text = await _said_by(self.roster.actions[name](ctx, **arguments))
        return Result("answered", text, remembered=_exchange(texts.PUSHED, text))

    async def _download_early(self, turn: Turn) -> Result:
        """Fetch the files of a message that waits for its turn, before their links expire."""
        waiting = await self.database.read(lambda c: inbox.find(c, turn.row.payload["of"]))
        if waiting.lane and turn.standing.admitted:
            await attachments.fetch(turn.store, self.channels[waiting.channel], waiting)
        return Result("answered")

    def _context(self, turn: Turn, message: Message) -> ToolContext:
        session = turn.session
        channel = ChannelInfo(session.channel, self.channels[session.channel].port.type)
        here = Session(session.id, session.is_group)
        return ToolContext(
            turn.standing.user, here, channel, message, turn.chat, turn.store, self.services
        )


def _unknown_command(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, known, 1)
    guess = texts.GUESS.format(name=close[0]) if close else ""
    return texts.UNKNOWN_COMMAND.format(name=shortened(name, 40), guess=guess)


async def _said_by(work: Awaitable[str | None]) -> str:
    try:
        return await work or ""
    except ToolError as error:
        return str(error)


def _exchange(asked: str, said: str) -> list[Json]:
    pair = [{"role": "user", "content": asked}, {"role": "assistant", "content": said}]
    return pair if said else []
