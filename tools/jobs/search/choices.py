"""What can be done next with a search, as choices that name it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from tools.jobs.finding.criteria import Criteria, Order
from tools.jobs.finding.finder import Found
from tools.jobs.finding.texts import NOT, ORDERS
from tools.jobs.search import texts
from tools.jobs.search.trail import Trail
from tools.reply import Choice, Reply

ROOM = 10  # under one message
BARRED, MENU = "barred", "menu"


def beneath(
    trail: Trail, found: Found, details: Sequence[Choice], answers: Sequence[Choice] = ()
) -> list[Choice]:
    """The choices under a list. If too many, a menu replaces the filters, then details go."""
    offered = {
        more_choice(trail): found.has_more,
        barred_choice(trail): found.barred,
        Choice(texts.SUBSCRIBE, f"/subscribe {trail.handle}"): trail.criteria,
    }
    answers = [_refining(each.label, trail, each.sends) for each in answers]  # and search again
    next_steps = [*answers, *(choice for choice, applies in offered.items() if applies)]
    filters = _lifting(trail)
    if len(details) + len(next_steps) + len(filters) > ROOM:
        filters = [_refining(texts.MENU, trail, MENU)]
    shown = [*details[: max(ROOM - len(next_steps) - len(filters), 0)], *next_steps, *filters]
    return [*shown, *[_sheet_choice(trail)] * found.has_more][:ROOM]


def menu(trail: Trail) -> Reply:
    """The filters in force, with a choice to lift each."""
    orders = [
        _refining(name, trail, order)
        for order, name in ORDERS.items()
        if order != trail.criteria.order
    ]
    choices = [*_lifting(trail), _sheet_choice(trail), *orders]
    return Reply(texts.IN_FORCE.format(trail.criteria), choices[:ROOM])


def refined(trail: Trail, step: str) -> Trail:
    """The search that a choice made here leads to."""
    if step == BARRED:
        return Trail(trail.criteria, barred="only")
    steps: dict[str, Criteria] = {
        str(n): rest for n, (_, rest) in enumerate(trail.criteria.parts())
    }
    steps |= {order: replace(trail.criteria, order=order) for order in get_args(Order)}
    return Trail(steps.get(step, trail.criteria), barred=trail.barred)


def more_choice(trail: Trail) -> Choice:
    return Choice(texts.MORE, f"/more {trail.handle}")


def barred_choice(trail: Trail) -> Choice:
    return _refining(texts.SHOW_BARRED, trail, BARRED)


def _lifting(trail: Trail) -> list[Choice]:
    allowing = {NOT.format(word): texts.ALLOW.format(word) for word in trail.criteria.excluded}
    return [
        _refining(allowing.get(name) or texts.LIFT.format(name), trail, str(n))
        for n, (name, _) in enumerate(trail.criteria.parts())
    ]


def _sheet_choice(trail: Trail) -> Choice:
    return Choice(texts.SHEET, f"/sheet {trail.handle}")


def _refining(label: str, trail: Trail, step: str) -> Choice:
    return Choice(label, f"/jobs {trail.handle} {step}")
