"""Delivery of one channel's outbox: in order within a session, and honest about the result."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from sqlalchemy import Connection, bindparam, func, select

from gateway import texts
from gateway.channels import texts as channel_texts
from gateway.channels.base import Channel, Undeliverable
from gateway.channels.rendering import aside_if_long
from gateway.config import Config
from gateway.engine import attempts, leaving, refusals
from gateway.engine.attempts import Attempt
from gateway.engine.lanes import Lanes
from gateway.engine.naming import Naming
from gateway.engine.outbox import (
    EVERY_SESSION,
    REPLY,
    choices_of,
    delivery_topic,
    drop_stale,
    is_on_offer,
    outbox,
    parse_wake,
    parts_left,
    seconds_awaited,
    wipe_secrets,
)
from gateway.engine.rows import SendingRow
from gateway.engine.sending_order import SendingOrder
from gateway.engine.windows import Purpose, sends_left, why_shut
from gateway.messages import Address, Blob, Outgoing
from gateway.people.file_links import link_to
from gateway.people.identity import sessions
from gateway.telemetry.metrics import Metrics
from tools.conversation import Attachment
from tools.store.database import Database, Interruption
from tools.store.files import files
from tools.store.owned import Rows
from tools.tasks import every, running
from tools.text import spelled_date

SESSIONS_AT_ONCE = 50_000  # nearly all of them wait, for their turn or to try again
WAKES_AT_ONCE = 500
SEND_SECONDS = 120
GRACE_SECONDS = 1  # for sends under way at a stop
TIDY_SECONDS = 60

_NEXT = (
    select(outbox, sessions.c.address, sessions.c.heard_at, sessions.c.sends, sessions.c.is_group)
    .join_from(outbox, sessions, sessions.c.id == outbox.c.session_id)
    .where(outbox.c.status == "pending", outbox.c.session_id == bindparam("session"))
    .order_by(outbox.c.id)
    .limit(2)
)
_UNSENT = (
    select(outbox.c.session_id, func.min(outbox.c.rank))
    .where(outbox.c.status == "pending", outbox.c.channel == bindparam("channel"))
    .group_by(outbox.c.session_id)
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    channel: Channel
    channels: Mapping[str, Channel]
    database: Database
    config: Config
    metrics: Metrics
    on_duty: Callable[[], bool]
    _order: SendingOrder = field(default_factory=SendingOrder)

    async def run(self) -> None:
        naming, many = Naming(self.channel), asyncio.Event()

        def wake(notice: str) -> None:
            session_id, rank = parse_wake(notice)
            if session_id == EVERY_SESSION:
                many.set()
                return
            if rank == REPLY:
                naming.note(session_id)
            self._order.note(session_id, rank)
            lanes.wake(session_id)

        async def step(session_id: str) -> bool:
            if not (more := await self._step(session_id, lanes)):
                self._order.forget(session_id)
            return more

        lanes = Lanes(step, at_once=SESSIONS_AT_ONCE)
        with self.database.listening(delivery_topic(self._name), wake):
            async with (
                running(every(TIDY_SECONDS, self._tidy)),
                running(every(0, partial(self._wake_all, lanes, many))),
                running(leaving.see_off(self.channel)),
                running(naming.run()),
                running(self._count_refusals()),
            ):
                await lanes.run(self._unsent, GRACE_SECONDS)

    async def _unsent(self) -> list[str]:
        ours = {"channel": self._name}
        found = await self.database.read(lambda c: c.execute(_UNSENT, ours).all())
        for session_id, rank in found:
            self._order.note(session_id, rank or REPLY)
        return [session_id for session_id, _ in found]

    async def _wake_all(self, lanes: Lanes, asked: asyncio.Event) -> None:
        await asked.wait()
        asked.clear()
        for place, session_id in enumerate(await self._unsent(), 1):
            lanes.wake(session_id)
            if not place % WAKES_AT_ONCE:
                await asyncio.sleep(0)

    @property
    def _name(self) -> str:
        return self.channel.port.name

    async def _tidy(self) -> None:
        def tidy(connection: Connection) -> None:
            drop_stale(connection, outbox.c.channel == self._name)
            wipe_secrets(connection, outbox.c.channel == self._name)

        await self.database.write(tidy)
        if self.channel.port.health.refusals:  # old ones stop counting
            await self._count_refusals()

    async def _count_refusals(self) -> None:
        found = await self.database.read(lambda c: refusals.repeated(c, self._name))
        self.channel.port.health.refusals = found

    async def _step(self, session_id: str, lanes: Lanes) -> bool:
        async with self._order.turn_of(session_id):
            if not lanes.is_open:
                return False
            rows = await self.database.read(
                lambda c: c.execute(_NEXT, {"session": session_id}).all()
            )
            if not (rows and self.on_duty() and lanes.is_open):
                return False
            if seconds := seconds_awaited(rows[0]):
                asyncio.get_running_loop().call_later(seconds, lanes.wake, session_id)
                return False
            attempt = await self._deliver(rows[0])
            if attempt.cause == "rate_limit":
                self._order.pause_bulk(attempt.wait)
        if attempt.wait:
            await asyncio.sleep(attempt.wait)
        return len(rows) > 1 or attempt.status == "pending"

    async def _deliver(self, row: SendingRow) -> Attempt:
        text = await self._text(row)
        attempt = await self._attempt(row, text)
        self.metrics.deliveries.labels(self._name, attempt.outcome).inc()
        if not attempt.went:
            log.warning("reply to turn %d: %s: %s", row.turn_id, attempt.status, attempt.detail)
        store = partial(attempts.store, self.channels, row, text, attempt)
        await attempts.write_until_stored(self.database, store)
        if attempt.status == "failed" or self.channel.port.health.refusals:
            await self._count_refusals()
        return attempt

    async def _text(self, row: SendingRow) -> str:
        """The text to send. It is stored with the attempt, so all parts are cut from one text."""
        text = str(row.text)
        if row.parts_sent:
            return text
        if row.file:
            text = await self._link_unless_taken(row, Attachment(**row.file))
        if not (row.late and text):
            return text
        written = spelled_date(datetime.fromtimestamp(row.created_at, self.config.timezone))
        mark = texts.LATE.format(when=written)
        mark += channel_texts.MISSED.format(count=row.missed) if row.missed else ""
        return mark + text.removeprefix(mark)

    async def _link_unless_taken(self, row: SendingRow, file: Attachment) -> str:
        """A link for a file the channel cannot carry, new each time: a held one would expire."""
        if self.channel.takes(file) and not attempts.file_was_refused(row):
            return ""
        path = await self.database.write(lambda c: link_to(Rows(c, row.user_id), file.id))
        return texts.FILE_LINK.format(name=file.name, url=self.config.server.url + path)

    async def _attempt(self, row: SendingRow, text: str) -> Attempt:
        purpose: Purpose = "late" if row.late else "reply" if row.reply_to else "push"
        if reason := why_shut(self.channel.capabilities.window, row, purpose):
            return Attempt("held", reason, "window")
        try:
            message, is_last = await self._next_part(row, text, purpose)
            async with asyncio.timeout(SEND_SECONDS):
                receipt = await self.channel.send(message)
        except Interruption:
            raise
        except Exception as error:
            return attempts.after_error(error, row.failures)
        return Attempt("sent" if is_last else "pending", receipt)

    async def _next_part(
        self, row: SendingRow, text: str, purpose: Purpose
    ) -> tuple[Outgoing, bool]:
        is_reply, window = purpose == "reply", self.channel.capabilities.window
        # Where sends are counted, they are counted against the user's newest message.
        to = Address(**row.reply_to if row.reply_to and is_reply and not window else row.address)
        message = Outgoing(to, f"{row.key}-{row.parts_sent}", is_reply=is_reply)
        if row.file and not text:
            return replace(message, file=await self._content(row, Attachment(**row.file))), True
        parts = await aside_if_long(text, partial(parts_left, self.channel, row))
        if not parts:
            raise Undeliverable("nothing is left of the text on this channel", cause="format")
        part, is_last = parts[0], len(parts) == 1
        if window and row.late and row.parts_sent:
            part = texts.CONTINUED + part
        if window and not is_last and sends_left(window, row, purpose) == 1:
            part += texts.MORE_HELD
        live = None if row.parts_sent or row.late else row.live
        choices = choices_of(row)
        offer = choices if is_last and self.channel.shows(choices) else ()
        shown = replace(message, text=part, live=live, choices=offer, by_label=is_on_offer(row))
        return shown, is_last

    async def _content(self, row: SendingRow, file: Attachment) -> Blob:
        stored = await self.database.read(lambda c: Rows(c, row.user_id).get(files, file.id))
        if stored is None:
            raise Undeliverable("the file has been deleted", cause="deleted")
        return Blob(file.name, stored.content, file.kind)
