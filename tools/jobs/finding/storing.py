"""What is written for a job: its row, with the conditions read from it, and its index entry."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection, bindparam

from tools.jobs.eligibility.reader import conditions_of
from tools.jobs.finding.labels import entry_of
from tools.jobs.job import Posting
from tools.jobs.tables import columns_for, columns_of, job_of, job_text, jobs
from tools.store.text_index import Entry

_CHUNK = 500


@dataclass(frozen=True)
class Stored:
    columns: dict[str, Any]
    entry: Entry


def stored(posting: Posting, source: str, day: date) -> Stored:
    """`day` is when the job was first listed, which is what its 应届 and its ages count from."""
    conditions = conditions_of(posting, source, day)
    return Stored(columns_of(posting) | columns_for(conditions), entry_of(posting, conditions))


def read_again(connection: Connection) -> None:
    """Renew every job's conditions and index entry, for a migration after which they differ."""
    renew = jobs.update().where(jobs.c.id == bindparam("job"))
    first = jobs.select().order_by(jobs.c.id).limit(_CHUNK)
    last = 0
    while chunk := [job_of(row) for row in connection.execute(first.where(jobs.c.id > last))]:
        read = [(job, conditions_of(job, job.source, job.listed_on())) for job in chunk]
        connection.execute(renew, [columns_for(each) | {"job": job.id} for job, each in read])
        job_text.put(connection, {job.id: entry_of(job, each) for job, each in read})
        last = chunk[-1].id
