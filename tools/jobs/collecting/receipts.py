"""Receipts for changes that 撤销 cannot take back by itself, since they are not the user's rows."""

from tools.context import ToolContext
from tools.reply import MAX_SENDS_CHARS, Choice, Reply
from tools.undo_log import change_rows


async def final_receipt(
    ctx: ToolContext, text: str, name: str, undo: tuple[str, str] = ("", "")
) -> Reply:
    """`name` is what 撤销 calls the change. `undo` is the label and command that reverse it."""
    choice = Choice(*undo) if 0 < len(undo[1]) <= MAX_SENDS_CHARS else None
    await change_rows(ctx, lambda rows: rows.note_final(name, choice))
    return Reply(text, [choice] if choice else [])
