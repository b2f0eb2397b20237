"""Taking a batch back. What another batch also lists becomes that one's."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from tools.jobs.keeping import presence, writing
from tools.jobs.keeping.saving import Target
from tools.jobs.keeping.tables import listings
from tools.jobs.keeping.writing import CHUNK, POSTING, PUBLIC
from tools.jobs.tables import batches, jobs, revisions
from tools.store.owned import Record

_LISTED = select(listings.c.id, listings.c.job_id, listings.c.batch, *batches.c["state", "source"])
_LISTED = _LISTED.join(batches, batches.c.id == listings.c.batch)


class Effect(NamedTuple):
    deleted: int
    public: int  # of those deleted
    kept: int
    unpublished: int  # of those kept, which become drafts again


def effect_of(connection: Connection, batch: int) -> Effect:
    shared = select(listings.c.id).where(listings.c.job_id == jobs.c.id, listings.c.batch != batch)
    own = select(func.count(jobs.c.id)).where(jobs.c.batch == batch, jobs.c.status != "discarded")
    alone = own.where(~shared.exists())
    shown = PUBLIC & (jobs.c.status != "draft")
    heir = shared.with_only_columns(func.max(listings.c.batch)).correlate(jobs).scalar_subquery()
    drafted = select(batches.c.id).where(batches.c.id < batch, batches.c.state == "draft")
    kept = own.where(shared.exists())
    counts = alone, alone.where(shown), kept, kept.where(shown, heir.in_(drafted))
    return Effect(*(connection.execute(count).scalar_one() for count in counts))


def undo(connection: Connection, target: Target) -> int | None:
    """Take back a chunk, and say how many jobs went or changed. None once the batch is gone."""
    target.enter(connection)
    # Discarded jobs outlive their batch, so that they stay out.
    own = jobs.c.batch == target.batch, jobs.c.status != "discarded"
    if ids := connection.scalars(select(jobs.c.id).where(*own).limit(CHUNK)).all():
        return _give_up(connection, target, set(ids))
    made = revisions.select().where(revisions.c.batch == target.batch)
    if changes := connection.execute(made.order_by(revisions.c.id.desc()).limit(CHUNK)).all():
        return sum(_restore(connection, target, revision) for revision in changes)
    some = select(listings.c.id).where(listings.c.batch == target.batch).limit(CHUNK * 20)
    if connection.execute(listings.delete().where(listings.c.id.in_(some))).rowcount:
        return 0
    connection.execute(batches.delete().where(batches.c.id == target.batch))
    return None


def _give_up(connection: Connection, target: Target, ids: set[int]) -> int:
    """Hand each job to the last other batch that lists it, and delete those that none does."""
    others = _LISTED.where(listings.c.job_id.in_(ids), listings.c.batch != target.batch)
    heirs = {row.job_id: row for row in connection.execute(others.order_by(listings.c.batch))}
    withdrawn = 0
    for heir in heirs.values():
        values = {"batch": heir.batch, "source": heir.source}
        if heir.batch < target.batch and heir.state == "draft":  # its draft, which this published
            values["status"] = "draft"
            withdrawn += 1
        connection.execute(jobs.update().where(jobs.c.id == heir.job_id).values(values))
    connection.execute(listings.delete().where(listings.c.id.in_([h.id for h in heirs.values()])))
    return withdrawn + writing.delete(connection, ids - heirs.keys())


def _restore(connection: Connection, target: Target, revision: Record) -> bool:
    """Take back one change to a job. False if it stays, as a later batch lists the job so."""
    this = revisions.c.id == revision.id
    since = (revisions.c.job_id == revision.job_id) & (revisions.c.id > revision.id)
    found = writing.load(connection, jobs.c.id == revision.job_id)
    if later := connection.scalar(select(func.min(revisions.c.id)).where(since)):
        # A later batch has the last word. Undoing that one goes back to before both.
        handed_on = revisions.update().values(posting=revision.posting)
        connection.execute(handed_on.where(revisions.c.id == later))
    elif found and (agreeing := _later_batch(connection, target, revision.job_id)):
        connection.execute(revisions.update().where(this).values(batch=agreeing))
        return False
    elif found:
        before = POSTING.validate_python(revision.posting)
        withdrawn = before.withdrawn or presence.has_left(connection, found[0])
        writing.rewrite(connection, found[0], replace(before, withdrawn=withdrawn), target.today)
    connection.execute(revisions.delete().where(this))
    return True


def _later_batch(connection: Connection, target: Target, job_id: int) -> int | None:
    """The next batch that lists the job. A batch of drafts cannot keep a public change."""
    later = _LISTED.where(listings.c.job_id == job_id, listings.c.batch > target.batch)
    if target.state != "draft":
        later = later.where(batches.c.state != "draft")
    first = connection.execute(later.order_by(listings.c.batch)).first()
    return first.batch if first else None
