"""Reading a search out of keywords or a whole sentence, with no model.

Each step takes what it understands out of the text. What is left, less the filler, is keywords.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import TypeVar

from dateutil.relativedelta import relativedelta

from tools.jobs.job import DEGREES, Degree, JobType, Salary
from tools.jobs.normalise import dates, pay, terms
from tools.jobs.normalise.places import known_cities, provinces
from tools.jobs.search.criteria import (
    MAX_VALUES,
    REGIONS,
    SYNONYMS,
    Criteria,
    Keyword,
    Order,
    kind_of,
)
from tools.jobs.vocabulary import folded
from tools.store.text_index import terms as index_terms

T = TypeVar("T")

MAX_QUERY_CHARS = 200
_BARE_CHARS = 6
_SOON = 7  # days
_DIGITS = dict(zip("一二两三四五六七八九十", (1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10), strict=True))
_GAP = "\t"  # where something was taken out
_OR = "|"

_MORE = (
    r"换一?[批组]|[再另]来?一[批页]|再(?:来|多给)[点些几]个?|下一[页批]|往后翻|更多|^继续"
    r"|^(?:还有|有没有)(?:吗|呢|别的|其他的?)|^more\b|^next\b"
)
_FOLLOW_UP = re.compile(
    r"^那|^还是|^.{1,7}呢\W*$|换[成到]|改成|^只[看要]|^(?:不要|不考虑|不接受|排除|别)|去掉|放宽|再加|加上"
    r"|^按|排序|排前面|what about|^only\b"
)
_INTRODUCTION = re.compile(
    r"我是(?![说问指])|本人|记住|我(?:不是)? ?(?:\d+届|本科|硕士|博士|[研大][一二三四])"
    r"|\bi(?:'m| am)\b"
)
_WISH = re.compile("想[找去做进投回]")
_ABOUT_OTHERS = re.compile(
    r"同学|朋友|[室舍男女]友|闺蜜|学[弟妹]|[帮给替][他她]|我的?(?:表?[弟妹哥姐]|对象|儿子|女儿)"
)
_CORRECTION = "其实|[说写记]错|不对|[改换]成"
_ORIGIN = r"(?:在\w{2,4}?(?:上学|读[书研]|念书)|(?<=我是)\w{2,3}人)(?=.*想[去到])"
_FILTER_NAMES = {
    "places": "城市|地点|地区",
    "degree": "学历",
    "year": "届别|届数|毕业年份|年份",
    "min_pay": "薪资|工资|薪水|待遇",
    "company_types": "公司性质|公司类型",
    "job_types": "类型",
    "closing_by": "截止(?:日期|时间)?",
}
_LIFTED = r"(?:不限|去掉|不管)(?:{0})(?:条件|限制|要求)?|(?:{0})(?:不限|无所谓|随便|都行)"
_CLAUSE = r"[^\s,;。!?]+"
_REFUSAL = (
    r"不要(?![求了])|不想[要去做进]?|不考虑(?!了)|不接受|不[看去做是]|排除|除了|别给?我?[推要]荐?|拒绝"
    r"|\b(?:no|not|without) |(?<!\S)-(?=\S)|(?:非|不用|不)(?=外包|加班|出差|996|笔试)"
    r"|(?<![双除])非(?=[国央外民私]企|实习|销售|北京|上海|广州|深圳)"
)
_REFUSED = (
    rf"(?:{_REFUSAL}) ?({_CLAUSE}?)(?:[以之]外|(?=[\s,;。!?]|$|的.|想|只|不要|还有))"
    rf"|({_CLAUSE}?)(?:就算了|除外|不要了?|不考虑了?|去掉|过滤掉)(?=[,;。!]|$)"
    r"|([^\s,;。!?想找去在的除了]+)[以之]外(?![包企资贸语])"
)
_DROPPED = rf"去掉 ?({_CLAUSE})"
_ACCEPTED = rf"({_CLAUSE}?)也(?:行|可以)"
_YEARS = (
    r"(?<!\d)(?:20)?[2-3]\d ?(?:届|年?(?:\d\d?月)?毕业|(?=[秋春校]招|应届))"
    r"|(?<!\d)20[2-3]\d(?![\dk元]|以上)年?(?: graduates?)?"
)
_DEGREES = r"(?:大专|专科|本科|硕士|博士|中专|高中)生?|研究生|bachelor|master|ph\.?d"
_SHORT_DEGREES = r"(?:985|211|双非|海外|海归)[本硕博]?|[一二]本|研[一二三]|大[一二三四](?!线)"
_TYPES = (
    r"[校秋春社]招|校园招聘|社会招聘|提前批|补[录招]|应届生?|实习生?|全职"
    r"|new[ -]grad|\bintern(?:ship)?s?\b"
)
_EMPLOYERS = r"[国央外民私]企|[合外]资|民营|事业(?:单位|编)|公务员|机关|foreign|state-owned"
_AMOUNT = r"(?<![a-z\d.])\d+(?:\.\d+)?"
_PAY = (
    rf"(?:(?:[月年日时]薪|年包|总包|薪资|工资|底薪)\D{{0,3}}?{_AMOUNT} ?[k千w万]?"
    rf"|{_AMOUNT}(?: ?[k千w万](?![a-z])|(?=元|/|以上|[-~到]\d+ ?[k千w万元])))"
    r"(?:[-~到]\d+(?:\.\d+)? ?[k千w万]?)?[元块]?(?:[/每一][月年天日])?(?:及?以上|往上|起步?|\+)?"
)
_BELOW = rf"(?:低于|少于|不到|不超过|最多) ?(?:{_PAY})|(?:{_PAY}|{_AMOUNT}(?=以下))以[下内]"
_FLOOR = rf"(?:不[要能]?|别)(?:[低少]于) ?(?:{_PAY})|(?:{_REFUSAL})(?:{_BELOW})"
_FLOOR += rf"|(?:{_BELOW})的?[就都]?(?:不要|不考虑|不[看去]|算了)了?(?=[\s,;。!]|$)"
_SPAN = r"今天|明天|[这本下]周|[这本]个?月|(?:\d\d?)?月底|\d+ ?天|\d周|\d\d?[月./]\d\d?[日号]?"
_CLOSING = rf"(?:({_SPAN})[之以]?[内前]?|快要?|即将|马上|最近)就?要?(?:截止|到期)"
_LISTED = rf"({_SPAN}|最近)内?(?:新?发布|新[出增上开]了?)"
_ORDERS: dict[Order, str] = {
    "pay": r"按(?:薪资|工资|薪水)(?:从高到低|高低)?(?:排序?)?|高薪"
    r"|(?:薪资|工资|底薪)最?高一?[点些的]*(?:排前面|优先)?",
    "deadline": r"按截止(?:日期|时间)?(?:排序?)?",
}
_PARTICLES = "的了吗呢吧啊呀嘛么没"
_EDGE_FILLERS = _PARTICLES + "我你想要找搜查看有在招去做投给把个份些那这都也还就和与及是岗坑啥再只"


@dataclass(frozen=True)
class Request:
    criteria: Criteria
    lifted: tuple[str, ...] = ()  # filters, by name, that are to go
    conceded: tuple[str, ...] = ()  # words to be neither asked for nor excluded any longer
    accepted: Criteria = field(default_factory=Criteria)  # 杭州也行
    more: bool = False
    follows_up: bool = False
    is_bare: bool = False  # one filter and hardly another word, such as 成都有吗
    adds: bool = False  # its places and keywords join the earlier ones
    doubtful: tuple[str, ...] = ()  # keywords that may be mere scraps of a sentence
    about_self: bool = False
    introduces: bool = False  # its class and degree are surely the speaker's, and not a job's

    def applied_to(self, earlier: Criteria) -> Criteria:
        kept = earlier.without(*self.lifted).without_words(*self.conceded)
        changed = kept.widened_by(self.accepted).changed_by(self.criteria)
        if not self.adds:
            return changed
        wider = kept.widened_by(self.criteria)
        further = (each for each in self.criteria.keywords if each[0] not in wider.words())
        places = _distinct([*kept.places, *changed.places])
        return replace(changed, places=places, keywords=_distinct([*wider.keywords, *further]))


class _Text:
    def __init__(self, text: str) -> None:
        self.rest = text

    def take(self, pattern: str | re.Pattern[str]) -> list[re.Match[str]]:
        found = list(re.finditer(pattern, self.rest))
        if found:
            self.rest = re.sub(pattern, _GAP, self.rest)
        return found

    def values(self, pattern: str, read: Callable[[str], T | None]) -> tuple[T, ...]:
        return _distinct(value for match in self.take(pattern) if (value := read(match[0])))


def read_request(said: str, now: datetime) -> Request:
    plain = _with_digits(folded(said[:MAX_QUERY_CHARS]).strip())
    text = _Text(plain)
    more = bool(text.take(_MORE))
    lifted = tuple(
        name for name, words in _FILTER_NAMES.items() if text.take(_LIFTED.format(words))
    )
    dropped, accepted = (_within(text.take(each), now) for each in (_DROPPED, _ACCEPTED))
    lifted += tuple(
        name for name, value in dropped.stated().items() if not isinstance(value, tuple)
    )
    conceded = (*dropped.names(), *dropped.excluded)
    criteria = _criteria(text, now)
    is_one_filter = not criteria.keywords and len(criteria.stated()) == 1
    unknown = [word for word in criteria.words() if word not in SYNONYMS]
    introduces = bool((criteria.year and criteria.degree) or _INTRODUCTION.search(plain))
    return Request(
        criteria,
        lifted,
        conceded,
        accepted,
        more,
        follows_up=bool(more or lifted or conceded or accepted or _FOLLOW_UP.search(plain)),
        is_bare=is_one_filter and len(plain) <= _BARE_CHARS,
        adds=bool(re.search("再加|加上", plain) or ("只看" in plain and unknown)),
        doubtful=tuple(word for word in unknown if word not in re.split(r"[\s,|/、]+", plain)),
        about_self=bool(introduces or _WISH.search(plain)) and not _ABOUT_OTHERS.search(plain),
        introduces=introduces,
    )


def _criteria(text: _Text, now: datetime) -> Criteria:
    entry_level = bool(text.take("经验不限|(?:不限|不要求?|不需要|无需?|没有?|零)(?:工作)?经验"))
    floors = text.values(_FLOOR, _floor)
    excluded = _distinct(_within(text.take(_REFUSED), now).names())
    text.take(_BELOW)  # there is no filter for a ceiling, and it must not become a floor
    text.take(_ORIGIN)
    # This year's 秋招 hires next year's class, though some name it after the class.
    text.take(rf"(?<!\d)(?:20)?{now:%y} ?年?(?=秋招)")
    order = next((order for order, words in _ORDERS.items() if text.take(words)), None)
    closing = [_last_day(match[1], now.date()) for match in text.take(_CLOSING)]
    listed = [_first_moment(match[1], now) for match in text.take(_LISTED)]
    referral = bool(text.take(r"[带有]?内推码?|referral(?: codes?)?"))
    pays = floors + text.values(_PAY, _monthly)
    years = text.values(_YEARS, terms.graduation_years)
    degrees = [*text.values(_DEGREES, terms.degree), *text.values(_SHORT_DEGREES, _short_degree)]
    if not text.take(_CORRECTION):  # 硕士，本科双非 is a master's student
        degrees.sort(key=DEGREES.index)
    names = _protect_names(text)
    job_types = _distinct(kind for each in text.values(_TYPES, _job_types) for kind in each)
    company_types = text.values(_EMPLOYERS, terms.company_type)
    places = _places(text)
    return Criteria(
        places=places,
        keywords=_keywords(text.rest.format(*names)),
        job_types=job_types,
        year=years[0][0] if years else None,
        degree=degrees[-1] if degrees else None,
        min_pay=pays[0] if pays else None,
        company_types=company_types,
        closing_by=closing[0] if closing else None,
        listed_after=listed[0] if listed else None,
        referral=referral,
        entry_level=entry_level,
        excluded=excluded,
        order=order,
    )


def _protect_names(text: _Text) -> list[str]:
    """Put `{}` for each known word, so that 宁德时代 is no city and 实习僧 no internship."""
    plain = re.sub("[{}]", " ", text.rest)
    text.rest = SYNONYMS.pattern.sub("{}", plain)
    return SYNONYMS.pattern.findall(plain)


def _within(clauses: list[re.Match[str]], now: datetime) -> Criteria:
    words = " ".join("".join(match.groups("")) for match in clauses)
    return _criteria(_Text(words), now) if words else Criteria()


def _places(text: _Text) -> tuple[str, ...]:
    cities = [city for part in text.rest.split() for city in known_cities(part)]
    if cities:
        text.take(f"北上[广深杭]+|(?:{'|'.join(cities)})市?")
        text.rest = re.sub("[a-z]+", lambda w: _GAP if known_cities(w[0]) else w[0], text.rest)
    wide = "|".join([*REGIONS, *provinces()])
    regions = [match[1] for match in text.take(f"({wide})(?!大学|银行)省?")]
    # 四川成都 means the city.
    wider = (region for region in regions if not {*cities} & {*provinces().get(region, ())})
    return _distinct([*wider, *cities])


def _keywords(rest: str) -> tuple[Keyword, ...]:
    any_will_do = bool(re.search("都(?:行|可以|看看)", rest))
    keywords: list[list[str]] = []
    joined = False
    for word in _words(rest):
        if word == _OR:
            joined = True
            continue
        if keywords and (joined or any_will_do):
            keywords[-1].append(word)
        else:
            keywords.append([word])
        joined = False
    return _distinct(map(_distinct, keywords))


def _words(rest: str) -> Iterator[str]:
    """Known words, and whatever lies between them and is no filler."""
    position, previous = 0, ""
    for match in SYNONYMS.pattern.finditer(rest):
        between = rest[position : match.start()]
        yield from _unknown_words(between, is_whole=False)
        # 后端开发 asks for no more than 后端, and a title may well leave 开发 out.
        follows_role = previous and not between.strip() and kind_of(previous) == "role"
        if not (follows_role and SYNONYMS.name(match[0]) == "开发"):
            yield match[0]
        position, previous = match.end(), match[0]
    yield from _unknown_words(rest[position:], is_whole=not previous)


def _unknown_words(text: str, *, is_whole: bool) -> Iterator[str]:
    marked = re.sub(
        r"或者?|[/、|]|\bor\b|^[和与]|[和与]$|(?<=\w\w)[和与](?=\w\w)", f" {_OR} ", text
    )
    for piece in re.findall(
        r"[\w+#.]+|\|", re.sub(r"(?<=\w\w)的", " ", _fillers().sub(" ", marked))
    ):
        word = _trimmed(piece)
        # One Chinese character is a scrap of the sentence, unless it is all that was said.
        is_scrap = len(word) == 1 and not word.isascii() and not (is_whole and word == text)
        if word == _OR or (index_terms(word) and not is_scrap):
            yield word


def _trimmed(piece: str) -> str:
    """Without filler at its ends, though 联想 and 有赞 stay whole."""
    core = piece.strip(_EDGE_FILLERS + ".")
    bare = piece.strip(_PARTICLES)
    if len(core) == 1 and not core.isascii() and len(bare) == 2:
        return bare
    return core.removesuffix("区") if len(core) > 2 else core


@cache
def _fillers() -> re.Pattern[str]:
    words = files(__package__).joinpath("fillers.txt").read_text("utf-8").split()
    words.sort(key=len, reverse=True)
    latin = "|".join(word for word in words if word.isascii())
    chinese = "|".join(word for word in words if not word.isascii())
    return re.compile(rf"{chinese}|(?<![a-z])(?:{latin})(?![a-z])")


def _with_digits(text: str) -> str:
    text = re.sub(
        f"(?<![{''.join(_DIGITS)}每])[{''.join(_DIGITS)}](?=[万千]|[天周]之?内)", _digit, text
    )
    return re.sub(
        rf"(\d)[万w]([\d{''.join(_DIGITS)}])(?!\d)", lambda m: f"{m[1]}.{_digit(m, 2)}万", text
    )


def _digit(match: re.Match[str], group: int = 0) -> str:
    return str(_DIGITS.get(match[group], match[group]))


def _monthly(text: str) -> int | None:
    """With no period stated, the size of the figure tells which is meant."""
    salary = pay.salary(text) or pay.salary(re.sub(r"[\d.]+", r"\g<0>k", text))
    amount = salary and (salary.min or salary.max)
    if not salary or not amount:
        return None
    if salary.per == "month" and "月" not in text and not 1000 <= amount < 100_000:
        salary = Salary(amount, None, "day" if amount < 1000 else "year")
    low, high = salary.monthly()
    return low or high


def _floor(text: str) -> int | None:
    """The pay in 不低于15k or 15k以下的不考虑."""
    figure = re.search(_PAY, text.replace("以下", "以上"))
    return _monthly(figure[0]) if figure else None


def _short_degree(text: str) -> Degree | None:
    if text.startswith("研") or text.endswith("硕"):
        return "硕士"
    if text.startswith("大") or text.endswith("本"):
        return "本科"
    return "博士" if text.endswith("博") else None


def _job_types(text: str) -> tuple[JobType, ...]:
    return ("校招", "社招") if text == "全职" else terms.job_types(text.replace("补招", "补录"))


def _last_day(span: str | None, today: date) -> date:
    if span and span.endswith(("月", "月底")):
        month = int(span[:-2]) if span[0].isdigit() else today.month
        return today + relativedelta(months=(month - today.month) % 12, day=31)
    if span and span[0].isdigit() and span[-1] not in "天周":
        day = dates.deadline(span, today) or today
        return day if day >= today else day + timedelta(365)
    to_sunday = 6 - today.weekday()
    named = {"今天": 0, "明天": 1, "这周": to_sunday, "本周": to_sunday, "下周": to_sunday + 7}
    return today + timedelta(named.get(span or "", _days(span)))


def _first_moment(span: str, now: datetime) -> float:
    named = {"今天": 0, "这周": now.weekday(), "本周": now.weekday()}
    back = now.day - 1 if span.endswith("月") else named.get(span, _days(span))
    return (now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(back)).timestamp()


def _days(span: str | None) -> int:
    counted = re.fullmatch(r"(\d+) ?([天周])", span or "")
    return min(int(counted[1]) * (7 if counted[2] == "周" else 1), 366) if counted else _SOON


def _distinct(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))[:MAX_VALUES]
