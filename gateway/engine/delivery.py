"""Delivery of one channel's outbox: in order within a session, and honest about the result."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from sqlalchemy import Connection, bindparam, select

from gateway import texts
from gateway.channels import WEB
from gateway.channels.base import Channel, RetryLater, Undeliverable, WindowClosed
from gateway.config import Config
from gateway.engine.lanes import Lanes
from gateway.engine.outbox import (
    AWAITED_UNTIL,
    Status,
    attempts_with,
    choices_of,
    delivery_topic,
    is_on_offer,
    moved_to,
    outbox,
    parts_left,
    seconds_awaited,
    update,
    wake_delivery,
)
from gateway.engine.windows import Purpose, open_until, sends_left, why_shut
from gateway.messages import Address, Blob, Outgoing
from gateway.people.file_links import link_to
from gateway.people.identity import direct_sessions, sessions, update_session
from gateway.telemetry.logs import describe
from gateway.telemetry.metrics import Metrics
from tools.backoff import back_off
from tools.conversation import Attachment
from tools.store.database import Database, Interruption, Transactions, Work
from tools.store.files import files
from tools.store.owned import Record, Rows
from tools.text import Json, spelled_date

SESSIONS_AT_ONCE = 2000  # with those that wait to try again
SENDS_AT_ONCE = 24  # and so the most that one crash can double where the platform takes no key
SEND_SECONDS = 120
GRACE_SECONDS = 1  # for sends under way at a stop
MAX_FAILURES = 1500  # in a row, which is about a day; then the message is held
MAX_FAULTS = 5  # of the adapter itself; then the message has failed

_NEXT = (
    select(outbox, sessions.c.address, sessions.c.heard_at, sessions.c.sends, sessions.c.is_group)
    .join_from(outbox, sessions, sessions.c.id == outbox.c.session_id)
    .where(outbox.c.status == "pending", outbox.c.session_id == bindparam("session"))
    .order_by(outbox.c.id)
    .limit(2)
)
_COUNT_SEND = (
    sessions.update()
    .where(sessions.c.id == bindparam("session"), sessions.c.heard_at == bindparam("heard"))
    .values(sends=sessions.c.sends + 1, shut=False)
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Attempt:
    status: Status
    detail: str  # the reason, or the platform's id for what was sent
    went: bool = False  # a part of the message was taken
    shut: bool = False  # by the platform's word, not by our count
    wait: float = 0


@dataclass(frozen=True)
class Delivery:
    channel: Channel
    channels: Mapping[str, Channel]
    database: Database
    config: Config
    metrics: Metrics
    on_duty: Callable[[], bool]
    _sending: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(SENDS_AT_ONCE))

    async def run(self) -> None:
        query = select(outbox.c.session_id).filter_by(status="pending", channel=self._name)

        async def unsent() -> list[str]:
            return await self.database.read(lambda c: list(c.scalars(query.distinct())))

        def step(session_id: str) -> Awaitable[bool]:
            return self._step(session_id, lanes)

        lanes = Lanes(step, at_once=SESSIONS_AT_ONCE)
        with self.database.listening(delivery_topic(self._name), lanes.wake):
            await lanes.run(unsent, GRACE_SECONDS)

    @property
    def _name(self) -> str:
        return self.channel.port.name

    async def _step(self, session_id: str, lanes: Lanes) -> bool:
        async with self._sending:
            rows = await self.database.read(
                lambda c: c.execute(_NEXT, {"session": session_id}).all()
            )
            if not (rows and self.on_duty() and lanes.is_open):
                return False
            if seconds := seconds_awaited(rows[0]):
                asyncio.get_running_loop().call_later(seconds, lanes.wake, session_id)
                return False
            attempt = await self._deliver(rows[0])
        if attempt.wait:
            await asyncio.sleep(attempt.wait)
        return len(rows) > 1 or attempt.status == "pending"

    async def _deliver(self, row: Record) -> _Attempt:
        text = await self._text(row)
        attempt = await self._attempt(row, text)
        self.metrics.deliveries.labels(self._name, "sent" if attempt.went else attempt.status).inc()
        if not attempt.went:
            log.warning("reply to turn %d: %s: %s", row.turn_id, attempt.status, attempt.detail)
        await record(self.database, partial(self._store, row, text, attempt))
        return attempt

    async def _text(self, row: Record) -> str:
        """It is stored with the attempt, so that later parts are cut from the same text."""
        text = str(row.text)
        if row.parts_sent:
            return text
        if row.file:
            text = await self._link_unless_taken(row, Attachment(**row.file))
        if not (row.late and text):
            return text
        written = spelled_date(datetime.fromtimestamp(row.created_at, self.config.timezone))
        mark = texts.LATE.format(when=written)
        return mark + text.removeprefix(mark)

    async def _link_unless_taken(self, row: Record, file: Attachment) -> str:
        """Made anew for each attempt, as a held one would expire."""
        if self.channel.takes(file):
            return ""
        path = await self.database.write(lambda c: link_to(Rows(c, row.user_id), file.id))
        return texts.FILE_LINK.format(name=file.name, url=self.config.server.url + path)

    async def _attempt(self, row: Record, text: str) -> _Attempt:
        purpose: Purpose = "late" if row.late else "reply" if row.reply_to else "push"
        if reason := why_shut(self.channel.capabilities.window, row, purpose):
            return _Attempt("held", reason)
        try:
            message, is_last = await self._next_part(row, text, purpose)
            async with asyncio.timeout(SEND_SECONDS):
                receipt = await self.channel.send(message)
        except Interruption:
            raise
        except Exception as error:
            return _after(error, row.failures)
        return _Attempt("sent" if is_last else "pending", receipt, went=True)

    async def _next_part(self, row: Record, text: str, purpose: Purpose) -> tuple[Outgoing, bool]:
        is_reply, window = purpose == "reply", self.channel.capabilities.window
        # Where sends are counted, they are counted against the user's newest message.
        to = Address(**row.reply_to if is_reply and not window else row.address)
        message = Outgoing(to, f"{row.key}-{row.parts_sent}", is_reply=is_reply)
        if not text:
            return replace(message, file=await self._content(row)), True
        parts = parts_left(self.channel, row, text)
        if not parts:
            raise Undeliverable("nothing is left of the text on this channel")
        part, is_last = parts[0], len(parts) == 1
        if window and row.late and row.parts_sent:
            part = texts.CONTINUED + part
        if window and not is_last and sends_left(window, row, purpose) == 1:
            part += texts.MORE_HELD
        live = None if row.parts_sent or row.late else row.live
        offer = choices_of(row) if is_last else ()
        shown = replace(message, text=part, live=live, choices=offer, by_label=is_on_offer(row))
        return shown, is_last

    async def _content(self, row: Record) -> Blob:
        file = Attachment(**row.file)
        stored = await self.database.read(lambda c: Rows(c, row.user_id).get(files, file.id))
        if stored is None:
            raise Undeliverable("the file has been deleted")
        return Blob(file.name, stored.content, file.kind)

    def _store(self, row: Record, text: str, attempt: _Attempt, connection: Connection) -> None:
        values: Json = {
            "status": attempt.status,
            "reason": "" if attempt.went else attempt.detail,
            "parts_sent": row.parts_sent + attempt.went,
            "failures": 0 if attempt.went else row.failures + 1,
            "attempts": attempts_with(
                row, "sent" if attempt.went else attempt.status, attempt.detail
            ),
        }
        if text != row.text:
            values["text"] = text
        if attempt.went and self.channel.capabilities.window:
            connection.execute(_COUNT_SEND, {"session": row.session_id, "heard": row.heard_at})
        if attempt.status == "held":
            values |= self._instead_of_holding(connection, row, attempt)
        elif attempt.status == "failed" and _held_elsewhere(row):
            values["status"] = "held"
        update(connection, row, **values)
        if AWAITED_UNTIL in row.address["route"]:  # an open request may be waiting for this
            wake_delivery(connection, self._name, row.session_id)

    def _instead_of_holding(self, connection: Connection, row: Record, attempt: _Attempt) -> Json:
        """Try again if the user has just written, else on another of their channels."""
        heard = select(sessions.c.heard_at).filter_by(id=row.session_id).with_for_update()
        if connection.scalar(heard) != row.heard_at:
            wake_delivery(connection, self._name, row.session_id)
            return {"status": "pending"}
        if attempt.shut:
            update_session(connection, row.session_id, shut=True)
        if row.is_group or (row.reply_to and row.parts_sent):  # they are reading it here
            return {}
        tried = {self._name, WEB, *(earlier["channel"] for earlier in row.attempts)}
        for other in direct_sessions(connection, row.user_id):
            if other.channel not in tried and open_until(other, self.channels):
                wake_delivery(connection, other.channel, other.id)
                return moved_to(other)
        return {}


async def record(database: Transactions, store: Work[None]) -> None:
    """Until it is stored, since a send that is forgotten is made again."""
    failures = 0
    while True:
        try:
            return await database.write(store)
        except Interruption:
            await asyncio.sleep(back_off(failures, longest=2))
            failures += 1


def _after(error: Exception, failures: int) -> _Attempt:
    """What becomes of a message whose send raised `error`."""
    reason = describe(error)
    if isinstance(error, WindowClosed):
        return _Attempt("held", reason, shut=True)
    if isinstance(error, Undeliverable):
        return _Attempt("failed", reason)
    if not isinstance(error, RetryLater | TimeoutError):
        log.error("a channel failed to send", exc_info=error)
        if failures >= MAX_FAULTS:
            return _Attempt("failed", reason)
    elif failures >= MAX_FAILURES:
        return _Attempt("held", reason, shut=True)
    return _Attempt("pending", reason, wait=max(getattr(error, "after", 0), back_off(failures)))


def _held_elsewhere(row: Record) -> bool:
    """What a stand-in channel refuses may yet go where it was meant to."""
    latest = {attempt["channel"]: attempt["status"] for attempt in row.attempts}
    return any(status == "held" for channel, status in latest.items() if channel != row.channel)
