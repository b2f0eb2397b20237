"""JSON as tables: schema.org postings, and lists of records wherever in a value they lie."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from pydantic import JsonValue

from tools.documents.document import Table
from tools.documents.json_values import children
from tools.jobs.importing.headers import DETAILS, WRAPPERS, roles, suggest_jobs
from tools.jobs.normalise.posting import FIELDS
from tools.text import storable

Flat = dict[str, str]

_INHERITED = FIELDS.keys() - {"title", "code", "description"} | {"office", "site"}
_ID = re.compile(r"[a-z_-]*\d[\w-]*", re.I | re.A)
_MAX_COLUMNS = 300
_ENTITY = re.compile(r"&#?\w+;")
_TAG = re.compile(r"</?(?:p|br|div|li|ul|ol|h\d|(span|strong|b|i|em|font))\b[^<>]*>", re.I)
_PERIODS = {"HOUR": "/时", "DAY": "/天", "WEEK": "/周", "MONTH": "/月", "YEAR": "/年"}


@dataclass(frozen=True)
class _Record:
    path: tuple[str, ...]
    own: Flat
    inherited: Flat


def tables_in(data: Sequence[JsonValue], url: str) -> list[Table]:
    """A page that marks up its postings repeats them in its other scripts."""
    if postings := [posting for value in data for posting in _job_postings(value)]:
        own_page = url if len(postings) == 1 else ""
        return [_table([_from_schema(posting, own_page) for posting in postings], ())]
    groups: defaultdict[tuple[str, ...], list[Flat]] = defaultdict(list)
    for record in (record for value in data for record in _records(value, ())):
        stated = roles(key for key, text in record.own.items() if text)
        lacking = {key: text for key, text in record.inherited.items() if not roles([key]) & stated}
        groups[record.path].append(record.own | lacking)
    grids = [Table(grid) for value in data for grid in _grids(value)]
    return [*(_table(records, path[-1:]) for path, records in groups.items()), *grids]


def text_of(value: object) -> str:
    """Any value as a cell would hold it."""
    if value is None or value == "":
        return ""
    if isinstance(value, dict):
        value = [value[key] for key in (*WRAPPERS, "link") if key in value] or list(value.values())
    if isinstance(value, list | tuple):
        return "; ".join(filter(None, map(text_of, value)))
    if isinstance(value, float):
        return f"{value:.15g}"
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), storable(str(value)))
    return _TAG.sub(lambda tag: "" if tag[1] else "\n", text).strip()


def _table(records: list[Flat], headings: tuple[str, ...]) -> Table:
    header = list(dict.fromkeys(key for record in records for key in record))[:_MAX_COLUMNS]
    rows = [[record.get(key, "") for key in header] for record in records]
    return Table([header, *rows], headings, first=0)


def _records(value: JsonValue, path: tuple[str, ...]) -> list[_Record]:
    if _is_grid(value):
        return []
    if isinstance(value, dict):
        return _of_object(value, path)
    items = children(value)
    found = [_records(item, path) for item in items]
    if all(record.path == path for records in found for record in records):
        # Every object of a list counts, also one that lacks what the others have.
        for records, item in zip(found, items, strict=True):
            if not records and isinstance(item, dict):
                records.append(_Record(path, _flat(item), {}))
    return [record for records in found for record in records]


def _of_object(value: dict[str, JsonValue], path: tuple[str, ...]) -> list[_Record]:
    """An object is a job, or a wrapper whose fields apply to the jobs within it."""
    below = {
        key: _records(child, (*path, "" if _ID.fullmatch(key) else key))
        for key, child in value.items()
        if isinstance(child, dict | list)
    }
    stated = roles(key for key, child in value.items() if child and not children(child))
    holding = {
        key
        for key, records in below.items()
        if any(_is_job(each, key) and not _is_part(each, stated) for each in records)
    }
    own = _flat({key: child for key, child in value.items() if key not in holding})
    if not holding and suggest_jobs(roles(own)):
        return [_Record(path, own, {})]
    handed_down = {key: text for key, text in own.items() if _is_inherited(key)}
    if holding and "name" in own and "company" not in roles(handed_down):
        handed_down["company"] = own["name"]
    inner = (record for key in below if key in holding or not holding for record in below[key])
    return [_Record(each.path, each.own, handed_down | each.inherited) for each in inner]


def _is_inherited(key: str) -> bool:
    """Whether a wrapper's field applies to its jobs: an employer's city does, a form's does not."""
    return bool(roles([key]) & _INHERITED and _roles_of_key(key.partition(".")[0]))


def _is_job(record: _Record, key: str) -> bool:
    """Under a key such as `company`, a name and a city describe the company."""
    found = roles(record.own) - {"office"}  # a team and its city are a job's categories
    return "title" in found or (suggest_jobs(found) and not _roles_of_key(key) & _INHERITED)


def _is_part(record: _Record, outer: set[str]) -> bool:
    """Whether a nested object, such as a recruiter with a title, only describes the outer job."""
    found = roles(record.own)
    whole = found & {"title", "name"} and found & (DETAILS | {"url"})
    return "title" in outer and len(outer & DETAILS) > 1 and not whole


def _roles_of_key(key: str) -> set[str]:
    """`comp` is a company as an object's key, and pay as a column's header."""
    return {"company"} if key == "comp" else roles([key])


def _flat(value: dict[str, JsonValue], parent: str = "") -> Flat:
    flat: Flat = {}
    for key, child in value.items():
        label = f"{parent}.{storable(key)}".lstrip(".")
        if isinstance(child, dict):
            flat |= _flat(child, label)
        else:
            wraps = parent and key in WRAPPERS and parent not in flat
            flat[parent if wraps else label] = text_of(child)
    return flat


def _is_grid(value: JsonValue) -> bool:
    """A list of rows, or an object of columns, each a list of plain values."""
    lines = children(value)
    plain = (line and isinstance(line, list) and not any(map(children, line)) for line in lines)
    return len(lines) > 1 and all(plain)


def _grids(value: JsonValue) -> Iterator[Sequence[Sequence[str]]]:
    if not _is_grid(value):
        for child in children(value):
            yield from _grids(child)
        return
    lines = [[text_of(cell) for cell in children(line)] for line in children(value)]
    yield [list(value), *zip_longest(*lines, fillvalue="")] if isinstance(value, dict) else lines


def _job_postings(value: JsonValue) -> Iterator[dict[str, JsonValue]]:
    if isinstance(value, dict) and "JobPosting" in text_of(value.get("@type")):
        yield value
    else:
        for child in children(value):
            yield from _job_postings(child)


def _from_schema(posting: dict[str, JsonValue], url: str) -> Flat:
    places = posting.get("jobLocation")
    remote = ["Remote"] if posting.get("jobLocationType") == "TELECOMMUTE" else []
    places = [*map(_place, places if isinstance(places, list) else [places]), *remote]
    identifier = posting.get("identifier")
    stated = {
        "company": _part(posting.get("hiringOrganization"), "name"),
        "title": text_of(posting.get("title") or posting.get("name")),
        "code": _part(identifier, "value"),
        "cities": text_of(places),
        "salary": _pay(posting.get("baseSalary")),
        "deadline": _expiry(posting),
        "url": text_of(posting.get("url")) or url,
        "job_types": text_of(posting.get("employmentType")),
        "degree": _part(posting.get("educationRequirements"), "credentialCategory"),
        "experience": _part(posting.get("experienceRequirements"), "description"),
        "industry": text_of(posting.get("industry")),
    }
    prose = ("description", "responsibilities", "qualifications", "skills", "datePosted")
    rest = {key: text_of(posting.get(key)).replace("\xa0", " ") for key in prose}
    return {FIELDS[field]: text for field, text in stated.items()} | rest


def _part(value: JsonValue, key: str) -> str:
    """schema.org lets plain text stand in for nearly any object."""
    if isinstance(value, list):
        return text_of([_part(each, key) for each in value])
    return text_of(value.get(key) if isinstance(value, dict) else value)


def _place(place: JsonValue) -> str:
    """Some sites repeat one locality for every place, and give the true one as its name."""
    address = place.get("address") if isinstance(place, dict) else place
    name = _part(place, "name")
    parts = dict.fromkeys(_part(address, key) for key in ("addressLocality", "addressRegion"))
    return name if "," in name else ", ".join(filter(None, parts)) or name


def _pay(pay: JsonValue) -> str:
    if not isinstance(pay, dict):
        return text_of(pay)
    amount = pay.get("value")
    stated = _flat(pay | amount if isinstance(amount, dict) else pay)
    ends = "-".join(filter(None, (stated.get("minValue"), stated.get("maxValue"))))
    if not (figure := ends or stated.get("value")):
        return ""
    currency = re.sub("CNY|RMB", "", stated.get("currency", ""))
    return f"{currency} {figure}{_PERIODS.get(stated.get('unitText', '').upper(), '')}".strip()


def _expiry(posting: dict[str, JsonValue]) -> str:
    """Sites that have no deadline put one years away."""
    end, start = text_of(posting.get("validThrough")), text_of(posting.get("datePosted"))
    years = [int(text[:4]) for text in (start, end) if text[:4].isdecimal()]
    return "" if len(years) == 2 and years[1] - years[0] > 2 else end
