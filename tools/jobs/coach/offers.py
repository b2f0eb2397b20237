"""Recording offers, and comparing their yearly totals. Only what the user gave is counted."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Annotated

from pydantic import Field

from tools.context import ToolContext
from tools.errors import ToolError
from tools.jobs.coach import texts
from tools.jobs.tracker import applications, deadlines, events
from tools.jobs.tracker import texts as tracker_texts
from tools.jobs.tracker.application import (
    ACCEPTED,
    OFFER,
    OFFERED,
    Application,
    Post,
    Step,
)
from tools.jobs.tracker.choosing import which_application
from tools.jobs.tracker.items import numbered_items
from tools.jobs.tracker.parameters import Name
from tools.jobs.tracker.receipts import reminder_times
from tools.jobs.tracker.tables import offers
from tools.reminders.store import reach_warning
from tools.reply import Choice, Reply
from tools.signature import Arguments
from tools.tool import tool
from tools.undo_log import UndoableRows, change_rows, read_rows, receipt
from tools.when import When, upcoming

MAX_AT_ONCE = 10
WITH_CHOICES = 5
_RANGES = {
    "monthly": (500, 1_000_000),
    "months": (12, 36),
    "yearly": (6000, 20_000_000),
    "bonus": (100, 20_000_000),
    "allowance": (10, 1_000_000),
    "signing_bonus": (100, 20_000_000),
}


@dataclass(frozen=True, kw_only=True)
class Terms:
    monthly: Annotated[int | None, Field(description="月薪")] = None
    months: Annotated[float | None, Field(description="一年几薪")] = None
    yearly: Annotated[int | None, Field(description="只说了年薪时填")] = None
    bonus: Annotated[
        int | None, Field(description="每年另发的奖金，不含在 months 或 yearly 里的")
    ] = None
    allowance: Annotated[int | None, Field(description="每月补贴")] = None
    signing_bonus: Annotated[int | None, Field(description="一次性的签字费、安家费")] = None
    city: Name = ""
    hukou: Annotated[bool | None, Field(description="解决户口")] = None
    perks: Annotated[
        Name, Field(description="没有金额的待遇，如包住、期权；写全，会替换原来的")
    ] = ""

    @property
    def yearly_total(self) -> int | None:
        """The yearly total, less one-off payments. None if the pay is unknown."""
        pay = self.yearly or round((self.monthly or 0) * (self.months or 12))
        return pay + (self.bonus or 0) + 12 * (self.allowance or 0) if pay else None


@dataclass(frozen=True, kw_only=True)
class Offer(Terms):
    """金额都是税前的元，用户没说的不填。"""

    company: Name
    title: Name = ""
    reply_by: Annotated[str, Field(description="答复期限，照抄原话")] = ""
    afresh: Annotated[bool, Field(description="先清掉之前记的待遇")] = False


@tool(idempotent=True, writes=True)
async def compare_offers(ctx: ToolContext, told: list[Offer] | None = None) -> Reply:
    """记下用户这次说到的 offer 待遇（told），再把所有 offer 按年并排列出。不填是只看。"""
    if len(told := told or []) > MAX_AT_ONCE:
        raise ToolError(texts.TOO_MANY_OFFERS.format(limit=MAX_AT_ONCE))
    if not all(offer.company for offer in told):
        raise ToolError(tracker_texts.WHICH_COMPANY)
    targets = [await which_application(ctx, offer.company, offer.title) for offer in told]
    return await record_offers(ctx, list(zip(targets, told, strict=True)))


async def record_offers(ctx: ToolContext, told: list[tuple[Application | Post, Offer]]) -> Reply:
    """Store all the offers or none, and show every offer side by side."""
    dates = [upcoming(offer.reply_by, ctx.now()) if offer.reply_by else None for _, offer in told]

    def work(rows: UndoableRows) -> tuple[list[str], list[When]]:
        names, due = [], []
        for (target, offer), date in zip(told, dates, strict=True):
            application = _offered(rows, target)
            _put(rows, application, offer)
            names.append(str(application.post))
            if date:
                due += events.reminders_of(rows, deadlines.schedule_reply(rows, application, date))
        return names, due

    names, due = await change_rows(ctx, work)
    table = await _side_by_side(ctx)
    noted = texts.OFFERS_NOTED.format("、".join(names)) if names else ""
    warnings = [*{date.caveat for date in dates if date}, *await reach_warning(ctx, due)]
    text = "\n\n".join(filter(None, [noted, table.text, *warnings]))
    return await receipt(ctx, replace(table, text=text, key="offers"))


async def describe_offers(ctx: ToolContext) -> str | None:
    """For the model's briefing."""
    held = [] if ctx.session.is_group else await read_rows(ctx, _held)
    known = [
        f"{each.post} {_yuan(terms.yearly_total)}" for each, terms in held if terms.yearly_total
    ]
    return texts.OFFERS_HELD.format("、".join(known[:MAX_AT_ONCE])) if known else None


def _offered(rows: UndoableRows, target: Application | Post) -> Application:
    if (known := applications.find(rows, target)) and known.stage in OFFERED:
        return known
    application = applications.record_or_create(rows, target, Step(OFFER, rows.now))
    deadlines.cancel_needless(rows, application)
    return application


def _put(rows: UndoableRows, application: Application, offer: Offer) -> None:
    """Store the terms given. A 0 changes nothing: models send it for what they were not told."""
    given = {field.name: getattr(offer, field.name) for field in fields(Terms)}
    stated: Arguments = {name: each for name, each in given.items() if each or each is False}
    for name, (least, most) in _RANGES.items():
        if not least <= stated.get(name, least) <= most:
            limits = {"name": texts.TERMS[name], "least": least, "most": most}
            raise ToolError(texts.OUT_OF_RANGE.format(company=offer.company, **limits))
    old = Terms() if offer.afresh else _terms(rows, application)
    if "monthly" in stated or "yearly" in stated:  # the one replaces the other
        old = replace(old, yearly=None, monthly=None, months=old.months if offer.monthly else None)
    values = asdict(replace(old, **stated))
    if not rows.update(offers, offers.c.application_id == application.id, **values):
        rows.insert(offers, application_id=application.id, **values)


def _terms(rows: UndoableRows, application: Application) -> Terms:
    row = rows.first(offers, offers.c.application_id == application.id)
    return Terms(**{f.name: getattr(row, f.name) for f in fields(Terms)}) if row else Terms()


def _held(rows: UndoableRows) -> list[tuple[Application, Terms]]:
    """The offers in hand, the best paid first."""
    held = [(each, _terms(rows, each)) for each in applications.load(rows) if each.stage in OFFERED]
    return sorted(held, key=lambda pair: -(pair[1].yearly_total or 0))


async def _side_by_side(ctx: ToolContext) -> Reply:
    def work(rows: UndoableRows) -> tuple[list[tuple[Application, Terms]], list[str]]:
        held = _held(rows)
        return held, [_block(rows, *pair) for pair in held]

    held, blocks = await read_rows(ctx, work)
    if not held:
        return Reply(texts.NO_OFFERS)
    blocks = await numbered_items(ctx, [application for application, _ in held], blocks)
    choices = [
        Choice(texts.SIGNED.format(each.post), f"/progress {each.handle} {ACCEPTED}")
        for each, _ in held[:WITH_CHOICES]
        if each.stage != ACCEPTED
    ]
    paid = [(each.post, terms.yearly_total) for each, terms in held if terms.yearly_total]
    gaps = [
        texts.MORE_THAN.format(paid[0][0], post, _yuan(paid[0][1] - total))
        if paid[0][1] > total
        else texts.SAME_PAY.format(paid[0][0], post)
        for post, total in paid[1:]
    ]
    parts = [texts.BY_THE_YEAR, *blocks, "\n".join(gaps), texts.LEFT_OUT]
    return Reply("\n\n".join(filter(None, parts)), choices)


def _block(rows: UndoableRows, application: Application, terms: Terms) -> str:
    total = terms.yearly_total
    lines = [f"{application}：{texts.A_YEAR.format(_yuan(total)) if total else texts.NO_PAY}"]
    lines.append(" + ".join(_summands(terms)))
    if terms.signing_bonus:
        first = texts.FIRST_YEAR.format(_yuan(total + terms.signing_bonus)) if total else ""
        lines.append(texts.SIGNING_BONUS.format(_yuan(terms.signing_bonus)) + first)
    lines.append(f"{terms.city or texts.NO_CITY}｜{texts.HUKOU[terms.hukou]}")
    lines.append(terms.perks and texts.NOT_COUNTED.format(terms.perks))
    for event in events.ahead(rows, application.id):
        if event.name == tracker_texts.REPLY_DUE:
            due = reminder_times(events.reminders_of(rows, event))
            lines.append(f"{texts.REPLY_BY.format(event.when)} {due}".strip())
    return "\n".join(filter(None, lines))


def _summands(terms: Terms) -> list[str]:
    months = texts.MONTHS.format(terms.months) if terms.months else ""
    if terms.yearly:
        parts = " × ".join(filter(None, [_yuan(terms.monthly) if terms.monthly else "", months]))
        pay = texts.YEARLY.format(_yuan(terms.yearly)) + (parts and texts.INCLUDED.format(parts))
    else:
        months = months or texts.MONTHS_UNKNOWN
        pay = texts.MONTHLY.format(terms.monthly, months) if terms.monthly else ""
    bonus = texts.BONUS.format(_yuan(terms.bonus)) if terms.bonus else ""
    allowance = texts.ALLOWANCE.format(terms.allowance) if terms.allowance else ""
    return [each for each in (pay, bonus, allowance) if each]


def _yuan(amount: int) -> str:
    """The amount in words, never rounded: 26.825 万."""
    if amount < 10_000:
        return texts.YUAN.format(amount)
    return texts.TEN_THOUSANDS.format(f"{amount / 10_000:.4f}".rstrip("0").rstrip("."))
