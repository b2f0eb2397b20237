"""Taking notes after an interview, and reading them again."""

from datetime import timedelta

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.tracker import applications, deadlines, events, notes, texts
from tools.jobs.tracker.application import INTERVIEW, Application, Post, Step, post_of
from tools.jobs.tracker.choosing import one_of, which_application
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.parameters import Name, Position
from tools.jobs.tracker.receipts import receipt_of
from tools.reply import Reply
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows, read_rows

JUST_NOW = timedelta(hours=12)


@tool(idempotent=True, writes=True, max_calls=4)
async def interview_notes(
    ctx: ToolContext, text: str = "", company: Name = "", position: Position = None
) -> Reply:
    """记面经（问了什么）；不填 text 是查看。"""
    if company or position is not None:
        return await take_note(ctx, await which_application(ctx, company, "", position), text)
    return await take_note(ctx, await just_interviewed(ctx), text)


async def just_interviewed(ctx: ToolContext) -> Application | Post:
    """The application that has just had a test or an interview, or else the one last changed."""

    def work(rows: UndoableRows) -> list[Application]:
        ids = {each.application_id or 0 for each in _recent_rounds(rows)}
        return [applications.get(rows, each) for each in sorted(ids)]

    met = await read_rows(ctx, work)
    return await (one_of(ctx, met) if met else which_application(ctx, ""))


async def take_note(ctx: ToolContext, target: Application | Post, text: str) -> Reply:
    if not text.strip():
        return await read_rows(ctx, lambda rows: _all_notes(rows, target))

    def work(rows: UndoableRows) -> list[str]:
        step, known = Step(INTERVIEW, rows.now), applications.find(rows, target)
        application = known or applications.create(rows, post_of(target), step)
        rounds = [
            each.name for each in _recent_rounds(rows) if each.application_id == application.id
        ]
        if not rounds and application.last.rank < step.rank:
            application = applications.record(rows, application, step)
        latest = next((e for e in reversed(application.history) if e.stage == INTERVIEW), step)
        heading = rounds[-1] if rounds else latest.name
        notes.add(rows, application.id, text, heading=heading)
        noted = texts.NOTED.format(post=application.post, heading=heading)
        template = texts.BELONGS if known else texts.TRACKED_LATE
        moved = template.format(application=application) if application != known else ""
        cancelled = deadlines.cancel_needless(rows, application)
        return [noted, text.strip(), texts.SHOWN_AGAIN, moved, *cancelled]

    return await receipt_of(ctx, await change_rows(ctx, work))


def _all_notes(rows: UndoableRows, target: Application | Post) -> Reply:
    application = applications.require(rows, target)
    if not (kept := notes.of(rows, application.id)):
        raise ToolError(texts.NO_NOTES.format(post=application.post))
    return Reply("\n\n".join([texts.NOTES.format(post=application.post), *map(str, kept)]))


def _recent_rounds(rows: UndoableRows) -> list[Event]:
    rounds = (each for each in events.load(rows) if each.application_id and each.is_appointment)
    return [each for each in rounds if rows.now - JUST_NOW < each.when.start <= rows.now]
