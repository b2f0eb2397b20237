"""What students say is wrong with a public job. Admins see the words, and not who said them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, func, select

from tools.errors import ToolError
from tools.jobs.job import Job
from tools.jobs.keeping import texts, writing
from tools.jobs.keeping.tables import complaints
from tools.jobs.tables import jobs
from tools.store.owned import Owned, Record, Rows
from tools.text import shortened, storable

Kind = Literal["closed", "suspicious"]

MAX_OPEN = 20  # of one user

_OPEN = ~complaints.c.settled


@dataclass(frozen=True)
class Case:
    job: Job
    complaints: Sequence[Record]


class Complaints(Owned):
    async def make(self, job: Job, kind: Kind, note: str) -> None:
        """Report a job. This replaces the user's earlier report of it."""
        if job.private:
            raise ToolError(texts.PRIVATE_JOB)

        def put(rows: Rows) -> None:
            rows.delete(complaints, complaints.c.job_id == job.id)
            if rows.count(complaints, _OPEN) >= MAX_OPEN:
                raise ToolError(texts.TOO_MANY_COMPLAINTS.format(limit=MAX_OPEN))
            said = shortened(storable(note), 200)
            rows.insert(complaints, job_id=job.id, kind=kind, note=said, made_at=time.time())

        await self.write(put)


def open_cases(connection: Connection, limit: int, offset: int) -> list[Case]:
    """The jobs with the most complaints first."""
    order = func.count().desc(), func.max(complaints.c.id).desc()
    query = select(complaints.c.job_id).where(_OPEN).group_by(complaints.c.job_id).order_by(*order)
    ids = connection.scalars(query.limit(limit).offset(offset)).all()
    found = {job.id: job for job in writing.load(connection, jobs.c.id.in_(ids))}
    said = connection.execute(complaints.select().where(_OPEN, complaints.c.job_id.in_(ids))).all()
    return [Case(found[at], [row for row in said if row.job_id == at]) for at in ids if at in found]


def count_open(connection: Connection) -> int:
    query = select(func.count(complaints.c.job_id.distinct())).where(_OPEN)
    return connection.execute(query).scalar_one()


def settle(connection: Connection, job_ids: Sequence[int]) -> int:
    about = complaints.update().where(complaints.c.job_id.in_(job_ids), _OPEN)
    return connection.execute(about.values(settled=True)).rowcount
