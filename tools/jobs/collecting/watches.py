"""Sources that are read on a schedule. They are the site's, and any admin manages them all."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields

from sqlalchemy import JSON, Boolean, Column, Connection, Date, Integer, Text, func, select

from tools.conversation import Session, User
from tools.errors import ToolError
from tools.jobs.collecting import texts
from tools.jobs.feeds import starter
from tools.jobs.keeping.managed import bounded
from tools.jobs.keeping.texts import ADMINS_ONLY
from tools.jobs.talks.store import talks
from tools.store.database import Transactions, serialise
from tools.store.owned import Condition, Owned, Record, Rows
from tools.store.schema import Moment, numbered_table
from tools.store.timers import Action, schedule
from tools.text import shortened, storable
from tools.web.download import host_of

MAX_WATCHES = 5000
DAILY, MAX_HOURS = 24, 24 * 30
LEASE_SECONDS = 3600  # after which a reading that was begun, or promised, is taken for lost

_COUNTS = ("listed", "created", "updated", "closed", "untold_created", "untold_closed")
watches = numbered_table(
    "watched_sources",
    Column("url", Text, nullable=False, index=True),
    Column("hours", Integer, nullable=False),
    Column("publish", Boolean, nullable=False),
    Column("company", Text, nullable=False, server_default=""),
    Column("experienced", Boolean),
    Column("due_at", Moment, nullable=False, server_default="0", index=True),
    Column("checked_at", Moment),
    Column("saved_at", Moment, nullable=False, server_default="0"),
    *(Column(name, Integer, nullable=False, server_default="0") for name in _COUNTS),
    Column("error", Text, nullable=False, default=""),
    Column("caveat", Text, nullable=False, server_default=""),
    Column("digest", Text, nullable=False, default=""),  # of the jobs that it last listed
    Column("doubted", JSON(none_as_null=True)),  # the jobs that a sharp drop would have closed
    Column("readings", JSON, nullable=False, default={}),
)
# One row: the day on which the admins last got a summary.
summaries = numbered_table("source_summaries", Column("day", Date, nullable=False))
FAILED = watches.c.error != ""
IN_TROUBLE = FAILED | (watches.c.caveat != "")


@dataclass(frozen=True)
class Terms:
    """What an admin asks for in adding a source."""

    url: str
    hours: int = DAILY  # between two readings
    publish: bool = False  # False if its jobs become drafts
    company: str = ""
    experienced: bool | None = None  # whether a feed's 社招 is taken; None leaves it to the link

    def check(self) -> None:
        host_of(self.url)
        if not 1 <= self.hours <= MAX_HOURS:
            raise ToolError(texts.BAD_INTERVAL.format(limit=MAX_HOURS))


@dataclass(frozen=True, kw_only=True)
class Watch(Terms):
    """A watched source, with what its last reading found."""

    id: int
    checked_at: float | None
    listed: int
    created: int
    updated: int
    closed: int
    error: str  # why it failed
    caveat: str  # why it closed nothing


@dataclass(frozen=True)
class Tally:
    sources: int
    unread: int
    failed: int
    troubled: int  # those that failed, or closed nothing
    listed: int


_WATCHES = select(*(watches.c[field.name] for field in fields(Watch)))


class Watches(Owned):
    def __init__(self, database: Transactions, user: User, session: Session) -> None:
        if not user.is_admin:
            raise ToolError(ADMINS_ONLY)
        super().__init__(database, user, session)

    async def add(self, terms: Terms, *, due: bool = False) -> Watch:
        """A known source gets the new terms, and keeps its employer if they name none.

        If it is `due`, the gateway reads it at once. Otherwise that is left to the caller.
        """
        terms.check()
        values = asdict(terms) | {"company": shortened(storable(terms.company).strip(), 100)}
        values |= {"digest": "", "due_at": _due_at(due)}
        if not values["company"]:
            del values["company"]

        def put(connection: Connection) -> Watch:
            serialise(connection, "watches")  # two admins may add the same page
            its = watches.c.url == terms.url
            if not connection.execute(watches.update().where(its), values).rowcount:
                _make_room(connection, 1)
                connection.execute(watches.insert(), values)
            return _watch(connection.execute(_WATCHES.where(its)).one())

        return await self._database.write(put)

    async def add_new(self, sources: Sequence[Terms], *, due: bool = True) -> list[int]:
        """Add those that are not watched yet, and give their ids."""
        for terms in sources:
            terms.check()

        def put(connection: Connection) -> list[int]:
            serialise(connection, "watches")
            known = set(connection.scalars(select(watches.c.url)))
            new = {terms.url: asdict(terms) for terms in sources if terms.url not in known}
            _make_room(connection, len(new))
            if new:
                connection.execute(watches.insert().values(due_at=_due_at(due)), list(new.values()))
            return list(connection.scalars(select(watches.c.id).where(watches.c.url.in_(new))))

        return await self._database.write(put)

    async def get(self, watch_id: int) -> Watch:
        for watch in await self.find(watches.c.id == bounded(watch_id)):
            return watch
        raise ToolError(texts.NO_WATCH.format(watch=watch_id))

    async def at(self, url: str) -> Watch | None:
        return next(iter(await self.find(watches.c.url == url)), None)

    async def find(
        self, *where: Condition, limit: int | None = None, offset: int = 0
    ) -> list[Watch]:
        """Those in trouble first."""
        query = _WATCHES.where(*where).order_by(IN_TROUBLE.desc(), watches.c.id)
        page = query.limit(limit).offset(offset)
        return await self._database.read(lambda c: [_watch(row) for row in c.execute(page)])

    async def to_read(self, ids: Sequence[int] | None = None) -> Sequence[Record]:
        """These sources, or those that are due, with what it takes to claim a reading."""
        which = watches.c.due_at <= time.time() if ids is None else watches.c.id.in_(ids)
        query = select(*watches.c["id", "url", "company", "checked_at", "due_at"]).where(which)
        query = query.order_by(watches.c.due_at, watches.c.id)
        return await self._database.read(lambda connection: connection.execute(query).all())

    async def tally(self) -> Tally:
        return await self._database.read(tally)

    async def remove(self, watch_id: int) -> Watch:
        """The jobs that it brought in stay. Its talks go, since nothing would keep them true."""
        watch = await self.get(watch_id)

        def delete(connection: Connection) -> None:
            connection.execute(watches.delete().where(watches.c.id == watch.id))
            connection.execute(talks.delete().where(talks.c.source == watch.url))

        await self._database.write(delete)
        return watch

    async def check_now(self, watch_id: int, action: Action) -> None:
        """Have `action(watch_id=...)` run for this admin, who then hears what it found."""
        arguments: dict[str, object] = {"watch_id": (await self.get(watch_id)).id}

        def ask(rows: Rows) -> int:
            return schedule(rows, self.session.id, action, arguments, can_wait=True)

        await self.write(ask)


def starter_terms(industry: str, *, publish: bool, hours: int = DAILY) -> list[Terms]:
    """The starter list takes no 社招, although many of its links lead to such pages."""
    listed = starter.employers(industry)
    return [Terms(each.url, hours, publish, each.name, experienced=False) for each in listed]


def tally(connection: Connection) -> Tally:
    query = select(
        func.count(watches.c.id),
        func.count().filter(watches.c.checked_at.is_(None)),
        func.count().filter(FAILED),
        func.count().filter(IN_TROUBLE),
        func.coalesce(func.sum(watches.c.listed), 0),
    )
    return Tally(*connection.execute(query).one())


def _due_at(due: bool) -> float:
    return 0 if due else time.time() + LEASE_SECONDS


def _make_room(connection: Connection, count: int) -> None:
    if tally(connection).sources + count > MAX_WATCHES:
        raise ToolError(texts.TOO_MANY_WATCHES.format(limit=MAX_WATCHES))


def _watch(row: Record) -> Watch:
    return Watch(**row._asdict())
