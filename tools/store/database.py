"""The one database, reached by handing it a function to run in a transaction."""

import logging
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

from sqlalchemy import Connection, bindparam, func, select

T = TypeVar("T")
Work = Callable[[Connection], T]
Notice = tuple[str, str]  # topic, payload
Listener = Callable[[str], object]

_LOCK = select(func.pg_advisory_xact_lock(func.hashtextextended(bindparam("name"), 0)))

log = logging.getLogger(__name__)


class Interruption(Exception):
    """The work cannot go on here and now. It has not failed, and will be taken up again."""


class StoreUnavailable(Interruption):
    """The database is away, locked or full. The same work may succeed later."""


class Transactions(Protocol):
    """`work` is a plain function that runs off the event loop, so it cannot wait on a network."""

    async def read(self, work: Work[T], /) -> T: ...

    async def write(self, work: Work[T], /) -> T:
        """Return once the work is on disk. If it raises, none of it happened."""


class Database(Transactions, ABC):
    def __init__(self) -> None:
        self._listeners: defaultdict[str, list[Listener]] = defaultdict(list)

    @abstractmethod
    async def close(self) -> None: ...

    async def write_unflushed(self, work: Work[T], /) -> T:
        """A write that does not wait for the disk. It survives a crash, but maybe not a power cut.

        The next ordinary write flushes it. PostgreSQL always flushes, since its server can lose
        power while this process goes on, believing in the write.
        """
        return await self.write(work)

    async def alter(self, work: Work[T], /) -> T:
        """A write that changes the schema."""
        return await self.write(work)

    async def announce(self, topic: str, payload: str = "") -> None:
        """Tell the listeners of something that is not stored, such as an answer being typed."""
        self._deliver([(topic, payload)])

    @contextmanager
    def listening(self, topic: str, listener: Listener) -> Iterator[None]:
        """Call `listener` on the event loop with the payload of each notice on `topic`."""
        self._listeners[topic].append(listener)
        try:
            yield
        finally:
            self._listeners[topic].remove(listener)
            if not self._listeners[topic]:
                del self._listeners[topic]

    def _deliver(self, notices: Iterable[Notice]) -> None:
        for topic, payload in notices:
            for listener in list(self._listeners.get(topic, ())):
                try:
                    listener(payload)
                except Exception:
                    log.exception("a listener on %s failed", topic)


def publish(connection: Connection, topic: str, payload: str = "") -> None:
    """Tell the listeners once this write has committed.

    A notice is a hint to look at a table. It can be missed, so listeners also sweep.
    """
    connection.info.setdefault("notices", []).append((topic, payload))


def serialise(connection: Connection, name: str) -> None:
    """Wait for every other write that gave this name. On SQLite, all writes are in turn anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(_LOCK, {"name": name})


def take_notices(connection: Connection) -> list[Notice]:
    notices: list[Notice] = connection.info.pop("notices", [])
    return notices


@dataclass(frozen=True)
class Guarded:
    """A view of the database whose every write first passes `check`, in the same transaction."""

    database: Transactions
    check: Work[None]

    async def read(self, work: Work[T], /) -> T:
        return await self.database.read(work)

    async def write(self, work: Work[T], /) -> T:
        def checked(connection: Connection) -> T:
            self.check(connection)
            return work(connection)

        return await self.database.write(checked)
