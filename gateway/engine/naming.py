"""Asking a platform for the names of users whose messages come without one."""

import asyncio
import logging
import time
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn

from sqlalchemy import Connection, func, select

from gateway.channels.base import Channel
from gateway.messages import Address
from gateway.people.identity import rename, session_of, sessions, update_session, users
from gateway.people.rows import ChatRow
from gateway.telemetry.logs import describe
from tools.tasks import log_setback

PAUSE_SECONDS = 1  # between batches, so that a busy channel pays one query for many turns
AGAIN_SECONDS = 86400  # for someone whose name was withheld, as without a permission
BATCH = 5000  # chats; any further ones are named after a later message
STORED_TOGETHER = 20

log = logging.getLogger(__name__)


@dataclass
class Naming:
    """Runs in the background, so that no answer waits for a name."""

    channel: Channel
    _answered: set[str] = field(default_factory=set)
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    def note(self, session_id: str) -> None:
        if self.channel.capabilities.names:
            self._answered.add(session_id)
            self._news.set()

    async def run(self) -> NoReturn:
        while True:
            await self._news.wait()
            self._news.clear()
            answered, self._answered = self._answered, set()
            try:
                await self._name_all(answered)
            except Exception as error:
                log_setback(error)
            await asyncio.sleep(PAUSE_SECONDS)

    async def _name_all(self, session_ids: set[str]) -> None:
        database = self.channel.port.database
        nameless = await database.read(partial(_nameless, session_ids))
        for start in range(0, len(nameless), STORED_TOGETHER):
            some = nameless[start : start + STORED_TOGETHER]
            names = [(session, await self._name_of(session)) for session in some]
            await database.write(partial(_store, names))

    async def _name_of(self, session: ChatRow) -> str:
        try:
            return await self.channel.name_of(Address(**session.address))
        except Exception as error:
            log.info("a user's name could not be had: %s", describe(error))
            return ""


def _store(names: list[tuple[ChatRow, str]], connection: Connection) -> None:
    for session, name in names:
        now = session_of(connection, session.id)
        update_session(connection, session.id, name_asked_at=time.time())
        if name and not now.name and now.forgotten_at == session.forgotten_at:
            rename(connection, now.user_id, name)


def _nameless(session_ids: set[str], connection: Connection) -> list[ChatRow]:
    query = select(sessions).where(
        sessions.c.id.in_(list(session_ids)[:BATCH]),
        sessions.c.user_id == users.c.id,
        users.c.name == "",
        sessions.c.heard_at > func.coalesce(sessions.c.forgotten_at, 0),
        sessions.c.heard_at > func.coalesce(sessions.c.name_asked_at, 0) + AGAIN_SECONDS,
    )
    return list(connection.execute(query))
