"""The two transactions around a turn: the one that claims it, and the one that finishes it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Connection

from gateway import texts
from gateway.channels.base import Channel
from gateway.config import Config
from gateway.engine import bursts, choices, inbox, outbox
from gateway.engine.claimed import MOVED, Result, Turn
from gateway.engine.dispatcher import Dispatcher
from gateway.engine.inbox import MAX_CRASHES, Superseded
from gateway.engine.intake import burst_topic, stop_topic
from gateway.engine.rows import InboxRow
from gateway.engine.stopper import Restart, Stopper
from gateway.engine.turn_chat import TurnChat
from gateway.messages import Address
from gateway.people import identity
from gateway.people.access import Standing, standing_of
from gateway.people.transcript import History
from gateway.people.usage import quota_reached, record_usage
from gateway.telemetry.logs import describe, turn_id
from gateway.telemetry.metrics import Metrics
from gateway.telemetry.trace import Trace, current_trace, merged_into
from tools.store.database import Database, Guarded, Interruption
from tools.store.notes import copy_notes
from tools.store.owned import Rows
from tools.text import Json

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Worker:
    handle: Callable[[Turn], Awaitable[Result]]
    database: Database
    dispatcher: Dispatcher
    channels: Mapping[str, Channel]
    config: Config
    metrics: Metrics
    name: str = field(default_factory=lambda: secrets.token_hex(8))
    _last_chances: asyncio.Lock = field(default_factory=asyncio.Lock)  # see `inbox.claim`

    async def step(self, lane: str) -> bool:
        """Run the turn of the lane's oldest row or burst. Say whether the lane has more."""
        stopper, restarts = Stopper(), 0
        with (
            self.database.listening(stop_topic(lane), stopper.stop_before),
            self.database.listening(burst_topic(lane), stopper.restart_with),
        ):
            # A claim that a power cut undoes is simply made again.
            turn = await self.database.write_unflushed(partial(self._begin, lane, stopper))
            if turn and turn.claim.is_last_chance:
                async with self._last_chances:
                    begin = partial(self._begin, lane, stopper, alone=True)
                    turn = await self.database.write(begin)
                    return await self._work(turn, may_restart=False) if turn else False
            while turn:
                try:
                    return await self._work(turn, may_restart=restarts < bursts.MAX_RESTARTS)
                except Restart:
                    restarts += not bursts.is_only_files(turn.rows)  # files only wait, at no cost
                    turn = await self.database.write(partial(self._begin_again, lane, turn))
            return False

    async def release(self) -> None:
        await self.database.write(lambda connection: inbox.release(connection, self.name))

    def _begin(
        self, lane: str, stopper: Stopper, connection: Connection, *, alone: bool = False
    ) -> Turn | None:
        front = inbox.front_of(connection, lane, lock=True)
        if not front or (first := front[0]).channel not in self.channels:
            return None
        session = identity.session_of(connection, first.session_id)
        standing = standing_of(connection, self.config, session)
        if first.through or first.journal or first.live:  # an earlier attempt chose the rows
            rows: Sequence[InboxRow] = [
                row for row in front if row.id <= (first.through or first.id)
            ]
        else:
            rows = bursts.first_of(front) if self._merges(first, standing) else [first]
        claim = inbox.claim(connection, first, self.name, alone=alone, through=rows[-1].id)
        return Turn(
            claim,
            rows,
            session,
            standing,
            History.of(connection, session),
            Trace.resumed(
                first.trace or [], quota_reached(connection, self.config, session.user_id)
            ),
            TurnChat(self.database, self.channels, standing.user, session.channel, stopper, first),
            Guarded(self.database, claim.check),
            first.live,
        )

    def _begin_again(self, lane: str, turn: Turn, connection: Connection) -> Turn | None:
        """Claim the turn anew with its later messages. What it has spent stays in the trace."""
        with suppress(Superseded):
            turn.claim.save(connection, through=None, journal=None, trace=turn.trace.steps)
            return self._begin(lane, turn.chat.stopper, connection)
        return None

    def _merges(self, row: InboxRow, standing: Standing) -> bool:
        """Whether later messages may join this one. An invitation code must stand alone."""
        return bool(self.config.limits.merge_seconds) and standing.admitted and bursts.is_plain(row)

    async def _work(self, turn: Turn, *, may_restart: bool) -> bool:
        first = turn.claim.row
        turn_id.set(turn.row.id)
        current_trace.set(turn.trace)
        may_restart &= self._merges(first, turn.standing) and not (first.journal or first.live)
        turn.chat.stopper.attach(turn.row.id, stopped=first.stop, may_restart=may_restart)
        try:
            try:
                if may_restart:
                    await self._wait_for_words(turn)
                result = await self._result(turn)
                turn.chat.stopper.forbid_restart()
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

    async def _wait_for_words(self, turn: Turn) -> None:
        """Files with no words wait a moment. A question that arrives restarts the turn."""
        if bursts.is_only_files(turn.rows):
            waited = max(0, time.time() - turn.row.received_at)
            pause = asyncio.sleep(self.config.limits.merge_seconds - waited)
            await turn.chat.stopper.unless_stopped(pause)

    async def _result(self, turn: Turn) -> Result:
        if turn.claim.strikes >= MAX_CRASHES:
            apology = _apology(turn, texts.PARKED)
            return Result("parked", apology, problem=f"{MAX_CRASHES} attempts ended in a crash")
        if turn.standing.blocked:
            return Result("refused", problem="the user is blocked", cause="blocked")
        return await self.handle(turn)

    def _finish(self, turn: Turn, result: Result, connection: Connection) -> bool:
        """Store all that the turn came to, with its answer. Say whether the lane has more."""
        row, session = turn.row, turn.session
        _close_rows(connection, turn, result)
        if result.moderated:
            turn.history.note_refusal(connection)
        elif result.remembered:
            turn.history.add(connection, result.remembered)
        if result.agent and result.agent != session.last_agent:
            identity.update_session(connection, session.id, last_agent=result.agent)
        if result.welcomes:
            identity.update_user(connection, session.user_id, is_new=None)
        _post(connection, turn, result)
        if result.outcome == "moved":
            self._forward(connection, turn)
        for place, alert in enumerate(turn.chat.alerts):
            for admin in identity.admin_sessions(connection, self.config.admins):
                outbox.post(connection, admin, (row.id, f"{row.key}/alert/{place}"), alert)
        _record_usage(connection, self.config, turn, result)
        return inbox.oldest_in(connection, str(row.lane)) is not None

    def _forward(self, connection: Connection, turn: Turn) -> None:
        """Move a group's messages to the sender's direct chat, with the lists they may refer to."""
        in_group = Address(**turn.session.address)
        direct = identity.open_session(connection, self.channels[turn.row.channel].direct(in_group))
        copy_notes(Rows(connection, direct.user_id), turn.session.id, direct.id)
        for row in (inbox.find(connection, each.id) for each in turn.rows):
            payload = row.payload | {"address": direct.address}
            lane = {"lane": direct.id, "payload": payload, "fetched": row.fetched}
            inbox.add(connection, direct, row.key + MOVED, row.kind, **lane)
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


def _close_rows(connection: Connection, turn: Turn, result: Result) -> None:
    """The last row has the trace, and each earlier one a step that points to it."""
    record = {
        "agent": result.agent or None,
        "problem": result.problem or None,
        "cause": result.cause,
    }
    for row in turn.rows:
        trace = turn.trace.steps if row is turn.row else merged_into(turn.row.id, row.received_at)
        if row is turn.claim.row:
            turn.claim.finish(connection, result.outcome, trace=trace, **record)
        else:
            inbox.finish_with(connection, row, result.outcome, trace=trace, **record)


def _record_usage(connection: Connection, config: Config, turn: Turn, result: Result) -> None:
    """A message that moves to a direct chat counts there. Having no model to use is no failure."""
    is_answer = turn.address and result.outcome != "moved"
    waits = [time.time() - row.received_at for row in turn.rows] if is_answer else []
    failed = result.outcome in ("failed", "parked") and result.cause not in ("no_model", "quota")
    spent = turn.trace.usage
    if waits or failed or spent.total:
        record_usage(
            connection, config, turn.session, result.agent, spent, waits=waits, failed=failed
        )


def _post(connection: Connection, turn: Turn, result: Result) -> None:
    """Queue the answer. A message's answer ends any earlier question, and a push leaves it open."""
    row, session, question = turn.row, turn.session, result.question
    if turn.address and (question or session.question):
        stored = question and question.model_dump(mode="json")
        identity.update_session(connection, session.id, question=stored)
    shown = choices.to_show([*(question.choices if question else ()), *result.choices])
    if not turn.address:
        choices.add(connection, session.id, shown)
    elif shown or session.choices:
        choices.renew(connection, session, shown, after_tap=bool(row.payload.get("tapped")))
    files = [] if result.outcome == "moved" else turn.chat.attached
    text = result.text or (texts.CHOOSE if shown else "")
    if turn.live and not text:  # an open card must be closed, and keeps what it has shown
        text = f"{turn.shown}\n\n{texts.STOPPED}".lstrip()
    where: Json = {"reply_to": turn.reply_to, "live": turn.live, "secret": result.secret}
    where |= {"rank": _rank_of(turn), "timer_id": row.payload.get("timer")}
    outbox.post(connection, session, (row.id, row.key), text, files, choices=shown, **where)


def _rank_of(turn: Turn) -> int:
    if turn.address:
        return outbox.REPLY
    return outbox.BULK if turn.row.payload.get("can_wait") else outbox.REMINDER


def _apology(turn: Turn, for_a_message: str) -> str:
    """A timer's turn has no message that its user could send again."""
    return for_a_message if turn.address else texts.ACTION_FAILED
