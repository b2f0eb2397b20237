"""Whether a step went as its scene says. No model has a say in it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import Table

from gateway.evaluation.scenes import Pattern, Step
from tools.store.owned import Record
from tools.store.schema import Moment
from tools.text import Json, compact_json

Stored = Mapping[str, Sequence[Json]]  # rows, by table

_EARLIEST = 10**9  # amounts have the same column type as moments, but are smaller than this


@dataclass(frozen=True)
class Outcome:
    text: str
    files: Sequence[str]
    asked: bool
    before: Stored
    after: Stored


def faults(step: Step, outcome: Outcome) -> Iterator[str]:
    yield from (f"did not show {words}" for words in step.shows if words not in outcome.text)
    yield from (f"showed {words}" for words in step.hides if words in outcome.text)
    for wanted, patterns in ((True, step.stores), (False, step.lacks)):
        for table, pattern in ((name, each) for name in patterns for each in patterns[name]):
            if any(_fits(row, pattern) for row in outcome.after[table]) != wanted:
                yield f"{table} has {'no' if wanted else 'a'} row like {compact_json(pattern)}"
    yield from (f"changed {t}" for t in step.keeps if outcome.before[t] != outcome.after[t])
    if step.asks not in (None, outcome.asked):
        yield "asked for a confirmation" if outcome.asked else "asked for no confirmation"
    if step.sends and not any(name.endswith(step.sends) for name in outcome.files):
        yield f"sent no {step.sends} file"


def as_read(table: Table, row: Record, zone: ZoneInfo) -> Json:
    """The row as a scene's patterns see it, with each moment spelled on the user's clock."""
    moments = (column.name for column in table.c if isinstance(column.type, Moment))
    values = row._asdict()
    return values | {
        name: f"{datetime.fromtimestamp(values[name], zone):%Y-%m-%d %H:%M}"
        for name in moments
        if (values[name] or 0) > _EARLIEST
    }


def _fits(value: object, pattern: Pattern | object) -> bool:
    """A text need only occur, a list's items need only be among the value's, and null is empty."""
    if isinstance(pattern, dict):
        return isinstance(value, dict) and all(_fits(value.get(k), v) for k, v in pattern.items())
    if isinstance(pattern, list):
        items = value if isinstance(value, list) else []
        return all(any(_fits(item, each) for item in items) for each in pattern)
    if isinstance(pattern, str):
        return value is not None and pattern.lower() in str(value).lower()
    return value in (None, "", []) if pattern is None else value == pattern
