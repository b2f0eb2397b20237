"""What the operator needs to know of a job, beyond its fields."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from tools.jobs.keeping import presence, writing
from tools.jobs.tables import batches, jobs


@dataclass(frozen=True)
class Standing:
    replaces: int | None = None  # the public job, if this is the draft of a change to it
    has_left: bool = False  # its source
    has_batch: bool = False  # a restored job may have outlived its batch


def standing_of(connection: Connection, job_id: int) -> Standing:
    for job in writing.load(connection, jobs.c.id == job_id):
        replaces = connection.scalar(select(jobs.c.replaces).where(jobs.c.id == job.id))
        batch = connection.scalar(select(batches.c.id).where(batches.c.id == job.batch))
        return Standing(replaces, presence.has_left(connection, job), batch is not None)
    return Standing()
