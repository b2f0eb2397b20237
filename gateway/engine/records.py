"""The inbox and the outbox, as far as a channel may see them."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection, Table, select

from gateway import texts
from gateway.channels.records import Page, Pickup
from gateway.engine import passive
from gateway.engine.attempts import write_until_stored
from gateway.engine.inbox import inbox
from gateway.engine.intake import INCOMING, message_key
from gateway.engine.outbox import delivery_topic, outbox, parse_wake
from gateway.messages import Address, Incoming
from gateway.people.identity import sessions
from tools.store.database import Database
from tools.store.owned import Condition
from tools.tasks import set_within

SEARCHED = 500  # of a session's latest messages


@dataclass(frozen=True)
class StoredRecords:
    database: Database
    receive: Callable[[Connection, Incoming], object]

    async def received(self, address: Address, message_id: str) -> Incoming | None:
        found = await self._messages(
            address, inbox.c.key == message_key(address.channel, message_id)
        )
        return found[0] if found else None

    async def before(self, message: Incoming) -> list[Incoming]:
        key = message_key(message.address.channel, message.id)
        own = select(inbox.c.id).filter_by(key=key).correlate(None).scalar_subquery()
        return await self._messages(message.address, inbox.c.id < own)

    async def sent(self, address: Address, receipt: str) -> str | None:
        query = select(*outbox.c["text", "file", "attempts"]).where(_own(outbox, address))
        query = query.order_by(outbox.c.id.desc()).limit(SEARCHED)
        for row in await self.database.read(lambda c: c.execute(query).all()):
            if any(attempt["detail"] == receipt for attempt in row.attempts):
                return texts.MARKERS["file"].format(**row.file) if row.file else str(row.text)
        return None

    async def pick_up(self, message: Incoming, pickup: Pickup) -> Page:
        news, address = asyncio.Event(), message.address

        def hear(notice: str) -> None:
            if parse_wake(notice)[0] == address.session_id:
                news.set()

        with self.database.listening(delivery_topic(address.channel), hear):
            arrival = await self.database.write(
                partial(passive.arrive, self.receive, message, pickup)
            )
            if not arrival.queued:
                news.set()
            while True:
                in_time = await set_within(news, pickup.until - time.time())
                news.clear()
                taken = await self.database.read(partial(passive.next_page, arrival, pickup))
                if taken.settled or not in_time or time.time() > pickup.until:
                    break

        async def mark_sent() -> None:
            if taken.parts:
                await write_until_stored(self.database, partial(passive.mark_sent, taken))

        more, held = bool(taken.left), "held" in taken.left
        return Page(taken.text, taken.settled, more, held, arrival.first_at, mark_sent)

    async def _messages(self, address: Address, which: Condition) -> list[Incoming]:
        query = select(inbox.c.payload).where(
            _own(inbox, address), inbox.c.kind == "message", which
        )
        query = query.order_by(inbox.c.id.desc()).limit(SEARCHED)
        payloads = await self.database.read(lambda c: c.scalars(query).all())
        return [INCOMING.validate_python(payload) for payload in payloads if payload]


def _own(table: Table, address: Address) -> Condition:
    """After `/unlink`, a session's earlier rows are another user's."""
    user = select(sessions.c.user_id).filter_by(id=address.session_id).scalar_subquery()
    return (table.c.user_id == user) & (table.c.session_id == address.session_id)
