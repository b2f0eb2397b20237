"""Applications as a spreadsheet, and events as a calendar."""

import io
import re
import uuid
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from anyio import to_thread

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.tracker import applications, events, texts
from tools.jobs.tracker.application import Application
from tools.jobs.tracker.events import Event
from tools.jobs.tracker.reviewing import history
from tools.store.files import Files
from tools.tool import tool
from tools.undo_log import read_rows

Cell = str | date | None

_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")  # in XML or iCalendar


@tool(timeout=30, max_calls=1)
async def export_applications(ctx: ToolContext) -> str:
    """把全部投递导出成 Excel 表格，日程导出成可以加进手机日历的 ICS 文件。文件会随回答一起发出。"""
    known, planned = await read_rows(ctx, lambda each: (applications.load(each), events.load(each)))
    if not (known or planned):
        raise ToolError(texts.NOTHING_TO_EXPORT)
    now = ctx.now()
    made = {texts.WORKBOOK_NAME.format(now): await to_thread.run_sync(workbook, known, planned)}
    if planned:
        content = await to_thread.run_sync(calendar, planned, ctx.user.id, now)
        made[texts.CALENDAR_NAME.format(now)] = content
    for name, content in made.items():
        ctx.chat.attach(await ctx.mine(Files).save(name, content))
    return texts.EXPORTED.format(
        applications=len(known), events=len(planned), files="、".join(made)
    )


def workbook(known: Sequence[Application], planned: Sequence[Event]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.worksheets[0])
    contents: list[list[list[Cell]]] = [
        [_application_row(each) for each in known],
        [_event_row(each) for each in planned],
    ]
    for (name, widths), rows in zip(texts.SHEETS.items(), contents, strict=True):
        sheet = book.create_sheet(name)
        sheet.append(list(widths))
        for row in rows:
            sheet.append([_clean(value) if isinstance(value, str) else value for value in row])
        for cell in (cell for cells in sheet for cell in cells if isinstance(cell.value, str)):
            cell.data_type, cell.number_format = "s", "@"  # text, even if it starts with =
        for column, width in enumerate(widths.values(), 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
            sheet.cell(1, column).font = Font(bold=True)
        sheet.freeze_panes = "A2"
        sheet.auto_filter.ref = sheet.dimensions
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def calendar(planned: Sequence[Event], owner: str, now: datetime) -> bytes:
    """Each event keeps its UID, so importing a later export updates it and adds no copy."""
    import icalendar

    made = icalendar.Calendar(prodid="-//jobgate//tracker//ZH", version="2.0")
    for event in planned:
        entry = icalendar.Event()
        start, end = _extent(event)
        properties = {
            "uid": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{owner}:{event.id}")),
            "dtstamp": now.astimezone(UTC),
            "dtstart": start,
            "dtend": end,
            "summary": _clean(event.title),
            "location": _clean(event.place),
            "description": _clean(event.link),
        }
        for name, value in properties.items():
            if value:
                entry.add(name, value)
        for time in event.reminder_times():
            alarm = icalendar.Alarm(action="DISPLAY")
            alarm.add("description", _clean(event.title))
            alarm.add("trigger", time.astimezone(UTC), parameters={"VALUE": "DATE-TIME"})
            entry.add_component(alarm)
        made.add_component(entry)
    return bytes(made.to_ical())


def _extent(event: Event) -> tuple[date, date | None]:
    if event.when.all_day:
        return event.when.start.date(), event.end.date() + timedelta(days=1)
    start, end = event.when.start.astimezone(UTC), event.end.astimezone(UTC)
    return start, end if end > start else None


def _application_row(application: Application) -> list[Cell]:
    post, last, applied = application.post, application.last, application.applied
    days = applied.at.date() if applied else None, last.at.date(), post.closes_on
    return [post.company, post.title, last.name, *days, history(application.history), post.url]


def _event_row(event: Event) -> list[Cell]:
    return [event.when.start.date(), str(event.when), event.title, event.place, event.link]


def _clean(text: str) -> str:
    return _UNWRITABLE.sub("", text)
