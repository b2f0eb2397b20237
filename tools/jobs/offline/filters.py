"""The words for a search's filters. Each is taken out of the text as it is read."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from typing import TypeVar, get_args

from tools.errors import ToolError
from tools.jobs.finding.criteria import MAX_VALUES, REGIONS, Criteria, Order
from tools.jobs.job import DEGREES, Degree, JobType, Salary, Track
from tools.jobs.normalise import pay, terms
from tools.jobs.normalise.places import known_cities, provinces
from tools.when import day_span

T = TypeVar("T")

GAP = "\t"  # where something was taken out
_SOON = timedelta(days=7)

_YEARS = (
    r"(?<!\d)(?:20)?[2-3]\d ?(?:届|年?(?:\d\d?月)?毕业|(?=[秋春校]招|应届|[、/或和]\d+届))"
    r"|(?<![\da-z])20[2-3]\d(?![\da-z元]|以上)年?"
)
_DEGREES = (
    r"(?:[大中]专|专科|本科|硕士|博士(?!后))生?|研究生|高中(?:学历|毕业|(?=可投))|bachelor|ph\.?d"
    r"|(?:985|211|双非|海外|海归)[本硕博]?(?![科士])|[一二]本|研[一二三]|大[一二三四](?!线)"
)
_TYPES = (
    r"[校秋春社]招|校园招聘|社会招聘|提前批|补录|应届生?|实习生?|全职"
    r"|new[ -]grad|\bintern(?:ship)?s?\b"
)
_EMPLOYERS = r"[国央外民私]企|[合外]资|民营|事业单位|公务员|机关|\bforeign\b|state-owned"
_AMOUNT = r"(?:\d{1,3}(?:\.\d+)? ?[k千w万](?![a-z])\d?|\d{2,7}|[一两二三四五六七八九][万千])"
_FIGURE = rf"(?:(?:{_AMOUNT}|[\d.]{{1,4}})[-~到至])?{_AMOUNT}[元块]?(?:[/每一][月年天日])?"
_PAY = (
    r"(?P<period>[月年日时]薪|年包|总包|薪资|工资|底薪)?(?P<bound>不?[低少]于|不超过|最多|至少)? ?"
    rf"(?<![a-z\d.])(?P<figure>{_FIGURE})(?!\d)(?P<end>及?以上|往上|起步?|\+|以[下内])?"
)
_FIGURES = str.maketrans("一两二三四五六七八九", "1223456789")
_SPAN = (
    r"今天|明天|[这本下]周|[这本]个?月|(?:\d\d?)?月底|\w\d? ?[天周](?=之?内)"
    r"|\d\d?[月./]\d\d?[日号]?"
)
_CLOSING = rf"(?:({_SPAN})[之以]?[内前]?|快要?|即将|马上|最近)就?要?(?:截止|到期)"
_LISTED = r"(今天|[这本]周|[这本]个?月|\d\d?天|最近)内?(?:新?发布|新[出增上开]了?)"
_FLAGS = {
    "entry_level": "经验不限|(?:不限|不要求?|不需要|无需?|没有?|零)(?:基层)?(?:工作)?经[验历]",
    "any_major": "不限专业|专业不限",
    "unrestricted": "三不限",
    "referral": "[带有]?内推码?|referral(?: codes?)?",
}
_ORDERS: dict[Order, str] = {
    "pay": r"按[薪工]资(?:从高到低)?(?:排序?)?|高薪|[薪工]资最?高的?(?:排前面|优先)?",
    "deadline": r"按截止(?:日期|时间)?(?:排序?)?",
    "headcount": r"按(?:招[录考聘])?人数(?:排序?)?|招(?:人|得)多的?",
}


class Text:
    """What is left of a query as its parts are taken out."""

    def __init__(self, text: str) -> None:
        self.rest = text

    def take(self, pattern: str) -> list[re.Match[str]]:
        found = list(re.finditer(pattern, self.rest))
        if found:
            self.rest = re.sub(pattern, GAP, self.rest)
        return found

    def values(self, pattern: str, read: Callable[[str], Iterable[T | None]]) -> tuple[T, ...]:
        return distinct(value for match in self.take(pattern) for value in read(match[0]) if value)


def take_flags(text: Text) -> list[str]:
    """Take these before refusals, or 不要求经验 would be read as one."""
    return [name for name, words in _FLAGS.items() if text.take(words)]


def take_filters(text: Text, now: datetime) -> Criteria:
    # This year's 秋招 hires next year's class, though some name it after the class.
    text.take(rf"(?<!\d)(?:20)?{now:%y} ?年?(?=秋招)")
    order = next((order for order, words in _ORDERS.items() if text.take(words)), None)
    closing = [_last_day(match[1], now.date()) for match in text.take(_CLOSING)]
    listed = [_first_moment(match[1], now) for match in text.take(_LISTED)]
    floor, ceiling = _take_pay(text)
    return Criteria(
        years=text.values(_YEARS, terms.graduation_years),
        degree=max(text.values(_DEGREES, _degree), key=DEGREES.index, default=None),
        job_types=text.values(_TYPES, _job_types),
        tracks=text.values("国考|省考|事业编|选调生?", _tracks),
        company_types=text.values(_EMPLOYERS, lambda word: [terms.company_type(word)]),
        places=_take_places(text),
        min_pay=floor,
        max_pay=ceiling,
        closing_by=closing[0] if closing else None,
        listed_after=listed[0] if listed else None,
        order=order,
    )


def distinct(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))[:MAX_VALUES]


def _take_pay(text: Text) -> tuple[int | None, int | None]:
    floor = ceiling = None
    for match in re.finditer(_PAY, text.rest):
        if not (ends := _monthly(match)):
            continue
        text.rest = text.rest.replace(match[0], GAP, 1)
        if match["bound"] in ("低于", "少于", "不超过", "最多") or match["end"] in ("以下", "以内"):
            ceiling = ends[-1]
        else:
            floor, ceiling = ends[0], ends[1] if len(ends) > 1 else ceiling
    return floor, ceiling


def _monthly(match: re.Match[str]) -> list[int]:
    """The ends of a range. With no period stated, the size of the figure tells which is meant."""
    figure = re.sub(r"(\d)([万w])(\d)", r"\1.\3\2", match["figure"].translate(_FIGURES))
    is_bare = not (match["period"] or match["bound"] or match["end"])
    if is_bare and re.fullmatch(r"[\d.-]+|[24]k", figure):  # 360 and 4K are keywords
        return []
    said = (match["period"] or "") + figure
    salary = pay.salary(said) or pay.salary(f"{said}k")
    if not salary or not salary.min:
        return []
    if salary.per == "month" and "月" not in said and not 1000 <= salary.min < 100_000:
        salary = Salary(salary.min, salary.max, "day" if salary.min < 1000 else "year")
    return [end for end in dict.fromkeys(salary.monthly()) if end]


def _take_places(text: Text) -> tuple[str, ...]:
    cities = [city for part in text.rest.split() for city in known_cities(part)]
    if cities:
        text.take(f"北上[广深杭]+|(?:{'|'.join(cities)})市?")
        text.rest = re.sub("[a-z]+", lambda w: GAP if known_cities(w[0]) else w[0], text.rest)
    wide = "|".join([*REGIONS, *provinces()])
    regions = [match[1] for match in text.take(f"({wide})(?!大学|银行)省?")]
    # 四川成都 means the city.
    wider = (region for region in regions if not {*cities} & {*provinces().get(region, ())})
    return distinct([*wider, *cities])


def _degree(word: str) -> list[Degree | None]:
    if word.startswith("研") or word.endswith("硕"):
        return ["硕士"]
    if word.endswith("本") or (word.startswith("大") and "专" not in word):
        return ["本科"]
    return ["博士" if word.endswith("博") else terms.degree(word)]


def _job_types(word: str) -> tuple[JobType, ...]:
    return ("校招", "社招") if word == "全职" else terms.job_types(word)


def _tracks(word: str) -> list[Track]:
    return [track for track in get_args(Track) if word.startswith(track)]


def _last_day(span: str | None, today: date) -> date:
    if not span:
        return today + _SOON
    is_length = span[-1] in "天周" and span[0] not in "今明这本下"  # 三天, but not 明天
    try:
        return day_span(f"{span}内" if is_length else span, today)[1]
    except ToolError:  # such as 2月30日
        return today


def _first_moment(span: str, now: datetime) -> float:
    if span == "最近" or span[0].isdigit():
        first = now.date() - (_SOON if span == "最近" else timedelta(int(span[:-1])))
    else:
        days = {"天": 0, "周": now.weekday(), "月": now.day - 1}
        first = now.date() - timedelta(days[span[-1]])
    return datetime.combine(first, time(), now.tzinfo).timestamp()
