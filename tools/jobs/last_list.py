"""The list last shown in a conversation, through which every agent resolves "the second one".

A model sees and passes positions only. Row ids stay on this side, so it cannot mix the two up.
"""

import asyncio
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal
from weakref import WeakValueDictionary

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs import texts
from tools.jobs.catalogue import Catalogue
from tools.jobs.job import Job
from tools.store.notes import Note, Notes
from tools.text import NUMERALS, shortened

Kind = Literal["job", "application", "event", "reminder", "subscription"]
Position = Annotated[int | None, "最近一份列表里的序号：“第二个”“2号”都是 2"]

_NUMBER = rf"(\d{{1,2}}|[{NUMERALS}])"
_MENTION = re.compile(
    rf"第\s*{_NUMBER}(?![\d{NUMERALS}轮批次天周年页段志])|(?<![\d{NUMERALS}月]){_NUMBER}\s*号"
)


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
    shown = await _last(ctx)
    if shown.message_id != ctx.message.id:
        shown = _Shown(ctx.message.id, replaced=shown.entries)
    listed = tuple(dict.fromkeys([*shown.entries, *entries]))
    focus = listed[0] if len(listed) == 1 else None
    await ctx.mine(Notes).put(_SHOWN, replace(shown, entries=listed, focus=focus))
    return [listed.index(entry) + 1 for entry in entries]


async def numbered(ctx: ToolContext, entries: Sequence[Entry], lines: Sequence[str]) -> list[str]:
    """Show the entries, and put each one's position before its line."""
    return [f"{n}. {line}" for n, line in zip(await show(ctx, entries), lines, strict=True)]


async def pick(ctx: ToolContext, position: int | None, *kinds: Kind) -> Entry:
    """The entry at `position`, or with None the one last picked. It is of `kinds`, if given."""
    shown = await _last(ctx)
    entries = shown.entries
    if shown.message_id == ctx.message.id and position in positions_in(ctx.message.text):
        # They hardly mean a list that they have yet to see, unless the other has no such thing.
        fits = any(not kinds or entry.kind in kinds for entry in shown.replaced)
        entries = shown.replaced if fits else entries
    if not entries:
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


async def pick_job(ctx: ToolContext, position: int | None) -> Job:
    """The job at `position`, or the one that the application there was made to."""
    entry = await pick(ctx, position)
    job = await ctx.mine(Catalogue).find(entry.job_id) if entry.job_id else None
    if job is None:
        kind = texts.KINDS[entry.kind]
        raise ToolError(texts.NOT_IN_CATALOGUE.format(label=entry.label, kind=kind))
    return job


async def describe_shown(ctx: ToolContext) -> str | None:
    """For a briefing: the list may come from a command or a digest that the model never saw."""
    entries = (await _last(ctx)).entries
    return texts.LAST_SHOWN.format(entries=_recited(entries)) if entries else None


def positions_in(text: str) -> list[int]:
    """The positions that a message names, as in 第二个 and 3号."""
    found = (a or b for a, b in _MENTION.findall(unicodedata.normalize("NFKC", text)))
    return [NUMERALS.find(number) + 1 or int(number) for number in found]


async def _last(ctx: ToolContext) -> _Shown:
    return await ctx.mine(Notes).get(_SHOWN) or _Shown()


def _recited(entries: Sequence[Entry]) -> str:
    return "；".join(
        f"{position}. [{texts.KINDS[entry.kind]}] {entry.label}"
        for position, entry in enumerate(entries, 1)
    )
