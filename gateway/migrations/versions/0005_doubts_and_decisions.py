"""What an import was unsure of, a feed's id for a job, and which fields a person corrected."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for flag in ("upcoming", "inferred_place"):
        op.add_column(
            "jobs", sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    for text in ("corrected", "identity"):
        op.add_column("jobs", sa.Column(text, sa.Text(), nullable=False, server_default=""))
    op.add_column("job_batches", sa.Column("findings", sa.JSON(none_as_null=True)))
