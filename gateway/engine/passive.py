"""Passive replies: what the response to a callback takes out of the outbox.

The turn and delivery may be on other nodes, so they meet the callback only in the database.
It takes what delivery leaves alone: the reply that it awaits, and whatever is held.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from gateway.channels.records import PAGE_JOINER, Pickup
from gateway.channels.rendering import utf8_size
from gateway.engine import inbox, outbox
from gateway.engine.intake import message_key, reopen_window
from gateway.engine.rows import SendingRow, Status
from gateway.messages import Incoming
from gateway.people.identity import open_session, sessions

CARRIED = "passive reply"
PASSED_OVER = "another message took the passive reply"

_inbox, _outbox = inbox.inbox, outbox.outbox
_STORED = select(
    _inbox.c.id, _inbox.c.received_at, _inbox.c.lane.is_not(None), _inbox.c.payload.is_(None)
).where(_inbox.c.key == bindparam("key"))
_OLDEST = (
    select(_inbox.c.id, _inbox.c.through)
    .where(_inbox.c.lane == bindparam("session"))
    .order_by(_inbox.c.id)
    .limit(1)
)
_UNSENT = (
    select(_outbox, sessions.c.address)
    .join_from(_outbox, sessions, sessions.c.id == _outbox.c.session_id)
    .where(_outbox.c.session_id == bindparam("session"))
    .where((_outbox.c.status == "pending") | (_outbox.c.status == "held"))
    .order_by(_outbox.c.id)
)


@dataclass(frozen=True)
class Arrival:
    """A message as it was first stored, whichever of the platform's tries this is."""

    message: Incoming
    turn_id: int
    first_at: float
    queued: bool  # its turn has yet to finish
    has_no_turn: bool


@dataclass(frozen=True)
class Part:
    row: SendingRow
    text: str
    is_last: bool


@dataclass(frozen=True)
class Taken:
    parts: Sequence[Part]
    left: set[Status]  # of the messages that are still unsent after it
    passed_over: SendingRow | None
    settled: bool  # waiting would add nothing

    @property
    def text(self) -> str:
        return PAGE_JOINER.join(part.text for part in self.parts)


def arrive(
    receive: Callable[[Connection, Incoming], object],
    message: Incoming,
    pickup: Pickup,
    connection: Connection,
) -> Arrival:
    """Store a message. "Go on" is a question like any other, unless something is waiting."""
    key = message_key(message.address.channel, message.id)
    if not (pickup.turns_page and _turn_page(connection, message, key)):
        receive(connection, message)
    return Arrival(message, *connection.execute(_STORED, {"key": key}).one())


def next_page(arrival: Arrival, pickup: Pickup, connection: Connection) -> Taken:
    session, turn_id = {"session": arrival.message.address.session_id}, arrival.turn_id
    oldest = connection.execute(_OLDEST, session).first()  # first, since a turn ends by posting
    rows = connection.execute(_UNSENT, session).all()
    mine: list[SendingRow] = [row for row in rows if _may_take(arrival, row)]
    taken, passed_over = _chosen(mine, turn_id, pickup)
    finished = {part.row.id for part in taken if part.is_last}

    due = next((row for row in rows if row.status == "pending" and row.turn_id <= turn_id), None)
    delivery_is_ahead = due is not None and due not in mine
    # A burst is answered under its last message, so the others have nothing to wait for.
    thinking = oldest is not None and (oldest.through or oldest.id) <= turn_id
    settled = not delivery_is_ahead and (not thinking or (arrival.has_no_turn and bool(taken)))
    left = {row.status for row in rows if row.id not in finished}
    return Taken(taken, left, passed_over, settled)


def mark_sent(page: Taken, connection: Connection) -> None:
    """The session's count of sends stays, as a passive reply uses none of the allowance."""
    for row in {part.row.id: part.row for part in page.parts}.values():
        parts = [part for part in page.parts if part.row is row]
        done = {"status": "sent", "reason": "", "cause": None} if parts[-1].is_last else {}
        attempts = outbox.attempts_with(row, "sent", CARRIED)
        sent = row.parts_sent + len(parts)
        outbox.update(connection, row, parts_sent=sent, attempts=attempts, **done)
    outbox.wake_delivery(connection, row.channel, row.session_id)
    if left := page.passed_over:
        attempts = outbox.attempts_with(left, left.status, PASSED_OVER)
        outbox.update(connection, left, attempts=attempts)


def _turn_page(connection: Connection, message: Incoming, key: str) -> bool:
    session = open_session(connection, message.address)
    unsent = connection.execute(_UNSENT, {"session": session.id}).first()
    if not (unsent or inbox.oldest_in(connection, session.id)):
        return False
    if inbox.add(connection, session, key, "message", **inbox.finished("answered")):
        reopen_window(connection, session, message.address)
    return True


def _may_take(arrival: Arrival, row: SendingRow) -> bool:
    """Of two callbacks that are open at once, only the newer takes what is held."""
    if row.status == "held":
        return bool(row.text and row.address["route"].get("message") == arrival.message.id)
    return bool(row.turn_id == arrival.turn_id and outbox.seconds_awaited(row))


def _chosen(
    rows: list[SendingRow], turn_id: int, pickup: Pickup
) -> tuple[list[Part], SendingRow | None]:
    """The oldest go first, unless they crowd out the answer; then one side is passed over.

    An old message yields only once, or it would never reach someone who keeps asking.
    """
    taken = _fitting(rows, pickup)
    answer = [row for row in rows if row.turn_id == turn_id]
    if not answer or any(part.row is answer[0] for part in taken):
        return taken, None
    if any(attempt["detail"] == PASSED_OVER for attempt in rows[0].attempts):
        return taken, answer[0]
    return _fitting(answer, pickup), rows[0]


def _fitting(rows: list[SendingRow], pickup: Pickup) -> list[Part]:
    parts: list[Part] = []
    room = pickup.page_bytes
    for row in rows:
        rest = outbox.parts_left(pickup.renderer, row, row.text)
        for place, text in enumerate(rest, 1):
            if (room := room - utf8_size(text + PAGE_JOINER)) < 0:
                return parts
            parts.append(Part(row, text, place == len(rest)))
    return parts
