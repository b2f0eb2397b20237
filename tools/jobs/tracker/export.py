"""Applications as a spreadsheet, and events as a calendar."""

import uuid
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from anyio import to_thread

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.sheets import UNWRITABLE, Cell, Sheet, workbook
from tools.jobs.tracker import applications, events, texts
from tools.jobs.tracker.application import Application
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.reviewing import history
from tools.reply import Reply
from tools.store.files import Files
from tools.tool import tool
from tools.undo_log import read_rows


@tool(timeout=30, max_calls=1)
async def export_applications(ctx: ToolContext) -> Reply:
    """导出 Excel 和 ICS 文件。"""
    known, planned = await read_rows(
        ctx, lambda each: (applications.load(each), events.current(each))
    )
    if not (known or planned):
        raise ToolError(texts.NOTHING_TO_EXPORT)
    now = ctx.now()
    made = {texts.WORKBOOK_NAME.format(now): await to_thread.run_sync(_workbook, known, planned)}
    if planned:
        content = await to_thread.run_sync(calendar, planned, ctx.user.id, now)
        made[texts.CALENDAR_NAME.format(now)] = content
    for name, content in made.items():
        ctx.chat.attach(await ctx.mine(Files).save(name, content))
    counts = {"applications": len(known), "events": len(planned)}
    return Reply(texts.EXPORTED.format(**counts, files="、".join(made)))


def _workbook(known: Sequence[Application], planned: Sequence[Event]) -> bytes:
    contents = [*map(_application_row, known)], [*map(_event_row, planned)]
    named = zip(texts.SHEETS.items(), contents, strict=True)
    return workbook({name: Sheet(widths, rows) for (name, widths), rows in named})


def calendar(planned: Sequence[Event], owner: str, now: datetime) -> bytes:
    """An ICS file. Each event keeps its UID, so importing a later file adds no copy of it."""
    import icalendar

    made = icalendar.Calendar(prodid="-//jobgate//tracker//ZH", version="2.0")
    made.add("x-wr-calname", texts.CALENDAR_TITLE)
    made.add("x-published-ttl", "PT1H")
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
    return UNWRITABLE.sub("", text)
