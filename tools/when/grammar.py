"""The kinds of word in a time, and the fields of a `Phrase` that each gives."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cache
from typing import Any

from tools.errors import ToolError
from tools.text import NUMERALS, WEEKDAYS
from tools.when import texts
from tools.when.lengths import NUMBER, ONES, SPAN, number, span

Fields = dict[str, Any]

LAST = -1  # as a day of the month
THROUGH: Fields = {}  # the word between the two ends of a range
# The rounds of interviews, such as 二面 and hr面, which people write beside a time.
ROUND_NAME = f"(?:[{NUMERALS}终初复群]|[1-9][0-9]?|hr|技术|主管)面(?![试谈])|初试|复试|试讲"

_PERIOD_WORDS = {
    "凌晨": "凌晨",
    "早": "早上|早晨|清晨|上午|一早|早",
    "中午": "中午|正午",
    "下午": "下午|午后|傍晚",
    "晚": "晚上|晚间|夜里|夜间|半夜|深夜|晚|夜",
}
_DAYS_ON = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_DAYS_AFTER = {"前一": -1, "头一": -1, "当": 0, "同一": 0, "次": 1, "翌": 1, "第二": 1, "后一": 1}
_FESTIVALS = {
    "元旦": "元旦",
    "过年": "春节",
    "春节": "春节",
    "五一": "劳动节",
    "十一假期": "国庆节",
}
_FESTIVALS |= {name: f"{name}节" for name in ("清明", "劳动", "端午", "中秋", "国庆")}
_FREQUENCIES = {"小时": "HOURLY", "天": "DAILY", "日": "DAILY", "月": "MONTHLY"}

_N = NUMBER
_WEEK = "(?:周|星期|礼拜)"
_DAY = "[一二三四五六日天1-7]"
_ROUND_END = "面(?![试谈])|轮"  # the number before it is not part of the time: 周五二面
# In 周五三点 the 三 is an hour, and in 周三 5号 the 5 is a date.
_BARE_DAY = rf"{_DAY}(?![0-9点时:月号/.十起些对个家]|{_ROUND_END})"
_MORE_DAYS = rf"(?:[、,和及到至~-]?(?:{_WEEK}{_DAY}|{_BARE_DAY})){{0,7}}"
# Minutes go without 分 only where they hardly begin another word: 三点二十, but not 三点二.
_BARE_MINUTES = rf"(?>[0-9]{{2}}|{ONES}?十{ONES}?|[零〇]{ONES})(?![0-9号月个人位楼层]|{_ROUND_END})"
_MINUTES = rf"({_N}(?=分)|{_BARE_MINUTES})"
_MOVES = "提前|提早|往前|推迟|推后|延[后迟期]|顺延|往后"
_FILLER = (
    r"[\s,、()。的于在整起t]|(?:[改换挪调]|提前)[到成为至]|左右|开始|准时|完成|收到[^0-9]{0,6}?后"
)
# 晚一点 is "a little later", though 今晚一点 and 晚一点半 are hours.
_A_LITTLE = rf"(?<=[早晚前后迟快慢多少])(?<![今明每][早晚])一点(?![半钟]|{_N})"


def words_in(text: str, place: int) -> Iterator[tuple[Fields, int]]:
    """What each word says and where it ends, for as long as the words are about time."""
    while True:
        for pattern, read in _grammar():
            if found := pattern.match(text, place):
                place = found.end()
                yield read(found), place
                break
        else:
            return


@cache
def _grammar() -> list[tuple[re.Pattern[str], Callable[[re.Match[str]], Fields]]]:
    """Each kind of word, and the fields that it gives. The first that matches is taken."""
    rules: dict[str, Callable[[re.Match[str]], Fields]] = {
        # Without ISO's T, 09:00-11:00 is a range.
        r"(?:(?<=t..:..)|(?<=t..:..:..))(-(?:0[0-9]|1[0-2])):([0-9]{2})(?!:)": _offset,
        r"(?<=:[0-9]{2}:[0-9]{2})\.[0-9]+": lambda _: {},
        r"(?:utc|gmt|(?=\+))([+-][01]?[0-9]):?([0-9]{2})?": _offset,
        r"z|utc|gmt": lambda _: {"utc_offset": timedelta()},
        "北京时间": lambda _: {"utc_offset": timedelta(hours=8)},
        rf"再?(?:[往向][前后])?({_MOVES})[挪推调移延]?({SPAN})": _shift,
        r"(?:推迟?|延[期后]?)[到成为至]": lambda _: {"postponed": True},
        rf"过({SPAN})[之以]?后?()": _from_now,
        rf"({SPAN})[之以]?(后|内|前)": _from_now,
        rf"({_N})个月(?:[之以]?后|(?=[之以]?内))": _numbers("whole_months_on"),
        rf"({_N})个?自然日(?:[之以]?后|(?=[之以]?内))": _numbers("days_on"),
        "即日": lambda _: {"days_on": 0},
        rf"({_N})个?工作日(?:[之以]?后|(?=[之以]?内))": _numbers("workdays_on"),
        "下一?个工作日": lambda _: {"workdays_on": 1},
        f"({'|'.join(_FESTIVALS)})节?(?:假期|长假)?(?:[之以]?(后))?": _festival,
        f"({'|'.join(_DAYS_AFTER)})[天日]": lambda m: {"days_after": _DAYS_AFTER[m[1]]},
        "(?:同一个?|同样的?|相同的?|老|原)时间|时间不变": lambda _: {"same_time": True},
        r"每?个?工作日(?:每天)?": lambda _: {"frequency": "DAILY", "on_workdays": True},
        r"每个?周末": lambda _: {"frequency": "WEEKLY", "weekdays": (5, 6)},
        rf"每隔?(?:{_N}分钟?|半个?小时)": _too_often,
        rf"(?:每隔?|(隔))({_N})?个?(小时|天|日|月|{_WEEK}(?!{_DAY}(?![点:]))|(?={_WEEK}))": _every,
        r"天天|每(?=[早晚])": lambda _: {"frequency": "DAILY"},
        r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})[日号]?": _numbers("year", "month", "day"),
        r"(20[0-9]{2})([0-9]{2})([0-9]{2})": _numbers("year", "month", "day"),
        r"([0-9]{1,2})[-/.]([0-9]{1,2})(?![0-9点时:])[日号]?": _numbers("month", "day"),
        r"([0-9]{2})?([0-9]{2})\s*年": lambda m: {"year": int((m[1] or "20") + m[2])},
        rf"({_N})\s*月(?:\s*({_N})(?![0-9点时:十]|{_ROUND_END})\s*[日号]?)?": _numbers(
            "month", "day"
        ),
        rf"({_N})\s*[日号](?![楼线门馆厅])": _numbers("day"),
        "年[底末]": lambda _: {"month": 12, "day": LAST},
        r"月?(?:底|最后一天)|月末": lambda _: {"day": LAST},
        r"([去今明])年(底)?": _near_year,
        r"(上+|下+|这|本)个?月": lambda m: {"months_on": _steps(m[1])},
        rf"(上+|下+|这|本)个?(?:{_WEEK}(?!{_DAY}|末)|(?={_WEEK}))": _week,
        rf"{_WEEK}{_DAY}(?!{_ROUND_END}){_MORE_DAYS}": _weekdays,
        "周末": lambda _: {"weekdays": (5, 6)},
        r"(大?前|昨|今|明|大?后)(?:[天日]|儿个?|(?=[早晚夜]))": _near_day,
        r"([0-9]{1,2}):([0-9]{2})(?::[0-9]{2})?": _digital,
        rf"(?!{_A_LITTLE})({_N})\s*"
        rf"(?:[点时]钟?(?:(半)|([一三13])刻|{_MINUTES}分?)?|(?=[ap]m))": _spoken,
        r"([ap])\.?m\.?": lambda m: {"period": "早" if m[1] == "a" else "下午", "meridiem": True},
        rf"({_N})(?=[-~到至]{_N}[点时])()()()": _spoken,  # the 2 of 2-4点
        r"(?!前[端台往程]|内[推部容])[之以]?([前内])": lambda m: {"deadline": True, "side": m[1]},
        r"截止|截至|为止|最晚": lambda _: {"deadline": True},
        _FILLER: lambda _: {},
        r"[-~〜–—]+|到|至": lambda _: THROUGH,
    }
    rules |= {words: _period(name) for name, words in _PERIOD_WORDS.items()}
    return [(re.compile(pattern), read) for pattern, read in rules.items()]


def _numbers(*names: str) -> Callable[[re.Match[str]], Fields]:
    return lambda found: {
        name: number(text) for name, text in zip(names, found.groups(), strict=True) if text
    }


def _period(name: str) -> Callable[[re.Match[str]], Fields]:
    return lambda _: {"period": name}


def _shift(found: re.Match[str]) -> Fields:
    earlier = found[1] in ("提前", "提早", "往前")
    return {"shift": -span(found[2]) if earlier else span(found[2])}


def _from_now(found: re.Match[str]) -> Fields:
    """三天后 names a day, and 72小时后 a moment."""
    side = found.groups()[-1]
    if side == "前" and "日" in found[1]:  # 5日前 is "by the 5th"
        return {"day": span(found[1]).days, "deadline": True}
    length = -span(found[1]) if side == "前" else span(found[1])
    exact = length.seconds or re.search("小时|钟|分|h", found[1])
    within = {"deadline": True, "side": side} if side == "内" else {}
    return ({"after": length} if exact else {"days_on": length.days}) | within


def _festival(found: re.Match[str]) -> Fields:
    return {"festival": _FESTIVALS[found[1]], "side": found[2]}


def _near_year(found: re.Match[str]) -> Fields:
    end = {"month": 12, "day": LAST} if found[2] else {}
    return {"years_on": "去今明".index(found[1]) - 1, **end}


def _steps(word: str) -> int:
    return word.count("下") - word.count("上")


def _week(found: re.Match[str]) -> Fields:
    return {"weeks_on": _steps(found[1])}


def _near_day(found: re.Match[str]) -> Fields:
    return {"days_on": _DAYS_ON[found[1]], "tomorrow": found[1] == "明" or None}


def _weekdays(found: re.Match[str]) -> Fields:
    days: list[int] = []
    for through, char in re.findall(rf"([到至~-]?){_WEEK}?({_DAY})", found[0]):
        day = int(char) - 1 if char.isascii() else WEEKDAYS.index(char.replace("天", "日"))
        while through and (days[-1] + 1) % 7 != day:
            days.append((days[-1] + 1) % 7)
        days.append(day)
    return {"weekdays": tuple(sorted(set(days)))}


def _every(found: re.Match[str]) -> Fields:
    other, count, unit = found.groups()
    interval = number(count) if count else 1
    if not interval:
        raise ToolError(texts.TOO_OFTEN)
    skips_one = interval == 1 and unit != "小时" and (other or "隔" in found[0])  # 隔天, 每隔一周
    return {"frequency": _FREQUENCIES.get(unit, "WEEKLY"), "interval": 2 if skips_one else interval}


def _too_often(found: re.Match[str]) -> Fields:
    raise ToolError(texts.TOO_OFTEN)


def _digital(found: re.Match[str]) -> Fields:
    padded_or_late = len(found[1]) == 2 or int(found[1]) > 6  # 3:00 is rarely at night
    return {"hour": int(found[1]), "minute": int(found[2]), "digital": padded_or_late}


def _spoken(found: re.Match[str]) -> Fields:
    hour, half, quarters, minutes = found.groups()
    minute = 30 if half else 15 * number(quarters) if quarters else number(minutes or "0")
    return {"hour": number(hour), "minute": minute}


def _offset(found: re.Match[str]) -> Fields:
    size = timedelta(hours=abs(int(found[1])), minutes=int(found[2] or 0))
    return {"utc_offset": -size if found[1][0] == "-" else size}
