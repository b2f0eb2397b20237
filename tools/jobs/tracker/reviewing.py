"""The tools that look back over applications and ahead over the days."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal

from pydantic import PositiveInt

from tools.context import ToolContext
from tools.jobs.last_list import one_at_a_time
from tools.jobs.tracker import applications, events, texts
from tools.jobs.tracker.application import (
    CLOSED,
    OFFER,
    SAVED,
    STAGES,
    UNDER_WAY,
    Application,
    Stage,
    Step,
)
from tools.jobs.tracker.choosing import Item, Name, listing, plans
from tools.jobs.tracker.events import Event
from tools.jobs.tracker.names import similar_company, similar_title
from tools.jobs.tracker.planning import reminder_times
from tools.reminders import store as reminders
from tools.reminders.store import Reminder
from tools.store.timers import next_occurrence
from tools.text import shortened, spelled_date, spelled_day
from tools.tool import tool
from tools.undo_log import UndoableRows, read_rows
from tools.when import day_span, past_day

PAGE = 15
IN_FULL = 3  # so few applications are shown with their history
IN_TODAY = 5  # of each kind, besides what is planned
CLOSING_DAYS = 3
SILENT_DAYS = 7

_FURTHEST_FIRST = (*reversed([each for each in STAGES if each not in CLOSED]), *CLOSED)


@dataclass(frozen=True)
class Group:
    stage: Stage
    count: int
    items: list[str]


@tool(idempotent=True, max_items=PAGE)
async def list_applications(
    ctx: ToolContext,
    keyword: Annotated[Name, "公司或岗位"] = "",
    stage: Literal[Stage, "进行中", "没动静"] | None = None,
    applied_since: Annotated[str, "只看这天以来投的，如“本周一”"] = "",
    page: PositiveInt = 1,
) -> list[Group]:
    """查投递和收藏。按阶段分组，count 是该阶段的总数，items 是这一页列出的；
    只剩几条时附上完整经过。“没动静”指 7 天以上没有消息。"""
    known = await read_rows(ctx, applications.load)
    if stage == "没动静":
        known = list(_silent(known, await read_rows(ctx, events.load), ctx.now().date()))
    since = past_day(applied_since, ctx.now()) if applied_since else None
    stages = {None: STAGES, "进行中": UNDER_WAY, "没动静": STAGES}.get(stage, (stage,))
    found = [
        each
        for each in known
        if each.stage in stages
        and (not keyword or _mentions(each, keyword))
        and (not since or (each.applied and each.applied.at.date() >= since))
    ]
    found.sort(key=lambda each: (_FURTHEST_FIRST.index(each.stage), -each.last.at.timestamp()))
    listed = found[(page - 1) * PAGE : page * PAGE]
    describe = _in_full if len(found) <= IN_FULL else _in_brief
    async with one_at_a_time(ctx):
        lines = await listing(ctx, listed, [describe(each) for each in listed])
    counts = Counter(each.stage for each in found)
    groups = {name: Group(name, count, []) for name, count in counts.items()}
    for each, line in zip(listed, lines, strict=True):
        groups[each.stage].items.append(line)
    return list(groups.values())


@tool(idempotent=True, writes=True, max_items=PAGE + 1)
async def list_plans(
    ctx: ToolContext,
    days: Annotated[str, "某一天或一段日子，如“明天”“下周”“三天内”。不填是全部"] = "",
) -> list[str]:
    """查接下来的日程和提醒，带链接和地点。"""

    def work(rows: UndoableRows) -> list[tuple[Event | Reminder, str]]:
        planned = plans(rows)
        if days:
            planned = _within(planned, *day_span(days, rows.now.date()))
        return [(plan, _planned(rows, plan)) for plan in planned]

    return await _section(ctx, await read_rows(ctx, work), PAGE)


@tool(idempotent=True, writes=True)
async def today(ctx: ToolContext) -> str:
    """今天该做什么：今天的日程和提醒、3 天内截止的收藏、7 天没动静的投递。结果可以原样发给用户。"""
    day = ctx.now().date()
    known, all_events, pending = await read_rows(
        ctx, lambda each: (applications.load(each), events.load(each), reminders.pending(each))
    )
    planned = _within([*all_events, *pending], day, day)
    closing, silent = _closing(known, day), _silent(known, all_events, day)
    waiting = [(each, texts.SILENT_FOR.format(each, days)) for each, days in silent.items()]
    sections = {
        texts.PLANNED: await _section(ctx, [(each, str(each)) for each in planned], PAGE),
        texts.CLOSING: await _section(ctx, [(each, _closes(each)) for each in closing], IN_TODAY),
        texts.SILENT: await _section(ctx, waiting, IN_TODAY),
    }
    filled = ["\n".join([heading, *lines]) for heading, lines in sections.items() if lines]
    return "\n\n".join([texts.TODAY.format(spelled_date(day)), *(filled or [texts.FREE_DAY])])


async def describe_applications(ctx: ToolContext) -> str:
    """For the model's briefing: totals, and the spellings that records are kept under."""
    known = await read_rows(ctx, applications.load)
    if not known:
        return texts.NO_APPLICATIONS
    counts = Counter(each.stage for each in known)
    companies = dict.fromkeys(each.post.company for each in reversed(known))
    return texts.OVERVIEW.format(
        applied=len(known) - counts[SAVED],
        counts="、".join(f"{stage} {counts[stage]}" for stage in STAGES if counts[stage]),
        companies=shortened("、".join(companies), 600),
    )


def history(steps: Sequence[Step]) -> str:
    def told(step: Step) -> str:
        return f"{spelled_day(step.at)} {step.name}" + (step.note and f"（{step.note}）")

    return " → ".join(map(told, steps))


async def _section(ctx: ToolContext, items: Sequence[tuple[Item, str]], limit: int) -> list[str]:
    shown = items[:limit]
    lines = await listing(ctx, [item for item, _ in shown], [line for _, line in shown])
    return [*lines, texts.MORE.format(len(items) - limit)] if items[limit:] else lines


def _silent(known: list[Application], planned: list[Event], day: date) -> dict[Application, int]:
    """Days since a company was last heard from, or met; the furthest along first."""
    met = {event.application_id: event.end for event in planned}
    waiting = [each for each in known if each.stage in UNDER_WAY]
    silent = {}
    for each in sorted(waiting, key=lambda each: each.last.rank, reverse=True):
        heard = max(each.last.at, met.get(each.id, each.last.at))
        days = (day - heard.date()).days
        if days >= SILENT_DAYS and each.stage != OFFER:  # with an offer, it is they who wait
            silent[each] = days
    return silent


def _closing(known: list[Application], day: date) -> list[Application]:
    saved = [each for each in known if each.stage == SAVED]
    days = [day + timedelta(ahead) for ahead in range(CLOSING_DAYS + 1)]
    return [each for last in days for each in saved if each.post.closes_on == last]


def _within(planned: list[Event | Reminder], first: date, last: date) -> list[Event | Reminder]:
    found = (plan for plan in planned if _falls_within(plan, first, last))
    return sorted(found, key=lambda plan: plan.when.start)


def _falls_within(plan: Event | Reminder, first: date, last: date) -> bool:
    start = plan.when.start
    if plan.when.repeat and start.date() < first:
        eve = datetime.combine(first - timedelta(days=1), time.max, start.tzinfo)
        start = next_occurrence(plan.when.repeat, start, eve) or start
    return start.date() <= last and (plan.when.end or start).date() >= first


def _planned(rows: UndoableRows, plan: Event | Reminder) -> str:
    if isinstance(plan, Reminder):
        return texts.LONE_REMINDER.format(plan)
    return f"{plan} {reminder_times(events.reminders_of(rows, plan))}".strip()


def _mentions(application: Application, keyword: str) -> bool:
    post = application.post
    return all(
        similar_company(post.company, word) or similar_title(post.title, word)
        for word in keyword.split()
    )


def _in_brief(application: Application) -> str:
    if application.stage == SAVED:
        return _closes(application)
    last = replace(application.last, note=shortened(application.last.note, 30))
    return f"{application.post}：{history([last])}"


def _in_full(application: Application) -> str:
    where = _closes(application) if application.stage == SAVED else str(application.post)
    return f"{where}：{history(application.history)}"


def _closes(application: Application) -> str:
    post = application.post
    closes = texts.CLOSES_ON.format(spelled_date(post.closes_on)) if post.closes_on else ""
    return " ".join(filter(None, [str(post), closes, post.url]))
