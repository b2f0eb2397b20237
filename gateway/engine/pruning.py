"""Deleting what is past its retention. Unfinished, pending and held messages stay."""

import time

from sqlalchemy import ColumnElement, Table, select

from gateway.engine import help_desk
from gateway.engine.announcements import announcements
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.people.codes import codes
from tools.store.database import Transactions

INTERVAL_SECONDS = 3600
BATCH = 500  # a write holds up all others, so it stays short


async def prune(database: Transactions, retention_days: int) -> None:
    """A day is the least retention, which outlasts every platform's redelivery."""
    cutoff = time.time() - retention_days * 86400
    await _delete(database, inbox, inbox.c.received_at < cutoff, inbox.c.lane.is_(None))
    settled = outbox.c.status.not_in(["pending", "held"])
    await _delete(database, outbox, outbox.c.created_at < cutoff, settled)
    await _delete(database, announcements, announcements.c.created_at < cutoff)
    await database.write(help_desk.release_quiet_chats)
    requests, lines = help_desk.human_requests, help_desk.human_lines
    await _delete(database, requests, requests.c.changed_at < cutoff, ~help_desk.IS_OPEN)
    await _delete(database, lines, lines.c.request_id.not_in(select(requests.c.id)))
    await _delete(database, codes, codes.c.expires_at < time.time())


async def _delete(database: Transactions, table: Table, *where: ColumnElement[bool]) -> None:
    batch = table.delete().where(table.c.id.in_(select(table.c.id).where(*where).limit(BATCH)))
    while await database.write(lambda connection: connection.execute(batch).rowcount) == BATCH:
        pass
