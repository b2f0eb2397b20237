"""SQLite: one writer thread that commits waiting writes together, and a few readers.

A commit waits for the disk. Sharing it makes writes durable at a fraction of the cost.
"""

import asyncio
import json
import queue
import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import OperationalError

from tools.store.database import Database, Notice, StoreUnavailable, T, Work, take_notices
from tools.text import compact_json

READERS = 4
MAX_BATCH = 200
LOCK_WAIT = 10.0  # seconds to wait for another process's write

_AWAY = (
    "SQLITE_BUSY",
    "SQLITE_LOCKED",
    "SQLITE_FULL",
    "SQLITE_IOERR",
    "SQLITE_CANTOPEN",
    "SQLITE_READONLY",
)


@dataclass
class _Write:
    work: Work[Any]
    future: asyncio.Future[Any]
    flushed: bool
    result: object = None
    error: Exception | None = None
    notices: list[Notice] = field(default_factory=list)


class SQLiteDatabase(Database):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # it holds private messages and platform tokens
        self._engine = _engine(path)
        self._loop = asyncio.get_running_loop()
        self._readers = ThreadPoolExecutor(READERS, "sqlite-read")
        self._writes: queue.SimpleQueue[_Write | None] = queue.SimpleQueue()
        self._closed = False
        self._writer = threading.Thread(target=self._keep_writing, name="sqlite-write", daemon=True)
        self._writer.start()

    async def read(self, work: Work[T], /) -> T:
        return await self._loop.run_in_executor(self._readers, self._read, work)

    async def write(self, work: Work[T], /) -> T:
        return await self._queued(work, flushed=True)

    async def write_unflushed(self, work: Work[T], /) -> T:
        return await self._queued(work, flushed=False)

    async def alter(self, work: Work[T], /) -> T:
        return await asyncio.to_thread(self._alter, work)

    async def close(self) -> None:
        self._closed = True
        self._writes.put(None)
        await asyncio.to_thread(self._writer.join)
        await asyncio.to_thread(self._readers.shutdown)
        self._engine.dispose()

    def _queued(self, work: Work[T], *, flushed: bool) -> asyncio.Future[T]:
        if self._closed:
            raise StoreUnavailable("the database is closed")
        future: asyncio.Future[T] = self._loop.create_future()
        self._writes.put(_Write(work, future, flushed))
        return future

    def _read(self, work: Work[T]) -> T:
        try:
            with self._engine.connect() as connection:
                driver = _driver(connection)
                driver.execute("BEGIN")
                try:
                    return work(connection)
                finally:
                    driver.rollback()
        except (OperationalError, sqlite3.OperationalError) as error:
            raise _translated(error) from None

    def _alter(self, work: Work[T]) -> T:
        """SQLite alters a table by copying it, and dropping the old one must not cascade."""
        try:
            with self._engine.connect() as connection:
                driver = _driver(connection)
                driver.execute("PRAGMA foreign_keys=OFF")
                try:
                    with _transaction(driver, flushed=True):
                        return work(connection)
                finally:
                    driver.execute("PRAGMA foreign_keys=ON")
        except (OperationalError, sqlite3.OperationalError) as error:
            raise _translated(error) from None

    def _keep_writing(self) -> None:
        while True:
            waiting = [self._writes.get()]
            while len(waiting) < MAX_BATCH and not self._writes.empty():
                waiting.append(self._writes.get())
            if batch := [write for write in waiting if write]:
                self._commit(batch)
                self._loop.call_soon_threadsafe(self._settle, batch)
            if len(batch) < len(waiting):
                return

    def _commit(self, batch: list[_Write]) -> None:
        try:
            with self._engine.connect() as connection:
                driver = _driver(connection)
                with _transaction(driver, flushed=any(write.flushed for write in batch)):
                    for write in batch:
                        _attempt(connection, driver, write)
        except Exception as error:
            for write in batch:
                write.error = write.error or _translated(error)

    def _settle(self, batch: list[_Write]) -> None:
        for write in batch:
            if write.error is None:
                self._deliver(write.notices)
            if write.future.cancelled():
                continue
            if write.error is None:
                write.future.set_result(write.result)
            else:
                write.future.set_exception(write.error)


@contextmanager
def _transaction(driver: sqlite3.Connection, *, flushed: bool) -> Iterator[None]:
    driver.execute(f"PRAGMA synchronous={'FULL' if flushed else 'NORMAL'}")
    driver.execute("BEGIN IMMEDIATE")
    try:
        yield
        driver.commit()
    finally:
        driver.rollback()


def _attempt(connection: Connection, driver: sqlite3.Connection, write: _Write) -> None:
    """Run one write of a batch so that its failure undoes no other."""
    driver.execute("SAVEPOINT write")
    try:
        write.result = write.work(connection)
    except Exception as error:
        if not driver.in_transaction:  # a full disk ends the whole transaction
            raise
        write.error = _translated(error)
        driver.execute("ROLLBACK TO write")
    finally:
        write.notices = take_notices(connection)
    driver.execute("RELEASE write")


def _translated(error: Exception) -> Exception:
    cause = getattr(error, "orig", error)
    if getattr(cause, "sqlite_errorname", "").startswith(_AWAY):
        return StoreUnavailable(str(cause))
    return RuntimeError("a write raised StopIteration") if type(error) is StopIteration else error


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _engine(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        isolation_level="AUTOCOMMIT",  # transactions are begun and ended above
        connect_args={"timeout": LOCK_WAIT, "check_same_thread": False},
        pool_size=READERS + 1,
        pool_use_lifo=True,
        pool_reset_on_return=None,
        json_serializer=compact_json,
        json_deserializer=json.loads,
        hide_parameters=True,  # errors are logged, and parameters hold users' text
    )

    @event.listens_for(engine, "connect")
    def configure(driver: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
            driver.execute(f"PRAGMA {pragma}")

    return engine
