"""Alembic's operations outside the core's own migrations."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from sqlalchemy import CheckConstraint, Connection, inspect, text

from tools.store.schema import metadata

if TYPE_CHECKING:
    from alembic.operations import Operations


@contextmanager
def operations(connection: Connection) -> Iterator["Operations"]:
    """Within it, `alembic.op` works too."""
    from alembic.migration import MigrationContext
    from alembic.operations import Operations

    context = MigrationContext.configure(connection, opts={"target_metadata": metadata})
    on_sqlite = connection.dialect.name == "sqlite"
    with (
        Operations.context(context) as op,
        _safe_copying(connection, op) if on_sqlite else nullcontext(),
    ):
        yield op


@contextmanager
def _safe_copying(connection: Connection, op: "Operations") -> Iterator[None]:
    """Keep the triggers, checks and last id, which SQLite loses when it copies to alter a table."""
    plain = op.batch_alter_table

    def batch_alter_table(name: str, **options: Any) -> object:
        checks = inspect(connection).get_check_constraints(name)
        unnamed = [CheckConstraint(check["sqltext"]) for check in checks if not check["name"]]
        options.setdefault("table_args", unnamed)
        options.setdefault("table_kwargs", {"sqlite_autoincrement": True})
        return plain(name, **options)

    op.batch_alter_table = batch_alter_table  # type: ignore[assignment, method-assign]
    listed = text("SELECT name, tbl_name, sql FROM sqlite_schema WHERE type = 'trigger'")
    triggers = connection.execute(listed).all()
    last_ids = connection.execute(text("SELECT name, seq FROM sqlite_sequence")).mappings().all()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Unnamed CHECK")
        yield
    present = set(connection.scalars(text("SELECT name FROM sqlite_schema")))
    for name, table, statement in triggers:
        if table in present and name not in present:
            connection.exec_driver_sql(statement)
    for last in last_ids:
        connection.execute(
            text("UPDATE sqlite_sequence SET seq = max(seq, :seq) WHERE name = :name"), dict(last)
        )
