"""Showing applications: the list, one in full, and those that need attention."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from math import ceil
from typing import Literal

from tools.context import ToolContext
from tools.jobs.last_list import handle, one_at_a_time
from tools.jobs.tracker import applications, events, notes, texts
from tools.jobs.tracker.application import (
    ACCEPTED,
    APPLIED,
    CLOSED,
    INTERVIEW,
    OFFER,
    SAVED,
    STAGES,
    UNDER_WAY,
    VERBAL_OFFER,
    Application,
    Stage,
    Step,
)
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.items import choice_for, numbered_items
from tools.jobs.tracker.names import similar_company, similar_title
from tools.jobs.tracker.parameters import Name
from tools.reply import Choice, Reply
from tools.text import shortened, spelled_date, spelled_day
from tools.tool import tool
from tools.undo_log import read_rows
from tools.when import past_day

Selection = Literal[Stage, "进行中", "没动静", "快截止"]

PAGE = 15
IN_FULL = 3  # a list of up to this many shows each one's history
WITH_CHOICES = 5  # items of a page that get a button
CLOSING_DAYS = 3
SILENT_DAYS = 7
BRIEFED = 12  # applications named to the model

_FURTHEST_FIRST = (*reversed([each for each in STAGES if each not in CLOSED]), *CLOSED)


@dataclass(frozen=True)
class Group:
    stage: Stage
    count: int
    items: list[str]


@tool(idempotent=True, max_items=PAGE)
async def list_applications(
    ctx: ToolContext,
    keyword: Name = "",
    stage: Selection | None = None,
    applied_since: str = "",
    page: int = 1,
) -> Reply:
    """查投递和收藏。"""
    known, planned = await read_rows(ctx, lambda rows: (applications.load(rows), events.load(rows)))
    since = past_day(applied_since, ctx.now()) if applied_since else None
    found = [
        each
        for each in _selected(known, planned, stage, ctx.now().date())
        if _mentions(each, keyword)
        and (not since or (each.applied and each.applied.at.date() >= since))
    ]
    if not found:
        everything = [Choice(texts.ALL_APPLICATIONS, "/applications")] if known else []
        return Reply(texts.NONE_FITS if known else texts.NO_APPLICATIONS, everything, data=[])
    found.sort(key=lambda each: (_FURTHEST_FIRST.index(each.stage), -each.last.at.timestamp()))
    page = max(page, 1)
    shown = found[(page - 1) * PAGE : page * PAGE]
    coming = {each.application_id: each for each in reversed(planned) if each.end > ctx.now()}
    lines = [_line(each, coming.get(each.id), len(found) <= IN_FULL) for each in shown]
    async with one_at_a_time(ctx):
        lines = await numbered_items(ctx, shown, lines)
    counts = Counter(each.stage for each in found)
    groups = {name: Group(name, count, []) for name, count in counts.items()}
    for each, line in zip(shown, lines, strict=True):
        groups[each.stage].items.append(line)
    asked = " ".join(filter(None, [stage, keyword, texts.SINCE.format(since) if since else ""]))
    heading, onward = paging(len(found), page, f"/applications {asked}")
    blocks = ["\n".join([texts.GROUP.format(g), *g.items]) for g in groups.values() if g.items]
    summary = texts.COUNTED.format(asked=asked, count=len(found), counts=_counts(counts))
    export = Choice(texts.EXPORT, f"/applications {texts.EXPORT}")
    return Reply(
        "\n\n".join([(summary + heading).strip(), *blocks]),
        [*map(choice_for, shown[:WITH_CHOICES], lines), *onward, export],
        data=list(groups.values()),
    )


async def card(ctx: ToolContext, application: Application) -> Reply:
    """One application in full, with a choice for each thing that may happen to it next."""
    coming, kept = await read_rows(
        ctx, lambda rows: (events.ahead(rows, application.id), notes.of(rows, application.id))
    )
    await numbered_items(ctx, [application], [""])
    lines = [
        _closes(application) if application.stage == SAVED else str(application),
        history(application.history),
        *(texts.COMING.format(event) for event in coming if not event.is_closing),
    ]
    words = [*_next_steps(application), texts.DELETE_IT]
    choices = [Choice(word, f"/progress {application.handle} {word}") for word in words]
    if kept:
        choices.append(Choice(texts.SEE_NOTES.format(""), f"/notes {application.handle}"))
    if job_id := application.post.job_id:
        choices.append(Choice(texts.SEE_JOB, f"/job {handle(job_id)}"))
    return Reply("\n".join(lines), choices)


async def describe_applications(ctx: ToolContext) -> str:
    """For the model's briefing: the offers and open applications, as their names are spelled."""
    known = await read_rows(ctx, applications.load)
    if not known:
        return texts.NO_APPLICATIONS
    first = sorted(known, key=lambda each: (_FURTHEST_FIRST.index(each.stage), -each.last.id))
    named = (
        texts.APPLICATION.format(post=shortened(str(e.post), 20), stage=e.last.name)
        for e in first[:BRIEFED]
    )
    counts = _counts(Counter(each.stage for each in first))
    return texts.OVERVIEW.format(
        counts=counts, named="、".join(named) + "…" * (len(known) > BRIEFED)
    )


def paging(total: int, page: int, command: str) -> tuple[str, list[Choice]]:
    """Which page this is, and the choice that leads to the next."""
    pages = ceil(total / PAGE)
    onward = Choice(texts.NEXT_PAGE, f"{command.strip()} {texts.PAGE.format(page + 1)}")
    if page > pages:
        return texts.NO_SUCH_PAGE.format(pages=pages), []
    return texts.PAGE_OF.format(page=page, pages=pages) * (pages > 1), [onward] * (page < pages)


def history(steps: Sequence[Step]) -> str:
    def spelled(step: Step) -> str:
        return f"{spelled_day(step.at)} {step.name}" + (step.remark and f"（{step.remark}）")

    return " → ".join(map(spelled, steps))


def silent(known: list[Application], planned: list[Event], day: date) -> dict[Application, int]:
    """The applications gone quiet, each with its days of silence. The furthest along is first."""
    met = {event.application_id: event.end for event in planned}
    waiting = [each for each in known if each.stage in UNDER_WAY]
    found = {}
    for each in sorted(waiting, key=lambda each: each.last.rank, reverse=True):
        heard = max(each.last.at, met.get(each.id, each.last.at))
        days = (day - heard.date()).days
        if days >= SILENT_DAYS and each.stage != OFFER:  # an offer waits for the user's answer
            found[each] = days
    return found


def closing(known: list[Application], day: date) -> dict[Application, str]:
    """Saved jobs whose last day is near, soonest first, each with its line."""
    saved = [each for each in known if each.stage == SAVED]
    days = [day + timedelta(ahead) for ahead in range(CLOSING_DAYS + 1)]
    return {each: _closes(each) for last in days for each in saved if each.post.closes_on == last}


def _selected(
    known: list[Application], planned: list[Event], selection: Selection | None, day: date
) -> Iterable[Application]:
    if selection == "没动静":
        return silent(known, planned, day)
    if selection == "快截止":
        return closing(known, day)
    stages = {None: STAGES, "进行中": UNDER_WAY}.get(selection, (selection,))
    return [each for each in known if each.stage in stages]


def _next_steps(application: Application) -> list[str]:
    last = application.last
    if last.stage in (SAVED, *CLOSED):
        return [APPLIED]
    if last.stage == ACCEPTED:
        return [CLOSED[1]]
    if last.stage in (VERBAL_OFFER, OFFER):
        return [*STAGES[STAGES.index(last.stage) + 1 :]]
    rounds = [step.round for step in application.history if step.round] or [1]
    reached = rounds[-1] if last.stage == INTERVIEW else 0
    tests = STAGES[STAGES.index(last.stage) + 1 : STAGES.index(INTERVIEW)]
    return [*tests, Step(INTERVIEW, last.at, reached + 1).name, OFFER, *CLOSED]


def _counts(counts: Mapping[Stage, int]) -> str:
    return "、".join(f"{stage} {count}" for stage, count in counts.items())


def _mentions(application: Application, keyword: str) -> bool:
    post = application.post
    return all(
        similar_company(post.company, word)
        or similar_title(post.title, word)
        or word.casefold() == application.last.name.casefold()
        for word in keyword.split()
    )


def _line(application: Application, coming: Event | None, in_full: bool) -> str:
    """An application in a list. Its time comes from its next event, so it is never stale."""
    last = replace(application.last, note=shortened(application.last.note, 30))
    steps = history(application.history if in_full else [last])
    if application.stage == SAVED:
        return _closes(application) + f"：{steps}" * bool(last.remark)
    next_up = texts.NEXT_UP.format(when=coming.when, name=coming.name) if coming else ""
    return f"{application.post}：{steps}{next_up}"


def _closes(application: Application) -> str:
    post = application.post
    closes = texts.CLOSES_ON.format(spelled_date(post.closes_on)) if post.closes_on else ""
    return " ".join(filter(None, [str(post), closes, post.url]))
