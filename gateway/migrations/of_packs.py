"""A pack's migrations: numbered files, each of which runs once on a database."""

import runpy
from collections.abc import Iterator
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


def take_due(connection: Connection, pack: Pack) -> list[Migration]:
    """Those still to run, which are noted as done. None is, where the pack has no tables yet."""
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


def _has_tables(connection: Connection, pack: Pack) -> bool:
    stored = (metadata.tables.get(name) for name in inspect(connection).get_table_names())
    return any(pack.covers(t.info.get("module", "")) for t in stored if t is not None)
