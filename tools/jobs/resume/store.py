"""Every version of the résumé. A rewrite is kept beside its original, and never changes it."""

import time
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Column, Text

from tools.jobs.resume.layout import plain
from tools.store.notes import Note
from tools.store.owned import Owned, Rows
from tools.store.schema import Moment, owned_table
from tools.text import storable

# An addition is something that the user told of themselves later, in their own words.
Kind = Literal["original", "addition", "rewrite"]

KEPT_OF_A_KIND = 30

# The post last compared with the résumé, if the user sent it: it has no id for a rewrite to name.
POST_AT_HAND = Note("post_at_hand", str)

resumes = owned_table(
    "resumes",
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("replaces", Text),
    Column("target", Text),
    Column("accepted_at", Moment),
)


@dataclass(frozen=True)
class Version:
    title: str
    text: str
    replaces: str = ""  # the passage of the original that a rewrite is for; none for a letter
    target: str = ""  # the job that it is for
    accepted_at: float = 0
    id: int = 0


@dataclass(frozen=True)
class Resume:
    """The original and the user's later additions. A rewrite may claim nothing beyond them."""

    title: str = ""
    original: str = ""
    additions: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join([self.original, *self.additions]).strip()


class Resumes(Owned):
    async def current(self) -> Resume:
        return await self.read(resume_in)

    async def versions(self, kind: Kind) -> list[Version]:
        return await self.read(lambda rows: versions_in(rows, kind))


def resume_in(rows: Rows) -> Resume:
    additions = tuple(each.text for each in reversed(versions_in(rows, "addition")))
    original = next(iter(versions_in(rows, "original", 1)), Version("", ""))
    return Resume(original.title, plain(original.text), additions)


def versions_in(rows: Rows, kind: Kind, limit: int | None = None) -> list[Version]:
    """The versions of one kind, newest first."""
    newest = [resumes.c.id.desc()]
    return [
        Version(r.title, r.text, r.replaces or "", r.target or "", r.accepted_at or 0, r.id)
        for r in rows.select(resumes, resumes.c.kind == kind, order_by=newest, limit=limit)
    ]


def keep_version(rows: Rows, kind: Kind, version: Version) -> int:
    """Store a version in place of any copy, and return its id. An accepted copy stays as it is."""
    names = ("title", "text", "replaces", "target")
    texts = {name: storable(getattr(version, name)) for name in names}
    for old in versions_in(rows, kind):
        if all(getattr(old, name) == texts[name] for name in ("text", "replaces", "target")):
            if old.accepted_at:
                return old.id
            rows.delete(resumes, resumes.c.id == old.id)
    kept = rows.insert(resumes, kind=kind, created_at=time.time(), **texts)
    for among in (resumes.c.accepted_at.is_(None), resumes.c.accepted_at.is_not(None)):
        rows.keep_newest(resumes, KEPT_OF_A_KIND, resumes.c.kind == kind, among)
    return kept
