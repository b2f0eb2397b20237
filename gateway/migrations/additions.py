"""What a start does with no migration: it adds tables, indexes and the columns that can be."""

import warnings
from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    CheckConstraint,
    Column,
    Connection,
    DefaultClause,
    Enum,
    MetaData,
    Table,
    UniqueConstraint,
    inspect,
)
from sqlalchemy.exc import SAWarning
from sqlalchemy.schema import CreateIndex

from gateway.config import ConfigError
from gateway.migrations.differences import needing_a_migration, new_columns
from gateway.migrations.operations import operations
from tools.store.text_index import TextIndex

_FIX = (
    "Undo the change in the code, or give its module a Pack with a migration that makes it "
    "(docs/packs.md). Nothing was changed"
)


def bring_into_line(connection: Connection, tables: Sequence[Table]) -> None:
    """Raises ConfigError, naming each difference that needs a migration."""
    present = set(inspect(connection).get_table_names())
    old, stored = [table for table in tables if table.name in present], MetaData()
    with warnings.catch_warnings(action="ignore", category=SAWarning):  # of what it cannot read
        stored.reflect(connection, only=[table.name for table in old])
    if differences := [
        f"table {table.name}: {difference}"
        for table in old
        for difference in needing_a_migration(connection, table, stored.tables[table.name])
    ]:
        raise ConfigError(f"database: {'; '.join(differences)}. {_FIX}")
    for table in tables:
        if table in old:
            _extend(connection, table, stored.tables[table.name])
        else:
            table.create(connection, checkfirst=connection.dialect.name != "sqlite")  # its enums
        if table.info.get("has_text_index") and TextIndex(table).name not in present:
            TextIndex(table).create(connection)


def _extend(connection: Connection, table: Table, stored: Table) -> None:
    if new := new_columns(table, stored):
        for column in new:
            _add(connection, column)
        _constrain(connection, table, new)
    indexed = {index.name for index in stored.indexes}
    for index in table.indexes:
        if index.name not in indexed:
            connection.execute(CreateIndex(index, if_not_exists=True))


def _add(connection: Connection, column: Column[Any]) -> None:
    """Old rows get its default."""
    table, given = column.table, column.server_default
    if isinstance(column.type, Enum):
        column.type.create(connection, checkfirst=True)
    added = Column(
        column.name,
        column.type.copy(),
        *(CheckConstraint(c.sqltext) for c in column.constraints if isinstance(c, CheckConstraint)),
        server_default=DefaultClause(given.arg) if isinstance(given, DefaultClause) else None,
    )
    with operations(connection) as op:
        with op.batch_alter_table(table.name) as batch:
            batch.add_column(added)
        if default := column.default:
            value = default.arg(None) if default.is_callable else default.arg  # type: ignore[attr-defined]
            only_it = Table(table.name, MetaData(), Column(column.name, column.type.copy()))
            connection.execute(only_it.update().values({column.name: value}))
        if not column.nullable:
            with op.batch_alter_table(table.name) as batch:
                batch.alter_column(column.name, nullable=False)


def _constrain(connection: Connection, table: Table, new: list[Column[Any]]) -> None:
    from alembic.operations.ops import AddConstraintOp

    unique = [each for each in table.constraints if isinstance(each, UniqueConstraint)]
    for rule in (*unique, *table.foreign_key_constraints):
        if any(rule.columns.contains_column(column) for column in new):
            with operations(connection) as op, op.batch_alter_table(table.name) as batch:
                batch.invoke(AddConstraintOp.from_constraint(rule))
