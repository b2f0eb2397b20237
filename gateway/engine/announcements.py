"""One text for many users. All its copies are queued in one write, so a crash misses nobody."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import JSON, Column, Connection, Integer, Text, func, select

from gateway.channels.base import Channel
from gateway.config import Config
from gateway.engine.outbox import BULK, EVERY_SESSION, outbox, wake_delivery, withdraw
from gateway.messages import Address, digest
from gateway.people import labels, texts
from gateway.people.access import admitted
from gateway.people.identity import open_session, sessions, users
from gateway.people.rows import ChatRow
from tools.store.owned import Rows
from tools.store.schema import Moment, insert_if_new, numbered_table, owned_table

MAX_CHARS = 2000

announcements = numbered_table(
    "announcements",
    Column("key", Text, nullable=False, unique=True),  # so that confirming twice sends it once
    Column("text", Text, nullable=False),
    Column("tags", JSON, nullable=False),  # none for everybody
    Column("recipients", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
)
opt_outs = owned_table("announcement_opt_outs")


@dataclass(frozen=True)
class Audience:
    chats: Sequence[ChatRow]  # for each user, the direct chat last written in, or else a group
    opted_out: int


@dataclass(frozen=True)
class Announcer:
    config: Config
    channels: Mapping[str, Channel]

    def audience(self, connection: Connection, tags: Collection[str]) -> Audience:
        """Those with any of the tags who may use the bot, and have not asked to be forgotten."""
        has_opted_out = users.c.id.in_(select(opt_outs.c.user_id)).label("has_opted_out")
        query = select(sessions, has_opted_out).where(
            sessions.c.user_id == users.c.id,
            sessions.c.channel.in_([channel.name for channel in self.config.channels]),
            sessions.c.heard_at > func.coalesce(sessions.c.forgotten_at, 0),
            admitted(self.config),
            *([users.c.id.in_(labels.tagged(tags))] if tags else []),
        )
        best_last = query.order_by(sessions.c.is_group.desc(), sessions.c.heard_at)
        best = {chat.user_id: chat for chat in connection.execute(best_last)}
        willing = [chat for chat in best.values() if not chat.has_opted_out]
        return Audience(willing, len(best) - len(willing))

    def send(self, connection: Connection, key: str, text: str, tags: Sequence[str]) -> int:
        """Queue a copy for each user, and say how many there are."""
        chats, now = self.audience(connection, tags).chats, time.time()
        row = {"key": key, "text": text, "tags": tags, "recipients": len(chats), "created_at": now}
        if not (
            chats and (number := connection.scalar(insert_if_new(connection, announcements), row))
        ):
            return len(chats)
        alike = {"announcement_id": number, "turn_id": 0, "rank": BULK, "created_at": now}
        alike |= {"text": texts.ANNOUNCEMENT.format(text=text), "status": "pending"}
        copies = [
            alike
            | {"key": digest(key, chat.user_id), "user_id": chat.user_id, "channel": chat.channel}
            | {"session_id": self._direct(connection, chat)}
            for chat in chats
        ]
        connection.execute(outbox.insert(), copies)
        for channel in {chat.channel for chat in chats}:
            wake_delivery(connection, channel, EVERY_SESSION)
        return len(chats)

    def _direct(self, connection: Connection, chat: ChatRow) -> str:
        """`jobgate chat` serves no platform, and so cannot tell a group member's direct chat."""
        if not chat.is_group:
            return str(chat.id)
        address, channel = Address(**chat.address), self.channels.get(chat.channel)
        direct = channel.direct(address) if channel else Address(address.channel, address.sender)
        return str(open_session(connection, direct).id)


def counts(connection: Connection, numbers: Collection[int]) -> dict[tuple[int, str], int]:
    """How many copies there are, by announcement and status."""
    by = outbox.c.announcement_id, outbox.c.status
    query = select(*by, func.count()).where(outbox.c.announcement_id.in_(numbers)).group_by(*by)
    return {(number, status): count for number, status, count in connection.execute(query)}


def set_opted_out(rows: Rows, opted_out: bool) -> None:
    rows.delete(opt_outs)
    if opted_out:
        rows.insert(opt_outs)
        theirs = outbox.c.user_id == rows.user_id, outbox.c.announcement_id.is_not(None)
        withdraw(rows.connection, *theirs)
