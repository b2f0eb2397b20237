"""Saving what a source lists. Each chunk is one short transaction, so chats go on in between."""

import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from sqlalchemy import Connection, bindparam, select

from tools.errors import ToolError
from tools.jobs.importing import repeats
from tools.jobs.job import Job, Posting
from tools.jobs.keeping import presence, texts, writing
from tools.jobs.keeping.publishing import publish
from tools.jobs.keeping.tables import discards, listings
from tools.jobs.keeping.writing import SEEN_BY_OWNER, Form
from tools.jobs.normalise.names import bare_employer
from tools.jobs.tables import batches, blocks, job_of, jobs

State = Literal["private", "draft", "published"]
Outcome = Literal["created", "updated", "duplicate", "kept_out", "asks_to_pay"]
Groups = Mapping[str, list[Posting]]  # the different jobs under each key
Forms = Mapping[str, list[Form]]

_HELD = (
    jobs.select()
    .where(jobs.c.key.in_(bindparam("keys", expanding=True)), SEEN_BY_OWNER)
    .order_by(jobs.c.id)
)
_BATCH = select(batches.c.id).where(batches.c.id == bindparam("batch"))
_BLOCKED = select(blocks.c.employer)


@dataclass(frozen=True)
class Target:
    """The batch that is saved into."""

    batch: int
    state: State
    owner: str | None
    source: str
    today: date
    afresh: bool = False  # the rows were misread before, so nothing of that reading is kept
    watched: bool = False

    def enter(self, connection: Connection) -> None:
        writing.take_turn(connection)
        if not connection.scalar(_BATCH, {"batch": self.batch}):
            raise ToolError(texts.NO_BATCH.format(batch=self.batch))


@dataclass(frozen=True)
class _New:
    key: str
    posting: Posting
    form: Form
    replaces: int | None = None


def forms_of(groups: Groups, source: str, today: date) -> Forms:
    return {key: [Form.of(each, source, today) for each in group] for key, group in groups.items()}


def save(connection: Connection, target: Target, groups: Groups, forms: Forms) -> Counter[Outcome]:
    """`forms` are those worked out beforehand, for the keys that looked new."""
    target.enter(connection)
    chunk = _Chunk(connection, target)
    chunk.take(groups, forms)
    return chunk.outcomes


@dataclass
class _Chunk:
    connection: Connection
    target: Target
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    _new: list[_New] = field(default_factory=list)
    _met: dict[int, Job] = field(default_factory=dict)  # stored jobs that the chunk lists
    _seen: list[presence.Seen] = field(default_factory=list)
    _changes: dict[int, Job] = field(default_factory=dict)  # drafts, by the job that they update

    def take(self, groups: Groups, forms: Forms) -> None:
        held = self._held(groups)
        strangers: list[_New] = []
        for key, postings in groups.items():
            for place, (posting, job) in enumerate(repeats.paired(postings, held[key])):
                if job:
                    self._meet(key, posting, job)
                else:
                    form = forms[key][place] if key in forms else self._form(posting)
                    strangers.append(_New(key, posting, form))
        self._admit(strangers)
        self._add()
        self._list()

    def _held(self, groups: Groups) -> defaultdict[str, list[Job]]:
        held: defaultdict[str, list[Job]] = defaultdict(list)
        asked = {"keys": list(groups), "owner": self.target.owner}
        for row in self.connection.execute(_HELD, asked):
            if row.replaces:
                self._changes[row.replaces] = job_of(row)
            else:
                held[row.key].append(job_of(row))
        return held

    def _meet(self, key: str, posting: Posting, job: Job) -> None:
        self._note(key, posting, job)
        if job.status == "discarded":
            self.outcomes["kept_out"] += 1
            return
        job = self._reopened(job, posting)
        news, change = self._news(posting, job), self._changes.get(job.id)
        if change and news and change.status == "discarded" and not self._news(posting, change):
            self.outcomes["kept_out"] += 1
            return
        is_retracted = change and news is None and change.source == self.target.source
        if change and (is_retracted or (news and self.target.state == "published")):
            writing.delete(self.connection, [change.id])
        if news is None:
            # A batch meets its own rows when it is taken up again after a crash.
            self.outcomes["created" if job.batch == self.target.batch else "duplicate"] += 1
        elif self._may_change(job):
            self._revise(job, news)
        elif self.target.owner:  # a user's own version of a public job
            self._new.append(_New(key, news, self._form(news)))
            self.outcomes["created"] += 1
        else:
            self._propose(_New(key, news, self._form(news), job.id), posting, change)

    def _reopened(self, job: Job, posting: Posting) -> Job:
        """An old file that lists a job says less than the source that has since dropped it."""
        if job.withdrawn and self.target.watched and not posting.withdrawn:
            return presence.reopened_if_back(self.connection, job, self.target.today)
        return job

    def _propose(self, new: _New, posting: Posting, change: Job | None) -> None:
        """A public job has at most one draft of a change."""
        if change and self._news(posting, change) is None:
            self._met[change.id] = change
            self.outcomes["duplicate"] += 1
        elif change and change.status == "draft":
            self._met[change.id] = change
            self._revise(change, repeats.updated(change, posting))
        else:
            writing.delete(self.connection, [change.id] if change else [])
            self._new.append(new)
            self.outcomes["updated"] += 1

    def _news(self, posting: Posting, job: Job) -> Posting | None:
        """The job as the row would leave it, unless that is as it stands."""
        is_struck = posting.withdrawn and not job.withdrawn  # which changes no word of it
        if repeats.reads_the_same(posting, job) and not (self.target.afresh or is_struck):
            return None
        merged = posting if self.target.afresh else repeats.updated(job, posting)
        merged = writing.with_corrections(job, merged)
        return merged if repeats.differs(merged, job) else None

    def _may_change(self, job: Job) -> bool:
        allowed = {"private": job.private, "draft": job.status == "draft"}
        return allowed.get(self.target.state, True)

    def _revise(self, job: Job, posting: Posting) -> None:
        by = {"batch": self.target.batch, "user_id": self.target.owner}
        writing.revise(self.connection, job, posting, self.target.today, **by)
        self.outcomes["updated"] += 1

    def _admit(self, strangers: Sequence[_New]) -> None:
        """Those that another source has listed under other names are not new."""
        asked = [(each.key, each.form.likeness, each.posting) for each in strangers]
        twins = presence.twins(self.connection, self.target.source, asked, self.target.owner)
        for place, new in enumerate(strangers):
            if job := twins.get(place):
                self._note(new.key, new.posting, self._reopened(job, new.posting))
                self.outcomes["kept_out" if job.status == "discarded" else "duplicate"] += 1
            else:
                self._new.append(new)
                self.outcomes["created"] += 1

    def _note(self, key: str, posting: Posting, job: Job) -> None:
        if job.private == bool(self.target.owner):
            self._met[job.id] = job
            self._seen.append(presence.Seen(job.id, key, repeats.likeness_of(posting)))

    def _add(self) -> None:
        if not self._new:
            return
        target, is_draft = self.target, self.target.state == "draft"
        blocked = () if target.owner else set(self.connection.scalars(_BLOCKED))
        employers = [bare_employer(new.posting.company) if blocked else "" for new in self._new]
        barred = [employer in blocked for employer in employers]
        origin = {
            "user_id": target.owner,
            "batch": target.batch,
            "source": target.source,
            "listed_at": time.time(),
        }
        rows = [
            origin | {"key": new.key, "replaces": new.replaces, "status": self._status(new, out)}
            for new, out in zip(self._new, barred, strict=True)
        ]
        ids = writing.insert(self.connection, rows, [new.form for new in self._new])
        added = list(zip(ids, self._new, employers, barred, strict=True))
        if kept_out := [{"job_id": at, "employer": name} for at, _, name, out in added if out]:
            self.connection.execute(discards.insert().values(was_draft=is_draft), kept_out)
            self.outcomes.update({"created": -len(kept_out), "kept_out": len(kept_out)})
        fees = {at: new.form.fee for at, new, _, out in added if new.form.fee and not out}
        self.outcomes["asks_to_pay"] += len(fees)
        writing.flag_fees(self.connection, {} if target.owner else fees)
        self._seen += (
            presence.Seen(at, new.key, new.form.likeness)
            for at, new, *_ in added
            if not new.replaces
        )

    def _status(self, new: _New, blocked: bool) -> str:
        if blocked:
            return "discarded"
        return "draft" if self.target.state == "draft" else new.posting.status_on(self.target.today)

    def _list(self) -> None:
        target = self.target
        if not target.owner:
            presence.note(self.connection, target.source, self._seen)
        met = [job for job in self._met.values() if job.status != "discarded"]
        if others := [job.id for job in met if job.batch != target.batch]:
            again = listings.c.job_id.in_(others), listings.c.batch == target.batch
            self.connection.execute(listings.delete().where(*again))
            by = listings.insert().values(batch=target.batch, user_id=target.owner)
            self.connection.execute(by, [{"job_id": each} for each in others])
        if target.state == "published" and (drafts := [j.id for j in met if j.status == "draft"]):
            publish(self.connection, drafts, target.today, target.batch)

    def _form(self, posting: Posting) -> Form:
        return Form.of(posting, self.target.source, self.target.today)
