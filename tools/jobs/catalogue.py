"""The jobs that one user may see: everybody's, and in a direct chat their own."""

from datetime import date, datetime
from typing import TypeVar
from zoneinfo import ZoneInfo

from sqlalchemy import BindParameter, and_, or_

from tools.conversation import Session, User
from tools.jobs.job import UNLISTED, Job
from tools.jobs.tables import job_of, jobs
from tools.store.database import Transactions
from tools.store.owned import Condition, Owned
from tools.store.schema import MAX_ID

OwnedT = TypeVar("OwnedT", bound=Owned)


class Catalogue(Owned):
    open_in_groups = True

    async def find(self, job_id: int) -> Job | None:
        """An open or closed job."""
        if not 0 < job_id <= MAX_ID:
            return None
        query = jobs.select().where(jobs.c.id == job_id, visible_to(self.viewer()))
        row = await self._database.read(lambda connection: connection.execute(query).first())
        return job_of(row) if row else None

    def viewer(self) -> str | None:
        """The user whose private jobs may be shown here."""
        return None if self.session.is_group else self.user.id

    def today(self) -> date:
        return datetime.now(self.user.timezone).date()


def visible_to(viewer: str | BindParameter[str] | None) -> Condition:
    public = and_(jobs.c.user_id.is_(None), *(jobs.c.status != each for each in UNLISTED))
    return public if viewer is None else or_(public, jobs.c.user_id == viewer)


def still_open(today: date | BindParameter[date]) -> Condition:
    """True of a job that takes applications, whether or not `close_expired` has run today."""
    return (jobs.c.status == "open") & or_(jobs.c.deadline.is_(None), jobs.c.deadline >= today)


async def close_expired(database: Transactions, today: date) -> int:
    expired = jobs.update().where(jobs.c.status == "open", jobs.c.deadline < today)
    return await database.write(lambda c: c.execute(expired.values(status="closed")).rowcount)


def as_operator(store: type[OwnedT], database: Transactions, timezone: ZoneInfo) -> OwnedT:
    """A store for the command line and the console: an admin who owns no private rows."""
    return store(database, User("operator", "operator", True, timezone), Session("operator"))
