"""Applications, events and reminders as the items of a list, each with a handle such as `#e12`."""

import re
from collections.abc import Sequence

from tools.context import ToolContext
from tools.jobs.last_list import Entry, numbered
from tools.jobs.tracker import applications, events, texts
from tools.jobs.tracker.application import SAVED, Application
from tools.jobs.tracker.event import Event
from tools.reminders import store as reminders
from tools.reminders.store import Reminder
from tools.reply import Choice
from tools.store.notes import Note, Notes
from tools.text import shortened
from tools.undo_log import UndoableRows, read_rows

Plan = Event | Reminder
Item = Application | Plan

_LISTED_FOR = Note("listed_for", str)  # a message's id
_HANDLE = re.compile(r"#([aer])([0-9]{1,18})")


def plans(rows: UndoableRows) -> list[Plan]:
    """Events that are not over and reminders that stand alone, soonest first."""
    both: list[Plan] = [*events.ahead(rows), *reminders.pending(rows)]
    return sorted(both, key=lambda plan: plan.when.start)


def handle_of(item: Item) -> str:
    return f"#r{item.id}" if isinstance(item, Reminder) else item.handle


def name_of(item: Item) -> str:
    if isinstance(item, Application):
        return str(item.post)
    return item.title if isinstance(item, Event) else item.text


async def item_with(ctx: ToolContext, handle: str) -> Item | None:
    """The item that `#a12`, `#e12` or `#r12` names. None for any other word."""
    if not (found := _HANDLE.fullmatch(handle)):
        return None

    def get(rows: UndoableRows) -> Item:
        if found[1] == "a":
            return applications.get(rows, int(found[2]))
        return (events.get if found[1] == "e" else reminders.find)(rows, int(found[2]))

    return await read_rows(ctx, get)


async def numbered_items(
    ctx: ToolContext, items: Sequence[Item], lines: Sequence[str]
) -> list[str]:
    """Number the lines of a list that the user is shown, and note that this message has one."""
    if items:
        await ctx.mine(Notes).put(_LISTED_FOR, ctx.message.id)
    return await numbered(ctx, [entry_of(item) for item in items], lines)


async def has_listed(ctx: ToolContext) -> bool:
    """Whether the answer to this message already holds such a list."""
    return await ctx.mine(Notes).get(_LISTED_FOR) == ctx.message.id


def choice_for(item: Item, line: str) -> Choice:
    """The button for an item of a list. `line` is the item's numbered line."""
    position = position_in(line)
    if not isinstance(item, Application):
        return Choice(texts.CHANGE.format(position), f"/plan {handle_of(item)}")
    if item.stage == SAVED:
        return Choice(texts.APPLIED + position, f"/applied {item.handle}")
    return Choice(texts.DETAILS.format(position), f"/progress {item.handle}")


def position_in(line: str) -> str:
    return line.partition(".")[0]


def entry_of(item: Item) -> Entry:
    label = shortened(name_of(item), 40)
    if isinstance(item, Application):
        return Entry("application", item.id, label, item.post.job_id)
    return Entry("event" if isinstance(item, Event) else "reminder", item.id, label)
