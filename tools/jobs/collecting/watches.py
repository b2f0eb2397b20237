"""Pages that are collected on a schedule. Any admin manages them all."""

import time
from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import JSON, BigInteger, Boolean, Column, Connection, Integer, Text, func, select

from tools.conversation import Session, User
from tools.errors import ToolError
from tools.jobs.catalogue import close_expired
from tools.jobs.collecting import texts
from tools.jobs.collecting.tasks import Readings
from tools.jobs.keeping.writing import CHUNK
from tools.jobs.tables import jobs
from tools.store.database import Transactions, serialise
from tools.store.owned import Owned, Record, Rows
from tools.store.schema import MAX_ID, Moment, owned_table
from tools.store.timers import Action, schedule, timers
from tools.web.download import host_of

MAX_WATCHES = 100
MAX_HOURS = 24 * 30

watches = owned_table(
    "watched_sources",
    Column("url", Text, nullable=False),
    Column("hours", Integer, nullable=False),
    Column("publish", Boolean, nullable=False),
    Column("timer_id", BigInteger),
    Column("checked_at", Moment),
    Column("error", Text, nullable=False, default=""),
    Column("digest", Text, nullable=False, default=""),
    Column("readings", JSON, nullable=False, default={}),
)


@dataclass(frozen=True)
class Watch:
    id: int
    url: str
    hours: int  # between two checks
    publish: bool  # False if its jobs become drafts
    checked_at: float | None
    error: str  # of the last check
    digest: str  # of the jobs that it last listed


_SUMMARY = [watches.c[field.name] for field in fields(Watch)]


class Watches(Owned):
    def __init__(self, database: Transactions, user: User, session: Session) -> None:
        if not user.is_admin:
            raise ToolError(texts.ADMINS_ONLY)
        super().__init__(database, user, session)

    async def add(self, url: str, hours: int, action: Action, *, publish: bool = False) -> Watch:
        """Have `action(watch_id=...)` run now and at intervals. A known page gets the new terms."""
        host_of(url)
        if not 1 <= hours <= MAX_HOURS:
            raise ToolError(texts.BAD_INTERVAL.format(limit=MAX_HOURS))

        def put(rows: Rows) -> Watch:
            connection = rows.connection
            serialise(connection, "watches")  # two admins may add the same page
            known = connection.execute(watches.select().where(watches.c.url == url)).first()
            if known:
                _remove(connection, known)
            if connection.execute(select(func.count(watches.c.id))).scalar_one() >= MAX_WATCHES:
                raise ToolError(texts.TOO_MANY_WATCHES.format(limit=MAX_WATCHES))
            kept = {"id": known.id, "readings": known.readings} if known else {}
            watch_id = rows.insert(watches, url=url, hours=hours, publish=publish, **kept)
            repeat = f"FREQ=HOURLY;INTERVAL={hours}"
            timer = schedule(
                rows, self.session.id, action, {"watch_id": watch_id}, repeat=repeat, can_wait=True
            )
            rows.update(watches, watches.c.id == watch_id, timer_id=timer)
            return _watch(_row(connection, watch_id))

        return await self.write(put)

    async def all(self) -> list[Watch]:
        query = select(*_SUMMARY).order_by(watches.c.id)
        return await self._database.read(lambda c: [_watch(row) for row in c.execute(query)])

    async def get(self, watch_id: int) -> Watch:
        return (await self.work_of(watch_id))[0]

    async def remove(self, watch_id: int) -> None:
        """The jobs that it brought in stay."""
        await self._database.write(lambda c: _remove(c, _row(c, watch_id)))

    async def check_now(self, watch_id: int) -> None:
        def bring_forward(connection: Connection) -> None:
            its = timers.c.id == _row(connection, watch_id).timer_id
            connection.execute(timers.update().where(its).values(due_at=time.time()))

        await self._database.write(bring_forward)

    async def work_of(self, watch_id: int) -> tuple[Watch, Readings]:
        row = await self._database.read(lambda connection: _row(connection, watch_id))
        return _watch(row), row.readings

    async def record(self, watch_id: int, **values: object) -> None:
        await self.write(lambda rows: rows.update(watches, watches.c.id == watch_id, **values))

    async def close_missing(self, url: str, is_listed: Callable[[str, str], bool]) -> int:
        """Close the jobs from `url` that fail `is_listed(key, title)`, and reopen the others."""
        its = jobs.c.source == url, jobs.c.user_id.is_(None), ~jobs.c.withdrawn
        today = datetime.now(self.user.timezone).date()
        await close_expired(self._database, today)
        in_time = jobs.c.deadline.is_(None) | (jobs.c.deadline >= today)
        query = select(*jobs.c["id", "key", "title", "status"])
        query = query.where(*its, in_time, jobs.c.status != "draft")

        def changes(connection: Connection) -> dict[str, list[int]]:
            due: dict[str, list[int]] = {"open": [], "closed": []}
            for job in connection.execute(query):
                status = "open" if is_listed(job.key, job.title) else "closed"
                if status != job.status:
                    due[status].append(job.id)
            return due

        due = await self._database.read(changes)
        for status, ids in due.items():
            for start in range(0, len(ids), CHUNK):
                await self._set_status(ids[start : start + CHUNK], status)
        return len(due["closed"])

    async def _set_status(self, ids: list[int], status: str) -> None:
        change = jobs.update().where(jobs.c.id.in_(ids)).values(status=status)
        await self._database.write(lambda connection: connection.execute(change).rowcount)


def _row(connection: Connection, watch_id: int) -> Record:
    query = watches.select().where(watches.c.id == watch_id)
    if 0 < watch_id <= MAX_ID and (row := connection.execute(query).first()):
        return row
    raise ToolError(texts.NO_WATCH.format(watch=watch_id))


def _watch(row: Record) -> Watch:
    return Watch(*(row._mapping[column] for column in _SUMMARY))


def _remove(connection: Connection, watch: Record) -> None:
    connection.execute(timers.delete().where(timers.c.id == watch.timer_id))
    connection.execute(watches.delete().where(watches.c.id == watch.id))
