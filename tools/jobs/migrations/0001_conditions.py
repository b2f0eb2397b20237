"""Stored jobs gain their conditions from their original rows. Sorting by pay needs no index."""

from alembic import op
from sqlalchemy import Connection

from tools.jobs.finding.storing import read_again


def upgrade() -> None:
    op.drop_index("ix_jobs_monthly_max", "jobs", if_exists=True)


def fill(connection: Connection) -> None:
    read_again(connection)
