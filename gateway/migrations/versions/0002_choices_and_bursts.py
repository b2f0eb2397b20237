"""Choices, questions that wait for a yes, and messages that are taken together."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("choices", sa.JSON(none_as_null=True)))
    op.add_column("sessions", sa.Column("choices", sa.JSON(none_as_null=True)))
    op.add_column("sessions", sa.Column("question", sa.JSON(none_as_null=True)))
    op.add_column("inbox", sa.Column("through", sa.BigInteger()))
