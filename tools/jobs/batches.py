"""Adding jobs, and looking after what was added. Every import is a batch that can be undone.

An ordinary user's batch is private. An admin's is everybody's, as drafts until it is published.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial
from typing import Any

from sqlalchemy import Connection, Table, func, or_, select, true

from tools.errors import ToolError
from tools.jobs.importing import repeats, texts
from tools.jobs.importing.report import Extraction, Report
from tools.jobs.job import Job, Posting
from tools.jobs.keeping import writing
from tools.jobs.keeping.writing import CHUNK, Outcome, State, Writer
from tools.jobs.normalise.posting import FIELDS, normalised
from tools.jobs.tables import batches, job_of, jobs, revisions
from tools.store.owned import Condition, Owned
from tools.store.schema import MAX_ID
from tools.text import storable

Progress = Callable[[int, int], Awaitable[object]]  # rows done, rows in all

MAX_PRIVATE_JOBS = 50_000


@dataclass(frozen=True)
class Batch:
    id: int
    state: State
    source: str
    created_at: float
    jobs: int  # those it created, drafts included


class Batches(Owned):
    async def begin(self, source: str, *, publish: bool = False) -> int:
        """An empty batch. Saving into it again after a crash goes on where it stopped."""
        if publish and not self.user.is_admin:
            raise ToolError(texts.ADMINS_ONLY)
        values = {"source": storable(source), "created_at": time.time()}
        if self.user.is_admin:
            public = batches.insert().values(**values, state="published" if publish else "draft")
            return await self._database.write(
                lambda connection: int(connection.execute(public.returning(batches.c.id)).one().id)
            )
        if await self.read(lambda rows: rows.count(jobs)) >= MAX_PRIVATE_JOBS:
            raise ToolError(texts.TOO_MANY_PRIVATE.format(limit=MAX_PRIVATE_JOBS))
        return await self.write(lambda rows: rows.insert(batches, **values, state="private"))

    async def save(
        self,
        extraction: Extraction,
        source: str,
        *,
        publish: bool = False,
        batch: int | None = None,
        progress: Progress | None = None,
    ) -> Report:
        writer = await self._writer(batch or await self.begin(source, publish=publish))
        groups = await asyncio.to_thread(repeats.distinct, extraction.postings)
        total = sum(map(len, groups.values()))
        outcomes: Counter[Outcome] = Counter()
        for chunk in _chunks(groups):
            outcomes += await self._database.write(partial(writer.store, groups=chunk))
            if progress:
                await progress(extraction.rows * outcomes.total() // total, extraction.rows)
        kept = await self._database.write(partial(_drop_if_empty, batch=writer.batch))
        created, updated = outcomes["created"], outcomes["updated"]
        duplicates = len(extraction.postings) - created - updated
        return Report(extraction.rows, created, updated, duplicates, extraction.rejected, kept)

    async def recent(self, limit: int = 20) -> list[Batch]:
        """Newest first."""
        size = select(func.count()).where(jobs.c.batch == batches.c.id).scalar_subquery()
        columns = batches.c["id", "state", "source", "created_at"]
        query = (
            select(*columns, size.label("jobs"))
            .where(self._manages(batches))
            .order_by(batches.c.id.desc())
        )
        found = await self._database.read(lambda c: c.execute(query.limit(limit)).all())
        return [Batch(**row._asdict()) for row in found]

    async def jobs(
        self, batch: int | None = None, *, drafts: bool = False, limit: int = 50, offset: int = 0
    ) -> list[Job]:
        query = jobs.select().where(self._manages(jobs)).order_by(jobs.c.id)
        if batch is not None:
            query = query.where(jobs.c.batch == _bounded(batch))
        if drafts:
            query = query.where(jobs.c.status == "draft")
        page = query.limit(limit).offset(_bounded(offset))
        return await self._database.read(lambda c: [job_of(row) for row in c.execute(page)])

    async def job(self, job_id: int) -> Job:
        """A job that this user may change, be it a draft."""
        return await self._database.read(lambda connection: self._job(connection, job_id))

    async def correct(self, job_id: int, stated: Mapping[str, str]) -> Job:
        """Change fields, named as in FIELDS and written as in a table. An empty one is cleared."""
        today = self.today()
        changes: dict[str, Any] = {}
        for field, text in stated.items():
            changes |= _understood(field, storable(text).strip(), today)

        def change(connection: Connection) -> Job:
            job = self._job(connection, job_id)
            corrected = replace(job, **changes)
            if not (corrected.company or corrected.title):
                raise ToolError(texts.NAMELESS)
            writing.rewrite(connection, job, corrected, today)
            return self._job(connection, job_id)

        return await self._database.write(change)

    async def publish(self, batch: int, job_ids: Sequence[int] | None = None) -> int:
        """Publish a batch's drafts, or only some of them, and say how many."""
        if not self.user.is_admin:
            raise ToolError(texts.ADMINS_ONLY)
        writer = await self._writer(batch)
        if writer.owner:
            raise ToolError(texts.NOT_DRAFTS.format(batch=batch))
        which = true() if job_ids is None else jobs.c.id.in_(map(_bounded, job_ids))
        count = await self._exhaust(
            partial(replace(writer, state="published").publish, which=which)
        )
        waiting = select(jobs.c.id).where(jobs.c.batch == batch, jobs.c.status == "draft").exists()
        done = batches.update().where(batches.c.id == batch, ~waiting).values(state="published")
        await self._database.write(lambda connection: connection.execute(done).rowcount)
        return count

    async def discard(self, job_ids: Sequence[int]) -> int:
        own = select(jobs.c.id).where(jobs.c.id.in_(map(_bounded, job_ids)), self._manages(jobs))
        return await self._database.write(lambda c: writing.delete(c, c.scalars(own).all()))

    async def undo(self, batch: int) -> int:
        """Delete the jobs that a batch created, restore those it updated, and say how many."""
        return await self._exhaust((await self._writer(batch)).undo)

    def today(self) -> date:
        return datetime.now(self.user.timezone).date()

    async def _exhaust(self, step: Callable[[Connection], int]) -> int:
        total = 0
        while count := await self._database.write(step):
            total += count
        return total

    async def _writer(self, batch: int) -> Writer:
        query = batches.select().where(batches.c.id == _bounded(batch), self._manages(batches))
        row = await self._database.read(lambda connection: connection.execute(query).first())
        if row is None:
            raise ToolError(texts.NO_BATCH.format(batch=batch))
        return Writer(row.id, row.state, row.user_id, row.source, self.today())

    def _job(self, connection: Connection, job_id: int) -> Job:
        query = jobs.select().where(jobs.c.id == _bounded(job_id), self._manages(jobs))
        if row := connection.execute(query).first():
            return job_of(row)
        raise ToolError(texts.NO_JOB.format(job=job_id))

    def _manages(self, table: Table) -> Condition:
        own = table.c.user_id == self.user.id
        return or_(own, table.c.user_id.is_(None)) if self.user.is_admin else own


def _bounded(number: int) -> int:
    return number if 0 <= number <= MAX_ID else 0


def _chunks(groups: Mapping[str, list[Posting]]) -> Iterator[dict[str, list[Posting]]]:
    chunk: dict[str, list[Posting]] = {}
    size = 0
    for key, postings in groups.items():
        chunk[key] = postings
        size += len(postings)
        if size >= CHUNK:
            yield chunk
            chunk, size = {}, 0
    if chunk:
        yield chunk


def _drop_if_empty(connection: Connection, batch: int) -> int | None:
    used = (select(t.c.id).where(t.c.batch == batch).exists() for t in (jobs, revisions))
    empty = batches.delete().where(batches.c.id == batch, ~or_(*used))
    return None if connection.execute(empty).rowcount else batch


def _understood(field: str, text: str, today: date) -> dict[str, Any]:
    if field not in FIELDS:
        raise ToolError(texts.NO_FIELD.format(field=field, fields="、".join(FIELDS)))
    values = normalised(field, text, today)
    if text and not any(values.values()):
        raise ToolError(texts.NOT_UNDERSTOOD.format(label=FIELDS[field], text=text))
    return values
