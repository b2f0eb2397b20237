"""The writes that every change to a job comes down to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from time import time
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import Connection, and_, bindparam, or_, select

from tools.jobs.finding.storing import Stored, stored
from tools.jobs.importing.repeats import likeness_of
from tools.jobs.job import UNLISTED, Job, Posting
from tools.jobs.keeping.tables import complaints, discards, listings, sightings
from tools.jobs.normalise.fees import fee_asked
from tools.jobs.tables import job_of, job_text, jobs, revisions
from tools.store.database import serialise
from tools.store.owned import Condition

T = TypeVar("T")

CHUNK = 50  # jobs to a transaction, behind which every chat waits
POSTING = TypeAdapter(Posting)
PUBLIC = jobs.c.user_id.is_(None)
# What a batch is compared with. An admin's has no `owner`, and sees drafts and discards too.
_OWNER = bindparam("owner", type_=jobs.c.user_id.type)
SEEN_BY_OWNER = or_(
    PUBLIC & or_(_OWNER.is_(None), and_(*(jobs.c.status != each for each in UNLISTED))),
    jobs.c.user_id == _OWNER,
)

# What each chunk runs is built once: chats wait meanwhile, and building costs more than running.
_INSERT = jobs.insert()
_NEWEST = (
    select(jobs.c.id)
    .where(jobs.c.batch == bindparam("batch"))
    .order_by(jobs.c.id.desc())
    .limit(bindparam("count"))
)


@dataclass(frozen=True)
class Form:
    """All that is worked out from a posting. It takes longer than writing it."""

    stored: Stored
    likeness: str
    fee: str

    @classmethod
    def of(cls, posting: Posting, source: str, day: date) -> "Form":
        return cls(stored(posting, source, day), likeness_of(posting), fee_asked(posting))


def take_turn(connection: Connection) -> None:
    """Or two imports would both create a job."""
    serialise(connection, "jobs")


def chunks(items: Sequence[T], size: int = CHUNK) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def load(connection: Connection, *where: Condition) -> list[Job]:
    query = jobs.select().where(*where).order_by(jobs.c.id)
    return [job_of(row) for row in connection.execute(query)]


def insert(connection: Connection, rows: list[dict[str, Any]], forms: Sequence[Form]) -> list[int]:
    """`rows` have the columns that a form lacks. They are all of one batch."""
    whole = [form.stored.columns | row for form, row in zip(forms, rows, strict=True)]
    connection.execute(_INSERT, whole)
    ids = connection.scalars(_NEWEST, {"batch": rows[0]["batch"], "count": len(rows)}).all()[::-1]
    job_text.put(connection, {at: form.stored.entry for at, form in zip(ids, forms, strict=True)})
    return list(ids)


def with_corrections(job: Job, posting: Posting) -> Job:
    """The job as the posting has it. What a person set stands, whatever a source says."""
    stated = (field.name for field in fields(Posting) if field.name not in job.corrected)
    return replace(job, **{name: getattr(posting, name) for name in stated})


def rewrite(connection: Connection, job: Job, posting: Posting, today: date) -> None:
    posting = with_corrections(job, posting)
    status = job.status if job.status in UNLISTED else posting.status_on(today)
    form = Form.of(posting, job.source, job.listed_on())
    values = form.stored.columns | {"status": status, "corrected": job.corrected}
    if (job.status, status) == ("upcoming", "open"):  # news to those who subscribe
        values["listed_at"] = time()
    connection.execute(jobs.update().where(jobs.c.id == job.id), values)
    job_text.put(connection, {job.id: form.stored.entry})
    if form.fee and not job.private and not fee_asked(job):
        flag_fees(connection, {job.id: form.fee})


def revise(connection: Connection, job: Job, posting: Posting, today: date, **by: object) -> None:
    """Rewrite, so that undoing the `batch` of this `user_id` takes it back."""
    before = POSTING.dump_python(job, mode="json")
    connection.execute(revisions.insert(), {"job_id": job.id, "posting": before, **by})
    rewrite(connection, job, posting, today)


def flag_fees(connection: Connection, quotes: dict[int, str]) -> None:
    rows = [{"job_id": at, "note": quote} for at, quote in quotes.items()]
    if rows:
        connection.execute(complaints.insert().values(kind="fee", made_at=time()), rows)


def delete(connection: Connection, ids: Collection[int]) -> int:
    if not ids:
        return 0
    for table in (revisions, listings, sightings, discards, complaints):
        connection.execute(table.delete().where(table.c.job_id.in_(ids)))
    return connection.execute(jobs.delete().where(jobs.c.id.in_(ids))).rowcount


def listed_by(batch: int) -> Condition:
    also = select(listings.c.job_id).where(listings.c.batch == batch)
    return (jobs.c.batch == batch) | jobs.c.id.in_(also)
