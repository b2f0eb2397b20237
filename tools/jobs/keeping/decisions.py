"""What a person decides about a job. No later reading undoes it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from sqlalchemy import Connection, Text, cast, func, select

from tools.errors import ToolError
from tools.jobs.job import Job
from tools.jobs.keeping import presence, texts, writing
from tools.jobs.keeping.complaints import settle
from tools.jobs.keeping.managed import Managed, bounded
from tools.jobs.keeping.publishing import publish
from tools.jobs.keeping.tables import discards
from tools.jobs.keeping.writing import PUBLIC
from tools.jobs.normalise.dates import is_withdrawn
from tools.jobs.normalise.names import bare_employer
from tools.jobs.normalise.posting import FIELDS, is_understood, normalised
from tools.jobs.tables import blocks, jobs
from tools.store.owned import Record
from tools.text import storable

_DISCARDED = jobs.c.status == "discarded"
_CLOSED_BY_HAND = jobs.c.withdrawn & cast(jobs.c.corrected, Text).contains("|withdrawn|")
TAKEN_OUT = _DISCARDED | _CLOSED_BY_HAND


class Mistyped(ToolError):
    """Says what is wrong with each field."""

    def __init__(self, problems: Mapping[str, str]) -> None:
        super().__init__("".join(dict.fromkeys(problems.values())))
        self.problems = problems


class Decisions(Managed):
    async def correct(self, job_id: int, stated: Mapping[str, str]) -> Job:
        """Change fields, named as in FIELDS and written as in a table. An empty one is cleared."""
        typed = changes_for(stated, self.today())

        def change(connection: Connection) -> Job:
            writing.take_turn(connection)
            job = self._job(connection, job_id)
            changes = typed | ({"withdrawn": True} if typed and _was_closed(job) else {})
            # A deadline says that the job is not withdrawn, but its source may still withdraw it.
            kept = [n for n in changes if changes[n] or n not in ("withdrawn", "upcoming")]
            if not (changes.get("company", job.company) or changes.get("title", job.title)):
                raise Mistyped(dict.fromkeys(stated.keys() & {"company", "title"}, texts.NAMELESS))
            if changes:
                marks = {*job.corrected} - changes.keys() | {*kept}
                self._set(connection, job, changes, marks)
            return self._job(connection, job_id)

        return await self._database.write(change)

    async def publish(self, job_ids: Sequence[int]) -> int:
        self._must_be_admin()
        today = self.today()
        return await self._in_chunks(lambda ids, c: publish(c, ids, today, None), _valid(job_ids))

    async def close(self, job_ids: Sequence[int], *, closed: bool = True) -> int:
        """Close jobs, or with `closed=False` leave them to their sources and deadlines again.

        The draft of a change stands for its public job.
        """

        def work(ids: Sequence[int], connection: Connection) -> int:
            writing.take_turn(connection)
            meant = select(func.coalesce(jobs.c.replaces, jobs.c.id)).where(jobs.c.id.in_(ids))
            these = jobs.c.id.in_(connection.scalars(meant).all())
            found = writing.load(connection, these, self._manages(jobs), ~_DISCARDED)
            for job in found:
                marks = {*job.corrected} - {"withdrawn"} | ({"withdrawn"} if closed else set())
                self._set(connection, job, {"withdrawn": closed}, marks)
            if closed and self.user.is_admin:
                settle(connection, [*ids, *(job.id for job in found)])
            return len(found)

        return await self._in_chunks(work, _valid(job_ids))

    async def discard(self, job_ids: Sequence[int]) -> int:
        """A user's own job is deleted. The site's is kept out of sight, so that it stays out."""
        return await self._in_chunks(partial(self._discard, ""), _valid(job_ids))

    async def restore(self, job_ids: Sequence[int]) -> int:
        self._must_be_admin()
        return await self._in_chunks(self._restore, _valid(job_ids))

    async def block(self, name: str) -> int:
        """Discard an employer's jobs, now and at every later reading. Says how many there were."""
        self._must_be_admin()
        if not (employer := bare_employer(name := storable(name).strip())):
            raise ToolError(texts.NO_EMPLOYER)

        def note(connection: Connection) -> None:
            writing.take_turn(connection)
            connection.execute(blocks.delete().where(blocks.c.employer == employer))
            connection.execute(blocks.insert().values(employer=employer, name=name))

        def spellings(connection: Connection) -> list[str]:
            names = connection.scalars(select(jobs.c.company).where(PUBLIC).distinct())
            return [each for each in names if bare_employer(each) == employer]

        await self._database.write(note)
        its = jobs.c.company.in_(await self._database.read(spellings))
        return await self._in_chunks(partial(self._discard, employer), await self._ids(PUBLIC, its))

    async def unblock(self, block_id: int) -> int:
        """Restore what the block kept out, and say how many jobs."""
        self._must_be_admin()

        def lift(connection: Connection) -> Sequence[int]:
            lifted = blocks.delete().where(blocks.c.id == bounded(block_id))
            its = discards.c.employer.in_(connection.scalars(lifted.returning(blocks.c.employer)))
            return connection.scalars(select(discards.c.job_id).where(its)).all()

        return await self.restore(await self._database.write(lift))

    async def blocked(self) -> Sequence[Record]:
        """The blocks, each with the number of `jobs` that it keeps out."""
        kept_out = select(func.count()).where(discards.c.employer == blocks.c.employer)
        query = select(blocks, kept_out.scalar_subquery().label("jobs")).order_by(-blocks.c.id)
        return await self._database.read(lambda connection: connection.execute(query).all())

    def _set(
        self, connection: Connection, job: Job, values: Mapping[str, Any], marks: set[str]
    ) -> None:
        decided = replace(job, **values, corrected=tuple(sorted(marks)))
        if presence.has_left(connection, job):  # only its return to the source opens it
            decided = replace(decided, withdrawn=True)
        writing.rewrite(connection, decided, decided, self.today())

    def _discard(self, employer: str, ids: Sequence[int], connection: Connection) -> int:
        writing.take_turn(connection)
        query = select(*jobs.c["id", "user_id", "status", "key"]).where(jobs.c.id.in_(ids))
        found = connection.execute(query.where(self._manages(jobs), ~_DISCARDED)).all()
        writing.delete(connection, [row.id for row in found if row.user_id])
        public = {row.id: row.status == "draft" for row in found if not row.user_id}
        if not public:
            return len(found)
        rows = [{"job_id": at, "was_draft": was_draft} for at, was_draft in public.items()]
        connection.execute(discards.insert().values(employer=employer), rows)
        connection.execute(jobs.update().where(jobs.c.id.in_(public)).values(status="discarded"))
        of_these = jobs.c.key.in_([row.key for row in found]), jobs.c.replaces.in_(public)
        changes = set(connection.scalars(select(jobs.c.id).where(*of_these)))
        writing.delete(connection, changes)
        settle(connection, list(public))
        return len({row.id for row in found} - changes)

    def _restore(self, ids: Sequence[int], connection: Connection) -> int:
        writing.take_turn(connection)
        taken = discards.delete().where(discards.c.job_id.in_(ids))
        rows = connection.execute(taken.returning(discards.c.job_id, discards.c.was_draft))
        drafts = {row.job_id for row in rows if row.was_draft}
        found = writing.load(connection, jobs.c.id.in_(ids), _DISCARDED)
        for job in found:
            status = "draft" if job.id in drafts else job.status_on(self.today())
            connection.execute(jobs.update().where(jobs.c.id == job.id).values(status=status))
        return len(found)


def changes_for(stated: Mapping[str, str], today: date) -> dict[str, Any]:
    """The attributes that these fields set. Raises Mistyped."""
    changes: dict[str, Any] = {}
    problems: dict[str, str] = {}
    for field, typed in stated.items():
        text = storable(typed).strip()
        if field not in FIELDS:
            problems[field] = texts.NO_FIELD.format(field=field, fields="、".join(FIELDS))
        elif text and not _says_something(field, text, today):
            problem = texts.NO_SUCH_DATE if field == "deadline" else texts.NOT_UNDERSTOOD
            problems[field] = problem.format(label=FIELDS[field], text=text[:60])
        else:
            changes |= normalised(field, text, today)
    if problems:
        raise Mistyped(problems)
    return changes


def _says_something(field: str, text: str, today: date) -> bool:
    """面议 and 招满为止 are kept as words. Under 学历, words that name none would be lost."""
    return any(normalised(field, text, today).values()) and is_understood(field, text, today)


def _was_closed(job: Job) -> bool:
    """With Close, and not by a deadline such as 已截止, which another deadline takes back."""
    return "withdrawn" in job.corrected and not is_withdrawn(job.deadline_text)


def _valid(job_ids: Sequence[int]) -> list[int]:
    return list(dict.fromkeys(map(bounded, job_ids)))
