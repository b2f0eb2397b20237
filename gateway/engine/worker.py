"""The two transactions around a turn: the one that claims it, and the one that finishes it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Connection

from gateway import texts
from gateway.channels.base import Channel
from gateway.config import Config
from gateway.engine import inbox, outbox
from gateway.engine.dispatcher import Dispatcher
from gateway.engine.inbox import MAX_CRASHES, Claim, Outcome, Superseded
from gateway.engine.intake import stop_topic
from gateway.engine.turn_chat import Stopper, TurnChat
from gateway.messages import Address
from gateway.people import identity
from gateway.people.access import Standing, standing_of
from gateway.people.transcript import History
from gateway.people.usage import quota_reached, record_usage
from gateway.telemetry.logs import describe, turn_id
from gateway.telemetry.metrics import Metrics
from gateway.telemetry.trace import Trace, current_trace
from tools.store.database import Database, Guarded, Interruption
from tools.store.notes import copy_notes
from tools.store.owned import Record, Rows
from tools.text import Json

_MOVED = "/direct"

log = logging.getLogger(__name__)


@dataclass
class Turn:
    """All that the handling of one inbox row starts from."""

    claim: Claim
    session: Record
    standing: Standing
    history: History
    trace: Trace
    chat: TurnChat
    store: Guarded
    live: Json | None  # the platform's message that shows its progress

    @property
    def row(self) -> Record:
        return self.claim.row

    @property
    def address(self) -> Address | None:
        """Where the message came from. A timer comes from nowhere."""
        return Address(**self.row.payload["address"]) if self.row.kind == "message" else None

    @property
    def reply_to(self) -> Address | None:
        """What was moved out of a group has no message in the direct chat to reply to."""
        return None if self.row.key.endswith(_MOVED) else self.address


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    text: str = ""
    agent: str = ""
    problem: str = ""  # for the operator
    remembered: list[Json] = field(default_factory=list)  # for the session's history


@dataclass(frozen=True)
class Worker:
    handle: Callable[[Turn], Awaitable[Result]]
    database: Database
    dispatcher: Dispatcher
    channels: Mapping[str, Channel]
    config: Config
    metrics: Metrics
    name: str = field(default_factory=lambda: secrets.token_hex(8))
    _suspects: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def step(self, lane: str) -> bool:
        """Handle the lane's oldest row, and say whether it has more."""
        stopper = Stopper()
        with self.database.listening(stop_topic(lane), stopper.stop_before):
            begin = partial(self._begin, lane, stopper)
            turn = await self.database.write(partial(begin, alone=False))
            if turn is None or not turn.claim.is_last_chance:
                return await self._work(turn)
            async with self._suspects:
                return await self._work(await self.database.write(partial(begin, alone=True)))

    async def release(self) -> None:
        await self.database.write(lambda connection: inbox.release(connection, self.name))

    def _begin(
        self, lane: str, stopper: Stopper, connection: Connection, *, alone: bool
    ) -> Turn | None:
        row = inbox.next_in(connection, lane)
        if row is None or row.channel not in self.channels:
            return None
        claim = inbox.claim(connection, row, self.name, alone=alone)
        session = identity.session_of(connection, claim.row.session_id)
        standing = standing_of(connection, self.config, session)
        quota = quota_reached(connection, self.config, session.user_id)
        return Turn(
            claim,
            session,
            standing,
            History.of(connection, session),
            Trace.resumed(claim.row.trace or [], quota),
            TurnChat(
                self.database, self.channels, standing.user, session.channel, stopper, claim.row
            ),
            Guarded(self.database, claim.check),
            claim.row.live,
        )

    async def _work(self, turn: Turn | None) -> bool:
        if turn is None:
            return False
        turn_id.set(turn.row.id)
        current_trace.set(turn.trace)
        turn.chat.stopper.attach(turn.row.id, stopped=turn.row.stop)
        try:
            try:
                result = await self._result(turn)
                more = await self.database.write(partial(self._finish, turn, result))
            except Interruption:
                raise
            except Exception as error:
                log.exception("the turn failed")
                result = Result("failed", _apology(turn, texts.FAILED), problem=describe(error))
                more = await self.database.write(partial(self._finish, turn, result))
        except Superseded:
            log.info("the turn was taken over")
            return False
        self._report(turn, result)
        return more

    async def _result(self, turn: Turn) -> Result:
        if turn.claim.strikes >= MAX_CRASHES:
            apology = _apology(turn, texts.PARKED)
            return Result("parked", apology, problem=f"{MAX_CRASHES} attempts ended in a crash")
        if turn.standing.blocked:
            return Result("refused", problem="the user is blocked")
        return await self.handle(turn)

    def _finish(self, turn: Turn, result: Result, connection: Connection) -> bool:
        row, session = turn.row, turn.session
        record = {"agent": result.agent or None, "problem": result.problem or None}
        turn.claim.finish(connection, result.outcome, trace=turn.trace.steps, **record)
        if result.remembered:
            turn.history.add(connection, result.remembered)
        if result.agent and result.agent != session.last_agent:
            identity.update_session(connection, session.id, last_agent=result.agent)
        files = [] if result.outcome == "moved" else turn.chat.attached
        text = result.text or (texts.STOPPED if turn.live else "")  # an open card must be closed
        cause = row.id, row.key
        outbox.post(connection, session, cause, text, files, reply_to=turn.reply_to, live=turn.live)
        if result.outcome == "moved":
            self._forward(connection, turn)
        for place, alert in enumerate(turn.chat.alerts):
            for admin in identity.admin_sessions(connection, self.config.admins):
                outbox.post(connection, admin, (row.id, f"{row.key}/alert/{place}"), alert)
        if turn.address or turn.trace.usage.total:
            record_usage(
                connection,
                self.config,
                session,
                result.agent,
                turn.trace.usage,
                seconds=time.time() - row.received_at if turn.address else None,
                failed=result.outcome in ("failed", "parked"),
            )
        return inbox.oldest_in(connection, row.lane) is not None

    def _forward(self, connection: Connection, turn: Turn) -> None:
        """Put a group's message into its sender's direct chat, with what "the second one" means."""
        row = inbox.find(connection, turn.row.id)
        in_group = Address(**turn.session.address)
        direct = identity.open_session(connection, self.channels[row.channel].direct(in_group))
        copy_notes(Rows(connection, direct.user_id), turn.session.id, direct.id)
        payload = row.payload | {"address": direct.address}
        lane = {"lane": direct.id, "payload": payload, "fetched": row.fetched}
        inbox.add(connection, direct, row.key + _MOVED, row.kind, **lane)
        self.dispatcher.enqueue(connection, direct.id)

    def _report(self, turn: Turn, result: Result) -> None:
        seconds, row = time.time() - turn.row.received_at, turn.row
        self.metrics.turns.labels(row.channel, result.agent, result.outcome).inc()
        if row.kind == "message":
            self.metrics.turn_seconds.observe(seconds)
        log.info(
            "%s %s: channel=%s agent=%s tokens=%d seconds=%.2f",
            *(row.kind, result.outcome, row.channel, result.agent, turn.trace.usage.total, seconds),
        )


def _apology(turn: Turn, for_a_message: str) -> str:
    """A timer's turn has no message that its user could send again."""
    return for_a_message if turn.address else texts.ACTION_FAILED
