"""The fields that take one of a few values."""

import re
import unicodedata
from functools import lru_cache
from typing import TypeVar

from tools.jobs.job import CompanyType, Degree, JobType

T = TypeVar("T")


def _compiled(patterns: dict[T, str]) -> dict[T, re.Pattern[str]]:
    return {value: re.compile(pattern, re.I | re.A) for value, pattern in patterns.items()}


_DEGREES: dict[Degree, re.Pattern[str]] = _compiled(
    {
        "不限": r"学历不限|不限学历|无学历要求|^(?:不限|无要求|无限制|不限制)(?:$|[，,（(])"
        r"|经验\S+ / 不限$",
        "初中": "初中",
        "中专": "中专|中技|中职|技校",
        "高中": "高中|high school",
        "大专": "大专|专科|高职|associate",
        "本科": r"本科|学士|本[/、]?硕|bachelor|undergrad|\bbs\b",
        "硕士": r"硕|(?<!博士)研究生|master|\bms\b|\bmba\b",
        "博士": r"博士|ph\.?d|doctor",
    }
)
_DEMANDED_DEGREE = re.compile(
    r"(?:大专|本科|硕士|博士)(?:研究生)?(?:及?以上|学历)(?!\w{0,4}优先)"
    r"|(?<![^\s';|,：])(?:大专|本科|硕士|博士|学历不限)(?=[';|]| \||$)",  # one of a site's tags
    re.M,
)
_PREFERRED = re.compile(r"[^，,；;。（( ]{0,30}优先")
_DOCTORATE = re.compile(
    r"(?<!硕士)研究生(?:学历)?(?:[(（]博士[)）]|[，,、/ ]*并?(?:取得|具有)?博士学位)"
)
# 应届硕士可放宽到40周岁 makes an exception for some, and demands nothing of the others.
_CLAUSE = re.compile(r"[^，,；;。\n（(]+")
_EXCEPTION = re.compile(
    r"放宽|除外|不受|不限于|不[作做]要求|可不|可暂|可免|免[于笔]|加分|视同|亦可|也可|社会人员|^含|^包[含括]"
    r"|[须需应][于在].{0,20}(?:取得|提供|获得)|非\d{2,4}"
)
_SEASONS = re.compile(r"(?:[暑寒][期假]|日常|转正)(?![^/、，,+ ]*[招工])|summer|off-cycle", re.I)
_JOB_TYPES: dict[JobType, re.Pattern[str]] = _compiled(
    {
        "校招": r"[校秋春夏]招|校园招聘|提前批|补录|应届|管培生|[春秋]季(?![^/、，, ]*实习)"
        r"|campus|new[ -]grad|\bgraduate\b",
        "实习": r"实习|\bintern(?:ship)?s?\b|\bco-op\b|\d天/周 ?\d+个月",
        "社招": r"社招|社会招聘|社会人[员才]|experienced",
    }
)
_COMPANY_TYPES: dict[CompanyType, re.Pattern[str]] = _compiled(
    {
        "合资": "合资|joint venture",
        "外企": "外企|外资|外商|[美欧日德韩港台][企资]|foreign",
        "国企": "国企|央企|国有|国资|中央企业|state-owned",
        "民企": "民企|民营|私企|私营|创业公司|private",
        "事业单位": "事业单位|事业编|科研院所|研究所|高校|医院",
        "机关": "机关|政府|公务员|党群",
    }
)
_DECLARED: dict[CompanyType, re.Pattern[str]] = _compiled(
    {
        "事业单位": "事业单位|事业编",
        "机关": "公务员|[国省]考|选调",
        "国企": "[国央]企|国有企业",
        "外企": "外企",
        "民企": "民企",
    }
)
_YEAR = r"(?<!\d)(?:20)?[1-3]\d(?!\d)"
_THROUGH = r"[-~—–至到]"
_CLASSES = re.compile(
    rf"(?<!第)(?>(?:{_YEAR} ?[届年]? ?(?:[/、,和及或&]|{_THROUGH}) ?){{0,8}}"
    rf"{_YEAR} ?(?:届|年?应届|年毕业))"
    # A class that is only preferred, or the first of many, would shut the others out.
    r"(?!(?:应届|毕业|同学|学?生|者){0,3}(?:优先|[及或][以之]后))"
)
_CAMPAIGN = re.compile(
    r"(?<!\d)(20\d\d) ?(?:年度?)?(?:校园招聘|校招|new grad)|class of (20\d\d)", re.I
)
_MONTH = re.compile(r"(?<=\d{4})(?:[./]\d\d?(?![\d届])|年\d\d?月)(?:[./]?\d\d?日?(?!\d))?")
_EXPERIENCE = re.compile(
    r"(?<!\d)\d\d?(?:-\d\d?)?年(?:以[上下内])?(?=经验|工作经验|$|[ ,，/|本大硕博学])"
    r"|经验不限|无需?经验|在校(?:生)?/应届生?"
)


@lru_cache(maxsize=1024)
def degree(text: str) -> Degree | None:
    """The lowest degree that is accepted."""
    required = _DOCTORATE.sub("博士", _PREFERRED.sub("", text))
    return next((name for name, words in _DEGREES.items() if words.search(required)), None)


@lru_cache(maxsize=4096)
def job_types(text: str) -> tuple[JobType, ...]:
    return tuple(name for name, words in _JOB_TYPES.items() if words.search(text))


def job_types_in_column(text: str) -> tuple[JobType, ...]:
    """Under 招聘类型, 暑期 and 日常 are short for internships."""
    return job_types(_SEASONS.sub("实习", text))


def demands_in(prose: str) -> str:
    """The text without the clauses that make an exception."""
    if not _EXCEPTION.search(prose) and "含" not in prose:
        return prose
    return _CLAUSE.sub(lambda clause: "" if _EXCEPTION.search(clause[0]) else clause[0], prose)


def company_type(text: str) -> CompanyType | None:
    return next((name for name, words in _COMPANY_TYPES.items() if words.search(text)), None)


def graduation_years(text: str) -> tuple[int, ...]:
    """The years of a column that holds nothing else, where a bare 2027 is a class."""
    plain = _MONTH.sub("", unicodedata.normalize("NFKC", text))
    years = {2000 + int(year[-2:]) for year in re.findall(rf"{_YEAR}(?![月日岁周])", plain)}
    for first, last in re.findall(rf"({_YEAR}) ?[届年]? ?{_THROUGH} ?({_YEAR})", plain):
        years.update(range(2000 + int(first[-2:]), 2000 + int(last[-2:])))
    return tuple(sorted(years))


def graduation_years_in_prose(text: str) -> tuple[int, ...]:
    """Only years that name a class. A 2026 秋招 or internship may be for the class of 2027."""
    if not re.search(r"\d\d", text):
        return ()
    plain = unicodedata.normalize("NFKC", text)
    if classes := _CLASSES.findall(plain):
        return graduation_years(" ".join(classes))
    campaign = None if "实习" in plain else _CAMPAIGN.search(plain)
    return (int(campaign[1] or campaign[2]),) if campaign else ()


def degree_in_prose(text: str) -> Degree | None:
    demands = " ".join(_DEMANDED_DEGREE.findall(text))
    return degree(demands) if demands else None


def experience(text: str) -> str:
    """拉勾 writes the pay before the experience and the degree after it, all in one cell."""
    found = re.search(r"(经验\S+) / \S+$", text)
    return found[1] if found else text


def experience_in(text: str) -> str:
    """The experience in a cell that also holds other demands."""
    found = _EXPERIENCE.search(text)
    return found[0] if found else ""


def declared_company_type(titles: str) -> CompanyType | None:
    """What a file's name or title calls all its employers, whatever its sheets are named."""
    named = {kind for kind, words in _DECLARED.items() if words.search(titles)}
    mixed = re.search("参照|[&、及和与+]|银行|互联网|大厂|名企", titles)
    return named.pop() if len(named) == 1 and not mixed else None


def sole_company_type(heading: str) -> CompanyType | None:
    """The type that a heading gives to all below it. 国企外企汇总 gives none."""
    if not all(map(company_type, re.split("[&/]+", heading))):  # 银行&保险&国企
        return None
    named = [name for name, words in _COMPANY_TYPES.items() if words.search(heading)]
    return named[0] if len(named) == 1 and not re.search("高校|private|foreign", heading) else None
