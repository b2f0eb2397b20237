"""What the tracker answers with no model: requests so plain that code cannot mistake them."""

import re
import unicodedata

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.tracker import texts
from tools.jobs.tracker.export import export_applications
from tools.jobs.tracker.planning import add_event, change_plan
from tools.jobs.tracker.progress import record_plainly
from tools.jobs.tracker.recording import undo
from tools.jobs.tracker.reviewing import list_applications, list_plans, today
from tools.reminders.tools import set_reminder
from tools.undo_log import UndoableRows, read_rows
from tools.when import split_time
from tools.when import texts as time_texts

MAX_CHARS = 60  # anything longer is a pasted notice, which needs a reader

_REMIND = re.compile(
    r"(?:请|麻烦|记得)?(?:提前(?P<lead>[^,]{1,8}?))?(?:提醒一?下?我|叫我|喊我)(?:一下|一声)?"
)
_LEAD_LAST = re.compile(r",提前(?P<lead>[^,]{1,6}(?:小时|分钟|天))$")
_DOUBT = re.compile("不要|不用|别|没|取消|关掉|吗|么|\\?")


async def answer_plainly(ctx: ToolContext) -> str | None:
    text = unicodedata.normalize("NFKC", ctx.message.text).strip(" 。!~")
    if await read_rows(ctx, UndoableRows.has_changed):  # the model failed halfway
        return texts.PARTLY_DONE
    return "\n".join(await _answer(ctx, text)) if len(text) <= MAX_CHARS else None


async def _answer(ctx: ToolContext, text: str) -> list[str]:
    if re.fullmatch("撤销(?:一下)?|undo", text):
        return [(await undo(ctx)).text]
    if moved := re.fullmatch("把?(测评|笔试|面试|.面)?改[到成](.+?)吧?", text):
        return await change_plan(ctx, moved[1] or "", when=moved[2])
    if named := re.fullmatch("(?:取消|关掉)(.+?)(?:的|那个)?提醒", text):
        return await change_plan(ctx, named[1], cancel=True)
    if _REMIND.search(text) and not _DOUBT.search(text):
        return await _remind(ctx, text)
    if re.search("导[出成]|下载", text) and re.search("投递|申请|日程|表|excel|ics", text):
        return [await export_applications(ctx)]
    if re.search("今[天日].*(?:[干做](?:啥|什么)|安排|待办|日程)", text):
        return [await today(ctx)]
    if re.search("(?:哪些|什么|啥|我的)(?:提醒|日程|安排)", text):
        days, _ = split_time(text) or ("", "")
        return await list_plans(ctx, days) or [texts.NOTHING_PLANNED]
    if re.search("[投藏][了过]?(?:哪些|多少|几)|投递(?:记录|情况)|我的(?:进度|投递|申请)", text):
        groups = await list_applications(ctx)
        lines = [line for each in groups for line in (texts.GROUP.format(each), *each.items)]
        return lines or [texts.NO_APPLICATIONS]
    return await record_plainly(ctx, text)


async def _remind(ctx: ToolContext, text: str) -> list[str]:
    lead = (_LEAD_LAST.search(text) or next(_REMIND.finditer(text)))["lead"]
    found = split_time(_REMIND.sub(" ", _LEAD_LAST.sub("", text)))
    if found is None:
        raise ToolError(time_texts.NO_TIME)
    if split_time(found[1]):
        raise ToolError(time_texts.SEVERAL)
    when, what = found[0], found[1].strip(" ,。") or texts.TIME_IS_UP
    if lead:
        return await add_event(ctx, when, name=what, remind_before=[lead])
    return await set_reminder(ctx, what, when)
