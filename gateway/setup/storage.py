"""Opening the configured database."""

import sys
import tempfile
import time
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, cast

from filelock import FileLock, Timeout
from sqlalchemy import Connection, make_url
from sqlalchemy.exc import DatabaseError

from gateway.channels import TERMINAL
from gateway.channels.port import channel_state
from gateway.config import Config, ConfigError
from gateway.engine.dispatcher import Dispatcher, LocalDispatcher
from gateway.messages import digest
from gateway.migrations import migrate
from gateway.packs.loading import load_packs
from tools.pack import Pack
from tools.store.database import Database, StoreUnavailable
from tools.store.schema import upsert
from tools.store.sqlite import SQLiteDatabase

if TYPE_CHECKING:
    from tools.store.postgres import PostgresDatabase


def sqlite_path(config: Config) -> Path | None:
    url = make_url(config.database)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


@asynccontextmanager
async def open_database(
    config: Config, packs: Sequence[Pack] | None = None
) -> AsyncIterator[Database]:
    """Open it, and migrate the core's tables and those of `packs` (by default, the configured)."""
    packs = load_packs(config) if packs is None else packs
    path = sqlite_path(config)
    where = path or make_url(config.database).render_as_string()
    try:
        database = SQLiteDatabase(path) if path else _postgres(config.database)
    except OSError as error:
        raise ConfigError(f"database: cannot open {where}: {error.strerror}") from None
    try:
        try:
            await database.alter(partial(_prepare, packs))
        except (StoreUnavailable, DatabaseError) as error:
            cause = getattr(error, "orig", error)
            raise ConfigError(f"database: cannot use {where}: {cause}") from None
        yield database
    finally:
        await database.close()


async def dispatcher_for(database: Database, channels: Collection[str]) -> Dispatcher:
    """A terminal's turns belong to the process that has the terminal, on either database."""
    if isinstance(database, SQLiteDatabase) or TERMINAL in channels:
        return LocalDispatcher(database, channels)
    from gateway.engine.cluster import dispatcher, queue

    await database.write(queue.create_schema)
    return dispatcher.ClusterDispatcher(cast("PostgresDatabase", database), channels)


async def probe(database: Database) -> None:
    """Raises StoreUnavailable unless a message could be stored now, which a full disk prevents."""
    row = {"channel": "", "name": "probe", "value": time.time()}
    await database.write(lambda c: c.execute(upsert(c, channel_state), row).rowcount)


@contextmanager
def only_one(config: Config, command: str) -> Iterator[None]:
    """Refuse a second `jobgate COMMAND` on this database, since the two would fight over turns.

    Only `serve` on PostgreSQL may run several times.
    """
    path = sqlite_path(config)
    if path is None and command == "serve":
        yield
        return
    beside = path or Path(tempfile.gettempdir(), f"jobgate-{digest(config.database)}")
    try:
        lock = FileLock(f"{beside}.{command}.lock").acquire(timeout=0)
    except Timeout:
        running = f"another `jobgate {command}` is running on {path or 'this database'}"
        raise ConfigError(f"{running}; stop it first") from None
    except OSError as error:
        raise ConfigError(f"database: cannot open {beside}: {error.strerror}") from None
    with lock:
        yield


def _prepare(packs: Sequence[Pack], connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            fix = "make one with: createdb --encoding=UTF8 --locale=C --template=template0 NAME"
            raise ConfigError(
                f"database: its encoding is {encoding}, and must be UTF8 (UTF-8); {fix}"
            )
    migrate(connection, packs)


def _postgres(url: str) -> Database:
    if sys.platform == "win32":  # psycopg cannot use its event loop, which child processes need
        raise ConfigError("database: on Windows use SQLite, or run jobgate in WSL or Docker")
    if not (find_spec("psycopg") and find_spec("procrastinate")):
        raise ConfigError("database: PostgreSQL needs the cluster extra: pip install '.[cluster]'")
    from tools.store.postgres import PostgresDatabase

    return PostgresDatabase(url)
