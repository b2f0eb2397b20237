"""Small helpers for text that every layer needs."""

import json
import re
from datetime import date, datetime
from typing import Any

Json = dict[str, Any]

NUMERALS = "一二三四五六七八九十"
WEEKDAYS = "一二三四五六日"
DAY = "{day.month}月{day.day}日"
DAY_WITH_YEAR = "{day.year}年" + DAY
DATE = "{spelled}（周{weekday}）"
DATE_AND_TIME = "{spelled}{day:%H:%M}"
# These answer a question. Not 好的 or ok, which people also say to a reminder that came in between.
YES_WORDS = ("确认", "确定", "是", "是的", "yes", "y", "confirm")
NO_WORDS = ("取消", "否", "不", "不要", "算了", "no", "n", "cancel")
_COMPACT = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
_ESCAPED_NUL = re.compile(r"(\\\\)|\\u0000")  # an escaped backslash is stepped over
_LOGIN = re.compile(r"(?<=://)(?:[^\s/:]*:[^\s'\"]{0,200}|[^\s/]*)@")  # a password may hold a /
_QUERY = re.compile(r"(?<=://)([^\s?'\"]*)\?[^\s'\"]+")


def storable(text: str) -> str:
    """Drop what databases and providers refuse: NUL and lone surrogates."""
    return text.encode(errors="replace").decode().replace("\0", "")


def compact_json(value: object) -> str:
    """JSON without spaces, and without what `storable` drops, even in escaped form."""
    written = _COMPACT.encode(value)
    return storable(_ESCAPED_NUL.sub(r"\1", written) if "\\u0000" in written else written)


def without_url_secrets(text: str) -> str:
    """Hide the login and the query of each address. Tickets and tokens travel in queries."""
    return _QUERY.sub(r"\1?***", _LOGIN.sub("***@", text))


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def spelled_day(day: date, *, with_year: bool = False) -> str:
    """10月9日."""
    return (DAY_WITH_YEAR if with_year else DAY).format(day=day)


def spelled_date(day: date) -> str:
    """10月9日（周五）, with the time of day when it has one."""
    spelled = DATE.format(day=day, spelled=spelled_day(day), weekday=WEEKDAYS[day.weekday()])
    return DATE_AND_TIME.format(day=day, spelled=spelled) if isinstance(day, datetime) else spelled
