"""The site's drafts and discarded jobs, as the operator goes through them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import takewhile
from typing import Literal

from sqlalchemy import Connection, Text, cast, func, or_, select

from tools.jobs.job import Job
from tools.jobs.keeping import writing
from tools.jobs.keeping.tables import complaints, discards
from tools.jobs.keeping.writing import PUBLIC, listed_by
from tools.jobs.normalise.fees import fee_asked
from tools.jobs.normalise.written import written
from tools.jobs.tables import job_of, jobs
from tools.store.owned import Condition
from tools.text import shortened

KINDS = ("new", "changed", "closed", "fee")  # each job is of one

_ASKS_TO_PAY = jobs.c.id.in_(select(complaints.c.job_id).where(complaints.c.kind == "fee"))
_BLOCKED = jobs.c.id.in_(select(discards.c.job_id).where(discards.c.employer != ""))


@dataclass(frozen=True)
class Item:
    job: Job
    kind: str
    changes: dict[str, tuple[str, str]]  # by field, before and after
    fee: str  # its words that ask the applicant to pay


@dataclass(frozen=True)
class Shelf:
    """The jobs of one status that match a filter. Those that a block keeps out are not shown."""

    status: Literal["draft", "discarded"]
    today: date
    words: str = ""  # each in the company, title, place or source
    kind: str = ""
    batch: int = 0

    def counts(self, connection: Connection) -> dict[str, int]:
        """How many there are of each kind, whichever kind the filter chooses."""
        counted = (func.count().filter(each) for each in self._kinds().values())
        query = select(*counted).select_from(jobs).where(*replace(self, kind="")._where())
        return dict(zip(KINDS, connection.execute(query).one(), strict=True))

    def ids(self, connection: Connection) -> Sequence[int]:
        return connection.scalars(select(jobs.c.id).where(*self._where()).order_by(jobs.c.id)).all()

    def items(self, connection: Connection, ids: Sequence[int]) -> list[Item]:
        kinds = (each.label(f"is_{kind}") for kind, each in self._kinds().items())
        query = select(jobs, *kinds).where(jobs.c.id.in_(ids)).order_by(jobs.c.id)
        rows = connection.execute(query).all()
        replaced = writing.load(connection, jobs.c.id.in_([row.replaces for row in rows]))
        public = {job.id: job for job in replaced}
        items = []
        for row in rows:
            kind = next(each for each in KINDS if row._mapping[f"is_{each}"])
            job = job_of(row)
            items.append(Item(job, kind, _changes(public.get(row.replaces), job), fee_asked(job)))
        return items

    def _kinds(self) -> dict[str, Condition]:
        over = jobs.c.withdrawn | (jobs.c.deadline.is_not(None) & (jobs.c.deadline < self.today))
        new = jobs.c.replaces.is_(None)
        plain = new & ~_ASKS_TO_PAY
        return {
            "new": plain & ~over,
            "changed": ~new & ~_ASKS_TO_PAY,
            "closed": plain & over,
            "fee": _ASKS_TO_PAY,
        }

    def _where(self) -> list[Condition]:
        searched = jobs.c["company", "title", "location", "cities", "source"]
        where: list[Condition] = [PUBLIC, jobs.c.status == self.status, ~_BLOCKED]
        for word in self.words.split()[:5]:
            where.append(or_(*(cast(c, Text).icontains(word, autoescape=True) for c in searched)))
        where += [self._kinds()[self.kind]] if self.kind in KINDS else []
        return [*where, listed_by(self.batch)] if self.batch else where


def _changes(job: Job | None, draft: Job) -> dict[str, tuple[str, str]]:
    """What publishing the draft would do to the public job, whose corrections stand."""
    if job is None:
        return {}
    job_rules = replace(job, corrected=tuple({*job.corrected} - {*draft.corrected}))
    before, after = written(job), written(writing.with_corrections(job_rules, draft))
    return {
        name: _apart(before[name], after[name]) for name in before if before[name] != after[name]
    }


def _apart(before: str, after: str) -> tuple[str, str]:
    """Long texts are shown from a little before where they part."""
    same = sum(
        1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False))
    )
    start = same - 20 if len(before + after) > 160 else 0
    old, new = (shortened(f"…{t[start:]}" if start > 0 else t, 80) for t in (before, after))
    return old, new
