"""Adding jobs. Every import is a batch that can be undone.

An ordinary user's batch is private. An admin's is everybody's, as drafts until it is published.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from itertools import pairwise

from sqlalchemy import Connection, Select, select

from tools.documents.worker_process import in_worker_process
from tools.errors import ToolError
from tools.jobs.feeds.texts import NO_DETAIL
from tools.jobs.importing import repeats
from tools.jobs.importing.report import Extraction, Findings, Report
from tools.jobs.job import Job, Posting
from tools.jobs.keeping import publishing, rewording, saving, texts, undoing
from tools.jobs.keeping.accounts import FINDINGS, Batch, conclude, counted
from tools.jobs.keeping.managed import Managed, bounded
from tools.jobs.keeping.publishing import WAITING
from tools.jobs.keeping.saving import Groups, Outcome, Target
from tools.jobs.keeping.tables import sightings
from tools.jobs.keeping.writing import CHUNK, SEEN_BY_OWNER, listed_by
from tools.jobs.tables import batches, job_of, jobs
from tools.jobs.talks import store as talks
from tools.store.owned import Condition, Record
from tools.text import storable

Progress = Callable[[int, int], Awaitable[object]]  # rows done, rows in all

MAX_PRIVATE_JOBS = 50_000

_SLICE = 1000  # jobs that are prepared together
_LIGHT_JOBS = 150
_UNHURRIED_CHUNK = 20
_REST = 3  # after such a chunk, as a multiple of the time that it took


class Batches(Managed):
    async def begin(self, source: str, *, publish: bool = False) -> int:
        """An empty batch. Saving into it again after a crash goes on where it stopped."""
        if publish:
            self._must_be_admin()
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
        afresh: bool = False,
        watched: bool = False,
        progress: Progress | None = None,
    ) -> Report:
        """
        afresh: a row takes the place of its job, instead of adding to it.
        watched: it is a watched source's reading. That reopens the jobs which had left, and since
            nobody waits for it, leaves the database to the chats most of the time.
        """
        target = await self._target(batch or await self.begin(source, publish=publish))
        target = replace(target, afresh=afresh, watched=watched)
        groups: Groups = await asyncio.to_thread(repeats.distinct, extraction.postings)
        if not target.owner:
            groups = await self._database.read(partial(rewording.under_old_keys, groups=groups))
        done, total = 0, sum(map(len, groups.values()))
        outcomes: Counter[Outcome] = Counter()
        async with aclosing(self._prepared(target, groups)) as slices:
            async for part, forms in slices:
                outcomes.update(await self._write_slice(target, part, forms))
                done += sum(map(len, part.values()))
                if progress:
                    await progress(extraction.rows * done // total, extraction.rows)
        findings = Findings(extraction.columns, [*extraction.warnings, *_warnings(outcomes)])
        kept = await self._database.write(partial(conclude, target=target, findings=findings))
        created, updated = outcomes["created"], outcomes["updated"]
        counts = created, updated, len(extraction.postings) - created - updated
        report = Report(extraction.rows, *counts, extraction.rejected, kept, **vars(findings))
        if extraction.talks and target.owner:
            return replace(report, warnings=[*report.warnings, texts.TALKS_ARE_PUBLIC])
        if extraction.talks is None or target.owner:
            return report
        keep = partial(
            talks.keep, source=target.source, listed=extraction.talks, today=target.today
        )
        return replace(report, talks=await self._database.write(keep))

    async def recent(
        self, limit: int = 20, offset: int = 0, *, waiting: bool = False
    ) -> list[Batch]:
        """Newest first. With `waiting`, only those that made a draft which is still one."""
        some = [batches.c.id.in_(select(jobs.c.batch).where(WAITING))] if waiting else []
        return await self._batches(*some, limit=limit, offset=offset)

    async def get(self, batch: int) -> Batch:
        for found in await self._batches(batches.c.id == bounded(batch)):
            return found
        raise ToolError(texts.NO_BATCH.format(batch=batch))

    async def is_published(self, batch: int) -> bool:
        """False too of a batch that has been undone."""
        query = select(batches.c.id).filter_by(id=bounded(batch), state="published")
        return bool(await self._database.read(lambda connection: connection.scalar(query)))

    async def findings(self, batch: int) -> Findings:
        return FINDINGS.validate_python((await self._row(batch)).findings or {})

    async def jobs(
        self, batch: int | None = None, *, drafts: bool = False, limit: int = 50, offset: int = 0
    ) -> list[Job]:
        """Those that a batch created, and the drafts that it lists."""
        query = jobs.select().where(self._manages(jobs), jobs.c.status != "discarded")
        if batch is not None:
            its = jobs.c.batch == bounded(batch)
            query = query.where(listed_by(bounded(batch)), its | (jobs.c.status == "draft"))
        if drafts:
            query = query.where(jobs.c.status == "draft")
        page = query.order_by(jobs.c.id).limit(limit).offset(bounded(offset))
        return await self._database.read(lambda c: [job_of(row) for row in c.execute(page)])

    async def drafts(self, batch: int, job_ids: Sequence[int] | None = None) -> Sequence[int]:
        """What publishing the batch, or these jobs of it, would publish."""
        self._must_be_admin()
        if (await self._row(batch)).user_id:
            raise ToolError(texts.NOT_DRAFTS.format(batch=batch))
        waiting = await self._ids(WAITING, listed_by(batch))
        return waiting if job_ids is None else sorted({*waiting} & {*job_ids})

    async def publish(self, batch: int, job_ids: Sequence[int] | None = None) -> int:
        drafts, today = await self.drafts(batch, job_ids), self.today()
        return await self._in_chunks(
            lambda ids, c: publishing.publish(c, ids, today, batch), drafts
        )

    async def effect_of_undoing(self, batch: int) -> undoing.Effect:
        return await self._database.read(
            partial(undoing.effect_of, batch=(await self._row(batch)).id)
        )

    async def undo(self, batch: int) -> int:
        """Delete the jobs that only it lists, restore those it updated, and say how many."""
        step, total = partial(undoing.undo, target=await self._target(batch)), 0
        while (count := await self._database.write(step)) is not None:
            total += count
        return total

    async def known(self, identities: Collection[str]) -> dict[str, bool]:
        """Those of these feeds' ids that a stored job has, and whether it lacks its detail."""
        keys = {repeats.key_of(Posting(identity=each)): each for each in identities}
        twins = select(sightings.c.key).where(sightings.c.key.in_(keys))
        query = _stored(keys, None if self.user.is_admin else self.user.id)
        whole = query.union(twins) if self.user.is_admin else query
        bare = query.where(jobs.c.original.contains(NO_DETAIL), jobs.c.status != "discarded")
        stored, lacking = await self._database.read(
            lambda connection: [set(connection.scalars(each)) for each in (whole, bare)]
        )
        return {keys[key]: key in lacking for key in stored}

    async def _prepared(
        self, target: Target, groups: Groups
    ) -> AsyncGenerator[tuple[Groups, saving.Forms], None]:
        """Slice by slice. The next one is worked out while the caller writes this one."""
        parts = [*_parts(groups, _SLICE), {}]
        forms = asyncio.create_task(self._forms(target, parts[0]))
        try:
            for part, following in pairwise(parts):
                ready = await forms
                forms = asyncio.create_task(self._forms(target, following))
                yield part, ready
        finally:
            forms.cancel()
            await asyncio.gather(forms, return_exceptions=True)

    async def _forms(self, target: Target, groups: Groups) -> saving.Forms:
        """Worked out apart from the transactions, and for many jobs apart from this process."""
        if not groups:
            return {}
        query = _stored(groups, target.owner)
        known = await self._database.read(lambda connection: set(connection.scalars(query)))
        new = {key: group for key, group in groups.items() if key not in known}
        light = len(new) <= _LIGHT_JOBS
        return await in_worker_process(
            saving.forms_of, new, target.source, target.today, light=light, user=self.user.id
        )

    async def _write_slice(
        self, target: Target, groups: Groups, forms: saving.Forms
    ) -> Counter[Outcome]:
        outcomes: Counter[Outcome] = Counter()
        for chunk in _parts(groups, _UNHURRIED_CHUNK if target.watched else CHUNK):
            save = partial(saving.save, target=target, groups=chunk, forms=forms)
            began = time.monotonic()
            outcomes.update(await self._database.write(save))
            if target.watched and len(chunk) >= _UNHURRIED_CHUNK:
                await asyncio.sleep(min((time.monotonic() - began) * _REST, 1))
        return outcomes

    async def _batches(self, *where: Condition, limit: int = 1, offset: int = 0) -> list[Batch]:
        def read(connection: Connection) -> list[Batch]:
            query = select(*batches.c["id", "state", "source", "created_at"])
            query = query.where(self._manages(batches), *where).order_by(batches.c.id.desc())
            rows = connection.execute(query.limit(limit).offset(offset)).all()
            return [counted(connection, row) for row in rows]

        return await self._database.read(read)

    async def _row(self, batch: int) -> Record:
        query = batches.select().where(batches.c.id == bounded(batch), self._manages(batches))
        if row := await self._database.read(lambda connection: connection.execute(query).first()):
            return row
        raise ToolError(texts.NO_BATCH.format(batch=batch))

    async def _target(self, batch: int) -> Target:
        row = await self._row(batch)
        return Target(row.id, row.state, row.user_id, row.source, self.today())


def _stored(keys: Collection[str], owner: str | None) -> Select[str]:
    return select(jobs.c.key).where(jobs.c.key.in_(keys), SEEN_BY_OWNER).params(owner=owner)


def _parts(groups: Groups, most: int) -> Iterator[Groups]:
    part: dict[str, list[Posting]] = {}
    size = 0
    for key, postings in groups.items():
        part[key] = postings
        size += len(postings)
        if size >= most:
            yield part
            part, size = {}, 0
    if part:
        yield part


def _warnings(outcomes: Counter[Outcome]) -> list[str]:
    counts = {texts.KEPT_OUT: outcomes["kept_out"], texts.ASK_TO_PAY: outcomes["asks_to_pay"]}
    return [text.format(count=count) for text, count in counts.items() if count]
