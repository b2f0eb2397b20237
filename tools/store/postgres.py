"""PostgreSQL: pools of threads for reads and writes, and notices that reach every node."""

import asyncio
import json
import logging
import secrets
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from sqlalchemy import Connection, Engine, bindparam, create_engine, func, make_url, select
from sqlalchemy.exc import DBAPIError

from tools.backoff import back_off
from tools.store.database import Database, Notice, StoreUnavailable, T, Work, publish, take_notices
from tools.text import compact_json

READERS = 4
WRITERS = 8
MAX_DEADLOCKS = 5  # in a row, for one write

_CHANNEL = "jobgate"
_PIECE_CHARS = 7000  # a notification holds 8,000 bytes
_NOTIFY = select(func.pg_notify(_CHANNEL, bindparam("piece")))
_DEADLOCK = ("40P01", "40001")
# Connection, resources, operator, system, lock timeout, read-only standby, ended while idle
_AWAY = ("08", "53", "57", "58", "55P03", "25006", "25P03", *_DEADLOCK)
_PROMPT_FAILURE = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 15_000}
# A node that freezes in a transaction must not keep its locks from the one that takes over.
_SESSION_OPTIONS = "-c idle_in_transaction_session_timeout=10s -c lock_timeout=30s"
_SESSION_OPTIONS += " -c jit=off"  # compiling takes longer than any of our statements

log = logging.getLogger(__name__)


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        super().__init__()
        plain = make_url(url).set(drivername="postgresql")
        options = f"{_SESSION_OPTIONS} {plain.query.get('options', '')}"
        self.conninfo = make_conninfo(
            plain.render_as_string(hide_password=False),
            options=options,
            client_encoding="UTF8",
            **_PROMPT_FAILURE,
        )
        self._name = secrets.token_hex(8)
        self._reading = self._engine(READERS + 1, isolation_level="AUTOCOMMIT")
        self._writing = self._engine(WRITERS)
        self._readers = ThreadPoolExecutor(READERS, "postgres-read")
        self._writers = ThreadPoolExecutor(WRITERS, "postgres-write")
        self._express = ThreadPoolExecutor(1, "postgres-express")
        self._loop = asyncio.get_running_loop()
        self._listening = asyncio.create_task(self._keep_listening())

    async def read(self, work: Work[T], /) -> T:
        return await self._loop.run_in_executor(self._readers, self._read, work)

    async def write(self, work: Work[T], /) -> T:
        return await self._loop.run_in_executor(self._writers, self._write, work)

    async def write_at_once(self, work: Work[T], /) -> T:
        """For a single statement that must not queue behind a backlog. It commits by itself."""
        return await self._loop.run_in_executor(self._express, self._read, work)

    async def announce(self, topic: str, payload: str = "") -> None:
        await self.write(lambda connection: publish(connection, topic, payload))

    async def close(self) -> None:
        self._listening.cancel()
        await asyncio.wait([self._listening])
        for threads in (self._readers, self._writers, self._express):
            await asyncio.to_thread(threads.shutdown)
        self._reading.dispose()
        self._writing.dispose()

    def _read(self, work: Work[T]) -> T:
        try:
            with self._reading.connect() as connection:
                return work(connection)
        except DBAPIError as error:
            raise _translated(error) from None

    def _write(self, work: Work[T], deadlocks: int = 0) -> T:
        try:
            with self._writing.begin() as connection:
                take_notices(connection)  # those of a write that failed
                result = work(connection)
                self._notify(connection, notices := take_notices(connection))
        except DBAPIError as error:
            if _state(error) in _DEADLOCK and deadlocks < MAX_DEADLOCKS:
                return self._write(work, deadlocks + 1)
            raise _translated(error) from None
        if notices:
            self._loop.call_soon_threadsafe(self._deliver, notices)
        return result

    def _notify(self, connection: Connection, notices: list[Notice]) -> None:
        """One transaction's notifications arrive together and in order."""
        body = json.dumps(notices) if notices else ""
        for start in range(0, len(body), _PIECE_CHARS):
            piece = f"{self._name} {start} {len(body)} {body[start : start + _PIECE_CHARS]}"
            connection.execute(_NOTIFY, {"piece": piece})

    async def _keep_listening(self) -> None:
        failures = 0
        while True:
            try:
                connect = psycopg.AsyncConnection.connect(self.conninfo, autocommit=True)
                async with await connect as connection:
                    await connection.execute(f"LISTEN {_CHANNEL}")
                    failures = 0
                    await self._listen(connection)
            except (psycopg.Error, ValueError) as error:
                log.debug("not listening to the other nodes: %s", error)
            await asyncio.sleep(back_off(failures, first=0.1, longest=2))
            failures += 1

    async def _listen(self, connection: psycopg.AsyncConnection[Any]) -> None:
        body = ""
        async for notification in connection.notifies():
            sender, start, length, piece = notification.payload.split(" ", 3)
            body = body[: int(start)] + piece
            if len(body) == int(length) and sender != self._name:
                self._deliver(json.loads(body))

    def _engine(self, size: int, **options: Any) -> Engine:
        return create_engine(
            "postgresql+psycopg://",
            connect_args=conninfo_to_dict(self.conninfo),
            pool_size=size,
            pool_use_lifo=True,
            json_serializer=compact_json,
            hide_parameters=True,  # errors are logged, and parameters hold users' text
            **options,
        )


def _state(error: DBAPIError) -> str:
    return getattr(error.orig, "sqlstate", None) or ""


def _translated(error: DBAPIError) -> Exception:
    unreachable = isinstance(error.orig, psycopg.OperationalError) and not _state(error)
    if unreachable or error.connection_invalidated or _state(error).startswith(_AWAY):
        return StoreUnavailable(str(error.orig).partition("\n")[0])
    return error
