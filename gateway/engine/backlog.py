"""Telling people that they must wait, when there is more to do than the nodes can take on."""

import asyncio
import time
from collections.abc import Collection

from sqlalchemy import Connection, exists, func, select

from gateway import texts
from gateway.engine import outbox
from gateway.engine.inbox import inbox
from gateway.people.identity import session_of
from tools.store.database import Transactions, serialise

INTERVAL_SECONDS = 2
PAUSE_SECONDS = 3
PATIENCE_SECONDS = 15
BATCH = 200


async def tell_the_waiting(database: Transactions, channels: Collection[str]) -> None:
    """Tell each sender, once, whose message is first in its lane and still not started."""
    await asyncio.sleep(PAUSE_SECONDS)  # what waited for a start needs a moment to be taken up
    unfinished = inbox.alias()
    firsts = select(func.min(unfinished.c.id)).where(unfinished.c.lane.is_not(None))
    query = select(inbox).where(
        inbox.c.id.in_(firsts.group_by(unfinished.c.lane)),
        inbox.c.kind == "message",
        inbox.c.attempt == 0,
        inbox.c.received_at < time.time() - PATIENCE_SECONDS,
        inbox.c.channel.in_(channels),
        ~exists().where(outbox.outbox.c.turn_id == inbox.c.id),
    )

    def tell(connection: Connection) -> None:
        serialise(connection, "backlog")
        for row in connection.execute(query.limit(BATCH).with_for_update(skip_locked=True)).all():
            session = session_of(connection, row.session_id)
            if not session.blocked:
                turn = row.id, f"{row.key}/waiting"
                outbox.post(connection, session, turn, texts.WAITING, rank=outbox.REPLY)

    await database.write(tell)
