"""What the user is told of a change. It is read back from what was stored."""

from collections.abc import Sequence

from tools.context import ToolContext
from tools.jobs.tracker import applications, events, notes, texts
from tools.jobs.tracker.application import INTERVIEW, SAVED, Application, Step
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.items import Plan, handle_of, has_listed, name_of
from tools.reminders.store import Reminder, confirmation, reach_warning
from tools.reply import Choice, Reply
from tools.text import spelled_date
from tools.undo_log import UndoableRows, read_rows, receipt
from tools.when import When


async def receipt_of(
    ctx: ToolContext,
    lines: Sequence[str],
    choices: Sequence[Choice] = (),
    about: Plan | None = None,
) -> Reply:
    """A receipt of these lines. A later one `about` the same plan replaces it in the answer."""
    said, key = [line for line in lines if line], handle_of(about) if about else ""
    if await has_listed(ctx) and await read_rows(ctx, UndoableRows.has_changed):
        said.append(texts.LIST_IS_OLDER)
    return await receipt(ctx, Reply("\n".join(said), choices, key=key, data=said))


async def event_receipt(
    ctx: ToolContext, event: Event, before: Sequence[str], after: Reply | None = None
) -> Reply:
    """An event's receipt: the lines `before`, then its reminders and clashes, then `after`."""

    def work(rows: UndoableRows) -> tuple[list[When], list[str], Reply]:
        clashes = events.clashes(rows, event)
        warnings = [texts.CLASH.format(when=each.when, title=each.title) for each in clashes]
        return events.reminders_of(rows, event), warnings, notes.recap_for(rows, event)

    due, warnings, earlier = await read_rows(ctx, work)
    unreminded = texts.TOO_SOON_TO_REMIND if event.leads else texts.NO_REMINDERS
    extras = [each for each in (after, earlier) if each]
    lines = [
        *before,
        reminder_times(due) or unreminded,
        *warnings,
        event.when.caveat,
        *await reach_warning(ctx, due),
        *(each.text for each in extras),
    ]
    choices = [choice for each in extras for choice in each.choices]
    step = Step.named(event.name, ctx.now())
    if event.application_id and step and step.stage == INTERVIEW:
        choices.append(Choice(texts.REHEARSE, f"/interview #a{event.application_id} {event.name}"))
    return await receipt_of(ctx, lines, choices, event)


async def reminder_receipt(ctx: ToolContext, template: str, reminder: Reminder) -> Reply:
    return await receipt_of(ctx, await confirmation(ctx, template, reminder), about=reminder)


def headline(template: str, application: Application) -> str:
    applied, closes_on = application.applied, application.post.closes_on
    details = [texts.APPLIED_ON.format(spelled_date(applied.at.date()))] if applied else []
    if application.stage == SAVED:
        details.append(texts.CLOSES_ON.format(spelled_date(closes_on)) if closes_on else "")
    return template.format(application="，".join(filter(None, [str(application), *details])))


def application_line(rows: UndoableRows, event: Event) -> str:
    found = applications.load(rows, event.application_id) if event.application_id else []
    return "".join(texts.BELONGS.format(application=each) for each in found)


def reminder_times(due: Sequence[When]) -> str:
    times = "、".join(map(str, due))
    return times and texts.REMINDS_AT.format(times)


def cancel_choice(plan: Plan) -> Choice:
    return Choice(
        texts.CANCEL_THIS.format(name_of(plan)), f"/plan {handle_of(plan)} {texts.CANCEL}"
    )
