"""The searches that a conversation has in mind. A choice names one, so an old tap is safe."""

import hashlib
import re
from dataclasses import dataclass, replace

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Barred
from tools.jobs.search import texts
from tools.store.notes import Note, Notepad, Notes

MAX_SEEN = 500
KEPT_SEARCHES = 12
HANDLE = re.compile("#s[0-9a-f]{6}")


@dataclass(frozen=True)
class Trail:
    """A search, and the jobs that it has shown."""

    criteria: Criteria
    earlier: tuple[int, ...] = ()
    page: tuple[int, ...] = ()
    message_id: str = ""  # for which the page was made
    barred: Barred = "hide"
    key: str = ""  # of the page's reply
    before: tuple["Trail", ...] = ()  # the other searches, the latest first

    @property
    def handle(self) -> str:
        """What a choice calls this search. Equal searches have the same handle."""
        described = f"{self.criteria!r}{self.barred}".encode(errors="replace")
        return f"#s{hashlib.sha256(described).hexdigest()[:6]}"

    def is_same_search(self, other: "Trail") -> bool:
        return (self.criteria, self.barred) == (other.criteria, other.barred)

    def seen_before(self, ctx: ToolContext) -> tuple[int, ...]:
        """After a crash, show the same page again."""
        is_rerun = self.earlier and self.message_id == ctx.message.id
        return self.earlier if is_rerun else self.earlier + self.page


_TRAIL = Note("search", Trail, sparse=True)


async def last_search(ctx: ToolContext) -> Trail | None:
    return await ctx.mine(Notes).consult(last_search_in)


def last_search_in(pad: Notepad) -> Trail | None:
    return pad.get(_TRAIL)


async def recent_searches(ctx: ToolContext) -> list[Trail]:
    """The latest first."""
    return _unfolded(await last_search(ctx))


async def search_named(ctx: ToolContext, handle: str = "") -> Trail:
    """The search that a choice names or, with no name, the last one."""
    for trail in await recent_searches(ctx):
        if handle in ("", trail.handle):
            return trail
    raise ToolError(texts.FORGOTTEN if handle else texts.NOTHING_TO_CONTINUE)


async def remember(ctx: ToolContext, trail: Trail) -> None:
    await ctx.mine(Notes).edit(lambda pad: note_search(pad, trail))


def note_search(pad: Notepad, trail: Trail) -> None:
    others = [each for each in _unfolded(pad.get(_TRAIL)) if not each.is_same_search(trail)]
    pad.put(_TRAIL, replace(trail, before=tuple(others[: KEPT_SEARCHES - 1])))


async def describe_search(ctx: ToolContext) -> str | None:
    trail = await last_search(ctx)
    return texts.LAST_SEARCH.format(trail.criteria, trail.barred) if trail else None


def _unfolded(last: Trail | None) -> list[Trail]:
    return [replace(last, before=()), *last.before] if last else []
