"""A turn: what the gateway does with one message, or with a burst of them.

A yes or a no settles the open question. Any other message has its sender's access checked and its
attachments fetched. Then it runs a command, or the router picks the agent that answers it.

The worker has claimed the turn before `Turns.handle`, and stores and posts the `Result` afterwards.
After a crash `handle` is called again, and an agent goes on from its last stored step.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from agents import texts as agent_texts
from agents.agent import Agent
from agents.controller import Controller, Run
from agents.history import Journal
from agents.router import Router
from gateway import texts
from gateway.channels.base import Channel
from gateway.commands.running import is_open_to_all, run_action, run_command
from gateway.config import Config
from gateway.engine import attachments, inbox
from gateway.engine.claimed import Progress, Result, Turn
from gateway.engine.confirmation import CONFIRM, Question, as_answer
from gateway.engine.showing import showing
from gateway.engine.welcome import with_welcome
from gateway.messages import Address, as_command
from gateway.packs.roster import Roster
from gateway.people.access import accept_invitation
from gateway.people.identity import handle_of, update_session
from tools.context import ToolContext
from tools.conversation import Attachment, ChannelInfo, Message, Session
from tools.services import Services
from tools.store.database import Database
from tools.text import Json

_A_PICTURE = Attachment(0, "picture.png", "image", 100_000)  # to ask if a channel takes one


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
        elif (address := turn.address) is None:  # a timer has fired
            result = await run_action(turn, self._context(turn, Message(turn.row.key, "")))
        elif any(answer := as_answer(turn.row.payload["text"])):
            result = await self._settle_question(turn, *answer)
        else:
            result = await self._handle_message(turn, address)
            result = with_welcome(turn, result, self._agents(turn).values())
        if turn.chat.moved:
            return Result("moved", texts.MOVED)
        author = result.agent or turn.row.payload.get("action")
        return replace(result, choices=[self.roster.respelled(c, author) for c in result.choices])

    async def _handle_message(self, turn: Turn, address: Address) -> Result:
        command, argument = as_command(turn.row.payload["text"]) or ("", "")
        if not (turn.standing.admitted or is_open_to_all(command, argument)):
            return await self._turn_away(turn, address)
        fetching = attachments.fetch_all(turn.store, self.channels[address.channel], turn.rows)
        fetched = await turn.chat.stopper.unless_stopped(fetching)
        if fetched is None:
            return Result("stopped")
        ctx = self._context(turn, Message(turn.row.key, fetched.text, fetched.files, fetched.quote))
        if command:
            return await run_command(turn, ctx, command, argument)
        if progress := turn.progress_among(self._agents(turn)):  # resumed after a crash
            return await self._run_agent(turn, ctx, progress)
        return await self._route(turn, ctx, fetched)

    async def _turn_away(self, turn: Turn, address: Address) -> Result:
        """Refuse someone who has no access, unless their message holds an invitation code."""
        if self.config.access == "allowlist":
            notice = texts.NOT_LISTED.format(handle=handle_of(address.channel, address.sender))
            return Result("refused", notice, problem="not on the allowlist", cause="no_access")
        user_id, code = turn.session.user_id, turn.row.payload["text"]
        if await turn.store.write(lambda c: accept_invitation(c, user_id, code)):
            return Result("answered", texts.WELCOME)
        return Result("refused", texts.NEEDS_INVITATION, problem="not invited", cause="no_access")

    async def _route(self, turn: Turn, ctx: ToolContext, fetched: attachments.Fetched) -> Result:
        """Give the message to an agent, unless a command holds the chat, as the help desk does."""
        words = await turn.chat.stopper.unless_stopped(attachments.put_into_words(ctx, fetched))
        if words is None:
            return Result("stopped")
        if turn.session.held_by in self.roster.commands_for(ctx.user):
            turn.chat.stopper.forbid_restart()
            ctx = replace(ctx, message=replace(ctx.message, text=words.spoken))
            return await run_command(turn, ctx, turn.session.held_by, words.spoken)
        if not words.for_model:
            return Result("answered", "\n\n".join(words.notices) or texts.EMPTY)
        if not (agent := await self._choose_agent(turn, ctx, words.for_router)):
            return Result("refused", texts.NO_AGENT, problem="no agent is open to the user")
        journal = Journal.begin(words.for_model)
        progress = Progress(
            agent=agent.name, spoken=words.spoken, notices=words.notices, journal=journal
        )
        return await self._run_agent(turn, ctx, progress)

    async def _choose_agent(self, turn: Turn, ctx: ToolContext, text: str) -> Agent | None:
        session, allowed, began = turn.session, self._agents(turn), time.time()
        if pinned := allowed.get(session.pinned_agent or ""):
            turn.trace.add("route", pinned.name, began, True, "pinned with /agent", by="pinned")
            return pinned
        if not allowed:
            return None
        candidates = list(allowed.values())
        history = turn.history.messages
        route = await self.router.route(text, candidates, session.last_agent, history, ctx)
        turn.trace.add("route", route.agent.name, began, True, route.reason, by=route.by)
        return route.agent

    async def _run_agent(self, turn: Turn, ctx: ToolContext, progress: Progress) -> Result:
        """Run the controller from `progress`, storing its steps while the channel shows them."""
        agents, journal = self._agents(turn), progress.journal
        ctx = replace(ctx, message=progress.about or replace(ctx.message, text=progress.spoken))
        turn.chat.attached = progress.attached  # one list, so that attached files are stored too

        async def save() -> None:
            stored = {"journal": progress.model_dump(mode="json"), "trace": [*turn.trace.steps]}
            await self.database.write(lambda connection: turn.claim.advance(connection, **stored))

        async with showing(turn, self.channels[turn.row.channel], self.database) as watcher:
            run = Run(
                agent=agents[progress.agent],
                ctx=ctx,
                journal=journal,
                history=turn.history.messages,
                save=save,
                watcher=watcher,
                agents=agents,
                may_hand_over=turn.session.pinned_agent not in agents,
                before_change=turn.chat.stopper.forbid_restart,
            )
            answer = await turn.chat.stopper.unless_stopped(self.controller.run(run))
        if answer is None:
            journal.close(texts.STOPPED)
            return Result("stopped", agent=run.current.name, remembered=journal.messages)
        result = Result(
            "failed" if answer.problem else "answered",
            "\n\n".join([*progress.notices, answer.text]),
            agent=run.current.name,
            problem=answer.problem,
            cause=answer.cause,
            remembered=journal.messages,
            moderated=answer.moderated,
            choices=answer.choices,
            question=Question.new(ctx.user.id, ctx.message, answer.asked) if answer.asked else None,
        )
        return _never_silent(turn, result)

    async def _settle_question(self, turn: Turn, said: str, code: str) -> Result:
        """On a yes to the question with this code, run the command or the calls that asked it."""
        if turn.claim.row.journal:  # a crash came after the yes was taken
            if progress := turn.progress_among(self._agents(turn)):
                ctx = self._context(turn, Message(turn.row.key, ""))
                return await self._run_agent(turn, ctx, progress)
            return Result("failed", agent_texts.UNSURE, problem="a confirmed call was interrupted")
        question = Question.open_in(turn.session, code, turn.row.received_at)
        if not (question and self._may_carry_out(turn, question)):
            return Result("answered", texts.NO_QUESTION)
        if said != CONFIRM:
            return Result("answered", texts.CANCELLED)
        ctx = self._context(turn, replace(question.message, id=turn.row.key))
        if stored := question.command:
            await self._take_question(turn, {"confirmed": "command"})
            name, argument = stored.call.name, stored.call.arguments
            result = await run_command(turn, ctx, name, argument, stored.questions)
            return _never_silent(turn, result)
        progress = Progress.confirming(question.calls, ctx.message)
        await self._take_question(turn, progress.model_dump(mode="json"))
        return await self._run_agent(turn, ctx, progress)

    def _may_carry_out(self, turn: Turn, question: Question) -> bool:
        """The user's rights may have changed since they were asked."""
        if stored := question.command:
            return turn.standing.admitted or is_open_to_all(stored.call.name, stored.call.arguments)
        return turn.standing.admitted and all(c.agent in self._agents(turn) for c in question.calls)

    async def _take_question(self, turn: Turn, journal: Json) -> None:
        """Close the question and note the yes in one write, so that no yes is used twice."""

        def take(connection: Connection) -> None:
            turn.claim.advance(connection, journal=journal)
            update_session(connection, turn.session.id, question=None)

        await self.database.write(take)

    async def _download_early(self, turn: Turn) -> Result:
        """Fetch the files of a message that waits for its turn, before their links expire."""
        waiting = await self.database.read(lambda c: inbox.find(c, turn.row.payload["of"]))
        if waiting.lane and turn.standing.admitted:
            await attachments.fetch(turn.store, self.channels[waiting.channel], waiting)
        return Result("answered")

    def _agents(self, turn: Turn) -> dict[str, Agent]:
        return self.roster.agents_for(turn.standing.user)

    def _context(self, turn: Turn, message: Message) -> ToolContext:
        session = turn.session
        channel = self.channels[session.channel]
        info = ChannelInfo(session.channel, channel.port.type, channel.takes(_A_PICTURE))
        here = Session(session.id, session.is_group)
        return ToolContext(
            turn.standing.user, here, info, message, turn.chat, turn.store, self.services
        )


def _never_silent(turn: Turn, result: Result) -> Result:
    """Say "done" when the work has nothing else to show."""
    shows = result.text.strip() or result.choices or turn.chat.attached
    is_silent = not shows and result.outcome != "stopped"
    return replace(result, text=agent_texts.DONE) if is_silent else result
