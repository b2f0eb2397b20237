"""The SQL of a search. Each shape is built once, since building costs more than running it."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, bindparam, func, select

from tools.jobs.catalogue import still_open, visible_to
from tools.jobs.finding.criteria import Order
from tools.jobs.finding.labels import closing_between, hiring, paying
from tools.jobs.finding.ranking import RANKED_BY
from tools.jobs.tables import jobs
from tools.store.owned import Condition
from tools.store.text_index import Query

# Beside the id. With an order, it is the `value` sorted by.
Columns = Literal["id", "asks", "rank", "whole"] | Order

_TOP_PAY = func.coalesce(jobs.c.monthly_max, jobs.c.monthly_min)
_LEAST_PAY = func.coalesce(jobs.c.monthly_min, jobs.c.monthly_max)

NEWEST = select(func.max(jobs.c.id))
OLDEST_LISTED = select(func.min(jobs.c.id + 0)).where(jobs.c.listed_at > bindparam("after"))


class Sorting(NamedTuple):
    value: ColumnElement[Any]
    is_falling: bool
    stated: str  # the label of jobs that have the value
    beating: Callable[[Any, date], list[str]]  # and of those that may beat a value, as of a day


def _closing_before(day: date, today: date) -> list[str]:
    return closing_between(today, day) if day > today else []


SORTINGS: dict[Order, Sorting] = {
    "pay": Sorting(_TOP_PAY, True, paying(0), lambda bar, _: [paying(bar + 1)]),
    "headcount": Sorting(jobs.c.headcount, True, hiring(0), lambda bar, _: [hiring(bar + 1)]),
    "deadline": Sorting(jobs.c.deadline, False, "closes", _closing_before),
}
# What labels cannot say, because it changes with time or is finer than they are.
_CONDITIONS: dict[str, Condition] = {
    "open_on": still_open(bindparam("open_on")),
    "among": jobs.c.id.in_(bindparam("among", expanding=True)),
    "skip": jobs.c.id.not_in(bindparam("skip", expanding=True)),
    "min_pay": bindparam("min_pay") <= _TOP_PAY,
    "max_pay": bindparam("max_pay") >= _LEAST_PAY,
    "closing_by": jobs.c.deadline <= bindparam("closing_by"),
    "listed_after": jobs.c.listed_at > bindparam("listed_after"),
}


def rows(columns: Columns, values: Mapping[str, object]) -> Query:
    """The jobs that `viewer` may see, under each other condition that has a value."""
    return _rows(columns, frozenset(values))


@lru_cache(maxsize=256)
def _rows(columns: Columns, names: frozenset[str]) -> Query:
    conditions = [each for name, each in _CONDITIONS.items() if name in names]
    query: Query = select(jobs.c.id).where(visible_to(bindparam("viewer")), *conditions)
    match columns:
        case "id":
            return query
        case "asks":
            return query.add_columns(jobs.c.asks)
        case "rank":
            return query.add_columns(*RANKED_BY)
        case "whole":
            return query.with_only_columns(jobs)
    value, is_falling, *_ = SORTINGS[columns]
    beats = value > bindparam("bar") if is_falling else value < bindparam("bar")
    return query.add_columns(value.label("value")).where(
        beats if "bar" in names else value.is_not(None)
    )
