"""ISO 8601 and RRULE, which a model writes where the user's own words are not understood."""

import re
from calendar import isleap
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from dateutil.parser import isoparse
from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from tools.errors import ToolError
from tools.store.timers import next_occurrence
from tools.when import texts
from tools.when.days import MAX_YEARS, check_near
from tools.when.lengths import iso_duration
from tools.when.moment import END_OF_DAY, When
from tools.when.rules import ending, parts_of, rule_from

MAX_CHARS = 300
MAX_COUNT = 1000

_DAY = r"\d{4}(?:-\d\d-\d\d|\d{4}|-?W\d\d-?\d|-?\d{3})"
_CLOCK = r"\d\d(?::?\d\d){0,2}(?:[.,]\d+)?"
_OFFSET = r"(?:Z|(?:\+(?:0\d|1[0-4])|-(?:0\d|1[0-2]))(?::?\d\d)?)"
OFFSET = re.compile(rf"(?<=:\d\d){_OFFSET}(?=/|$)")
# After a space, 09:00-11:00 is a range. After a T, it is a time and its offset.
_MOMENT = re.compile(rf"{_DAY}(T{_CLOCK}{_OFFSET}?| {_CLOCK}(?!-){_OFFSET})?", re.ASCII)
_ZONED = re.compile(r"(?:DTSTART(?:;VALUE=DATE(?:-TIME)?)?(?:;TZID=([^:]+))?[:=])?([^[]+)(\[.+])?")
_RULE = re.compile(
    r"(?:RRULE:)?(?<![A-Z])((?:(?!DTSTART|TZID|VALUE)[A-Z]+=[-+,:\w]+;? ?)+)", re.A | re.I
)
_FREQUENCIES = {"years": "YEARLY", "months": "MONTHLY", "days": "DAILY", "hours": "HOURLY"}
_RANGES = {"BYMONTH": 12, "BYMONTHDAY": 31, "BYYEARDAY": 366, "BYWEEKNO": 53, "BYSETPOS": 366}


def iso_time(text: str, now: datetime) -> When | None:
    """A day, a moment, a duration from now, or an interval. None if it is none of these."""
    first, is_interval, second = text.partition("/")
    if span := iso_duration(text):
        return When(_after(now.replace(microsecond=0), span))
    if not is_interval or "TZID=" in first or "[" in first:
        return _moment(text, now)
    if (start := _moment(first, now)) is None:
        return None
    if span := iso_duration(second):
        end = _after(start.start, span)
    elif other := _moment(second, now) or _moment(f"{start.start.date()}T{second}", now):
        end = other.start
    else:
        return None
    if end < start.start:
        raise ToolError(texts.ENDS_FIRST)
    return replace(start, end=end) if end > start.start else start


def recurrence(text: str, now: datetime, anchor_of: Callable[[str], datetime]) -> When | None:
    """An RRULE, or ISO's R5/start/P1D. `anchor_of` reads the start that is written beside it."""
    if repeated := re.fullmatch(r"R(\d{0,4})/(.+)/(P\w+)", text):
        rule, beside = _rule_for(iso_duration(repeated[3]), repeated[1]), repeated[2]
    elif found := next((m for m in _RULE.finditer(text) if "FREQ=" in m[0].upper()), None):
        rule, beside = found[1].upper().replace(" ", ""), text.replace(found[0], "").strip(" ;\r\n")
    else:
        return None
    try:
        return _first(parts_of(rule), anchor_of(beside), now)
    except (ValueError, KeyError, TypeError, IndexError, OverflowError):
        raise ToolError(texts.BAD_RULE) from None


def _moment(text: str, now: datetime) -> When | None:
    if not (zoned := _ZONED.fullmatch(text)) or not (found := _MOMENT.fullmatch(zoned[2].upper())):
        return None
    try:
        zone = zoned[1] or (zoned[3] or "").strip("[]")
        moment = isoparse(found[0])
        check_near(moment.date() - now.date())
        if not found[1]:
            return When(datetime.combine(moment, END_OF_DAY, now.tzinfo), all_day=True)
        local = moment.tzinfo or (ZoneInfo(zone) if zone else now.tzinfo)
    except (KeyError, OSError):
        raise ToolError(texts.NO_SUCH_ZONE.format(zone)) from None
    except (ValueError, OverflowError):
        raise ToolError(texts.NO_SUCH_MOMENT) from None
    return When(moment.replace(tzinfo=local, microsecond=0).astimezone(now.tzinfo))


def _after(start: datetime, span: relativedelta) -> datetime:
    check_near(timedelta(366 * span.years + span.days))
    return start + span


def _rule_for(step: relativedelta | None, count: str) -> str:
    units = [unit for unit in _FREQUENCIES if getattr(step, unit, 0)]
    if step is None or len(units) != 1 or step.minutes or step.seconds:
        raise ToolError(texts.BAD_RULE if units else texts.TOO_OFTEN)
    rule = f"FREQ={_FREQUENCIES[units[0]]};INTERVAL={getattr(step, units[0])}"
    return f"{rule};COUNT={count}" if count else rule


def _first(parts: dict[str, str], anchor: datetime, now: datetime) -> When:
    """The rule's next occurrence. A timer restarts its rule each time, so COUNT becomes UNTIL."""
    count, until = parts.pop("COUNT", None), parts.pop("UNTIL", None)
    rule = _checked(parts)
    _check_occurs(rule, anchor)
    if count:
        if not 0 < int(count) <= MAX_COUNT:
            raise ValueError(count)
        is_past = anchor.date() == now.date() and anchor <= now  # today's hour, which was missed
        anchor = (next_occurrence(rule, anchor, now) or anchor) if is_past else anchor
        near = ending(rule, anchor + relativedelta(years=MAX_YEARS))
        rule = ending(rule, rrulestr(near, dtstart=anchor)[: int(count)][-1])
    elif until:
        if (last := _moment(until, now)) is None:
            raise ValueError(until)
        rule = ending(rule, last.start)
    if (start := next_occurrence(rule, anchor, now)) is None:
        raise ToolError(texts.RULE_OVER)
    check_near(start - now)
    # A single time of day is left out of the rule: `start` holds it, so it can be moved.
    held = ("BYHOUR", "BYMINUTE") if parts["FREQ"] != "HOURLY" else ("BYMINUTE",)
    kept = {k: v for k, v in parts_of(rule).items() if k not in held or "," in v}
    return When(start, repeat=rule_from(kept))


def _checked(parts: dict[str, str]) -> str:
    frequency, interval = parts.pop("FREQ"), int(parts.pop("INTERVAL", 1))
    parts.pop("BYSECOND", None)
    if frequency == "MINUTELY" and interval % 60 == 0:
        frequency, interval = "HOURLY", interval // 60
    if frequency in ("MINUTELY", "SECONDLY") or "," in parts.get("BYMINUTE", ""):
        raise ToolError(texts.TOO_OFTEN)
    parts["FREQ"] = frequency
    is_within = all(
        0 < abs(int(each)) <= most
        for name, most in _RANGES.items()
        for each in parts.get(name, "1").split(",")
    )
    known = {"FREQ", "BYDAY", "BYHOUR", "BYMINUTE", "WKST", *_RANGES}
    is_short = frequency in ("HOURLY", "DAILY") and "BYSETPOS" in parts  # nothing to choose among
    if is_short or not (is_within and parts.keys() <= known and 0 < interval <= MAX_COUNT):
        raise ValueError(parts)
    if "BYHOUR" in parts:
        parts.setdefault("BYMINUTE", "0")
    every = {"INTERVAL": str(interval)} if interval > 1 else {}
    return rule_from({"FREQ": frequency, **every, **parts})


def _check_occurs(rule: str, anchor: datetime) -> None:
    """Refuse a rule that never occurs. dateutil would seek until 9999, so start near that year."""

    def kind(year: int) -> tuple[bool, int]:
        return isleap(year), date(year, 1, 1).weekday()

    year = next(each for each in range(date.max.year - 8, 0, -1) if kind(each) == kind(anchor.year))
    if next(iter(rrulestr(rule, dtstart=anchor.replace(year=year, tzinfo=UTC))), None) is None:
        raise ToolError(texts.NO_SUCH_DAY)
