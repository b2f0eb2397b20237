"""The jobs that a person may change: their own, and an admin also everybody's."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import partial

from sqlalchemy import Connection, Table, or_, select

from tools.errors import ToolError
from tools.jobs.job import Job
from tools.jobs.keeping import texts, writing
from tools.jobs.tables import jobs
from tools.store.owned import Condition, Owned
from tools.store.schema import MAX_ID


class Managed(Owned):
    async def job(self, job_id: int) -> Job:
        """A job that this user may change, be it a draft."""
        return await self._database.read(lambda connection: self._job(connection, job_id))

    def today(self) -> date:
        return datetime.now(self.user.timezone).date()

    def _job(self, connection: Connection, job_id: int) -> Job:
        its = jobs.c.id == bounded(job_id), self._manages(jobs), jobs.c.status != "discarded"
        for job in writing.load(connection, *its):
            return job
        raise ToolError(texts.NO_JOB.format(job=job_id))

    async def _ids(self, *where: Condition) -> Sequence[int]:
        query = select(jobs.c.id).where(self._manages(jobs), *where).order_by(jobs.c.id)
        return await self._database.read(lambda connection: connection.scalars(query).all())

    async def _in_chunks(
        self, work: Callable[[Sequence[int], Connection], int], ids: Sequence[int]
    ) -> int:
        """Short transactions, so that chats go on in between."""
        return sum(
            [await self._database.write(partial(work, each)) for each in writing.chunks(ids)]
        )

    def _manages(self, table: Table) -> Condition:
        own = table.c.user_id == self.user.id
        return or_(own, table.c.user_id.is_(None)) if self.user.is_admin else own

    def _must_be_admin(self) -> None:
        if not self.user.is_admin:
            raise ToolError(texts.ADMINS_ONLY)


def bounded(number: int) -> int:
    return number if 0 <= number <= MAX_ID else 0
