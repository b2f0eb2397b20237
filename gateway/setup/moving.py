"""Copying a SQLite installation into an empty PostgreSQL database, in one transaction."""

import asyncio
from functools import partial

from sqlalchemy import Connection, LargeBinary, Table, column, exists, func, select, table

from gateway.config import Config, ConfigError
from gateway.migrations import tables_of
from gateway.packs.loading import load_packs
from gateway.setup.storage import only_one, open_database, sqlite_path
from tools.store.schema import personal_tables
from tools.store.text_index import TextIndex

BATCH = 1000


async def move(source: Config, target: Config) -> dict[str, int]:
    """The number of rows of each table. The source is left as it is."""
    path = sqlite_path(source)
    if path is None or sqlite_path(target):
        raise ConfigError("move copies from the configured SQLite file to a postgresql:// address")
    if not await asyncio.to_thread(path.exists):
        raise ConfigError(f"there is no database at {path}")
    loop, packs = asyncio.get_running_loop(), load_packs(source)
    with only_one(source, "serve"), only_one(source, "chat"):
        async with open_database(source, packs) as old, open_database(target, packs) as new:

            def within_snapshot(reading: Connection) -> dict[str, int]:
                writing = new.write(partial(_copy_all, tables_of(packs), reading))
                return asyncio.run_coroutine_threadsafe(writing, loop).result()

            return await old.read(within_snapshot)


def _copy_all(tables: list[Table], source: Connection, target: Connection) -> dict[str, int]:
    target.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    if used := _with_rows(target, tables):
        raise ConfigError(f"the target has data already, in {used}; give an empty one")
    if left := _with_rows(source, [t for t in personal_tables(source) if t not in tables]):
        fix = "list its module under `agents` for the move, or drop them"
        raise ConfigError(f"a pack that is no longer configured has data in {left}; {fix}")
    return {each.name: _copy(source, target, each) for each in tables}


def _with_rows(connection: Connection, tables: list[Table]) -> str:
    return ", ".join(t.name for t in tables if connection.scalar(select(exists(t.select()))))


def _copy(source: Connection, target: Connection, copied: Table) -> int:
    has_files = any(isinstance(each.type, LargeBinary) for each in copied.c)
    for rows in source.execute(select(copied)).mappings().partitions(1 if has_files else BATCH):
        target.execute(copied.insert(), [dict(row) for row in rows])
    if copied.info.get("has_text_index"):
        TextIndex(copied).copy(source, target)
    # Ids of deleted rows are never used again: messages' keys and users' lists refer to them.
    sequences = table("sqlite_sequence", column("name"), column("seq"))
    if last := source.scalar(select(sequences.c.seq).filter_by(name=copied.name)):
        target.execute(select(func.setval(func.pg_get_serial_sequence(copied.name, "id"), last)))
    return target.execute(select(func.count()).select_from(copied)).scalar_one()
