"""The operator's notes and tags, announcements, and questions for a person."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.schema import SchemaItem

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("sessions", sa.Column("name_asked_at", sa.Double()))
    op.add_column("sessions", sa.Column("forgotten_at", sa.Double()))
    op.add_column("outbox", sa.Column("announcement_id", sa.BigInteger()))
    announced = sa.text("announcement_id IS NOT NULL")
    op.create_index(
        "ix_outbox_announcement_id",
        "outbox",
        ["announcement_id"],
        sqlite_where=announced,
        postgresql_where=announced,
    )
    _numbered(
        "announcements",
        _required("key", sa.Text()),
        _required("text", sa.Text()),
        _required("tags", sa.JSON()),
        _required("recipients", sa.Integer()),
        _required("created_at", sa.Double()),
        sa.UniqueConstraint("key", name="uq_announcements_key"),
    )
    _owned("announcement_opt_outs")
    _owned("operator_notes", _required("text", sa.Text()))
    _owned("operator_tags", _required("tag", sa.Text()))
    _owned(
        "human_requests",
        _required("session_id", sa.Text()),
        _required("turn_id", sa.BigInteger()),
        _required("state", sa.Text()),
        _required("changed_at", sa.Double()),
    )
    _owned(
        "human_lines",
        _required("request_id", sa.BigInteger()),
        _required("key", sa.Text()),
        _required("is_answer", sa.Boolean()),
        _required("text", sa.Text()),
        _required("files", sa.JSON()),
        _required("at", sa.Double()),
    )


def _required(name: str, kind: sa.types.TypeEngine[Any]) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _numbered(name: str, *items: SchemaItem) -> None:
    serial = _required("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"))
    key = sa.PrimaryKeyConstraint("id", name=f"pk_{name}")
    op.create_table(name, serial, *items, key, sqlite_autoincrement=True)


def _owned(name: str, *items: SchemaItem) -> None:
    _numbered(name, _required("user_id", sa.Text()), *items)
    op.create_index(f"ix_{name}_user_id", name, ["user_id"])
