"""Accepting an offer, and winding down the rest of the season."""

from collections.abc import Sequence
from dataclasses import dataclass

from tools.context import ToolContext
from tools.jobs.subscriptions import store as subscriptions
from tools.jobs.tracker import applications, deadlines, events, texts
from tools.jobs.tracker.application import (
    ACCEPTED,
    CLOSED,
    OFFERED,
    WITHDRAWN,
    Application,
    Post,
    Step,
)
from tools.jobs.tracker.briefs import schedule_of, stop_brief
from tools.jobs.tracker.choosing import one_of
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.items import Plan, name_of, plans
from tools.jobs.tracker.names import is_named_in
from tools.jobs.tracker.receipts import receipt_of
from tools.reminders import store as reminders
from tools.reply import Choice, Reply
from tools.text import shortened
from tools.undo_log import UndoableRows, change_rows, read_rows

NAMED = 8  # items of each kind that the question names


@dataclass(frozen=True)
class _Rest:
    """What is still going on besides the job that was signed for."""

    applications: list[Application]
    plans: list[Plan]
    subscriptions: list[str]
    has_brief: bool

    def lines(self) -> list[str]:
        return [
            *_listed(texts.TO_WITHDRAW, [str(each) for each in self.applications]),
            *_listed(texts.TO_CANCEL, [name_of(each) for each in self.plans]),
            *_listed(texts.TO_PAUSE, self.subscriptions),
            *[texts.TO_STOP_BRIEF] * self.has_brief,
        ]


async def which_offer(ctx: ToolContext) -> Application:
    """For a bare 我签了: the only offer, or else the only application that is open."""
    still_open = [e for e in await read_rows(ctx, applications.load) if e.stage not in CLOSED]
    return await one_of(ctx, [each for each in still_open if each.stage in OFFERED] or still_open)


async def sign(ctx: ToolContext, target: Application | Post, note: str = "") -> Reply:
    """Record the signing, and ask whether to wind down. The signing stands whatever the answer."""
    signed, rest = await change_rows(ctx, lambda rows: _accept(rows, target, note))
    congratulations = texts.CONGRATULATIONS.format(post=signed.post)
    if not rest.lines():
        return await receipt_of(ctx, [congratulations])
    ctx.confirm("\n".join([congratulations, "", texts.WIND_DOWN, *rest.lines()]))
    await change_rows(ctx, lambda rows: _wind_down(rows, _rest(rows, signed)))
    waiting = "、".join(str(each.post) for each in rest.applications if each.stage in OFFERED)
    return await receipt_of(
        ctx, [texts.WOUND_DOWN, *rest.lines(), waiting and texts.TELL.format(waiting)]
    )


async def sign_and_offer(ctx: ToolContext, target: Application | Post) -> Reply:
    """Record the signing, with a choice that leads to the question of winding down."""
    signed, rest = await change_rows(ctx, lambda rows: _accept(rows, target, ""))
    onward = [Choice(texts.WRAP_UP, f"/progress {signed.handle} {ACCEPTED}")] * bool(rest.lines())
    lines = [texts.CONGRATULATIONS.format(post=signed.post), texts.STILL_GOING * bool(onward)]
    return await receipt_of(ctx, lines, onward)


def _accept(rows: UndoableRows, target: Application | Post, note: str) -> tuple[Application, _Rest]:
    signed = applications.record_or_create(rows, target, Step(ACCEPTED, rows.now, note=note))
    deadlines.cancel_needless(rows, signed)
    rows.name_change(texts.SIGNING.format(post=signed.post))
    return signed, _rest(rows, signed)


def _rest(rows: UndoableRows, signed: Application) -> _Rest:
    """What winding down would end. Plans about the new employer stay, such as 给星澜寄三方."""

    def stays(plan: Plan) -> bool:
        if isinstance(plan, Event) and plan.application_id:
            return plan.application_id == signed.id
        return is_named_in(signed.post.company, name_of(plan))

    others = [e for e in applications.load(rows) if e.id != signed.id and e.stage not in CLOSED]
    needless = [plan for plan in plans(rows) if not stays(plan)]
    return _Rest(others, needless, subscriptions.running(rows), schedule_of(rows) is not None)


def _wind_down(rows: UndoableRows, rest: _Rest) -> None:
    for application in rest.applications:
        applications.record(rows, application, Step(WITHDRAWN, rows.now))
    for plan in rest.plans:
        if isinstance(plan, Event):
            events.delete(rows, plan)
        else:
            reminders.remove(rows, plan.id)
    subscriptions.pause_all(rows)
    stop_brief(rows)


def _listed(template: str, names: Sequence[str]) -> list[str]:
    named = "、".join(shortened(name, 30) for name in names[:NAMED]) + "…" * (len(names) > NAMED)
    return [template.format(count=len(names), named=named)] if names else []
