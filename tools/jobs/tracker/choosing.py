"""Which application, event or reminder the user means. With two that fit, they are asked."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NoReturn

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.job import Job
from tools.jobs.last_list import numbered, pick, pick_job
from tools.jobs.tracker import applications, events, tables, texts
from tools.jobs.tracker.application import Application, Post, post_of
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.items import (
    Item,
    Plan,
    entry_of,
    plans,
    position_in,
)
from tools.jobs.tracker.names import same_company, same_title, similar_company, similar_title
from tools.jobs.tracker.parameters import MAX_NAME_CHARS
from tools.reminders import store as reminders
from tools.reminders.store import Reminder
from tools.store.timers import timers
from tools.text import shortened
from tools.undo_log import UndoableRows, read_rows

MAX_CHOICES = 10
REMEMBERED = timedelta(days=1)  # how long the item last changed stays the default


class Ambiguous(ToolError):
    """Several items fit. The text lists them, and a command offers them as choices too."""

    def __init__(self, question: str, items: Sequence[Item], lines: Sequence[str]) -> None:
        super().__init__("\n".join([question, *lines]))
        self.numbered = {position_in(line): item for item, line in zip(items, lines, strict=True)}


def post_for(job: Job) -> Post:
    company, title = (shortened(name, MAX_NAME_CHARS) for name in (job.company, job.title))
    return Post(company, title, job.url or "", job.deadline, job.id)


async def listed_post(
    ctx: ToolContext, position: int | None, company: str = "", job_id: int | None = None
) -> Application | Post:
    """The job with this id, or what stands at a position. It must be of `company`, if given."""
    entry = None if job_id else await pick(ctx, position, "job", "application")
    found: Application | Post
    if entry and entry.kind == "application":
        found = await read_rows(ctx, lambda rows: applications.get(rows, entry.id))
    else:
        found = post_for(await pick_job(ctx, position, job_id))
    if company and not similar_company(post_of(found).company or company, company):
        raise ToolError(texts.OTHER_COMPANY.format(label=post_of(found), company=company))
    return found


async def which_application(
    ctx: ToolContext, company: str, title: str = "", position: int | None = None
) -> Application | Post:
    """The application named, or else the one last changed. A `Post` if none is stored yet."""
    if position is not None:
        return await listed_post(ctx, position, company)
    known = await read_rows(ctx, applications.load)
    if company:
        fitting = [each for each in known if same_company(each.post.company, company)]
        alike = fitting or [each for each in known if similar_company(each.post.company, company)]
        if not alike:
            return Post(company, title)
    else:
        fitting = alike = known if title else await read_rows(ctx, last_changed)
    if title:
        exact = [each for each in fitting if same_title(each.post.title, title)]
        close = [each for each in fitting if similar_title(each.post.title, title)]
        fitting = exact or close or [each for each in fitting if company and not each.post.title]
    if company and not fitting:
        await _ask(ctx, texts.ONLY_ALIKE, alike)
    if not fitting:
        await _ask(ctx, texts.WHICH_COMPANY, known[::-1])
    return await one_of(ctx, fitting)


async def one_of(ctx: ToolContext, fitting: Sequence[Application]) -> Application:
    if len(fitting) != 1:
        await _ask(ctx, texts.WHICH_ONE if fitting else texts.WHICH_COMPANY, fitting)
    return fitting[0]


async def which_plan(ctx: ToolContext, keyword: str, position: int | None = None) -> Plan:
    """The event or reminder named. For a bare 改到四点, the one last changed, or the only one."""
    if position is not None:
        entry = await pick(ctx, position, "event", "reminder")
        get = events.get if entry.kind == "event" else reminders.find
        return await read_rows(ctx, lambda rows: get(rows, entry.id))
    planned = await read_rows(ctx, plans)
    if not planned:
        raise ToolError(texts.NO_PLAN_TO_CHANGE)
    if keyword:
        fitting = [plan for plan in planned if _mentions(plan, keyword)]
    else:
        fitting = await read_rows(ctx, lambda rows: _last_planned(rows, planned))
    if len(fitting) != 1:
        await _ask(ctx, texts.WHICH_ONE if fitting else texts.NO_SUCH_PLAN, fitting or planned)
    return fitting[0]


def last_changed(rows: UndoableRows, within: timedelta = REMEMBERED) -> list[Application]:
    """The applications changed by the latest message that changed any."""
    for change in rows.changes_within(within):
        ids = change.ids_in(tables.applications)
        for table in tables.OF_AN_APPLICATION:
            written = rows.select(table, table.c.id.in_(change.ids_in(table)))
            ids |= {row.application_id for row in written if row.application_id}
        if ids:
            return [found for each in sorted(ids) for found in applications.load(rows, each)]
    return []


def _mentions(plan: Plan, keyword: str) -> bool:
    company = plan.company if isinstance(plan, Event) else ""
    text = str(plan).casefold().replace(" ", "")
    return all(word in text or same_company(company, word) for word in keyword.casefold().split())


async def _ask(ctx: ToolContext, question: str, items: Sequence[Item]) -> NoReturn:
    items = items[:MAX_CHOICES]
    lines = await numbered(
        ctx, [*map(entry_of, items)], [shortened(str(item), 120) for item in items]
    )
    raise Ambiguous(question, items, lines)


def _last_planned(rows: UndoableRows, planned: list[Plan]) -> list[Plan]:
    """The plans last changed, or all if none was lately. Empty if those have since ended."""
    for change in rows.changes_within(REMEMBERED):
        ids = {Event: change.ids_in(tables.events), Reminder: change.ids_in(timers)}
        if any(ids.values()):
            return [plan for plan in planned if plan.id in ids[type(plan)]]
    return planned
