"""Firing timers. A due timer becomes an inbox row in the transaction that moves it on."""

import asyncio
import logging
import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, select

from gateway.engine import inbox
from gateway.engine.dispatcher import Dispatcher
from gateway.people.identity import session_of, sessions
from tools.store.database import Database
from tools.store.owned import Record
from tools.store.timers import TOPIC, next_occurrence, timers
from tools.tasks import log_setback, set_within

POLL_SECONDS = 1.0
BATCH = 200

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scheduler:
    database: Database
    dispatcher: Dispatcher
    channels: Collection[str]

    async def run(self) -> None:
        changed = asyncio.Event()
        with self.database.listening(TOPIC, lambda _: changed.set()):
            while True:
                changed.clear()
                try:
                    await self.fire_due()
                except Exception as error:
                    log_setback(error)
                await set_within(changed, POLL_SECONDS)

    async def fire_due(self) -> None:
        while due := await self.database.read(self._due):
            await asyncio.gather(*(self.database.write(partial(self._fire, each)) for each in due))

    def _due(self, connection: Connection) -> list[Record]:
        served = sessions.c.id == timers.c.session_id, sessions.c.channel.in_(self.channels)
        query = select(timers).where(timers.c.due_at <= time.time(), *served)
        return list(connection.execute(query.order_by(timers.c.due_at).limit(BATCH)))

    def _fire(self, timer: Record, connection: Connection) -> None:
        unchanged = timers.c.id == timer.id, timers.c.due_at == timer.due_at
        following = _following(timer)
        move_on = timers.update().values(due_at=following) if following else timers.delete()
        if not connection.execute(move_on.where(*unchanged)).rowcount:
            return  # another node has fired it, or its owner has just changed it
        session, lane = session_of(connection, timer.session_id), f"timer:{timer.id}"
        payload = {"action": timer.action, "with": timer.arguments}
        inbox.add(
            connection, session, f"{lane}:{timer.due_at}", "action", lane=lane, payload=payload
        )
        self.dispatcher.enqueue(connection, lane)


def _following(timer: Record) -> float | None:
    """Times that were missed while the gateway was down are fired once, together."""
    if not timer.repeat:
        return None
    try:
        zone = ZoneInfo(timer.timezone)
        start = datetime.fromtimestamp(timer.due_at, zone)
        following = next_occurrence(timer.repeat, start, max(start, datetime.now(zone)))
    except (ValueError, KeyError):
        log.exception("timer %d has a bad rule and will not repeat", timer.id)
        return None
    return following.timestamp() if following else None
