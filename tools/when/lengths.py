"""Numbers and lengths of time."""

import re
import unicodedata
from datetime import timedelta

from dateutil.relativedelta import relativedelta

from tools.errors import ToolError
from tools.when import texts

MAX_CHARS = 100

_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_SECONDS = {"秒": 1, "分": 60, "刻": 900} | dict.fromkeys(["小时", "钟头", "h"], 3600)
_DAYS = {"天": 1, "日": 1, "周": 7, "星期": 7, "礼拜": 7}

ONES = "[一二两三四五六七八九]"
NUMBER = rf"(?:[0-9]{{1,4}}|{ONES}?十{ONES}?|[零〇]?{ONES}|[零〇])"
_UNIT = "|".join([*_SECONDS, *_DAYS])
_PART = rf"(?:({NUMBER}(?:\.[0-9]{{1,2}})?)|半) ?个?(半)?个?({_UNIT})钟?(半(?!个?小))?"
SPAN = rf"(?>{_PART} ?){{1,4}}"  # atomic and bounded, so that no text makes it backtrack

_ISO_UNITS = ("years", "months", "weeks", "days", "hours", "minutes", "seconds")
_ISO = re.compile("P{}{}{}{}(?:T{}{}{})?".format(*(f"(?:([0-9]{{1,6}}){u})?" for u in "YMWDHMS")))


def duration(text: str) -> timedelta:
    """A length of time, such as 一个半小时, 提前15分钟, 1天 or PT30M."""
    said = plain(text[: MAX_CHARS + 1])
    if (iso := iso_duration(said.upper().lstrip("-"))) and not (iso.years or iso.months):
        return timedelta(iso.days, hours=iso.hours, minutes=iso.minutes, seconds=iso.seconds)
    if found := re.fullmatch(rf"(?:提前|提?早)? ?({SPAN})前?", said):
        return span(found[1])
    raise ToolError(texts.NO_DURATION.format(text=said))


def iso_duration(text: str) -> relativedelta | None:
    if not (found := _ISO.fullmatch(text)):
        return None
    counts = dict(zip(_ISO_UNITS, map(int, found.groups("0")), strict=True))
    return relativedelta(**counts)  # type: ignore[arg-type]


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def number(text: str) -> int:
    if text.isascii():
        return int(text)
    tens, ten, ones = text.rpartition("十")
    return (_DIGITS.get(tens, 1) * 10 if ten else 0) + _DIGITS.get(ones[-1:], 0)


def span(text: str) -> timedelta:
    total = timedelta()
    for count, half, unit, half_after in re.findall(_PART, text):
        whole = float(count) if count[:1].isdigit() else number(count) if count else 0.5
        one = timedelta(_DAYS.get(unit, 0), _SECONDS.get(unit, 0))
        total += one * (whole + 0.5 * bool(half or half_after))
    return total
