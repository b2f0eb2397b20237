"""A whole posting from the text of its fields, whether a table or a model supplied them."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import Any

from tools.jobs.job import Posting
from tools.jobs.normalise import dates, employers, links, names, pay, places, terms
from tools.jobs.normalise.whereabouts import with_likely_place
from tools.text import shortened

FIELDS = {
    "company": "公司",
    "title": "岗位",
    "code": "职位代码",
    "cities": "工作地点",
    "job_types": "招聘类型",
    "graduation_years": "毕业届别",
    "degree": "学历",
    "experience": "工作经验",
    "salary": "薪资",
    "deadline": "截止日期",
    "url": "投递链接",
    "links": "其他链接",
    "referral_code": "内推码",
    "company_type": "公司性质",
    "industry": "行业",
    "description": "描述",
}
MAX_NAME_CHARS = 300
MAX_TEXT_CHARS = 20_000

_MAX_CHARS = dict.fromkeys(("description", "url", "links"), MAX_TEXT_CHARS + 1)
_NOT_KEPT_AS_TEXT = ("url", "degree", "job_types", "graduation_years", "company_type")
_HEADING_COMPANY = re.compile(
    r"(?:附件\d*[:： ]*)?(?:20\d\d[年届]度?)?([\u4e00-\u9fff（）]{2,30}"
    r"(?:公司|集团|[银分支]行|研究[院所]|[大中小]学|学[院校]|医院|科技|证券|股份))"
    r"(?=\s*(?:20\d\d|校园|公开|招聘|[秋春]季|$))(?!.*(?:双选|招聘会|宣讲|汇总|就业))"
)
_KIND_OF_COMPANY = re.compile(  # 互联网公司 and 国有银行 head lists of many
    r"(?:各[大类]|其[他它]|知名|部分|大型|中小)\w*|(?:互联网|金融|游戏|科技|上市|创业|外资|国有|民营|商业|政策性"
    r"|股份制|城市|农村|公立|三甲|科研|高等|职业|基金|证券|保险|咨询|硬件|软件|芯片|半导体|通信|汽车|[国央外]企)+"
    r"(?:公司|集团|银行|研究[院所]|学[院校]|医院)?"
)
_BRAND = re.compile(r"\w[\w &.-]{1,15}")
_GROUPING = re.compile(
    r"[类岗部群区届表]$|招|岗位|职位|汇总|总部|中心|方向|其[他它]|说明|技术|研发|开发|算法|产品|运营|职能|[前后]端"
)
_LABELLED_COMPANY = re.compile(
    r"(?<!\w)(?:(?:招聘|用人)单位|(?:单位|公司|企业)名称)(?:[(（]\w+[)）])?"
    r"[:：] *(\w[^\s:：]+)(?!\S)"
)
_HEADING_CITY = re.compile(
    r"^(?:附件\d*[:： ]*)?(?:20\d\d年度?(?:[上下]半年)?)?(\w{2,9}市)\w*(?:事业单位|公务员|机关)"
    r"|(?:工作地点|(?:单位|公司)地址)[:：] *(\S+)"
)
_HEADING_SECTOR = re.compile(
    r"(?:[一二三四五六七八九十]+、)?(\w{2,8}?)(?:行业|(?<=银行|金融|制造|院所)类)"
)
_ABOUT_AN_INTERNSHIP = re.compile(r"\n(?:实习(?:周期|时长|月数)|[Ii]nternship \w+：)")
_MEANS_NO_VALUE = re.compile(
    r"面议|招满|尽快|长期|滚动|待定|不限|无要求|详?见|另行|全职|兼职|正式|远程|线上|海外|异地|[应往]届|在[校读]|@"
    r"|rolling|asap|tb[ad]|negotiable|remote|(?:full|part).?time",
    re.I,
)
_BLANKS = {"", "n/a", "na", "nan", "null", "none", "#n/a", "#ref!", "#value!", "无", "暂无", "未知"}


def is_blank(text: str) -> bool:
    """True of what people type into a cell that they have nothing for."""
    return len(text) < 8 and text.strip("-—–/\\_.?？").lower() in _BLANKS


def posting_of(
    stated: Mapping[str, str],
    today: date,
    original: str,
    headings: Sequence[str] = (),
    hints: Mapping[str, list[str]] | None = None,
) -> Posting:
    """`stated` has keys of FIELDS. What it lacks is looked for in the row, then in the headings."""
    values: dict[str, Any] = {"original": shortened(original, MAX_TEXT_CHARS)}
    stated = {
        field: text[: _MAX_CHARS.get(field, MAX_NAME_CHARS * 3)] for field, text in stated.items()
    }
    for field, text in stated.items():
        values |= (_cached_normalised if len(text) < 60 else normalised)(field, text, today)
    values["links"] = tuple(each for each in values.get("links", ()) if each != values.get("url"))
    unread = (field for field in _NOT_KEPT_AS_TEXT if field in stated and not values[field])
    notes = [values.get("description"), *(f"{FIELDS[field]}：{stated[field]}" for field in unread)]
    values["description"] = shortened("\n".join(filter(None, notes)), MAX_TEXT_CHARS)
    _fill_from_row(values, stated, today)
    for heading in reversed(headings):
        implied = _implied_by(heading[:MAX_NAME_CHARS])
        values |= {name: value for name, value in implied if not values.get(name)}
    # Sites put 应届生 or 4天/周6个月 beside the degree. A heading is surer, so this comes last.
    values["job_types"] = values["job_types"] or terms.job_types(stated.get("degree", ""))
    return with_likely_place(Posting(**values), hints or {})


def employers_among(headings: Collection[str]) -> set[str]:
    """The headings that name employers. A bare brand counts only beside one like 星澜集团."""
    if not any(heading and _company_in(heading) == heading for heading in headings):
        return set()
    return {
        heading
        for heading in filter(_BRAND.fullmatch, headings)
        if not (_implied_by(heading) or _GROUPING.search(heading))
        and not _KIND_OF_COMPANY.fullmatch(heading)
    }


def normalised(field: str, text: str, today: date) -> dict[str, Any]:
    """The attributes of a posting that one field's text decides."""
    line = shortened(" ".join(text.split()), MAX_NAME_CHARS)
    match field:
        case "company" | "title":
            read = names.employer if field == "company" else names.post
            return {field: shortened(read(text[: MAX_NAME_CHARS * 2]), MAX_NAME_CHARS)}
        case "degree" | "company_type" | "industry":
            return {field: _READERS[field](names.unbroken(text[:MAX_NAME_CHARS]))}
        case "cities":
            spellings = text[: MAX_NAME_CHARS * 3], names.unbroken(text[: MAX_NAME_CHARS * 3])
            found = max(map(places.cities, spellings), key=len)
            place = {"cities": found, "nationwide": places.is_nationwide(line), "location": line}
            return place | {"inferred_place": False}
        case "salary":
            return {"salary": pay.salary(line), "salary_text": line}
        case "deadline":
            state = {"withdrawn": dates.is_withdrawn(line), "upcoming": dates.is_upcoming(line)}
            day = None if state["upcoming"] else dates.deadline(line, today)  # 预计3月开放
            return {"deadline": day, "deadline_text": line} | state
        case "url":
            return {"url": next(iter(links.links(text)), None)}
        case "links":
            return {"links": tuple(links.links(text))}
        case "description":
            return {"description": shortened(text, MAX_TEXT_CHARS)}
        case _:
            return {field: _READERS[field](line)}


def is_understood(field: str, text: str, today: date) -> bool:
    """Whether the text gives the field a value, or plainly says that it has none."""
    values = normalised(field, text, today)
    if any(values.get(name) for name in (field, "nationwide", "withdrawn", "upcoming")):
        return True
    if field == "deadline" and re.search(r"\d[-/.年月]\d", text):  # 2027-02-30, 招满为止
        return False
    kept_as_text = {"cities": places.province_named, "salary": pay.is_in_another_measure}
    return bool(
        _MEANS_NO_VALUE.search(text) or (field in kept_as_text and kept_as_text[field](text))
    )


_cached_normalised = lru_cache(maxsize=8192)(normalised)  # short texts recur down a column


_READERS: dict[str, Any] = {
    "code": lambda text: text or None,
    "job_types": terms.job_types_in_column,
    "graduation_years": terms.graduation_years,
    "degree": terms.degree,
    "experience": terms.experience,
    "referral_code": links.referral_code,
    "company_type": terms.company_type,
    "industry": str,
}


def _fill_from_row(values: dict[str, Any], stated: Mapping[str, str], today: date) -> None:
    title, notes = values.get("title", ""), values.get("description", "")
    demands = terms.demands_in(notes)
    link_words = re.sub(r"https?://\S+", "", stated.get("url", ""))  # [校招提前批](...)
    labels = " ".join(
        [stated.get("job_types", ""), stated.get("graduation_years", ""), title, link_words]
    )
    if not values.get("job_types"):
        by_column = ("实习",) if _ABOUT_AN_INTERNSHIP.search(f"\n{notes}") else ()
        values["job_types"] = (
            terms.job_types(f"{labels} {values.get('experience', '')}") or by_column
        )
    elif values["job_types"] == ("校招",) and "实习" in terms.job_types(title):
        values["job_types"] = ("校招", "实习")
    if "实习" in values["job_types"] and not values.get("salary"):
        values["salary"] = pay.day_rate(values.get("salary_text", ""))
    if not values.get("graduation_years"):
        read = terms.graduation_years_in_prose
        in_notes = "届" in notes or "年毕业" in notes
        values["graduation_years"] = read(labels) or (read(demands) if in_notes else ())
    if not values.get("referral_code"):
        values["referral_code"] = links.referral_code_in_prose("\n".join(stated.values()))
    if not values.get("deadline"):
        values["deadline"] = dates.deadline_in_prose(notes, today)
    kind, industry = employers.type_and_industry(notes)
    values["company_type"] = values.get("company_type") or kind
    values["industry"] = values.get("industry") or industry
    if not values.get("experience"):
        values["experience"] = terms.experience_in(stated.get("degree", ""))
    if not values.get("degree"):
        beside = terms.degree(stated.get("experience", "").removeprefix("不限"))
        values["degree"] = beside or terms.degree_in_prose(f"{demands}\n{stated.get('cities', '')}")


@lru_cache(maxsize=256)
def _implied_by(heading: str) -> list[tuple[str, Any]]:
    """The values that a heading gives to the rows below. 校招及实习汇总 gives neither type."""
    kinds, company = terms.job_types(heading), _company_in(heading)
    sector = _HEADING_SECTOR.fullmatch(heading)
    implied = {
        "graduation_years": terms.graduation_years_in_prose(heading),
        "job_types": kinds if len(kinds) == 1 else (),
        "company_type": None if company else terms.sole_company_type(heading),
        "company": company,
        "industry": sector and sector[1],
        "cities": _cities_in(heading),
    }
    return [(name, value) for name, value in implied.items() if value]


def _company_in(heading: str) -> str:
    named = _LABELLED_COMPANY.search(heading) or _HEADING_COMPANY.match(heading)
    return named[1] if named and not _KIND_OF_COMPANY.fullmatch(named[1]) else ""


def _cities_in(heading: str) -> tuple[str, ...]:
    if named := _HEADING_CITY.search(heading):
        return places.known_cities(named[1] or named[2])
    return places.known_cities(heading) if places.is_city(heading) else ()
