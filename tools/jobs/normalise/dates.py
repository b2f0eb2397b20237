"""Deadlines, and the words that say a post is gone or still to come."""

import calendar
import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta, timezone

_MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = rf"(?:{'|'.join(_MONTH_NAMES)})[a-z]*"
_TIME = re.compile(r"t?(?<!\d)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d(?!\d))?")
_SPELLINGS = [
    r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)",
    r"(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<either>\d\d?)([-/.])(?P<other>\d\d?)\2(?P<year>\d{4})",
    r"(?P<year>[23]\d)([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
    r"(?P<either>\d\d?)(/)(?P<other>\d\d?)\2(?P<year>\d\d)",
    r"(?:(?P<year>\d\d|\d{4}) ?年 ?)?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?))?",
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)",
    rf"(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?P<month>{_NAME})(?:[ ,.-]+(?P<year>\d{{4}}|\d\d))?",
    rf"(?P<month>{_NAME})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?P<year>\d{{4}}))?",
    r"(?P<month>\d\d?)[/.](?P<day>\d\d?)(?![./]\d|[万千kw])",
    r"(?<!\d-)(?P<month>\d\d?)-(?P<day>\d\d?)(?!-\d| ?[个天周年人k万])",
]
_DATES = [re.compile(rf"(?<![\d.]){spelling}(?!\d)") for spelling in _SPELLINGS]
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)(?:[-/.]20|/)(\d\d)(?!\d)")
_LAST_DAY = re.compile(r"[日号]? ?[-~—–至到]+ ?(\d\d?) ?[日号]")
_CLAUSE = re.compile(r"[,;。\n()]")
_ABOUT_DEADLINE = re.compile(
    r"截止|截至|ddl|deadline|前(?:投递|报名|网申)|(?:报名|网申|投递)时间", re.I
)
_ABOUT_APPLYING = re.compile(
    r"(?:报名|网申|投递|申请|简历)\w{0,2}(?:截止|起止|时间|日期)[^\n;；。]*|(?<!\w)截止(?:日期|时间)[^\n;；。]*"
)
_WITHDRAWN = re.compile(
    r"🔒|已(?:经)?(?:截止|结束|关闭|过期|招满|下线|下架|失效|停招)|(?:停止|暂停)招聘"
    r"|^(?:closed|expired|inactive|not active|false|ended|filled|paused|cancell?ed|offline"
    r"|结束|关闭|截止|过期|招满|已满|下线|下架|停招|暂停|已?取消)$",
    re.I,
)
_UPCOMING = re.compile(
    r"未(?:开始|开启|开放|启动)|(?:即将|待|预计\w{0,8})(?:开始|开启|开放|启动|发布)|敬请期待|^预[计告期]$"
    r"|^(?:expected|upcoming|planned|(?:coming|open(?:s|ing))[ _-]soon"
    r"|not[ _-](?:yet[ _-])?(?:open|started)(?:[ _-]yet)?)$",
    re.I,
)
_LONGEST_PAST, _FURTHEST_AHEAD = timedelta(183), timedelta(275)
_EXCEL_EPOCH = date(1899, 12, 30)
_CHINA = timezone(timedelta(hours=8))


def deadline(text: str, today: date) -> date | None:
    """The last day of a date or a span. One with no year is taken to lie near `today`."""
    plain = unicodedata.normalize("NFKC", text).lower().strip()
    if re.fullmatch(r"[45]\d{4}(?:\.\d+)?", plain):
        return _EXCEL_EPOCH + timedelta(int(plain[:5]))
    if re.fullmatch(r"[12]\d{9}(?:\d{3})?", plain):  # seconds or milliseconds, as feeds give
        return datetime.fromtimestamp(int(plain[:10]), _CHINA).date()
    return deadline_in_prose(plain, today) or _last_date(plain, today)


def deadline_in_prose(text: str, today: date) -> date | None:
    """Only a date whose own clause calls it a deadline."""
    if not _ABOUT_DEADLINE.search(text):
        return None
    clauses = _CLAUSE.split(unicodedata.normalize("NFKC", text).lower().replace(", 20", " 20"))
    about = (clause for clause in clauses if _ABOUT_DEADLINE.search(clause))
    dates = (_last_date(clause, today) for clause in about if not re.search("毕业|年龄", clause))
    return next(filter(None, dates), None)


def sole_deadline(notices: str, today: date) -> date | None:
    """The deadline in the text around a table, if there is just one. 数据截至 is not one."""
    said = (deadline_in_prose(each, today) for each in _ABOUT_APPLYING.findall(notices))
    days = set(filter(None, said))
    return days.pop() if len(days) == 1 else None


def is_ambiguous(text: str) -> bool:
    """True of 03/04/2026, which is March to some and April to others."""
    match = _YEAR_LAST.match(text)
    return bool(match and int(match[1]) != int(match[2]) and is_day_first([text]) is None)


def is_day_first(column: Iterable[str]) -> bool | None:
    """Whether a column puts the day first, by its first unambiguous date. None if it has none."""
    for match in filter(None, map(_YEAR_LAST.match, column)):
        if max(int(match[1]), int(match[2])) > 12:
            return int(match[1]) > 12
    return None


def in_iso_order(text: str, day_first: bool) -> str:
    if not is_ambiguous(text):
        return text
    return _YEAR_LAST.sub(r"20\3-\2-\1" if day_first else r"20\3-\1-\2", text, 1)


def is_withdrawn(text: str) -> bool:
    return bool(_WITHDRAWN.search(text))


def is_upcoming(text: str) -> bool:
    return bool(_UPCOMING.search(text))


def _last_date(text: str, today: date) -> date | None:
    plain = _TIME.sub(" ", text)
    last: date | None = None
    for match in sorted(_matches(plain), key=re.Match.start):
        parts = match.groupdict()
        if until := _LAST_DAY.match(plain, match.end()):  # 10月8日至15日
            parts["day"] = until[1]
        found = _date(parts, last.year) if last else _nearest(parts, today)
        if found and last and found < last and not parts.get("year"):  # 12.20-1.10
            found = _date(parts, last.year + 1)
        last = found
    return last


def _nearest(parts: dict[str, str | None], today: date) -> date | None:
    """Give a date the year that puts it near today: read in December, 1.8 is next January."""
    found = _date(parts, today.year)
    if found and found < today - _LONGEST_PAST:
        return _date(parts, today.year + 1)
    if found and found > today + _FURTHEST_AHEAD:
        return _date(parts, today.year - 1)
    return found


def _matches(text: str) -> Iterator[re.Match[str]]:
    for spelling in _DATES:
        yield from spelling.finditer(text)
        text = spelling.sub(lambda taken: "#" * len(taken[0]), text)


def _date(parts: dict[str, str | None], year: int) -> date | None:
    year = int(parts.get("year") or year) + 2000 * (len(parts.get("year") or "") == 2)
    month, day = parts.get("month") or "", parts.get("day")
    if (either := parts.get("either")) and (other := parts.get("other")):
        month, day = sorted([either, other], key=int)
        if int(month) != int(day) <= 12:
            return None
    number = int(month) if month.isdigit() else _MONTH_NAMES.index(month[:3]) + 1
    if not (1 <= number <= 12 and 2000 <= year < 2100):
        return None
    days = calendar.monthrange(year, number)[1]
    return date(year, number, int(day or days)) if 1 <= int(day or days) <= days else None
