"""The tools that show what is coming: the plans of some days, and today's agenda."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from typing import Annotated, TypeVar

from tools.context import ToolContext
from tools.jobs.listing import joined
from tools.jobs.tracker import applications, events, notes, texts
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.items import Item, Plan, choice_for, handle_of, numbered_items, plans
from tools.jobs.tracker.receipts import cancel_choice, reminder_times
from tools.jobs.tracker.reviewing import CLOSING_DAYS, PAGE, WITH_CHOICES, closing, paging, silent
from tools.reminders import store as reminders
from tools.reminders.store import Reminder
from tools.reply import Choice, Reply
from tools.store.timers import next_occurrence
from tools.text import spelled_date
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows, read_rows
from tools.when import day_span

ItemT = TypeVar("ItemT", bound=Item)

IN_TODAY = 5  # items in each section but the first, which may fill a page
WITH_CHOICES_TODAY = 2  # items of each section that get a button


@tool(idempotent=True, writes=True, max_items=PAGE + 1)
async def list_plans(
    ctx: ToolContext, days: Annotated[str, "如 明天、下周"] = "", page: int = 1
) -> Reply:
    """查日程和提醒。"""
    span, page = day_span(days, ctx.now().date()) if days else None, max(page, 1)

    def work(rows: UndoableRows) -> tuple[int, dict[Plan, str]]:
        planned = _within(plans(rows), *span) if span else plans(rows)
        shown = planned[(page - 1) * PAGE : page * PAGE]
        return len(planned), {plan: _line(rows, plan) for plan in shown}

    await change_rows(ctx, events.follow_catalogue)
    total, shown = await read_rows(ctx, work)
    named = "–".join(dict.fromkeys(map(spelled_date, span or ())))
    if not total:
        return Reply(named + texts.NOTHING_PLANNED, data=[])
    lines = await numbered_items(ctx, [*shown], [*shown.values()])
    heading, onward = paging(total, page, f"/plans {'/'.join(map(str, span or ()))}")
    return Reply(
        "\n".join([texts.PLANS.format(days=named, count=total) + heading, *lines]),
        [*map(choice_for, [*shown][:WITH_CHOICES], lines), *onward],
        data=lines,
    )


async def plan_card(ctx: ToolContext, plan: Plan) -> Reply:
    line = await read_rows(ctx, lambda rows: _line(rows, plan))
    await numbered_items(ctx, [plan], [line])
    leads = [
        Choice(label, f"/plan {plan.handle} {texts.REMIND} {lead}")
        for label, lead in texts.USUAL_LEADS.items()
        if isinstance(plan, Event)
    ]
    return Reply(
        f"{line}\n{texts.HOW_TO_MOVE.format(handle_of(plan))}", [*leads, cancel_choice(plan)]
    )


@tool(idempotent=True, writes=True)
async def today(ctx: ToolContext) -> Reply:
    """今天该做什么。"""
    due = await agenda(ctx)
    return joined(
        texts.TODAY.format(spelled_date(ctx.now().date())), due if due.text else texts.FREE_DAY
    )


async def agenda(ctx: ToolContext) -> Reply:
    """Today's plans, near deadlines and applications gone quiet. Empty if there are none."""
    day = ctx.now().date()
    await change_rows(ctx, events.follow_catalogue)
    known, all_events, pending = await read_rows(
        ctx, lambda rows: (applications.load(rows), events.load(rows), reminders.pending(rows))
    )
    planned = _within([*(e for e in all_events if not e.is_closing), *pending], day, day)
    last = day + timedelta(CLOSING_DAYS)
    timed = [each for each in all_events if not (each.is_appointment or each.is_closing)]
    falling_due = [each for each in timed if day < each.end.date() <= last and each not in planned]
    waiting = {e: texts.SILENT_FOR.format(e, n) for e, n in silent(known, all_events, day).items()}
    rounds = {each.application_id: each for each in planned if isinstance(each, Event)}
    return joined(
        await _section(ctx, texts.PLANNED, {e: str(e) for e in planned}, f"/plans {day}", PAGE),
        *await read_rows(
            ctx, lambda rows: [notes.recap_for(rows, each) for each in rounds.values()]
        ),
        await _section(ctx, texts.DUE, {e: str(e) for e in falling_due}, f"/plans {day}/{last}"),
        await _section(ctx, texts.CLOSING, closing(known, day), "/applications 快截止"),
        await _section(ctx, texts.SILENT, waiting, "/applications 没动静"),
    )


async def _section(
    ctx: ToolContext, heading: str, items: Mapping[ItemT, str], whole: str, limit: int = IN_TODAY
) -> Reply | None:
    """A heading and its first items. `whole` is the command that lists them all."""
    shown = [*items][:limit]
    lines = await numbered_items(ctx, shown, [items[each] for each in shown])
    choices = [*map(choice_for, shown[:WITH_CHOICES_TODAY], lines)]
    if len(items) > limit:
        lines.append(texts.MORE.format(len(items) - limit))
        choices = [Choice(texts.SEE_ALL.format(heading.rstrip("：")), whole)]
    return Reply("\n".join([heading, *lines]), choices) if lines else None


def _within(planned: list[Plan], first: date, last: date) -> list[Plan]:
    found = (plan for plan in planned if _falls_within(plan, first, last))
    return sorted(found, key=lambda plan: plan.when.start)


def _falls_within(plan: Plan, first: date, last: date) -> bool:
    start = plan.when.start
    if plan.when.repeat and start.date() < first:
        eve = datetime.combine(first - timedelta(days=1), time.max, start.tzinfo)
        start = next_occurrence(plan.when.repeat, start, eve) or start
    return start.date() <= last and (plan.when.end or start).date() >= first


def _line(rows: UndoableRows, plan: Plan) -> str:
    if isinstance(plan, Reminder):
        return texts.LONE_REMINDER.format(plan)
    return f"{plan} {reminder_times(events.reminders_of(rows, plan))}".strip()
