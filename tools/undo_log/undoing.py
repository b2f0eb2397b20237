"""Offering to take a change back, and doing it."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from tools.context import ToolContext
from tools.errors import ToolError
from tools.reply import Choice, Reply
from tools.store.owned import Rows
from tools.store.schema import metadata
from tools.store.timers import cancel, next_occurrence, timers
from tools.tool import tool
from tools.undo_log import texts
from tools.undo_log.log import Change, UndoableRows, change_rows, token_of


async def receipt(ctx: ToolContext, reply: Reply, name: str = "") -> Reply:
    """The reply, with a button that takes back what this message changed, if it changed anything.

    `name` is what undoing will call the change. By default it is the reply's first line.
    """

    def work(rows: UndoableRows) -> bool:
        headline = reply.text.partition("\n")[0].removeprefix(texts.DONE_MARK).rstrip("。：")
        rows.name_change(name or headline)
        return rows.has_changed()

    if not await change_rows(ctx, work):
        return reply
    return replace(reply, choices=(*reply.choices, _button(texts.UNDO, ctx.message.id)))


@tool(max_calls=1)
async def undo(ctx: ToolContext) -> Reply:
    """撤销最近一项改动。"""
    return await undo_command(ctx, "")


async def undo_command(ctx: ToolContext, token: str) -> Reply:
    """`/undo` takes back the last change. A button's `/undo TOKEN` takes back its own, or none."""
    return await change_rows(ctx, lambda rows: _undo(rows, token))


def _undo(rows: UndoableRows, token: str) -> Reply:
    if answer := rows.answer_to_undo():
        return Reply(answer)
    recent = rows.recent_changes()
    place = next((n for n, each in enumerate(recent) if token in ("", each.token)), None)
    if place is None:
        raise ToolError(texts.GONE if token else texts.NOTHING)
    change = recent[place]
    if change.is_final:
        return _cannot_undo(change, recent[place + 1 :])
    concerned = _concerned(rows, change)
    for later in recent[:place]:
        if concerned & _concerned(rows, later):
            refusal = texts.BUILT_ON.format(what=_named(change), later=_named(later))
            return Reply(refusal, [_button(texts.UNDO_THAT, later.message_id)])
    answer = texts.UNDONE.format(what=_named(change))
    _restore(rows, change)
    if lapsed := _resume(rows.unrecorded(), change.ids_in(timers), rows.now):
        answer += texts.LAPSED.format(count=lapsed)
    rows.note_undone(change, answer)
    return Reply(answer)


def _cannot_undo(change: Change, earlier: list[Change]) -> Reply:
    if choices := change.undone_by:
        text = texts.ELSEWHERE.format(what=_named(change), label=choices[0].label)
    else:
        text = texts.FINAL.format(what=_named(change))
    if before := next((each for each in earlier if not each.is_final), None):
        text += texts.EARLIER.format(what=_named(before))
        choices.append(_button(texts.UNDO_THAT, before.message_id))
    return Reply(text, choices)


def _concerned(rows: Rows, change: Change) -> set[tuple[str, int | str]]:
    """The rows that it wrote, and those that they refer to: `timer_id` names a row of `timers`."""
    found: set[tuple[str, int | str]] = set()
    for write in (each for each in change.writes if each.table in metadata.tables):
        row = rows.get(table := metadata.tables[write.table], write.row_id)
        found.add((write.table, write.row_id))
        for values in filter(None, [write.before, row._asdict() if row else None]):
            if (columns := table.info.get("identified_by")) is not None:
                found.add((write.table, str([values.get(name) for name in columns])))
            for name, value in values.items():
                if name.endswith("_id") and isinstance(value, int):
                    found.add((f"{name.removesuffix('_id')}s", value))
    return found


def _restore(undoable: UndoableRows, change: Change) -> None:
    """Put the old rows back. A timer of a chat that has since been unlinked comes to this one."""
    rows, sessions = undoable.unrecorded(), metadata.tables["sessions"]
    chats = {row.id for row in rows.select(sessions, columns=[sessions.c.id])}
    for write in change.writes:
        table = metadata.tables[write.table]
        rows.delete(table, table.c.id == write.row_id)
        if before := write.before:
            if "session_id" in before and before["session_id"] not in chats:
                before = before | {"session_id": undoable.session_id}
            rows.insert(table, **before)


def _resume(rows: Rows, restored: Collection[int], now: datetime) -> int:
    """Move on the timers whose time passed meanwhile. Returns how many have no time left."""
    lapsed = []
    for row in rows.select(timers, timers.c.id.in_(restored), timers.c.due_at <= now.timestamp()):
        start = datetime.fromtimestamp(row.due_at, ZoneInfo(row.timezone))
        if row.repeat and (following := next_occurrence(row.repeat, start, now)):
            rows.update(timers, timers.c.id == row.id, due_at=following.timestamp())
        else:
            lapsed.append(row.id)
    cancel(rows, *lapsed)
    return len(lapsed)


def _named(change: Change) -> str:
    return "、".join(map(texts.QUOTED.format, change.names))


def _button(label: str, message_id: str) -> Choice:
    return Choice(label, f"/undo {token_of(message_id)}")
