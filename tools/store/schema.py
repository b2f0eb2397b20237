"""What all tables have in common. Each is declared beside the code that uses it."""

from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Double,
    Integer,
    MetaData,
    Table,
    Text,
    inspect,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import SchemaItem
from sqlalchemy.sql.dml import Insert, ReturningInsert

from tools.errors import DefinitionError
from tools.pack import module_being_imported

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

Moment = Double  # seconds since the epoch, as `time.time()` gives them
MAX_ID = 2**63 - 1


def numbered_table(name: str, *items: SchemaItem, **options: Any) -> Table:
    """A table with a rising `id` that is never used twice."""
    if name in metadata.tables:
        raise DefinitionError(f"there is a table named {name} already; choose another name")
    serial = Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    table = Table(name, metadata, serial, *items, sqlite_autoincrement=True, **options)
    table.info["module"] = module_being_imported()  # which says whose table it is
    return table


def owned_table(name: str, *items: SchemaItem, **options: Any) -> Table:
    """A numbered table of private rows.

    Exporting, forgetting and linking a user cover every table that has a `user_id`.
    """
    owner = Column("user_id", Text, nullable=False, index=True)
    return numbered_table(name, owner, *items, **options)


def personal_tables(connection: Connection) -> list[Table]:
    """Those with a `user_id`, also of packs since removed. Those that refer to others are first."""
    stored, left = inspect(connection), MetaData()
    names = stored.get_table_names()
    for name in set(names) - metadata.tables.keys():
        # PostgreSQL may hold another program's tables too. SQLite does not keep the key's name.
        key = stored.get_pk_constraint(name)["name"]
        ours = connection.dialect.name == "sqlite" or key == f"pk_{name}"
        if ours and "user_id" in (column["name"] for column in stored.get_columns(name)):
            Table(name, left, autoload_with=connection)
    declared = [table for table in metadata.sorted_tables if table.name in names]
    undeclared = [table for table in left.sorted_tables if table.name not in metadata.tables]
    return [table for table in reversed([*declared, *undeclared]) if "user_id" in table.c]


def upsert_into(connection: Connection, table: Table) -> sqlite.Insert:
    """An insert that has the `on_conflict_...` methods, which both databases spell alike."""
    return _insert(connection.dialect.name, table)


def upsert(connection: Connection, table: Table, *, adding: tuple[str, ...] = ()) -> Insert:
    """Insert a row or, where its primary key is taken, replace the rest or add to some columns."""
    return _upsert(connection.dialect.name, table, adding)


def insert_if_new(connection: Connection, table: Table) -> ReturningInsert[*tuple[Any, ...]]:
    """Insert a row and return its primary key, or no row where a unique key is taken."""
    return _insert_if_new(connection.dialect.name, table)


def _insert(dialect: str, table: Table) -> sqlite.Insert:
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)  # type: ignore[return-value]


@cache  # building a statement costs more than running it
def _upsert(dialect: str, table: Table, adding: tuple[str, ...]) -> Insert:
    insert = _insert(dialect, table)
    sums = {name: table.c[name] + insert.excluded[name] for name in adding}
    news = {c.name: insert.excluded[c.name] for c in table.c if not c.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=sums or news)


@cache
def _insert_if_new(dialect: str, table: Table) -> ReturningInsert[*tuple[Any, ...]]:
    return _insert(dialect, table).on_conflict_do_nothing().returning(*table.primary_key)
