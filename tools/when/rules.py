"""Recurrence rules, as iCalendar writes them and as people say them."""

from datetime import UTC, datetime

from tools.errors import ToolError
from tools.text import WEEKDAYS, spelled_day
from tools.when import texts
from tools.when.grammar import LAST
from tools.when.phrase import Phrase
from tools.workdays import ON_WORKDAYS

STAMP = "%Y%m%dT%H%M%S%z"
_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


def rule_of(phrase: Phrase) -> str:
    """The phrase as an RRULE, without the time of day, which the first occurrence holds."""
    if phrase.on_workdays:
        return f"FREQ=DAILY{ON_WORKDAYS}"
    frequency, days = phrase.frequency, ""
    # 周一到周五每天 picks days of the week, while 周一起每天 says when it begins.
    is_weekly = frequency == "WEEKLY" or (frequency == "DAILY" and len(phrase.weekdays or ()) > 1)
    if phrase.weekdays and is_weekly and phrase.day is None:
        frequency, days = "WEEKLY", f";BYDAY={','.join(_CODES[day] for day in phrase.weekdays)}"
    elif frequency == "MONTHLY" and phrase.day is not None and not phrase.weekdays:
        if phrase.day != LAST and not 1 <= phrase.day <= 31:
            raise ToolError(texts.NO_SUCH_DAY)
        days = f";BYMONTHDAY={phrase.day}"
    elif frequency in ("WEEKLY", "MONTHLY"):
        raise ToolError(texts.WHICH_DAY)
    interval = f";INTERVAL={phrase.interval}" if (phrase.interval or 1) > 1 else ""
    return f"FREQ={frequency}{interval}{days}"


def parts_of(rule: str) -> dict[str, str]:
    return dict(part.partition("=")[::2] for part in rule.split(";") if part)


def rule_from(parts: dict[str, str]) -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items())


def ending(rule: str, last: datetime) -> str:
    return rule_from(parts_of(rule) | {"UNTIL": f"{last.astimezone(UTC):%Y%m%dT%H%M%SZ}"})


def spelled_rule(rule: str, start: datetime) -> str:
    """The rule in words, such as 每周一、三、五 09:00."""
    parts = parts_of(rule)
    spelled = texts.WORKDAYS if ON_WORKDAYS in rule else _spelled_days(parts)
    if parts["FREQ"] != "HOURLY" or "BYHOUR" in parts:
        hours, minutes = _numbers(parts, "BYHOUR"), _numbers(parts, "BYMINUTE")
        clocks = (
            f"{h:02}:{m:02}" for h in hours or [start.hour] for m in minutes or [start.minute]
        )
        spelled += f" {'、'.join(clocks)}"
    if until := parts.get("UNTIL"):
        last = datetime.strptime(until, STAMP).astimezone(start.tzinfo)
        spelled += texts.UNTIL.format(spelled_day(last, with_year=last.year != start.year))
    return spelled


def _spelled_days(parts: dict[str, str]) -> str:
    every = texts.EVERY[parts["FREQ"]].format(parts.get("INTERVAL", ""))
    picked = [
        "、".join(_counted(number, *forms) for number in _numbers(parts, name))
        for name, forms in texts.PICKED.items()
    ]
    if codes := parts.get("BYDAY"):
        weekdays = _spelled_weekdays(codes.split(","))
        is_plain = every == texts.EVERY["WEEKLY"].format("") and not any(picked)
        picked.insert(-1, weekdays.removeprefix(texts.WEEK) if is_plain else texts.OF + weekdays)
    return every + "".join(picked)


def _spelled_weekdays(codes: list[str]) -> str:
    if codes == [*_CODES[:5]]:
        return texts.MONDAY_TO_FRIDAY
    spelled = []
    for place, code in enumerate(codes):
        which = _counted(int(code[:-2]), *texts.NTH) if code[:-2] else ""
        week = texts.WEEK if which or not place else ""
        spelled.append(which + week + WEEKDAYS[_CODES.index(code[-2:])])
    return "、".join(spelled)


def _counted(number: int, forwards: str, last: str, backwards: str) -> str:
    return (forwards if number > 0 else last if number == LAST else backwards).format(abs(number))


def _numbers(parts: dict[str, str], name: str) -> list[int]:
    return [int(each) for each in parts[name].split(",")] if name in parts else []
