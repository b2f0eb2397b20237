"""The writes of one batch. Each method is one short transaction, so chats go on in between."""

import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import Connection, func, or_, select

from tools.errors import ToolError
from tools.jobs.finding.storing import stored
from tools.jobs.importing import repeats, texts
from tools.jobs.job import Job, Posting, Status
from tools.jobs.tables import batches, job_of, job_text, jobs, revisions
from tools.store.database import serialise
from tools.store.owned import Condition

State = Literal["private", "draft", "published"]
Outcome = Literal["created", "updated", "duplicate"]

CHUNK = 250
_POSTING = TypeAdapter(Posting)


@dataclass(frozen=True)
class Writer:
    batch: int
    state: State
    owner: str | None
    source: str
    today: date

    def store(
        self, connection: Connection, groups: Mapping[str, list[Posting]]
    ) -> Counter[Outcome]:
        self._enter(connection)
        held: defaultdict[str, list[Job]] = defaultdict(list)
        known = jobs.select().where(jobs.c.key.in_(groups), self._sees()).order_by(jobs.c.id)
        for row in connection.execute(known):
            held[row.key].append(job_of(row))

        outcomes: Counter[Outcome] = Counter()
        added: list[tuple[str, Posting, int | None]] = []
        for key, postings in groups.items():
            for posting, job in repeats.paired(postings, held[key]):
                if job is None:
                    added.append((key, posting, None))
                    outcomes["created"] += 1
                elif not repeats.is_news(posting, job):
                    # A batch meets its own rows when it is taken up again after a crash.
                    outcomes["created" if job.batch == self.batch else "duplicate"] += 1
                elif self._may_change(job):
                    self._revise(connection, job, repeats.updated(job, posting))
                    outcomes["updated"] += 1
                else:
                    is_draft = self.state == "draft"
                    added.append((key, repeats.updated(job, posting), job.id if is_draft else None))
                    outcomes["updated" if is_draft else "created"] += 1
        self._add(connection, added)
        return outcomes

    def publish(self, connection: Connection, which: Condition) -> int:
        """Publish a chunk of drafts, and say how many."""
        self._enter(connection)
        waiting = jobs.select().where(jobs.c.batch == self.batch, jobs.c.status == "draft", which)
        drafts = connection.execute(waiting.order_by(jobs.c.id).limit(CHUNK)).all()
        alike = jobs.select().where(jobs.c.key.in_({row.key for row in drafts}), self._sees())
        public = {row.id: row for row in connection.execute(alike)}
        twins = {(row.key, row.original): row for row in public.values() if row.original}
        by_status: defaultdict[Status | None, list[int]] = defaultdict(list)
        for row in drafts:
            draft = job_of(row)
            if job := public.get(row.replaces) or twins.get((row.key, row.original)):
                self._revise(connection, job_of(job), draft)
            by_status[None if job else draft.status_on(self.today)].append(row.id)
        connection.execute(jobs.delete().where(jobs.c.id.in_(by_status.pop(None, []))))
        for status, ids in by_status.items():
            listed = {"status": status, "listed_at": time.time(), "replaces": None}
            connection.execute(jobs.update().where(jobs.c.id.in_(ids)).values(listed))
        return len(drafts)

    def undo(self, connection: Connection) -> int:
        """Take back a chunk of the batch, and say how many jobs. With none left, drop the batch."""
        self._enter(connection)
        own = select(jobs.c.id).where(jobs.c.batch == self.batch).limit(CHUNK)
        if undone := delete(connection, connection.scalars(own).all()) or self._restore(connection):
            return undone
        connection.execute(batches.delete().where(batches.c.id == self.batch))
        return 0

    def _enter(self, connection: Connection) -> None:
        serialise(connection, "jobs")  # or two imports would both create a job
        if not connection.scalar(select(batches.c.id).where(batches.c.id == self.batch)):
            raise ToolError(texts.NO_BATCH.format(batch=self.batch))

    def _sees(self) -> Condition:
        public = jobs.c.user_id.is_(None)
        if self.state == "draft":
            return public
        listed = public & (jobs.c.status != "draft")
        return or_(listed, jobs.c.user_id == self.owner) if self.owner else listed

    def _may_change(self, job: Job) -> bool:
        return {"private": job.private, "draft": job.status == "draft"}.get(self.state, True)

    def _add(self, connection: Connection, added: list[tuple[str, Posting, int | None]]) -> None:
        if not added:
            return
        origin = {"user_id": self.owner, "batch": self.batch, "source": self.source}
        now = time.time()
        forms = [stored(posting, self.source, self.today) for _, posting, _ in added]
        rows = [
            form.columns
            | origin
            | {"key": key, "replaces": replaces, "listed_at": now}
            | {"status": "draft" if self.state == "draft" else posting.status_on(self.today)}
            for form, (key, posting, replaces) in zip(forms, added, strict=True)
        ]
        connection.execute(jobs.insert(), rows)
        newest = select(jobs.c.id).where(jobs.c.batch == self.batch).order_by(jobs.c.id.desc())
        ids = reversed(connection.scalars(newest.limit(len(rows))).all())
        job_text.put(connection, {at: form.entry for at, form in zip(ids, forms, strict=True)})

    def _revise(self, connection: Connection, job: Job, posting: Posting) -> None:
        before = _POSTING.dump_python(job, mode="json")
        revision = {"user_id": self.owner, "batch": self.batch, "job_id": job.id, "posting": before}
        connection.execute(revisions.insert(), revision)
        rewrite(connection, job, posting, self.today)

    def _restore(self, connection: Connection) -> int:
        own = revisions.select().where(revisions.c.batch == self.batch)
        made = connection.execute(own.order_by(revisions.c.id.desc()).limit(CHUNK)).all()
        for revision in made:
            since = (revisions.c.job_id == revision.job_id) & (revisions.c.id > revision.id)
            if later := connection.scalar(select(func.min(revisions.c.id)).where(since)):
                # A later batch has the last word. Undoing that one goes back to before both.
                handed_on = revisions.update().values(posting=revision.posting)
                connection.execute(handed_on.where(revisions.c.id == later))
            elif row := connection.execute(
                jobs.select().where(jobs.c.id == revision.job_id)
            ).first():
                before = _POSTING.validate_python(revision.posting)
                rewrite(connection, job_of(row), before, self.today)
            connection.execute(revisions.delete().where(revisions.c.id == revision.id))
        return len(made)


def rewrite(connection: Connection, job: Job, posting: Posting, today: date) -> None:
    status = "draft" if job.status == "draft" else posting.status_on(today)
    form = stored(posting, job.source, job.listed_on())
    values = form.columns | {"status": status}
    connection.execute(jobs.update().where(jobs.c.id == job.id), values)
    job_text.put(connection, {job.id: form.entry})


def delete(connection: Connection, ids: Sequence[int]) -> int:
    connection.execute(revisions.delete().where(revisions.c.job_id.in_(ids)))
    return connection.execute(jobs.delete().where(jobs.c.id.in_(ids))).rowcount
