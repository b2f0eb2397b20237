"""From a feed's rows to the text of each field, and from that to postings."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from tools.jobs.feeds import texts
from tools.jobs.feeds.feed import Feed, Path, Values, address, at
from tools.jobs.importing.json_tables import text_of
from tools.jobs.job import Posting
from tools.jobs.normalise import dates, places
from tools.jobs.normalise.posting import FIELDS, MAX_TEXT_CHARS, posting_of

_NOT_A_LABEL = {"unit", "section"}  # these serve the employer and the address
_FURTHEST_DEADLINE = timedelta(2 * 365)
_CONTACT = (
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[a-z]{2,20}){1,3}"
    r"|(?<![\d/=])(?:\+?86[- ]?)?(?:1[3-9]\d[- ]?\d{4}[- ]?\d{4}|0\d{2,3}-\d{7,8})(?!\d)"
    r"|(?:微信号?|vx|wechat|qq号?) ?[:：] ?[\w-]{5,30}"
    r"|联系人 ?[:：] ?[^\s，,；;。]{1,4}"
)
_CONTACTS = re.compile(rf"(?:{_CONTACT})(?:[ ，,]{{0,2}}(?:{_CONTACT}))*", re.I | re.A)
_IN_CHINA = re.compile(r"china|\bch?n\b|\bprc\b|中国", re.I)


@dataclass(frozen=True)
class Record:
    id: str
    identity: str
    texts: Mapping[str, str]  # by field or label
    values: Values  # for the templates of its detail
    is_open: bool = True
    in_part: bool = False  # its text is in a detail that was read before

    def with_texts(self, more: Mapping[str, str]) -> "Record":
        return replace(self, texts={**self.texts, **more})

    @property
    def is_for_the_experienced(self) -> bool:
        return self.texts.get("job_types") == "社招" and "实习" not in self.texts.get("title", "")

    @property
    def is_abroad(self) -> bool:
        place = self.texts.get("cities", "")[:900]
        at_home = self.values.get("in_china") or _IN_CHINA.search(place)
        return bool(place) and not (at_home or any(map(places.is_in_china, places.cities(place))))


def records_in(feed: Feed, rows: Sequence[object], values: Values) -> list[Record]:
    """Only the declared fields are taken, so nothing else that a row holds is ever stored."""
    return [_record(feed, row if isinstance(row, dict) else {}, values) for row in rows]


def texts_in(fields: Mapping[str, Path], value: object) -> dict[str, str]:
    found = {name: text_of(_found(path, value) or "") for name, path in fields.items()}
    return {name: text[:MAX_TEXT_CHARS] for name, text in found.items() if text}


def without_contacts(stated: Mapping[str, str]) -> dict[str, str]:
    """A number in a link is no telephone's."""
    return {
        name: text if name == "url" else _CONTACTS.sub(texts.CONTACT, text)
        for name, text in stated.items()
    }


def postings_of(
    records: Sequence[Record], company: str, fallback: str, today: date
) -> list[Posting]:
    """`company` is for the records that name none, and `fallback` for those with no unit either."""
    return [
        _posting(each, company or each.texts.get("unit") or fallback, today) for each in records
    ]


def _record(feed: Feed, row: Values, values: Values) -> Record:
    stated, row_id = texts_in(feed.fields, row), text_of(_found(feed.id, row))
    if "job_types" in values:
        stated.setdefault("job_types", values["job_types"])
    named = {name: row[name] for name in _names_in(feed) if name in row}
    its = {**named, **values, "id": row_id} | {n: stated[n] for n in _NOT_A_LABEL & stated.keys()}
    with suppress(KeyError):  # a saved answer does not say where it came from
        stated.setdefault("url", address(feed.url, its))
    tenant = feed.tenant.format(tenant=values.get("tenant", "")).lower()
    is_open = not feed.is_open or bool(_found(feed.is_open, row))
    return Record(row_id, f"{feed.name}:{tenant}:{row_id}", stated, its, is_open)


def _names_in(feed: Feed) -> list[str]:
    return re.findall(r"\{(\w+)\}", feed.url + (repr(feed.detail.call) if feed.detail else ""))


def _found(path: Path, value: object) -> object:
    """A row that lacks a field, or has it in another form, does not spoil the reading."""
    try:
        return at(path, value)
    except (ValueError, TypeError, AttributeError, LookupError):
        return None


def _posting(record: Record, company: str, today: date) -> Posting:
    cells = {"company": company} | {n: t for n, t in record.texts.items() if n not in _NOT_A_LABEL}
    if "deadline" in cells:  # feeds say "none" with the year 1, or with one far away
        day = dates.deadline(cells["deadline"][:40], today)
        cells["deadline"] = str(day) if day and day < today + _FURTHEST_DEADLINE else ""
    prose = cells.keys() - (FIELDS.keys() - {"description"})
    cells |= without_contacts({name: re.sub(r"\r?\n\s*", "\n", cells[name]) for name in prose})
    lines = {name: f"{FIELDS.get(name, name)}：{text}" for name, text in cells.items() if text}
    notes = [
        *(line for name, line in lines.items() if name not in FIELDS),
        cells.get("description", ""),
    ]
    stated = {name: text for name, text in cells.items() if name in FIELDS and text}
    posting = posting_of(
        stated | {"description": "\n".join(notes).strip()}, today, "\n".join(lines.values())
    )
    if record.in_part:  # what the detail said stays as it is stored
        posting = replace(posting, description="", original="")
    return replace(posting, identity=record.identity)
