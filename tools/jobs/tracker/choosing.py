"""Which application, event or reminder the user means. With two that fit, they are asked."""

from collections.abc import Sequence
from typing import Annotated, NoReturn

from pydantic import StringConstraints

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.last_list import Entry, numbered, pick, pick_job
from tools.jobs.tracker import applications, events, tables, texts
from tools.jobs.tracker.application import Application, Post, post_of
from tools.jobs.tracker.events import Event
from tools.jobs.tracker.names import same_company, same_title, similar_company, similar_title
from tools.reminders import store as reminders
from tools.reminders.store import Reminder
from tools.store.timers import timers
from tools.text import shortened
from tools.undo_log import UndoableRows, read_rows

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Company = Annotated[Name, "公司"]
Title = Annotated[Name, "岗位名称，用户没说就不填"]
Item = Application | Event | Reminder

MAX_CHOICES = 10


async def listing(ctx: ToolContext, items: Sequence[Item], lines: Sequence[str]) -> list[str]:
    return await numbered(ctx, [_entry(item) for item in items], lines)


async def listed_post(ctx: ToolContext, position: int | None, company: str) -> Application | Post:
    """What stands at a position of the list last shown. It must be of `company`, if given."""
    entry = await pick(ctx, position, "job", "application")
    found: Application | Post
    if entry.kind == "application":
        found = await read_rows(ctx, lambda rows: applications.get(rows, entry.id))
    else:
        job = await pick_job(ctx, position)
        found = Post(job.company, shortened(job.title, 100), job.url or "", job.deadline, job.id)
    if company and not similar_company(post_of(found).company or company, company):
        raise ToolError(texts.OTHER_COMPANY.format(label=entry.label, company=company))
    return found


async def which_application(
    ctx: ToolContext, company: str, title: str, position: int | None
) -> Application | Post:
    """A `Post` is one that has no record yet. With nothing named, it is the one last changed."""
    if position is not None:
        return await listed_post(ctx, position, company)
    known = await read_rows(ctx, applications.load)
    if company:
        fitting = [each for each in known if same_company(each.post.company, company)]
        alike = fitting or [each for each in known if similar_company(each.post.company, company)]
        if not alike:
            return Post(company, title)
    else:
        changed = await read_rows(ctx, _applications_last_changed)
        fitting = alike = known if title else [each for each in known if each.id in changed]
    if title:
        exact = [each for each in fitting if same_title(each.post.title, title)]
        close = [each for each in fitting if similar_title(each.post.title, title)]
        fitting = exact or close or [each for each in fitting if company and not each.post.title]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        await _ask(ctx, texts.WHICH_ONE, fitting)
    if company:
        await _ask(ctx, texts.ONLY_ALIKE, alike)
    raise ToolError(texts.WHICH_COMPANY)


async def which_plan(ctx: ToolContext, keyword: str, position: int | None) -> Event | Reminder:
    """With nothing named, as in 改到四点, it is the one last changed, or the only one."""
    if position is not None:
        entry = await pick(ctx, position, "event", "reminder")
        if entry.kind == "event":
            return await read_rows(ctx, lambda rows: events.get(rows, entry.id))
        return await read_rows(ctx, lambda rows: reminders.find(rows, entry.id))
    planned = await read_rows(ctx, plans)
    if not planned:
        raise ToolError(texts.NOTHING_PLANNED)
    if keyword:
        fitting = [plan for plan in planned if _mentions(plan, keyword)]
    else:
        changes = await read_rows(ctx, UndoableRows.recent_changes)
        changed = {(write.table, write.row_id) for last in changes[:1] for write in last.writes}
        fitting = [plan for plan in planned if (_table_name(plan), plan.id) in changed] or planned
    if len(fitting) != 1:
        await _ask(ctx, texts.WHICH_ONE if fitting else texts.NO_SUCH_PLAN, fitting or planned)
    return fitting[0]


def plans(rows: UndoableRows) -> list[Event | Reminder]:
    """Events that are not over and reminders that stand alone, soonest first."""
    both: list[Event | Reminder] = [*events.ahead(rows), *reminders.pending(rows)]
    return sorted(both, key=lambda plan: plan.when.start)


async def _ask(ctx: ToolContext, question: str, items: Sequence[Item]) -> NoReturn:
    items = items[:MAX_CHOICES]
    lines = await listing(ctx, items, [shortened(str(item), 120) for item in items])
    raise ToolError("\n".join([question, *lines]))


def _applications_last_changed(rows: UndoableRows) -> set[int]:
    ids = [each for last in rows.recent_changes()[:1] for each in last.ids_in(tables.steps)]
    return {row.application_id for row in rows.select(tables.steps, tables.steps.c.id.in_(ids))}


def _mentions(plan: Event | Reminder, keyword: str) -> bool:
    company = plan.company if isinstance(plan, Event) else ""
    words = keyword.casefold().split()
    text = str(plan).casefold().replace(" ", "")
    return all(word in text or same_company(company, word) for word in words)


def _table_name(plan: Event | Reminder) -> str:
    return tables.events.name if isinstance(plan, Event) else timers.name


def _entry(item: Item) -> Entry:
    if isinstance(item, Application):
        return Entry("application", item.id, shortened(str(item.post), 40), item.post.job_id)
    if isinstance(item, Event):
        return Entry("event", item.id, shortened(item.title, 40))
    return Entry("reminder", item.id, shortened(item.text, 40))
