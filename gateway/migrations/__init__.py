"""The database's schema, brought up to date at every start."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import (
    Column,
    Connection,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    inspect,
    select,
)

from gateway.config import ConfigError
from gateway.migrations import tables as tables
from gateway.migrations.additions import add_what_is_new
from gateway.migrations.of_packs import due_migrations, note_homes
from tools.pack import Pack, packs_over
from tools.store.database import serialise
from tools.store.schema import metadata

if TYPE_CHECKING:
    from alembic.config import Config

_FOLDER = Path(__file__).parent
_VERSION = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def revisions() -> list[str]:
    """Oldest first. They are read from the files' names, which spares a start Alembic's import."""
    return sorted(path.name[:4] for path in _FOLDER.glob("versions/[0-9]*.py"))


def migrate(connection: Connection, packs: Sequence[Pack] = ()) -> None:
    """In the caller's one transaction, so that a failure leaves the old schema whole.

    An empty database gets today's tables directly, and so does a pack that is new to it.
    """
    serialise(connection, "migrate")
    if inspect(connection).has_table(_VERSION.name):
        _upgrade(connection)
    else:
        _VERSION.create(connection)
        connection.execute(_VERSION.insert().values(version_num=revisions()[-1]))
    due = [migration for pack in packs for migration in due_migrations(connection, pack)]
    for migration in due:
        migration.upgrade(connection)
    add_what_is_new(connection, tables_of(packs))
    note_homes(connection, tables_of(packs))
    for migration in due:
        migration.fill(connection)


def tables_of(packs: Sequence[Pack]) -> list[Table]:
    """A bot's tables: all that are declared, but for those of packs that it does not have."""

    def is_wanted(module: str) -> bool:
        owners = [pack for pack in (*packs, *packs_over(module)) if pack.covers(module)]
        return not owners or owners[0] in packs

    return [table for table in metadata.sorted_tables if is_wanted(table.info.get("module", ""))]


def _upgrade(connection: Connection) -> None:
    current = connection.scalar(select(_VERSION))
    if current not in revisions():
        raise ConfigError(f"database: its schema ({current}) is a later release's; upgrade jobgate")
    if current != revisions()[-1]:
        from alembic import command

        command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    return config
