"""All that a channel sees of the gateway."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from sqlalchemy import JSON, Column, Connection, Table, Text, select

from gateway.channels.health import Health
from gateway.channels.records import Records
from gateway.messages import Incoming
from tools.backoff import back_off
from tools.store.database import Database, StoreUnavailable
from tools.store.schema import metadata, upsert
from tools.tasks import log_setback
from tools.web.guard import Guard

if TYPE_CHECKING:
    import aiohttp

channel_state = Table(
    "channel_state",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)


def forget_state(connection: Connection, channel: str, sender: str) -> bool:
    """Delete what a channel keeps for one person, such as their WeChat token. Was there any?"""
    theirs = channel_state.c.name.endswith(f"/{sender}", autoescape=True)
    gone = channel_state.delete().where(channel_state.c.channel == channel, theirs)
    return bool(connection.execute(gone).rowcount)


@dataclass(frozen=True)
class Port:
    name: str
    type: str
    health: Health
    http: "aiohttp.ClientSession"  # shared; every call must give its own timeout
    database: Database
    receive: Callable[[Connection, Incoming], object]
    records: Records
    guard: Guard  # for the URLs that messages supply
    _locks: WeakValueDictionary[str, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    @property
    def callback_path(self) -> str:
        return f"/channels/{self.name}"

    async def accept(self, *messages: Incoming, state: Mapping[str, Any] | None = None) -> None:
        """Store messages, and with them state such as a poll's cursor. Repeats are dropped.

        A session's calls are stored in the order made. If this raises, acknowledge nothing.
        """
        async with self._lock_for(messages):
            await self._write(messages, state or {})

    async def accept_patiently(self, message: Incoming) -> None:
        """Wait for an absent database, where the platform may not deliver a message again.

        The session's later messages wait behind it.
        """
        async with self._lock_for([message]):
            for failures in count():
                try:
                    await self._write([message], {})
                    return
                except StoreUnavailable as error:
                    if not failures:
                        log_setback(error)
                await asyncio.sleep(back_off(failures, longest=2))

    async def state(self, prefix: str = "") -> dict[str, Any]:
        """What the channel has stored under names that start with `prefix`."""
        query = select(channel_state.c.name, channel_state.c.value).where(
            channel_state.c.channel == self.name,
            channel_state.c.name.startswith(prefix, autoescape=True),
        )
        return await self.database.read(lambda c: {row.name: row.value for row in c.execute(query)})

    async def keep(self, state: Mapping[str, Any]) -> None:
        """Store values by name. None deletes one, as `/forget` does those named `…/SENDER`."""
        await self._write((), state)

    def _lock_for(self, messages: Sequence[Incoming]) -> asyncio.Lock:
        session = messages[0].address.session_id if messages else ""
        return self._locks.setdefault(session, asyncio.Lock())

    async def _write(self, messages: Sequence[Incoming], state: Mapping[str, Any]) -> None:
        await self.database.write(partial(self._store, messages, state))

    def _store(
        self, messages: Sequence[Incoming], state: Mapping[str, Any], connection: Connection
    ) -> None:
        for message in messages:
            self.receive(connection, message)
        for name, value in state.items():
            key = {"channel": self.name, "name": name}
            if value is None:
                connection.execute(channel_state.delete().filter_by(**key))
            else:
                connection.execute(upsert(connection, channel_state), key | {"value": value})
