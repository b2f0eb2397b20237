"""The list last shown in a conversation, through which every agent resolves "the second one".

A bare number is a position in that list. An id, which a choice sends, is written `#123`.
"""

import asyncio
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal
from weakref import WeakValueDictionary

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs import texts
from tools.jobs.catalogue import Catalogue
from tools.jobs.job import Job
from tools.store.notes import Note, Notepad, Notes
from tools.text import shortened

Kind = Literal["job", "application", "event", "reminder", "subscription"]
Position = Annotated[int | None, "最近列表里的序号"]
JobId = Annotated[int | None, "岗位的 #编号，可代替序号"]

_REFERENCE = re.compile(r"(#?) ?(\d{1,18})")


@dataclass(frozen=True)
class Entry:
    kind: Kind
    id: int  # in the table of its kind
    label: str
    job_id: int | None = None  # the catalogue's job that it is, or is about

    @classmethod
    def of(cls, job: Job) -> "Entry":
        return cls("job", job.id, shortened(f"{job.company} {job.title}".strip(), 40), job.id)


@dataclass(frozen=True)
class _Shown:
    message_id: str = ""
    entries: tuple[Entry, ...] = ()
    replaced: tuple[Entry, ...] = ()  # what the user had before them as they wrote that message
    focus: Entry | None = None  # what "this one" means


_SHOWN = Note("shown", _Shown)
_queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()  # by session


def one_at_a_time(ctx: ToolContext) -> asyncio.Lock:
    """For a tool that only reads and shows a list: such calls of one step run together."""
    return _queues.setdefault(ctx.session.id, asyncio.Lock())


async def show(ctx: ToolContext, entries: Sequence[Entry]) -> list[int]:
    """Make these the list last shown, and return the position to print before each.

    Lists made for one message are numbered as one, since they reach the user in one answer.
    An empty list changes nothing. The calling tool needs `writes=True` or `one_at_a_time`.
    """
    if not entries:
        return []
    return await ctx.mine(Notes).edit(lambda pad: note_shown(pad, ctx.message.id, entries))


def note_shown(pad: Notepad, message_id: str, entries: Sequence[Entry]) -> list[int]:
    """`show`, within a write of other notes."""
    if not entries:
        return []
    shown = pad.get(_SHOWN) or _Shown()
    if shown.message_id != message_id:
        shown = _Shown(message_id, replaced=shown.entries)
    listed = tuple(dict.fromkeys([*shown.entries, *entries]))
    pad.put(_SHOWN, replace(shown, entries=listed, focus=listed[0] if len(listed) == 1 else None))
    return [listed.index(entry) + 1 for entry in entries]


async def withdraw(ctx: ToolContext, job_ids: Collection[int]) -> None:
    """Free the positions of jobs that this turn listed in a reply which another replaces."""
    shown = await _last(ctx)
    if shown.message_id == ctx.message.id:
        kept = tuple(e for e in shown.entries if e.kind != "job" or e.id not in job_ids)
        await ctx.mine(Notes).put(_SHOWN, replace(shown, entries=kept, focus=None))


async def numbered(ctx: ToolContext, entries: Sequence[Entry], lines: Sequence[str]) -> list[str]:
    """Show the entries, and put each one's position before its line."""
    return [f"{n}. {line}" for n, line in zip(await show(ctx, entries), lines, strict=True)]


async def pick(ctx: ToolContext, position: int | None, *kinds: Kind) -> Entry:
    """The entry at `position`, or with None the one last picked. It is of `kinds`, if given.

    A list of other things, made in this very turn, does not hide the one that the user saw.
    """
    shown = await _last(ctx)
    entries = shown.entries
    if shown.message_id == ctx.message.id and kinds and not _has(entries, kinds):
        entries = shown.replaced if _has(shown.replaced, kinds) else entries
    if not (entries or shown.focus):
        raise ToolError(texts.NOTHING_SHOWN)
    if position is None and shown.focus:
        entry = shown.focus
    elif position is not None and 1 <= position <= len(entries):
        entry = entries[position - 1]
    else:
        raise ToolError(texts.WHICH_POSITION.format(entries=_recited(entries)))
    if kinds and entry.kind not in kinds:
        wanted = "或".join(texts.KINDS[kind] for kind in kinds)
        kind = texts.KINDS[entry.kind]
        raise ToolError(texts.WRONG_KIND.format(label=entry.label, kind=kind, wanted=wanted))
    if entry != shown.focus:
        await ctx.mine(Notes).put(_SHOWN, replace(shown, focus=entry))
    return entry


async def pick_job(ctx: ToolContext, position: int | None, job_id: int | None = None) -> Job:
    """The job with this id, the one at `position`, or the one that an application there is for."""
    if job_id:
        if (job := await ctx.mine(Catalogue).find(job_id)) is None:
            raise ToolError(texts.NO_SUCH_JOB.format(handle(job_id)))
        await ctx.mine(Notes).put(_SHOWN, replace(await _last(ctx), focus=Entry.of(job)))
        return job
    entry = await pick(ctx, position)
    job = await ctx.mine(Catalogue).find(entry.job_id) if entry.job_id else None
    if job is None:
        kind = texts.KINDS[entry.kind]
        raise ToolError(texts.NOT_IN_CATALOGUE.format(label=entry.label, kind=kind))
    return job


async def job_named(ctx: ToolContext, argument: str) -> Job:
    """For a command: `#123` is an id, `2` a position, and nothing the job last picked."""
    position, job_id = reference(argument)
    return await pick_job(ctx, position, job_id)


def reference(argument: str) -> tuple[int | None, int | None]:
    """The position or the id that a command's argument gives."""
    if not (argument := unicodedata.normalize("NFKC", argument).strip()):
        return None, None
    if not (found := _REFERENCE.fullmatch(argument)) or not int(found[2]):
        raise ToolError(texts.NO_REFERENCE)
    return (None, int(found[2])) if found[1] else (int(found[2]), None)


def handle(row_id: int) -> str:
    """How a choice names a row, so that an old tap still means the same one."""
    return f"#{row_id}"


async def describe_shown(ctx: ToolContext) -> str | None:
    """For a briefing: the list may come from a command or a digest that the model never saw."""
    shown = await _last(ctx)
    lines = [texts.LAST_SHOWN.format(_recited(shown.entries, ids=True))] if shown.entries else []
    if shown.focus and (shown.focus,) != shown.entries:
        lines.append(texts.IN_FOCUS.format(_named(shown.focus, ids=True)))
    return "\n".join(lines) or None


async def _last(ctx: ToolContext) -> _Shown:
    return await ctx.mine(Notes).get(_SHOWN) or _Shown()


def _has(entries: Sequence[Entry], kinds: Sequence[Kind]) -> bool:
    return any(entry.kind in kinds for entry in entries)


def _recited(entries: Sequence[Entry], *, ids: bool = False) -> str:
    return "；".join(f"{n}. {_named(entry, ids=ids)}" for n, entry in enumerate(entries, 1))


def _named(entry: Entry, *, ids: bool) -> str:
    job = handle(entry.job_id) if ids and entry.job_id else ""
    return f"[{texts.KINDS[entry.kind]}{job}] {entry.label}"
