"""Setting, listing, moving and cancelling reminders, for an agent whose model tells of it."""

from typing import Annotated

from pydantic import StringConstraints

from tools.context import ToolContext
from tools.errors import ToolError
from tools.reminders import store, texts
from tools.tool import tool
from tools.undo_log import change_rows, read_rows
from tools.when import upcoming

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
NewTime = Annotated[str, "新的时间，照抄原话：“四点”“周六”“推迟半小时”。没说的部分沿用原来的"]


@tool(max_calls=6)
async def set_reminder(
    ctx: ToolContext,
    text: Annotated[Words, "到时发给用户的话，如“给 HR 回邮件”"],
    when: Annotated[str, "照抄原话，不要自己换算：“明早九点”“半小时后”“每周一三五晚上八点”"],
) -> list[str]:
    """到点给用户发一条提醒，一次性的或重复的。把返回的日期、星期和注意事项告诉用户。"""
    time = upcoming(when, ctx.now())
    reminder = await change_rows(ctx, lambda rows: store.add(rows, text, time))
    return await store.confirmation(ctx, texts.SET, reminder)


@tool(idempotent=True, max_items=50)
async def list_reminders(ctx: ToolContext) -> list[dict[str, object]]:
    """列出还没发出的提醒，最近的在前。id 只用于 change_reminder，不必给用户看。"""
    found = await read_rows(ctx, store.pending)
    return [{"id": each.id, "text": each.text, "when": str(each.when)} for each in found]


@tool(max_calls=6)
async def change_reminder(
    ctx: ToolContext,
    reminder_id: Annotated[int, "list_reminders 返回的 id"],
    when: NewTime = "",
    text: Annotated[Words, "新的内容"] = "",
    cancel: Annotated[bool, "取消这条提醒"] = False,
) -> list[str]:
    """改一条提醒的时间或内容，或取消它。"""
    if not (when or text or cancel):
        raise ToolError(texts.NOTHING_TO_CHANGE)
    if cancel:
        gone = await change_rows(ctx, lambda rows: store.remove(rows, reminder_id))
        return [texts.CANCELLED.format(reminder=gone)]
    reminder = await change_rows(ctx, lambda rows: store.change(rows, reminder_id, when, text))
    return await store.confirmation(ctx, texts.CHANGED, reminder)
