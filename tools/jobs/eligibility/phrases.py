"""The phrases in which posts state a condition, and the requirement that each one means."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import get_args

from tools.jobs.eligibility import certificates, hometowns
from tools.jobs.eligibility.exams import Season
from tools.jobs.eligibility.student import Party, born_before
from tools.jobs.eligibility.wording import any_of
from tools.jobs.job import DEGREES, Requirement
from tools.text import NUMERALS

Phrase = re.Match[str]


@dataclass(frozen=True)
class Setting:
    """What is known of the whole post, and affects how its phrases are read."""

    season: Season
    is_formal: bool  # a position table, in which any sentence may be a condition
    oldest: int = 0  # the age that the post allows in exceptional cases


def graduating(setting: Setting) -> Requirement:
    sure, unsure = setting.season.graduating, setting.season.perhaps_graduating
    return Requirement("year", "", (), tuple(map(str, sure)), tuple(map(str, unsure)), "no")


def fewer_than(years: int) -> tuple[str, ...]:
    return tuple(map(str, range(years)))


def _classes(phrase: Phrase, setting: Setting) -> Requirement:
    years = [2000 + int(year[-2:]) for year in re.findall(r"\d+", phrase[0])]
    every = range(years[0], years[-1] + 1) if re.search("[-~至到]", phrase[0]) else years
    named = tuple(map(str, every))
    # 2026年应届, unlike 2026届, may count those who have not found a job since.
    is_loose = "年" in phrase[0] and "应届" in phrase[0] and len(named) == 1
    earlier = (str(years[0] - 2), str(years[0] - 1)) if is_loose else ()
    return Requirement("year", "", accepts=named, doubts=earlier, otherwise="no")


def _party(phrase: Phrase, setting: Setting) -> Requirement:
    allowed = {"中共党员"} | ({"中共预备党员"} if "正式" not in phrase[0] else set())
    allowed |= {"共青团员"} if "团员" in phrase[0] else set()
    refused = tuple(each for each in get_args(Party) if each not in allowed)
    return Requirement("party", "", refused, otherwise="yes")


def _gender(phrase: Phrase, setting: Setting) -> Requirement:
    other = ("女" if phrase["gender"] == "男" else "男",)
    if phrase["advice"]:
        return Requirement("gender", "", doubts=other, otherwise="yes")
    return Requirement("gender", "", other, otherwise="yes")


def _age(phrase: Phrase, setting: Setting) -> Requirement:
    """Only the year of birth is known, so the year on the border gives `check`."""
    limit = int(next(filter(None, phrase.groups())))
    last_doubted = setting.season.year - limit - 1
    first = setting.season.year - max(limit, setting.oldest) - 1
    doubts = tuple(map(str, range(first, last_doubted + 1 + ("未满" in phrase[0]))))
    return Requirement("birth_year", "", born_before(first), doubts=doubts, otherwise="yes")


def _born(phrase: Phrase, setting: Setting) -> Requirement:
    year, is_whole = int(phrase[1]), (phrase[2] or "") in ("1月1日", "01月01日")
    first = min(year, setting.season.year - setting.oldest - 1) if setting.oldest else year
    doubts = tuple(map(str, range(first, year + (not is_whole))))
    return Requirement("birth_year", "", born_before(first), doubts=doubts, otherwise="yes")


def _experience(phrase: Phrase, setting: Setting) -> Requirement | None:
    """If a position table asks for a special kind of work, enough years give only `check`."""
    number, kind = phrase["years"].replace("两", "二"), phrase["kind"]
    years = int(number) if number.isdecimal() else NUMERALS.index(number) + 1
    if re.search(r"或|以[下内]|实习|不|无|毕业|应届|20\d\d", kind.replace("或相关", "")):
        return None
    is_plain = re.fullmatch("(?:及?以上)?的?(?:基层)?(?:全职)?(?:工作)?", kind)
    return Requirement(
        "service_years" if re.fullmatch("(?:及?以上)?的?基层(?:工作)?", kind) else "years_worked",
        "",
        fewer_than(years),
        otherwise="yes" if is_plain or not setting.is_formal else "check",
    )


def _programme(phrase: Phrase, setting: Setting) -> Requirement:
    """A post for those who served in a programme such as 三支一扶 bars anyone with no service."""
    return Requirement("service_years", "", fewer_than(1))


def _hometown(phrase: Phrase, setting: Setting) -> Requirement | None:
    accepts, doubts = [], []
    for address in filter(None, re.split("[、/或和及]", _REGISTERED.sub("", phrase[0]))):
        places, rest = hometowns.places_in(address)
        if not places or not re.fullmatch(
            "(?!.*(?:[非不除外]|配偶|父母))(?:.{1,6}[县区旗]|..)?", rest
        ):
            return None
        accepts += places * (not rest)
        doubts += places * bool(rest)  # a county: the profile holds only its city
    sure, unsure = tuple(dict.fromkeys(accepts)), tuple(dict.fromkeys(doubts))
    return Requirement("hometown", "", (), sure, unsure, "no") if sure or unsure else None


def _degree(phrase: Phrase, setting: Setting) -> Requirement:
    """An advertisement may name a degree for one of its roles, or as a wish."""
    named = {"专科": "大专", "研究生": "硕士"}.get(phrase[1], phrase[1])
    at, is_only = [*map(str, DEGREES)].index(named), phrase[0].startswith("仅限")
    refused = DEGREES[1:at] + DEGREES[at + 1 :] * (is_only and phrase[1] != "研究生")
    return Requirement("degree", "", refused, otherwise="yes", firm=setting.is_formal or is_only)


def _certificate(name: str, phrase: Phrase, setting: Setting) -> Requirement:
    return Requirement("certificates", "", accepts=certificates.accepted(name, phrase))


_NUMBER = r"\d\d?|[一二两三四五六七八九十]"
_YEARS = rf"(?<![\d十])(?P<years>{_NUMBER})(?:[-~至到](?:{_NUMBER}))?\+?"
_YOUNGEST = "(?:18|2[0-2])(?:周?岁)?"
_CLASS = r"(?<!\d)(?:20)?[1-3]\d"
_GRADUATES = "(?:应届)?(?:普通)?(?:高校|高等[院学]校|大学)?(?:应届)?(?:毕业生|毕业|生)?"
_REGISTERED = any_of(
    "仅?限 要求 [须需为在的] 具?有 常住 本人 户籍 户口 生源 所在 地(?!区) 人员 考生 报考"
)
_PROGRAMME = any_of(
    "大学生村官 (?:农村义务教育阶段(?:学校)?教师)?特设岗位计划 特岗教师 三支一扶",
    "(?:大学生志愿服务)?西部计划 (?:四类)?服务基层项目",
).pattern
_VETERANS = "在?军队服[役务]5年以上的高校毕业生退役士兵"
_DEGREE = "(大专|专科|本科|硕士|研究生|博士)(?:研究生)?(?:学历)?"

# A match removes its words from the clause, so the longer phrases come first.
_READERS: dict[str, Callable[[Phrase, Setting], Requirement | None]] = {
    "^(?=.{0,60}(?:户籍|户口|生源))[\u4e00-\u9fff、/]{4,60}$": _hometown,
    f"(?:{_PROGRAMME})(?:{_PROGRAMME}|{_VETERANS}|计划|人员|以及|[、或和及]){{0,20}}": _programme,
    f"(?:至少|不少于|满)?{_YEARS}年(?P<kind>[^,;:]{{0,50}}?)经[验历](?:及?以上)?": _experience,
    f"(?P<kind>(?:基层|相关)?工作)经[验历][满:]?{_YEARS}年(?:及?以上)?": _experience,
    f"{_YEARS}years?(?P<kind>[a-z-]{{0,30}}?)experience": _experience,
    r"(?<!\d)((?:19|20)\d\d)年(\d\d?月(?:\d\d?日)?)?"
    r"(?:及?[以之]?后(?:出生|$)|至[\d年月日]{5,11}(?:期间|之间)?出生)": _born,
    rf"(?:{_YOUNGEST}(?:及?以上、?|[-~—至到]))?(?<!\d)([2-6]\d)周?岁及?以[下内]"
    rf"|{_YOUNGEST}[-~—至到]([2-6]\d)周?岁(?:之间)?|(?:不超过|不大于|未满)([2-6]\d)周?岁": _age,
    f"(?:{_CLASS}[届年]?[-~至到/、和及或]){{0,6}}{_CLASS}"
    f"(?:届|年度?(?=(?:普通)?(?:高校)?(?:应届|毕业))){_GRADUATES}": _classes,
    f"(?:普通)?(?:高校)?应届{_GRADUATES}": lambda phrase, setting: graduating(setting),
    "(?:(?:共青)?团员[或、/])?(?:中共|中国共产党)?(?:正式)?党员"
    "(?:[或、/](?:中共)?预备党员)?(?:[或、/](?:共青)?团员)?": _party,
    "(?P<advice>[较更]?(?:适[合宜]|建议))?(?P<gender>[男女])[性生士]?": _gender,
    f"{_DEGREE}[及或]?以上(?:学历)?": _degree,
    f"^仅限{_DEGREE}生?(?:报考)?$": _degree,
} | {words: partial(_certificate, name) for name, words in certificates.NAMES.items()}
READERS = [(re.compile(words), read) for words, read in _READERS.items()]
