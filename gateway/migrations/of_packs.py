"""A pack's migrations: numbered files, each of which runs once on a database."""

import runpy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, Table, Text, inspect, select

from gateway.config import ConfigError
from gateway.migrations.operations import operations
from gateway.telemetry.logs import describe
from tools.pack import Pack
from tools.store.schema import metadata

_DONE = Table(
    "pack_migrations",
    MetaData(),
    Column("pack", Text, primary_key=True),
    Column("name", Text, primary_key=True),
)
# Which module declared each table. A migration may be due for one that is no longer declared.
_HOMES = Table(
    "table_homes",
    MetaData(),
    Column("name", Text, primary_key=True),
    Column("module", Text, primary_key=True),
)


class Migration:
    """A file with `upgrade()`, to reshape the tables, or `fill(connection)`, or both."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._blamed():
            self._defined = runpy.run_path(str(path))
        if not self._defined.keys() & {"upgrade", "fill"}:
            raise ConfigError(f"database: {path} needs an upgrade() or a fill(connection)")

    def upgrade(self, connection: Connection) -> None:
        if upgrade := self._defined.get("upgrade"):
            with self._blamed(), operations(connection):
                upgrade()

    def fill(self, connection: Connection) -> None:
        """It runs when the tables are as declared, so it may use the pack's code."""
        if fill := self._defined.get("fill"):
            with self._blamed():
                fill(connection)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = describe(getattr(error, "orig", error))
            raise ConfigError(
                f"database: the migration {self._path} failed, and nothing was changed: {cause}"
            ) from None


def due_migrations(connection: Connection, pack: Pack) -> list[Migration]:
    """The migrations to run now, which it marks as done. A pack with no tables yet needs none."""
    if pack.migrations is None:
        return []
    files = {path.stem: path for path in sorted(pack.migrations.glob("[0-9]*.py"))}
    _DONE.create(connection, checkfirst=True)
    done = set(connection.scalars(select(_DONE.c.name).filter_by(pack=pack.name)))
    if unknown := sorted(done - files.keys()):
        raise ConfigError(
            f"database: it has had the migration {unknown[0]}, which pack {pack.name} lacks; "
            "upgrade the pack, or give the file its old name"
        )
    due = [name for name in files if name not in done]
    for name in due:
        connection.execute(_DONE.insert().values(pack=pack.name, name=name))
    is_new = not done and not _has_tables(connection, pack)
    return [] if is_new else [Migration(files[name]) for name in due]


def note_homes(connection: Connection, tables: Sequence[Table]) -> None:
    if new := _homes_of(tables) - _noted_homes(connection):
        connection.execute(_HOMES.insert(), [{"name": name, "module": m} for name, m in new])


def _has_tables(connection: Connection, pack: Pack) -> bool:
    stored = inspect(connection).get_table_names()
    homes = _homes_of(metadata.sorted_tables) | _noted_homes(connection)
    return any(name in stored and pack.covers(module) for name, module in homes)


def _homes_of(tables: Sequence[Table]) -> set[tuple[str, str]]:
    return {(table.name, table.info.get("module", "")) for table in tables}


def _noted_homes(connection: Connection) -> set[tuple[str, str]]:
    _HOMES.create(connection, checkfirst=True)
    return {(name, module) for name, module in connection.execute(select(_HOMES))}
