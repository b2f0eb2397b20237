"""How a stored table differs from the one that the code declares."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import CheckConstraint, Column, Connection, Table, UniqueConstraint
from sqlalchemy.types import NullType


def new_columns(declared: Table, stored: Table) -> list[Column[Any]]:
    return [column for column in declared.c if column.name not in stored.c]


def needing_a_migration(connection: Connection, declared: Table, stored: Table) -> Iterator[str]:
    """Each difference that could lose data, or that leaves open what old rows should hold."""
    new = new_columns(declared, stored)
    for column in new:
        if not (column.nullable or column.default or column.server_default):
            yield f"the new column {column.name} is neither nullable nor has a default"
    by_name = {column.name: column for column in declared.c}
    for was in stored.c:
        if was.name not in by_name:
            yield f"its column {was.name} is no longer declared"
        elif change := _change(connection, was, by_name[was.name]):
            yield f"the column {was.name} {change}"
    before, now = _rules(stored), _rules(declared)
    for rule, columns in sorted(before - now):
        yield f"the {rule} on {', '.join(columns)} is no longer declared"
    for rule, columns in sorted(now - before):
        if not {column.name for column in new} & set(columns):
            yield f"the {rule} on {', '.join(columns)} is new"
    if _checks(declared) - sum(len(column.constraints) for column in new) > _checks(stored):
        yield "a check constraint is new"


def _change(connection: Connection, was: Column[Any], now: Column[Any]) -> str:
    if not isinstance(was.type, NullType):  # which SQLAlchemy gives for a type it does not know
        old, new = (column.type.compile(connection.dialect) for column in (was, now))
        if old != new and _types_differ(connection, was, now):
            return f"is stored as {old} but declared as {new}"
    if was.nullable != now.nullable and not now.primary_key:
        return "has become nullable" if now.nullable else "is no longer nullable"
    return "has a new server_default" if now.server_default and not was.server_default else ""


def _types_differ(connection: Connection, was: Column[Any], now: Column[Any]) -> bool:
    """Alembic knows which names mean the same, but is too slow to import at every start."""
    from alembic.migration import MigrationContext

    return MigrationContext.configure(connection).impl.compare_type(was, now)


def _rules(table: Table) -> set[tuple[str, tuple[str, ...]]]:
    unique = [
        *(each.columns for each in table.constraints if isinstance(each, UniqueConstraint)),
        *(each.columns for each in table.indexes if each.unique and _is_plain(each.expressions)),
    ]
    rules = [("unique constraint", columns) for columns in unique]
    rules += [("foreign key", each.columns) for each in table.foreign_key_constraints]
    return {(rule, tuple(sorted(column.name for column in columns))) for rule, columns in rules}


def _is_plain(indexed: Any) -> bool:
    """An index on an expression cannot be read back from SQLite."""
    return all(isinstance(each, Column) for each in indexed)


def _checks(table: Table) -> int:
    constraints = [*table.constraints, *(each for c in table.c for each in c.constraints)]
    # The check of a type, such as Boolean's, exists only where the database lacks that type.
    return sum(isinstance(each, CheckConstraint) and not each._type_bound for each in constraints)
