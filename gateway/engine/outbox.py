"""The outbox: every outgoing message is pending, sent, held, failed or dropped, with the reason."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Connection,
    Index,
    Integer,
    Text,
    bindparam,
    exists,
    select,
    text,
)

from gateway.channels import WEB
from gateway.channels.base import Cause
from gateway.channels.records import AWAITED_UNTIL, Renderer
from gateway.engine.rows import OutboxRow, Status
from gateway.messages import Address, digest
from gateway.people.identity import sessions, users
from gateway.people.rows import ChatRow, SessionRow
from tools.conversation import Attachment
from tools.reply import Choice
from tools.store.database import publish
from tools.store.owned import Condition
from tools.store.schema import Moment, numbered_table
from tools.store.timers import timers
from tools.text import Json, storable

DropCause = Literal["expired", "withdrawn", "repeated"]
REPLY, REMINDER, BULK = range(3)  # ranks
ATTEMPTS_KEPT = 20
EVERY_SESSION = "*"  # to wake delivery for
NOTICE = "told-"  # begins the key of a message that tells of a refused one
HELD_DAYS = 7
SECRET_SECONDS = 600

_ANNOUNCED = text("announcement_id IS NOT NULL")
outbox = numbered_table(
    "outbox",
    Column("key", Text, nullable=False),
    Column("turn_id", BigInteger, nullable=False, index=True),  # the inbox row that caused it
    Column("user_id", Text, nullable=False, index=True),
    Column("session_id", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("reply_to", JSON(none_as_null=True)),  # an Address; a push has none
    Column("live", JSON(none_as_null=True)),
    Column("text", Text, nullable=False),
    Column("file", JSON(none_as_null=True)),  # an Attachment
    Column("choices", JSON(none_as_null=True)),  # to show under the text: label, sends
    Column("created_at", Moment, nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("reason", Text, nullable=False, default=""),
    Column("cause", Text),  # of the reason, as a word for code to read
    Column("secret", Boolean, index=True),  # true while the text is there; false once it is wiped
    Column("rank", Integer),  # lower ones go first
    Column("timer_id", BigInteger),  # of the repeating timer that posted it
    Column("missed", Integer),  # the earlier repeats that it stands for
    Column("announcement_id", BigInteger),  # if set, no turn caused it
    Column("late", Boolean, nullable=False, default=False),  # it was held
    Column("parts_sent", Integer, nullable=False, default=0),
    Column("failures", Integer, nullable=False, default=0),  # in a row
    Column("attempts", JSON, nullable=False, default=list),  # the latest: at, status, detail
    Index(None, "status", "session_id", "id"),
    Index(None, "announcement_id", sqlite_where=_ANNOUNCED, postgresql_where=_ANNOUNCED),
)

MAY_BE_SENT_AGAIN = (
    outbox.c.status.in_(["held", "failed"])
    & (outbox.c.file.is_not(None) | outbox.c.secret.is_not(False))
    & ~exists().where(users.c.id == outbox.c.user_id, users.c.blocked).correlate(outbox)
)

_INSERT = outbox.insert()
_UPDATE = outbox.update().where(
    outbox.c.id == bindparam("message"),
    outbox.c.session_id == bindparam("session"),
    outbox.c.parts_sent == bindparam("parts"),
)
_UPDATE_UNLESS_DROPPED = _UPDATE.where(outbox.c.status != "dropped")
_HELD = select(outbox.c.id, outbox.c.session_id, outbox.c.parts_sent).filter_by(status="held")
_HELD_HERE = _HELD.where(outbox.c.session_id == bindparam("session"))
_DIRECT = select(sessions.c.id).where(sessions.c.user_id == bindparam("user"), ~sessions.c.is_group)
_HELD_ANYWHERE = _HELD.where(outbox.c.session_id.in_(_DIRECT))
_UNSENT = select(outbox.c.id).filter_by(status="pending", session_id=bindparam("session")).limit(1)
_TIMER = select(timers.c.id).where(timers.c.id == bindparam("timer"))
_DROP_HELD = outbox.update().where(outbox.c.status == "held").values(status="dropped")
_DROP_REPEATS = (
    _DROP_HELD.where(outbox.c.user_id == bindparam("user"), outbox.c.timer_id == bindparam("timer"))
    .where(outbox.c.turn_id < bindparam("turn"))
    .values(cause="repeated", reason="its timer has fired again")
    .returning(outbox.c.missed, outbox.c.file)
)
_SETTLED = ("sent", "failed", "dropped")
_WIPED = {"text": "", "secret": False}
_RELEASED = {"status": "pending", "late": True, "failures": 0}


def post(
    connection: Connection,
    session: ChatRow,
    turn: tuple[int, str],
    text: str,
    files: Sequence[Attachment] = (),
    *,
    reply_to: Address | None = None,
    live: Json | None = None,
    choices: Sequence[Choice] = (),
    secret: bool = False,
    rank: int | None = None,
    timer_id: int | None = None,
) -> None:
    """Queue a text and its files. `turn` is the inbox row's id and key.

    A `secret` text, such as a token, is wiped from the outbox once it has been delivered.
    `rank` is REPLY for a reply and REMINDER for a push, unless it is given.
    """
    rank = (REPLY if reply_to else REMINDER) if rank is None else rank
    # A timer that has ended, or has ended itself, can no longer be cancelled.
    repeats = timer_id and connection.scalar(_TIMER, {"timer": timer_id})
    offer = [*map(asdict, choices)] or None
    said = {"text": storable(text), "live": live, "choices": offer, "secret": secret or None}
    contents: list[Json] = [said] if text.strip() else []
    contents += [{"text": "", "file": asdict(file)} for file in files]
    for place, content in enumerate(contents):
        row = {
            "key": digest(turn[1], session.id, place),
            "turn_id": turn[0],
            "user_id": session.user_id,
            "session_id": session.id,
            "channel": session.channel,
            "reply_to": reply_to and vars(reply_to),
            "created_at": time.time(),
            "status": "pending",
            "rank": rank,
            "timer_id": repeats,
        }
        connection.execute(_INSERT, row | content)
    if contents:
        wake_delivery(connection, session.channel, session.id, rank)


def post_notice(connection: Connection, row: OutboxRow, text: str) -> None:
    """Say that a message was refused, in its place and only once."""
    key = NOTICE + row.key[len(NOTICE) :]
    if connection.scalar(select(outbox.c.id).filter_by(turn_id=row.turn_id, key=key)):
        return
    same = ("turn_id", "user_id", "session_id", "channel", "reply_to", "rank")
    notice = {"key": key, "text": text, "created_at": time.time(), "status": "pending"}
    notice["live"] = None if row.parts_sent else row.live  # an open bubble must be closed
    connection.execute(_INSERT, {name: getattr(row, name) for name in same} | notice)
    wake_delivery(connection, row.channel, row.session_id)


def choices_of(row: OutboxRow) -> tuple[Choice, ...]:
    return tuple(Choice(**choice) for choice in row.choices or ())


def is_on_offer(row: OutboxRow) -> bool:
    """Whether typing a label still works: not if the message was held or changed channel."""
    return not row.late and all(attempt["channel"] == row.channel for attempt in row.attempts)


def parts_left(channel: Renderer, row: OutboxRow, text: str) -> list[str]:
    parts = channel.render_choices(text, choices_of(row), by_label=is_on_offer(row))
    return parts[row.parts_sent :]


def has_unsent(connection: Connection, session_id: str) -> bool:
    return connection.scalar(_UNSENT, {"session": session_id}) is not None


def release_held(connection: Connection, session: SessionRow) -> None:
    """The user has written, so what was held for them can go, to the direct chat they now use."""
    query = _HELD_HERE if session.is_group else _HELD_ANYWHERE
    theirs = {"session": session.id, "user": session.user_id}
    if not connection.execute(query, theirs).first() or session.blocked:
        return
    drop_stale(connection, outbox.c.user_id == session.user_id)
    for row in connection.execute(query, theirs).all():
        moved = {} if row.session_id == session.id else moved_to(session)
        update(connection, row, **_RELEASED | moved)
    wake_delivery(connection, session.channel, session.id)


def drop_stale(connection: Connection, which: Condition) -> None:
    """Give up held messages that nobody would want now."""
    is_old = outbox.c.created_at < time.time() - HELD_DAYS * 86400
    _drop(connection, "expired", f"it was held for {HELD_DAYS} days", which, is_old)
    has_timer = exists().where(timers.c.id == outbox.c.timer_id)
    is_cancelled = outbox.c.timer_id.is_not(None) & ~has_timer
    _drop(connection, "withdrawn", "its timer has been cancelled", which, is_cancelled)


def drop_repeats(connection: Connection, row: OutboxRow) -> int:
    """Drop the held messages that this timer posted earlier, and count the firings missed."""
    same = {"user": row.user_id, "timer": row.timer_id, "turn": row.turn_id}
    dropped = connection.execute(_DROP_REPEATS, same)
    return sum(1 + (each.missed or 0) for each in dropped if not each.file)


def withdraw(connection: Connection, *which: Condition) -> None:
    """Give up what is unsent. A send that is already under way may still arrive."""
    unsent = outbox.update().where(outbox.c.status.in_(["pending", "held"]), *which)
    connection.execute(
        unsent.values(status="dropped", cause="withdrawn", reason="it was withdrawn")
    )


def _drop(connection: Connection, cause: DropCause, reason: str, *which: Condition) -> None:
    connection.execute(_DROP_HELD.where(*which).values(cause=cause, reason=reason))


def moved_to(session: ChatRow) -> Json:
    """The values that start a message afresh in another of its user's chats."""
    afresh = {"status": "pending", "reply_to": None, "live": None, "parts_sent": 0, "failures": 0}
    return {"session_id": session.id, "channel": session.channel, **afresh}


def update(connection: Connection, row: OutboxRow, **values: object) -> None:
    """Change a message, unless another node has moved it on since this one read it."""
    as_read = {"message": row.id, "session": row.session_id, "parts": row.parts_sent}
    # The chat page shows the outbox itself, so there a secret stays until `wipe_secrets`.
    if values.get("status") in _SETTLED and values.get("secret", row.secret) and row.channel != WEB:
        values |= _WIPED
    statement = _UPDATE if values.get("status") == "sent" else _UPDATE_UNLESS_DROPPED
    connection.execute(statement, as_read | values)


def wipe_secrets(connection: Connection, which: Condition) -> None:
    is_read = outbox.c.created_at < time.time() - SECRET_SECONDS
    settled = outbox.c.secret.is_(True), outbox.c.status.in_(_SETTLED), is_read
    connection.execute(outbox.update().where(*settled, which), _WIPED)


def attempts_with(
    row: OutboxRow, status: Status, detail: str, cause: Cause | None = None
) -> list[Json]:
    """`detail` is the reason, or the platform's id for what was sent."""
    latest = {"at": time.time(), "channel": row.channel, "status": status, "detail": detail}
    return [*row.attempts, latest | ({"cause": cause} if cause else {})][-ATTEMPTS_KEPT:]


def seconds_awaited(row: OutboxRow) -> float:
    """How much longer delivery must leave this reply for the platform's open callback to take."""
    if not row.reply_to or row.file or row.attempts:
        return 0
    return max(0.0, float(row.reply_to["route"].get(AWAITED_UNTIL, 0)) - time.time())


def send_again(connection: Connection, message_id: int) -> bool:
    """The operator's retry of a held or failed message."""
    retry = outbox.update().where(outbox.c.id == message_id, MAY_BE_SENT_AGAIN).values(_RELEASED)
    if row := connection.execute(retry.returning(outbox.c.channel, outbox.c.session_id)).first():
        wake_delivery(connection, row.channel, row.session_id)
    return row is not None


def wake_delivery(connection: Connection, channel: str, session_id: str, rank: int = REPLY) -> None:
    publish(connection, delivery_topic(channel), f"{session_id}:{rank}")


def parse_wake(notice: str) -> tuple[str, int]:
    """The session and the rank that `wake_delivery` was given."""
    session_id, _, rank = notice.partition(":")
    return session_id, int(rank or REPLY)


def delivery_topic(channel: str) -> str:
    return f"outbox:{channel}"
