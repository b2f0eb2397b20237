"""What is on, and being reminded of it."""

import re
from datetime import date, timedelta
from typing import Annotated

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.talks import texts
from tools.jobs.talks.store import Talks
from tools.jobs.talks.talk import Talk
from tools.reminders import store as reminders
from tools.reply import Choice, Reply
from tools.store.schema import MAX_ID
from tools.text import shortened, spelled_date, storable
from tools.tool import tool
from tools.undo_log import change_rows, receipt
from tools.when.moment import When

SPAN = r"今天|明天|[这本下]周"
PAGE = 8
NOTICE = timedelta(hours=2)

_WEEK = timedelta(6)
_STEP = re.compile(r"(\d{4}-\d\d-\d\d)~(\d{4}-\d\d-\d\d)\+(\d{1,4})")  # what buttons send


@tool(idempotent=True, writes=True)
async def campus_talks(
    ctx: ToolContext,
    first: date | None = None,
    last: date | None = None,
    keywords: tuple[str, ...] = (),
    remind: Annotated[int | None, "要提醒的那一场的 #编号"] = None,
) -> Reply:
    """列出学校的宣讲会和双选会，默认一周内；或为一场设提醒。"""
    return await (_remind(ctx, remind) if remind else _listed(ctx, first, last, keywords))


async def talks_command(ctx: ToolContext, argument: str) -> Reply:
    head, *words = argument.split() or [""]
    if chosen := re.fullmatch(r"[#＃](\d{1,18})", head):
        return await _remind(ctx, int(chosen[1]))
    if step := _STEP.fullmatch(head):
        try:
            first, last = map(date.fromisoformat, step.groups()[:2])
        except ValueError:
            raise ToolError(texts.USAGE) from None
        return await _listed(ctx, first, last, tuple(words), int(step[3]))
    if re.fullmatch(SPAN, head):
        return await _listed(ctx, *_span(head, ctx.now().date()), tuple(words))
    return await _listed(ctx, None, None, tuple(argument.split()))


async def _listed(
    ctx: ToolContext,
    first: date | None,
    last: date | None,
    keywords: tuple[str, ...],
    skip: int = 0,
) -> Reply:
    today, talks = ctx.now().date(), ctx.mine(Talks)
    horizon = today + timedelta(730)
    first = min(max(first or today, today), horizon)
    last = min(max(last or first + _WEEK, first), horizon)
    words = [shortened(storable(word), 20) for word in keywords[:5]]
    found = await talks.between(first, horizon, words)
    within = [(at, talk) for at, talk in found.items() if talk.day <= last]
    days = {"first": spelled_date(first), "last": spelled_date(last)}

    def step(label: str, begin: date, end: date, offset: int = 0) -> Choice:
        return Choice(label, " ".join([f"/talks {begin}~{end}+{offset}", *words]))

    following = next((talk.day for talk in found.values() if talk.day > last), None)
    later = [step(texts.LATER, following, following + _WEEK)] if following else []
    if not (page := within[skip : skip + PAGE]):
        about = texts.ABOUT.format(" ".join(words)) if words else ""
        hint = texts.NEXT.format(day=spelled_date(following)) if following else texts.NO_SOURCE
        return Reply(texts.NONE.format(**days, words=about) + hint, later)
    heading = (texts.ONE_DAY if first == last else texts.HEADING).format(**days, count=len(within))
    choices = [Choice(texts.REMIND.format(at), f"/talks #{at}") for at, _ in page]
    more = [step(texts.MORE, first, last, skip + PAGE)] if within[skip + PAGE :] else later
    return Reply("\n\n".join([heading, *(_line(*each) for each in page)]), [*choices, *more])


async def _remind(ctx: ToolContext, talk_id: int) -> Reply:
    """Two hours before it, or when it begins if that is sooner."""
    talk = await ctx.mine(Talks).get(talk_id) if 0 < talk_id <= MAX_ID else None
    if talk is None:
        raise ToolError(texts.NO_TALK.format(talk_id))
    start = talk.start.astimezone(ctx.user.timezone)
    if start <= ctx.now():
        raise ToolError(texts.BEGUN)
    when = When(start - NOTICE if start - NOTICE > ctx.now() else start)
    text = texts.REMINDER.format(talk=talk, hours=_hours(talk)).strip()
    reminder = await change_rows(ctx, lambda rows: reminders.add(rows, text, when))
    lines = await reminders.confirmation(ctx, texts.REMINDED, reminder)
    return await receipt(ctx, Reply("\n".join(lines)))


def _span(word: str, today: date) -> tuple[date, date]:
    sunday, tomorrow = today + timedelta(6 - today.weekday()), today + timedelta(1)
    spans = {"今天": (today, today), "明天": (tomorrow, tomorrow)}
    spans["下周"] = sunday + timedelta(1), sunday + timedelta(7)
    return spans.get(word, (today, sunday))


def _line(talk_id: int, talk: Talk) -> str:
    line = texts.LINE.format(id=talk_id, day=spelled_date(talk.day), hours=_hours(talk), talk=talk)
    facts = "｜".join(filter(None, [talk.place, shortened(talk.majors, 30)]))
    return "\n".join(filter(None, [line, facts, talk.url]))


def _hours(talk: Talk) -> str:
    return "–".join(f"{each:%H:%M}" for each in (talk.begins, talk.begins and talk.ends) if each)
