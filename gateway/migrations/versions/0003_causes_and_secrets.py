"""Why an outgoing message is unsent, and whether its text is a secret."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("cause", sa.Text()))
    op.add_column("outbox", sa.Column("secret", sa.Boolean()))
    op.create_index("ix_outbox_secret", "outbox", ["secret"])
