"""Counting a batch's jobs, and dropping a batch that brought nothing."""

from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import Connection, func, select

from tools.jobs.importing.report import Findings
from tools.jobs.keeping.publishing import WAITING
from tools.jobs.keeping.saving import State, Target
from tools.jobs.keeping.tables import listings
from tools.jobs.keeping.writing import listed_by
from tools.jobs.tables import batches, jobs, revisions
from tools.store.owned import Condition, Record

FINDINGS = TypeAdapter(Findings)


@dataclass(frozen=True)
class Batch:
    id: int
    state: State | Literal["discarded"]
    source: str
    created_at: float
    jobs: int  # those it created, drafts included
    waiting: int  # the drafts that it lists, whichever batch made them


def _count(connection: Connection, *where: Condition) -> int:
    return connection.execute(select(func.count(jobs.c.id)).where(*where)).scalar_one()


def counted(connection: Connection, row: Record) -> Batch:
    own = _count(connection, jobs.c.batch == row.id, jobs.c.status != "discarded")
    waiting = _count(connection, listed_by(row.id), jobs.c.status == "draft")
    if row.state == "draft" and not (own or waiting) and _count(connection, jobs.c.batch == row.id):
        return Batch(row.id, "discarded", row.source, row.created_at, 0, 0)
    state: State = "private" if row.state == "private" else "draft" if waiting else "published"
    return Batch(row.id, state, row.source, row.created_at, own, waiting)


def conclude(connection: Connection, target: Target, findings: Findings) -> int | None:
    """Store its findings. If it only repeats its source's last batch, delete it and give None."""
    this, batch = batches.c.id == target.batch, target.batch
    changed = (
        _count(connection, jobs.c.batch == batch, jobs.c.status != "discarded")
        or connection.scalar(select(revisions.c.id).where(revisions.c.batch == batch).limit(1))
        or (not target.watched and _count(connection, listed_by(batch), WAITING))
    )
    if changed or _lists_otherwise(connection, target):
        stored = FINDINGS.dump_python(findings, mode="json")
        connection.execute(batches.update().where(this).values(findings=stored))
        return batch
    connection.execute(listings.delete().where(listings.c.batch == batch))
    connection.execute(batches.delete().where(this))
    return None


def _lists_otherwise(connection: Connection, target: Target) -> bool:
    same = batches.c.source == target.source, batches.c.user_id.is_not_distinct_from(target.owner)
    last = connection.scalar(
        select(func.max(batches.c.id)).where(*same, batches.c.id < target.batch)
    )
    ours, theirs = (
        set(
            connection.scalars(
                select(jobs.c.id).where(listed_by(each), jobs.c.status != "discarded")
            )
        )
        for each in (target.batch, last or 0)
    )
    return bool(ours) and ours != theirs
