"""Watched sources no longer have an owner or a timer, and know which jobs they have listed."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy import Connection

from tools.jobs.collecting.watches import watches
from tools.jobs.keeping.tables import sightings
from tools.jobs.tables import jobs


def upgrade() -> None:
    op.execute("DELETE FROM timers WHERE id IN (SELECT timer_id FROM watched_sources)")
    op.drop_index("ix_watched_sources_user_id", "watched_sources")
    with op.batch_alter_table("watched_sources") as table:
        table.drop_column("user_id")
        table.drop_column("timer_id")


def fill(connection: Connection) -> None:
    theirs = jobs.c.user_id.is_(None), jobs.c.source.in_(sa.select(watches.c.url))
    in_time = jobs.c.deadline.is_(None) | (jobs.c.deadline >= sa.func.current_date())
    gone = (jobs.c.status == "closed") & ~jobs.c.withdrawn & in_time
    seen = sa.select(jobs.c.source, jobs.c.id, jobs.c.key, sa.literal(""), jobs.c.listed_at, gone)
    columns = ["source", "job_id", "key", "likeness", "seen_at", "gone"]
    connection.execute(
        sightings.insert().from_select(columns, seen.where(*theirs, jobs.c.replaces.is_(None)))
    )
    connection.execute(jobs.update().where(*theirs, gone).values(withdrawn=True))
    due_at = sa.func.coalesce(watches.c.checked_at, 0) + watches.c.hours * 3600
    connection.execute(watches.update().values(due_at=due_at, digest=""))
