"""How urgent an outgoing message is, and which timer repeats it."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("rank", sa.Integer()))
    op.add_column("outbox", sa.Column("timer_id", sa.BigInteger()))
    op.add_column("outbox", sa.Column("missed", sa.Integer()))
