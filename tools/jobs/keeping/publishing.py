"""Making drafts public."""

import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import date

from sqlalchemy import Connection, select

from tools.jobs.job import UNLISTED, Job, Status
from tools.jobs.keeping import presence, writing
from tools.jobs.keeping.tables import listings
from tools.jobs.keeping.writing import PUBLIC
from tools.jobs.tables import batches, job_of, jobs, revisions

WAITING = PUBLIC & (jobs.c.status == "draft")


def publish(connection: Connection, ids: Collection[int], today: date, batch: int | None) -> int:
    """Publish the drafts among these. With a `batch`, it is undoing that which takes them back."""
    writing.take_turn(connection)
    rows = connection.execute(jobs.select().where(jobs.c.id.in_(ids), WAITING)).all()
    alike = PUBLIC, jobs.c.key.in_({row.key for row in rows}), jobs.c.status.not_in(UNLISTED)
    public = {job.id: job for job in writing.load(connection, *alike)}
    twins = {job.original: job for job in public.values() if job.original}
    new: list[Job] = []
    for row in rows:
        if job := public.get(row.replaces) or twins.get(row.original):
            _apply(connection, job_of(row), job, today, batch or row.batch)
        else:
            new.append(job_of(row))
    if batch:
        _take_over(connection, [job for job in new if job.batch != batch], batch)
    by_status: defaultdict[Status, list[int]] = defaultdict(list)
    for draft in new:
        by_status[draft.status_on(today)].append(draft.id)
    for status, same in by_status.items():
        listed = {"status": status, "listed_at": time.time(), "replaces": None}
        connection.execute(jobs.update().where(jobs.c.id.in_(same)).values(listed))
    # What other batches did to a draft can no longer be undone, since that would be public.
    own = select(jobs.c.batch).where(jobs.c.id == revisions.c.job_id).scalar_subquery()
    by_others = revisions.c.job_id.in_([job.id for job in new]), revisions.c.batch != own
    connection.execute(revisions.delete().where(*by_others))
    touched = batches.c.id.in_({batch or row.batch for row in rows})
    waits = select(jobs.c.id).where(jobs.c.batch == batches.c.id, WAITING).exists()
    connection.execute(batches.update().where(touched, ~waits).values(state="published"))
    return len(rows)


def _apply(connection: Connection, change: Job, job: Job, today: date, batch: int) -> None:
    """Write a draft into its public job. Corrections stand, and the draft's come first."""
    job = replace(job, corrected=tuple(dict.fromkeys([*job.corrected, *change.corrected])))
    theirs = {name: getattr(change, name) for name in change.corrected}
    withdrawn = change.withdrawn or presence.has_left(connection, job)
    posting = replace(change, withdrawn=withdrawn)
    writing.revise(connection, replace(job, **theirs), posting, today, batch=batch)
    writing.delete(connection, [change.id])


def _take_over(connection: Connection, drafts: list[Job], batch: int) -> None:
    """Undoing the batch that published a job takes it back, whichever batch drafted it."""
    if not drafts:
        return
    ids = [job.id for job in drafts]
    connection.execute(
        listings.delete().where(listings.c.job_id.in_(ids), listings.c.batch == batch)
    )
    connection.execute(listings.insert(), [{"batch": j.batch, "job_id": j.id} for j in drafts])
    connection.execute(jobs.update().where(jobs.c.id.in_(ids)).values(batch=batch))
