"""What looks wrong with a reading. A clean table gets no warning."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache

from tools.jobs.importing import texts
from tools.jobs.importing.columns import Columns
from tools.jobs.importing.looks import CLOSED_MARKS
from tools.jobs.job import Posting
from tools.jobs.normalise import dates
from tools.jobs.normalise.posting import FIELDS, is_blank, is_understood
from tools.text import shortened

NEARLY_ALL = 0.9
MAX_NAMED = 6

_ROWS_TRIED = 2000
_NEEDED = {"company": texts.NO_COMPANY, "title": texts.NO_TITLE, "cities": texts.NO_PLACE}
_OFTEN_EMPTY = ("referral_code", "links", "description")
# The share of a column that may be unreadable. A missed deadline keeps a job open for good.
_TOLERATED = {"deadline": 0.0, "cities": 0.2, "salary": 0.2, "degree": 0.2, "url": 0.5}
_TOLERATED |= {"job_types": 0.5, "graduation_years": 0.5}
_KNOWN_STATE = re.compile(
    r"[在热急]招|招聘中|进行中|开[放启始]|正常|有效|可投|已?发布|[✅🟢]|http|^(?:open|active|true|yes|是|1)",
    re.I,
)


def of_table(columns: Columns, postings: Sequence[Posting], today: date) -> Iterator[str]:
    uses = [use for use in columns.uses() if use.example]
    if unknown := [use.label for use in uses if not use.field]:
        yield texts.UNKNOWN_COLUMNS.format(labels=named(unknown))
    for by, text in (("values", texts.PLACED_BY_VALUES), ("model", texts.PLACED_BY_MODEL)):
        guessed = [f"{u.label}→{FIELDS[u.field]}" for u in uses if u.by == by and u.field in FIELDS]
        if guessed:
            yield text.format(columns="，".join(guessed))
    for column, (label, role) in enumerate(zip(columns.labels, columns.roles, strict=True)):
        cells = (line.cell(column) for line in columns.lines[:_ROWS_TRIED])
        if role and (doubt := _of_column(label, role, Counter(cells), postings, today)):
            yield doubt


def of_postings(postings: Sequence[Posting], today: date) -> Iterator[str]:
    def count(test: Callable[[Posting], object]) -> int:
        return sum(1 for posting in postings if test(posting))

    total = len(postings)
    for field, text in _NEEDED.items():
        if total and _lacking(field, postings) >= total * NEARLY_ALL:
            yield text.format(count=_lacking(field, postings), total=total)
    if (closed := count(lambda each: each.status_on(today) == "closed")) > total / 2:
        yield texts.MOSTLY_CLOSED.format(count=closed, total=total)
    if upcoming := count(lambda each: each.status_on(today) == "upcoming"):
        yield texts.UPCOMING.format(count=upcoming)
    if inferred := count(lambda each: each.inferred_place):
        yield texts.PLACES_INFERRED.format(count=inferred)
    if assumed := [each for each in postings if _is_assumed_next_year(each, today)]:
        yield texts.YEAR_ASSUMED.format(count=len(assumed), job=assumed[0])


def named(labels: Iterable[str]) -> str:
    quoted = [f"“{shortened(label, 20)}”" for label in labels]
    more = texts.AND_MORE.format(count=len(quoted)) if len(quoted) > MAX_NAMED else ""
    return "、".join(quoted[:MAX_NAMED]) + more


def _of_column(
    label: str, role: str, cells: Counter[str], postings: Sequence[Posting], today: date
) -> str | None:
    filled = Counter({text: count for text, count in cells.items() if not is_blank(text)})
    if role == "status":
        odd = [text for text in filled if not _is_state(text)]
        return texts.UNKNOWN_STATES.format(label=label, values=named(odd)) if odd else None
    if role not in FIELDS or role in _OFTEN_EMPTY or not postings:
        return None
    lacking = _lacking(role, postings) / len(postings)
    is_empty = cells.total() - filled.total() >= cells.total() * NEARLY_ALL
    if is_empty and lacking >= NEARLY_ALL and len(postings) > 1:
        return texts.EMPTY_COLUMN.format(label=label, field=FIELDS[role])
    if role not in _TOLERATED or lacking <= _TOLERATED[role]:
        return None
    unread = [text for text in filled if not is_understood(role, text[:300], today)]
    if sum(filled[text] for text in unread) <= filled.total() * _TOLERATED[role]:
        return None
    return texts.UNREAD_VALUES.format(label=label, field=FIELDS[role], values=named(unread[:3]))


def _lacking(field: str, postings: Sequence[Posting]) -> int:
    if field == "cities":
        return sum(not (each.cities or each.nationwide) for each in postings)
    return sum(not getattr(each, field) for each in postings)


def _is_state(text: str) -> bool:
    known = _KNOWN_STATE.search(text) or text[0] in CLOSED_MARKS
    return bool(known) or dates.is_withdrawn(text) or dates.is_upcoming(text)


def _is_assumed_next_year(posting: Posting, today: date) -> bool:
    """Whether next year was guessed. A stated year reads the same on any day."""
    if not (posting.deadline and posting.deadline_text and posting.deadline.year > today.year):
        return False
    return _read_years_ago(posting.deadline_text, today) != posting.deadline


@lru_cache(maxsize=1024)  # a few deadlines recur down a column
def _read_years_ago(deadline: str, today: date) -> date | None:
    return dates.deadline(deadline, date(today.year - 2, 7, 1))
