"""The words of a time, sorted into fields. Nothing here knows what day it is."""

import re
import unicodedata
from dataclasses import dataclass, fields
from datetime import timedelta
from itertools import takewhile
from string import ascii_lowercase, ascii_uppercase

from tools.errors import ToolError
from tools.when import texts
from tools.when.grammar import ROUND_NAME, THROUGH, Fields, words_in
from tools.when.lengths import MAX_CHARS, plain


@dataclass(frozen=True)
class Phrase:
    """What was said of one moment. The rest is None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekdays: tuple[int, ...] | None = None
    years_on: int | None = None
    months_on: int | None = None
    weeks_on: int | None = None
    days_on: int | None = None
    workdays_on: int | None = None
    whole_months_on: int | None = None  # to the same day of the month
    days_after: int | None = None  # 次日: from the day that is being moved, if there is one
    festival: str | None = None
    tomorrow: bool | None = None  # the word itself, which is unclear just after midnight
    period: str | None = None  # a key of PERIODS
    hour: int | None = None
    minute: int | None = None
    digital: bool | None = None  # 08:30 is on the 24-hour clock; 八点半 may not be
    meridiem: bool | None = None  # the period was written as am or pm
    utc_offset: timedelta | None = None
    after: timedelta | None = None  # from now
    shift: timedelta | None = None  # from an earlier choice
    postponed: bool | None = None  # 推迟到
    frequency: str | None = None
    interval: int | None = None
    on_workdays: bool | None = None
    deadline: bool | None = None
    side: str | None = None  # 前, 内 or 后, which matter for a stretch of days such as 下周
    same_time: bool | None = None

    def says(self, *names: str) -> bool:
        return any(getattr(self, name) is not None for name in names)

    @property
    def names_day(self) -> bool:
        return self.says("year", "month", "day", "weekdays", "days_after", "festival") or any(
            self.says(field.name) for field in fields(self) if field.name.endswith("_on")
        )


# The hours that each part of the day may mean. Those from 24 are after its midnight.
PERIODS = {
    "凌晨": range(0, 8),
    "早": range(1, 13),
    "中午": range(10, 16),
    "下午": range(12, 24),
    "晚": range(17, 29),
}
_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)  # unlike `lower`, it keeps the length
_OCCASION = re.compile(f"{ROUND_NAME}|面试|笔试|测评")  # copied with its time
# An RRULE, or an ISO 8601 duration, repetition or time.
_STANDARD = re.compile(
    r" *(\S{0,99}(?i:FREQ=)\S+|(?:PT?\d+[WDHM]|R\d*/|\d{4}[-W\d]{3,6}T\d)[!-~]*)"
)
_OF_BOTH_ENDS = ("utc_offset", "deadline")  # as in 9:00-10:00（北京时间）


def parse(text: str) -> tuple[Phrase, Phrase | None]:
    """A moment, and the end if it is a range. Every word must be understood."""
    if len(text) > MAX_CHARS or len(text := plain(text)) > MAX_CHARS:
        raise ToolError(texts.TOO_LONG.format(limit=MAX_CHARS))
    text = _OCCASION.sub(" ", text)
    moments: list[Fields] = [{}]
    words = list(words_in(text, 0))
    if rest := text[words[-1][1] if words else 0 :]:
        raise ToolError(texts.UNREADABLE.format(part=rest))
    for said, _ in words:
        if said is THROUGH:
            moments += [{}] if moments[-1] else []
        elif any(moments[-1].setdefault(k, v) != v for k, v in said.items() if v is not None):
            raise ToolError(texts.SEVERAL)
    start, *ends = moments
    if not start.keys() - {"deadline", "side"}:
        raise ToolError(texts.NO_TIME)
    if ends[1:]:
        raise ToolError(texts.SEVERAL)
    if ends and _shares_meridiem(start, ends[0]):
        start |= {"period": ends[0]["period"], "meridiem": True}
    both = {name: each[name] for each in moments for name in _OF_BOTH_ENDS if name in each}
    return Phrase(**start | both), Phrase(**ends[0] | both) if any(ends) else None


def split_time(sentence: str) -> tuple[str, str] | None:
    """The first time that a sentence mentions, and the sentence without it."""
    sentence = unicodedata.normalize("NFKC", sentence)
    if written := _STANDARD.match(sentence):
        return written[1], sentence[written.end() :]
    head, start = sentence[: 2 * MAX_CHARS].translate(_LOWER), 0
    while start < min(len(head), MAX_CHARS):
        run = list(words_in(head, start))
        words = [(said, end) for said, end in run if said]
        if words[1:] and "hour" in words[-2][0] and words[-1][0].keys() == {"period"}:
            words.pop()  # 六点晚饭
        phrase = Phrase(**{name: value for said, _ in words for name, value in said.items()})
        if phrase.names_day or phrase.says("hour", "after", "frequency"):
            start, end = max([start, *(e for said, e in takewhile(_is_filler, run))]), words[-1][1]
            return sentence[start:end], sentence[:start] + sentence[end:]
        start = run[-1][1] if run else start + 1
    return None


def _is_filler(word: tuple[Fields, int]) -> bool:
    return not word[0]


def _shares_meridiem(start: Fields, end: Fields) -> bool:
    """7:00-9:00 pm starts in the evening, and 11:00-1:00 pm does not."""
    if "period" in start or not ("meridiem" in end and "hour" in start and "hour" in end):
        return False
    return bool(start["hour"] % 12 <= end["hour"] % 12)
