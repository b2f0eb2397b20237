"""Reading and writing applications, within one transaction."""

import re
from collections import defaultdict
from dataclasses import asdict, replace
from datetime import date

from sqlalchemy import ColumnElement, select

from tools.errors import ToolError
from tools.jobs.tables import jobs
from tools.jobs.tracker import texts
from tools.jobs.tracker.application import (
    CLOSED,
    INTERVIEW,
    SAVED,
    STAGES,
    Application,
    Post,
    Step,
    post_of,
)
from tools.jobs.tracker.names import same_company, same_title
from tools.jobs.tracker.tables import OF_AN_APPLICATION, applications, steps
from tools.store.owned import Condition
from tools.undo_log import UndoableRows

MAX_APPLICATIONS = 1000
MAX_STEPS = 100
_OUTCOMES = STAGES[STAGES.index(INTERVIEW) + 1 :]
_NAME_AND_TIME = re.compile(r"(.*[面试评]) \d+月\d+日（周.）(?:\d\d:\d\d)?(?:–.+|前)?")


def load(rows: UndoableRows, only: int | None = None) -> list[Application]:
    """All applications, oldest first, or the `only` one with that id."""

    def where(column: ColumnElement[int]) -> list[Condition]:
        return [] if only is None else [column == only]

    histories = defaultdict(list)
    for row in rows.select(steps, *where(steps.c.application_id)):
        step = Step(row.stage, rows.local(row.taken_at), row.round, row.note, row.id)
        histories[row.application_id].append(_without_copied_time(step))
    if not (histories or rows.select(applications)):  # every briefing asks, and many have none
        return []
    deadline = select(jobs.c.deadline).where(jobs.c.id == applications.c.job_id).scalar_subquery()
    columns = [*applications.c, deadline.label("deadline")]
    found = rows.select(applications, *where(applications.c.id), columns=columns)
    loaded = []
    for row in found:
        closes_on = row.deadline or (row.closes_on and date.fromisoformat(row.closes_on))
        post = Post(row.company, row.title, row.url, closes_on, row.job_id)
        loaded.append(Application(row.id, post, tuple(histories[row.id])))
    return loaded


def get(rows: UndoableRows, application_id: int) -> Application:
    for application in load(rows, application_id):
        return application
    raise ToolError(texts.APPLICATION_GONE)


def find(rows: UndoableRows, post: Application | Post) -> Application | None:
    """The stored application for this post. Of several, the closest match and then the latest."""
    if isinstance(post, Application):
        return get(rows, post.id)

    def closeness(each: Application) -> tuple[bool, bool, int]:
        return each.post.job_id == post.job_id, same_title(each.post.title, post.title), each.id

    return max(matching(rows, post), key=closeness, default=None)


def matching(rows: UndoableRows, post: Post) -> list[Application]:
    """A post with no title matches every application to its company."""
    return [each for each in load(rows) if _same_post(each.post, post)]


def require(rows: UndoableRows, post: Application | Post) -> Application:
    if (application := find(rows, post)) is None:
        raise ToolError(texts.NOT_TRACKED.format(post_of(post)))
    return application


def create(rows: UndoableRows, post: Post, first: Step) -> Application:
    if rows.count(applications) >= MAX_APPLICATIONS:
        raise ToolError(texts.TOO_MANY_APPLICATIONS.format(limit=MAX_APPLICATIONS))
    return record(rows, get(rows, rows.insert(applications, **_columns(post))), first)


def update_post(rows: UndoableRows, application: Application, post: Post) -> Application:
    rows.update(applications, applications.c.id == application.id, **_columns(post))
    return get(rows, application.id)


def record(rows: UndoableRows, application: Application, step: Step) -> Application:
    """Add a step, unless it says nothing new. 三面挂了 is two: the interview and its outcome."""
    last = application.last if application.history else None
    if step.stage != INTERVIEW and step.round:
        if step.stage in _OUTCOMES and not (last and last.stage in _OUTCOMES):
            application = record(rows, application, replace(step, stage=INTERVIEW, note=""))
        return record(rows, application, replace(step, round=None))
    if last and last.stage == step.stage:
        if not (step.round or step.named_round):  # it is about the same round
            step = replace(step, round=last.round, note=f"{last.named_round} {step.note}".strip())
        if step.name == last.name and step.remark in ("", last.remark):
            return application
    if len(application.history) >= MAX_STEPS:
        raise ToolError(texts.TOO_MANY_STEPS.format(limit=MAX_STEPS))
    said = {"stage": step.stage, "round": step.round, "note": step.note}
    step_id = rows.insert(
        steps, application_id=application.id, taken_at=step.at.timestamp(), **said
    )
    return replace(application, history=(*application.history, replace(step, id=step_id)))


def record_or_create(rows: UndoableRows, target: Application | Post, step: Step) -> Application:
    """Record the step, and the application too if it is new."""
    if application := find(rows, target):
        return record(rows, application, step)
    return create(rows, post_of(target), step)


def advance(rows: UndoableRows, application: Application, step: Step) -> Application:
    """Record an invitation. It reopens a closed application, but never sets an open one back."""
    last = application.last
    may_follow = last.stage == INTERVIEW and step.named_round  # 终面 comes after any number
    if last.stage not in CLOSED and step.rank < last.rank and not may_follow:
        step = replace(step, stage=last.stage, round=last.round)
    return record(rows, application, step)


def redate(rows: UndoableRows, application: Application, applied: Step) -> Application:
    """Correct the day of applying."""
    if application.stage == SAVED:
        return record(rows, application, applied)
    if application.applied is None:  # recorded from a later stage on, so this step goes first
        rows.delete(steps, steps.c.application_id == application.id)
        history, application = application.history, replace(application, history=())
        for step in (applied, *history):
            application = record(rows, application, step)
        return application
    rows.update(steps, steps.c.id == application.applied.id, taken_at=applied.at.timestamp())
    return get(rows, application.id)


def delete(rows: UndoableRows, application: Application) -> None:
    for table in OF_AN_APPLICATION:
        rows.delete(table, table.c.application_id == application.id)
    rows.delete(applications, applications.c.id == application.id)


def _same_post(one: Post, other: Post) -> bool:
    if one.job_id and other.job_id:
        return one.job_id == other.job_id
    unsaid = not (one.title and other.title)
    return same_company(one.company, other.company) and (
        unsaid or same_title(one.title, other.title)
    )


def _without_copied_time(step: Step) -> Step:
    """Remove the event's time that the first release copied into a note, as it may be stale."""
    if not (copied := _NAME_AND_TIME.fullmatch(step.note)):
        return step
    bare = replace(step, note="")
    return bare if copied[1] == bare.name else replace(step, note=copied[1])


def _columns(post: Post) -> dict[str, object]:
    return asdict(post) | {"closes_on": post.closes_on and post.closes_on.isoformat()}
