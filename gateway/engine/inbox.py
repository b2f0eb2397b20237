"""The inbox: each message and each fired timer, from before its acknowledgement to its trace."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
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
    func,
    select,
    text,
)

from agents.answer import Setback
from gateway.engine.bursts import MAX_MESSAGES
from gateway.engine.rows import InboxRow, Kind, Outcome
from gateway.people.rows import ChatRow
from tools.store.database import Interruption
from tools.store.schema import Moment, insert_if_new, numbered_table

Cause = Literal["blocked", "no_access", "too_fast", "too_large"] | Setback
MAX_CRASHES = 3

_UNFINISHED = text("lane IS NOT NULL")
inbox = numbered_table(
    "inbox",
    Column("key", Text, nullable=False, unique=True),  # the same for a message delivered twice
    Column("kind", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("user_id", Text, nullable=False, index=True),
    Column("session_id", Text, nullable=False),
    Column("payload", JSON(none_as_null=True)),
    Column("received_at", Moment, nullable=False, index=True),
    # While it is unfinished
    Column("lane", Text),
    Column("attempt", Integer, nullable=False, default=0),
    Column("runner", Text),  # the process that has claimed it
    Column("crashes", Integer, nullable=False, default=0),
    Column("forgiven", Integer, nullable=False, default=0),  # crashes before its last stored step
    Column("stop", Boolean, nullable=False, default=False),
    Column("through", BigInteger),  # the last of the messages that its turn takes together
    Column("fetched", JSON(none_as_null=True)),  # its attachments and quote
    Column("journal", JSON(none_as_null=True)),
    Column("live", JSON(none_as_null=True)),  # the platform's message that shows its progress
    # What became of it
    Column("agent", Text),
    Column("trace", JSON(none_as_null=True)),
    Column("outcome", Text),
    Column("problem", Text),
    Column("cause", Text),  # of the problem, as a word for code to read
    Column("finished_at", Moment),
    Index(None, "lane", "id", sqlite_where=_UNFINISHED, postgresql_where=_UNFINISHED),
)

_IN_LANE = inbox.c.lane == bindparam("in_lane")
_FRONT = select(inbox).where(_IN_LANE).order_by(inbox.c.id).limit(MAX_MESSAGES)
_LOCKED_FRONT = _FRONT.with_for_update()
_WAITING = select(inbox.c.id).where(_IN_LANE).order_by(inbox.c.id).limit(1)
_IS_CLAIMED = (
    inbox.c.id == bindparam("claimed"),
    inbox.c.attempt == bindparam("claimed_attempt"),
    inbox.c.lane.is_not(None),
)
_UPDATE = inbox.update().where(*_IS_CLAIMED)
_HELD = select(inbox.c.id).where(*_IS_CLAIMED).with_for_update()
_ACTIONS = select(func.count()).where(
    _UNFINISHED,
    inbox.c.kind == "action",
    inbox.c.received_at.between(bindparam("after"), bindparam("before")),
)


class Superseded(Interruption):
    """Another attempt has taken the message over, or its owner has had it deleted."""


@dataclass(frozen=True)
class Claim:
    """The right to work on a row. Every write under it checks that it still stands."""

    row: InboxRow
    attempt: int
    crashes: int

    @property
    def strikes(self) -> int:
        """How many crashes the turn has met since its last stored step."""
        return self.crashes - int(self.row.forgiven)

    @property
    def is_last_chance(self) -> bool:
        return self.strikes == MAX_CRASHES - 1

    def check(self, connection: Connection) -> None:
        if connection.scalar(_HELD, self._key) is None:
            raise Superseded

    def save(self, connection: Connection, **values: object) -> None:
        if not connection.execute(_UPDATE, self._key | values).rowcount:
            raise Superseded

    def advance(self, connection: Connection, **values: object) -> None:
        """Store a step. A turn that gets further did not cause the crashes before it."""
        self.save(connection, forgiven=self.crashes, **values)

    def finish(self, connection: Connection, outcome: Outcome, **values: object) -> None:
        self.save(connection, **finished(outcome), **values)

    @property
    def _key(self) -> dict[str, object]:
        return {"claimed": self.row.id, "claimed_attempt": self.attempt}


def finished(outcome: Outcome) -> dict[str, object]:
    """The values that end a row."""
    cleared = dict.fromkeys(("lane", "runner", "journal", "live"))
    return {**cleared, "outcome": outcome, "finished_at": time.time()}


def add(
    connection: Connection, session: ChatRow, key: str, kind: Kind, **values: object
) -> int | None:
    """The new row's id, or None for a repeat."""
    origin = {"channel": session.channel, "user_id": session.user_id, "session_id": session.id}
    row = {"key": key, "kind": kind, "received_at": time.time(), **origin, **values}
    added: int | None = connection.scalar(insert_if_new(connection, inbox), row)
    return added


def front_of(connection: Connection, lane: str, *, lock: bool = False) -> Sequence[InboxRow]:
    """The lane's oldest rows: as many as a turn can take."""
    return connection.execute(_LOCKED_FRONT if lock else _FRONT, {"in_lane": lane}).all()


def claim(
    connection: Connection, row: InboxRow, runner: str, *, alone: bool, **values: object
) -> Claim:
    """Take a lane's oldest row. One that another process left claimed has seen a crash.

    A crash counts against every turn that was running, whichever of them caused it. So a turn's
    last chance starts only `alone`, apart from other last chances, which it would get parked too.
    """
    crashes = row.crashes + (row.runner not in (None, runner))
    taken = Claim(row, row.attempt + 1, crashes)
    starts = alone or not taken.is_last_chance
    raised = {"attempt": taken.attempt, "crashes": crashes, "runner": runner if starts else None}
    Claim(row, row.attempt, crashes).save(connection, **raised, **values)
    return taken


def finish_with(connection: Connection, row: InboxRow, outcome: Outcome, **values: object) -> None:
    """End a row that was taken together with the claimed one."""
    connection.execute(inbox.update().filter_by(id=row.id), finished(outcome) | values)


def release(connection: Connection, runner: str) -> None:
    """Give up this process's claims at a clean stop, so that it is not counted as a crash."""
    connection.execute(
        inbox.update().where(_UNFINISHED, inbox.c.runner == runner), {"runner": None}
    )


def find(connection: Connection, row_id: int) -> InboxRow:
    return connection.execute(select(inbox).filter_by(id=row_id)).one()


def oldest_in(connection: Connection, lane: str) -> int | None:
    oldest: int | None = connection.scalar(_WAITING, {"in_lane": lane})
    return oldest


def has_earlier(connection: Connection, row: InboxRow) -> bool:
    """Whether a message that the row's session sent before it is still unanswered."""
    return bool((oldest_in(connection, row.session_id) or row.id) < row.id)


def count_actions_begun(connection: Connection, seconds: float) -> int:
    """How many timers have fired in the last `seconds` and are still unfinished."""
    now = time.time()
    return connection.execute(
        _ACTIONS, {"after": now - seconds, "before": now + seconds}
    ).scalar_one()


def unfinished_lanes(connection: Connection, channels: Collection[str]) -> list[str]:
    query = select(inbox.c.lane).where(_UNFINISHED, inbox.c.channel.in_(channels))
    return list(connection.scalars(query.group_by(inbox.c.lane).order_by(func.min(inbox.c.id))))
