"""What a start does with no migration: it adds tables, indexes and the columns that can be."""

import warnings
from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    CheckConstraint,
    Column,
    ColumnDefault,
    Connection,
    DefaultClause,
    Enum,
    MetaData,
    Table,
    UniqueConstraint,
    bindparam,
    inspect,
    select,
)
from sqlalchemy.exc import SAWarning
from sqlalchemy.schema import CreateIndex

from gateway.config import ConfigError
from gateway.migrations.differences import needing_a_migration, new_columns
from gateway.migrations.operations import operations
from gateway.telemetry.logs import describe
from tools.store.text_index import TextIndex

_FIX = (
    "Undo the change in the code, or give its module a Pack with a migration that makes it "
    "(docs/packs.md). Nothing was changed"
)


def add_what_is_new(connection: Connection, tables: Sequence[Table]) -> None:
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
        try:
            for column in new:
                _add(connection, column)
            _constrain(connection, table, new)
        except Exception as error:  # such as a unique column with one default for all
            names, cause = ", ".join(c.name for c in new), describe(getattr(error, "orig", error))
            problem = f"table {table.name}: its rows cannot be given {names} ({cause})"
            raise ConfigError(f"database: {problem}. {_FIX}") from None
    indexed = {index.name for index in stored.indexes}
    for index in table.indexes:
        if index.name not in indexed:
            connection.execute(CreateIndex(index, if_not_exists=True))


def _add(connection: Connection, column: Column[Any]) -> None:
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
        if isinstance(column.default, ColumnDefault):
            _fill(connection, column, column.default)
        if not column.nullable:
            with op.batch_alter_table(table.name) as batch:
                batch.alter_column(column.name, nullable=False)


def _fill(connection: Connection, column: Column[Any], default: ColumnDefault) -> None:
    """A function is called for each row: it may make a token, which no two users may share."""
    keys = [Column(each.name, each.type.copy()) for each in column.table.primary_key]
    bare = Table(column.table.name, MetaData(), *keys, Column(column.name, column.type.copy()))
    if not default.is_callable:
        connection.execute(bare.update().values({column.name: default.arg}))
    elif rows := connection.execute(select(*keys)).mappings().all():
        one = bare.update().where(*(key == bindparam(f"of_{key.name}") for key in keys))
        found_by = ({f"of_{name}": value for name, value in row.items()} for row in rows)
        connection.execute(one, [key | {column.name: default.arg(None)} for key in found_by])


def _constrain(connection: Connection, table: Table, new: list[Column[Any]]) -> None:
    from alembic.operations.ops import AddConstraintOp

    unique = [each for each in table.constraints if isinstance(each, UniqueConstraint)]
    for rule in (*unique, *table.foreign_key_constraints):
        if any(rule.columns.contains_column(column) for column in new):
            with operations(connection) as op, op.batch_alter_table(table.name) as batch:
                batch.invoke(AddConstraintOp.from_constraint(rule))
