"""Firing timers. A due timer becomes an inbox row in the transaction that moves it on."""

import asyncio
import logging
import math
import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, bindparam, select

from gateway.engine import inbox
from gateway.engine.dispatcher import Dispatcher
from gateway.people.identity import session_of, sessions
from tools.store.database import Database
from tools.store.owned import Record
from tools.store.timers import TOPIC, next_occurrence, timers
from tools.tasks import log_setback, set_within

POLL_SECONDS = 1.0
AT_ONCE = 8  # actions that have just begun. More would share a commit, but hold up live turns
FRESH_SECONDS = 1.0  # after which an action is taken to be waiting for something, and not counted
PACE_SECONDS = 0.02
LEAP_SECONDS = 7 * 86400  # a clock that leaps so far is believed only once it has stayed there
SETTLE_SECONDS = 10
LATE_SECONDS = 300

_DUE = (
    select(timers)
    .join_from(timers, sessions, sessions.c.id == timers.c.session_id)
    .where(timers.c.can_wait == bindparam("can_wait"), timers.c.due_at <= bindparam("now"))
    .where(sessions.c.channel.in_(bindparam("channels", expanding=True)))
    .order_by(timers.c.due_at)
    .limit(bindparam("most"))
)
_UNCHANGED = timers.c.id == bindparam("timer"), timers.c.due_at == bindparam("was_due")
_MOVE, _END = timers.update().where(*_UNCHANGED), timers.delete().where(*_UNCHANGED)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scheduler:
    database: Database
    dispatcher: Dispatcher
    channels: Collection[str]

    async def run(self) -> None:
        changed = asyncio.Event()
        known = math.inf  # what the clock read while the scheduler was down is unknown
        with self.database.listening(TOPIC, lambda _: changed.set()):
            while True:
                changed.clear()
                try:
                    if _offset() > known + LEAP_SECONDS:
                        await asyncio.sleep(SETTLE_SECONDS)
                    if _offset() < known - LATE_SECONDS:
                        await self.database.write(_take_back_skips)
                    known = _offset()
                    await self.fire_due()
                except Exception as error:
                    log_setback(error)
                await set_within(changed, POLL_SECONDS)

    async def fire_due(self) -> None:
        """It ends early if the clock is set meanwhile, which is for `run` to judge."""
        offset = _offset()
        while abs(_offset() - offset) < LATE_SECONDS:
            if (due := await self.database.read(self._due)) is None:
                return
            await asyncio.gather(*(self.database.write(partial(self._fire, each)) for each in due))
            await asyncio.sleep(PACE_SECONDS)

    def _due(self, connection: Connection) -> list[Record] | None:
        """As many as there is room for, reminders first. None if none is due."""
        served = {"now": time.time(), "channels": list(self.channels), "most": AT_ONCE}
        for can_wait in (False, True):
            if due := connection.execute(_DUE, served | {"can_wait": can_wait}).all():
                room = AT_ONCE - inbox.count_actions_begun(connection, FRESH_SECONDS)
                return list(due[: max(0, room)])
        return None

    def _fire(self, timer: Record, connection: Connection) -> None:
        now, following = time.time(), _following(timer)
        moved = {"due_at": following}
        if now - timer.due_at > LATE_SECONDS:
            moved |= {"skipped_at": now, "skipped_from": timer.due_at}
        as_read = {"timer": timer.id, "was_due": timer.due_at}
        statement, values = (_MOVE, as_read | moved) if following else (_END, as_read)
        if not connection.execute(statement, values).rowcount:
            return  # another node has fired it, or its owner has just changed it
        session, lane = session_of(connection, timer.session_id), f"timer:{timer.id}"
        payload = {"action": timer.action, "with": timer.arguments}
        payload |= {"timer": timer.id, "can_wait": timer.can_wait}
        key = f"{lane}:{timer.due_at}:{now}"
        inbox.add(connection, session, key, "action", lane=lane, payload=payload)
        self.dispatcher.enqueue(connection, lane)


def _offset() -> float:
    """It changes only when the system's clock is set, or the machine sleeps."""
    return time.time() - time.monotonic()


def _take_back_skips(connection: Connection) -> None:
    """A timer that fired while the clock was ahead would otherwise be silent until that time."""
    in_the_future = timers.c.skipped_at > time.time() + LATE_SECONDS
    as_before = {"due_at": timers.c.skipped_from, "skipped_at": None, "skipped_from": None}
    connection.execute(timers.update().where(in_the_future).values(as_before))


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
