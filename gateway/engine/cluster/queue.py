"""Lanes as procrastinate jobs: one job drains a lane, under a lock named for it.

The inbox is the truth and a job is only a pointer to it, so any job may be deleted and made anew.
"""

from collections.abc import Collection
from datetime import timedelta

from procrastinate.schema import SchemaManager
from sqlalchemy import (
    BigInteger,
    Connection,
    DateTime,
    Text,
    bindparam,
    column,
    exists,
    func,
    inspect,
    literal_column,
    select,
    table,
    text,
)

from gateway.engine.inbox import inbox
from tools.store.database import serialise

TASK = "drain"

_jobs = table(
    "procrastinate_jobs",
    column("id", BigInteger),
    column("lock", Text),
    column("status"),
    column("worker_id", BigInteger),
)
_workers = table("procrastinate_workers", column("id"), column("last_heartbeat", DateTime(True)))
_DOING = _jobs.c.status == literal_column("'doing'")

_JOB = f"ROW('default', '{TASK}', 0, CAST(:lane AS text), NULL, '{{}}', NULL)"
_DEFER = f"SELECT procrastinate_defer_jobs_v1(ARRAY[{_JOB}]::procrastinate_job_to_defer_v1[])"
# The lock keeps workers from starting the waiting job before the new inbox row is committed.
_WAITING = "SELECT FROM procrastinate_jobs WHERE lock = :lane AND status = 'todo' LIMIT 1 FOR SHARE"
_ENQUEUE = text(f"{_DEFER} WHERE NOT EXISTS ({_WAITING})")
_IS_LIVE = select(_jobs.c.id).where(_jobs.c.id == bindparam("job"))


def create_schema(connection: Connection) -> None:
    serialise(connection, "migrate")
    if not inspect(connection).has_table(_jobs.name):
        driver = connection.connection.cursor()
        driver.execute(SchemaManager.get_schema())
        # Without it, each fetch compares every waiting job with every other.
        driver.execute("CREATE INDEX ix_procrastinate_jobs_lock ON procrastinate_jobs (lock)")


def enqueue(connection: Connection, lane: str) -> None:
    """A flood of messages leaves one waiting job, not a queue of them for workers to step over."""
    connection.execute(_ENQUEUE, {"lane": lane})


def is_live(job_id: int, connection: Connection) -> bool:
    return connection.scalar(_IS_LIVE, {"job": job_id}) is not None


def taken_by(connection: Connection, worker_id: int | None) -> set[int]:
    return set(connection.scalars(select(_jobs.c.id).where(_DOING, _jobs.c.worker_id == worker_id)))


def dismiss(connection: Connection, worker_id: int | None) -> None:
    """Remove a worker that has ended, so that its jobs are replaced at once."""
    connection.execute(_workers.delete().where(_workers.c.id == worker_id))


def repair(
    connection: Connection, channels: Collection[str], stalled_after: float, lost: Collection[int]
) -> None:
    """Replace the jobs of dead workers, and give one to each unfinished lane that has none.

    A job is replaced and not retried, so that a frozen node which wakes cannot finish it.
    """
    serialise(connection, "repair")
    recent = _workers.c.last_heartbeat > func.now() - timedelta(seconds=stalled_after)
    alive = exists().where(_workers.c.id == _jobs.c.worker_id, recent)
    connection.execute(_jobs.delete().where(_DOING, ~alive | _jobs.c.id.in_(lost)))
    served = inbox.c.lane.is_not(None), inbox.c.channel.in_(channels)
    orphaned = select(inbox.c.lane).where(*served, ~exists().where(_jobs.c.lock == inbox.c.lane))
    oldest_first = orphaned.group_by(inbox.c.lane).order_by(func.min(inbox.c.id))
    for lane in connection.scalars(oldest_first).all():
        enqueue(connection, lane)
