"""What the values of each field look like, and the parts of a cell that holds several."""

import re
from collections.abc import Callable, Sequence

from tools.jobs.normalise import links, pay, places, terms
from tools.jobs.normalise.posting import FIELDS

EMPLOYER = re.compile(
    r"(?:公司|集团|银行|研究[院所]|大学|学院|医院|事务所|科技|证券|股份|[局厂])(?:[(（].*[)）]|\.{3})?$"
    r"|\b(?:inc|ltd|llc|corp)\b",
    re.I,
)
POST = re.compile(
    r"[程计析构划]师|经理|专员|助理|主管|总监|顾问|实习生|管培生|培训生|开发|研发|算法|测试|运营|产品|销售|会计"
    r"|教师|研究员|[前后]端|岗|engineer|developer|manager|analyst|intern(?:ship)?\b|designer|scientist",
    re.I,
)
_SECTOR = re.compile(  # with no figure after it, which would be the company's size
    r"(?:(?:移动)?互联网|计算机[软硬服]|电子(?:商务|技术|/)|(?:企业|专业)服务"
    r"|(?:通信|金融|建筑|机械|教育|制药|医疗|快消|批发|广告)/)\D{0,25}"
    r"|(?:网络)?游戏|银行|保险|汽车|房地产|新能源"
)
_PAY_MARK = re.compile(r"\d\s*(?:[k千w万元]|/[天月])|^\d{4,5}-\d{4,5}$", re.I)
PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|svg)\b", re.I)
CLOSED_MARKS = "❌🚫⛔"  # at the start of a status

# In the order of trying: a salary is unmistakable, and a title can be nearly anything.
LOOKS: dict[str, Callable[[str], object]] = {
    "url": lambda text: links.links(text[:12]) and not PICTURE.search(text),
    "salary": lambda text: len(text) < 30 and _PAY_MARK.search(text) and pay.salary(text),
    "company": lambda text: len(text) < 50 and EMPLOYER.search(text),
    "degree": lambda text: len(text) < 40 and text != "不限" and terms.degree(text),
    "graduation_years": lambda text: len(text) < 30 and terms.graduation_years_in_prose(text),
    "job_types": lambda text: len(text) < 6 and terms.job_types(text),
    "company_type": lambda text: len(text) < 10 and terms.company_type(text),
    "title": lambda text: len(text) < 60 and POST.search(text),
    "cities": lambda text: len(text) < 40 and places.known_cities(text),
    "experience": lambda text: len(text) < 12 and terms.experience_in(text),
    "industry": _SECTOR.fullmatch,
}
_BETWEEN_PARTS = re.compile(r"( ?[/|｜·,，:：\n] ?| [-–—] |(?<=[\u4e00-\u9fff])[ —-]+)")
_ON_A_CARD = ("salary", "degree", "experience", "company", "cities")


def parts_of_joint(text: str, roles: Sequence[str]) -> dict[str, str]:
    """The fields of a cell under 公司/岗位. The title takes whatever the others leave."""
    pieces = _BETWEEN_PARTS.split(text)  # with the separators at the odd places
    before = roles.index("title")
    after = len(roles) - before - 1
    if len(pieces) < len(roles) * 2 - 1:
        return {}
    end = len(pieces) - after * 2
    parts = [*pieces[: before * 2 : 2], "".join(pieces[before * 2 : end]), *pieces[end + 1 :: 2]]
    return {role: part for role, part in zip(roles, parts, strict=True) if role in FIELDS}


def parts_of_card(text: str) -> dict[str, str]:
    """The fields of a cell into which a site's whole job card was copied, its title first."""
    title, *lines = (line.strip("【】[] ") for line in text.split("\n"))
    parts: dict[str, str] = {}
    for line in lines:
        if role := next((role for role in _ON_A_CARD if LOOKS[role](line)), None):
            parts.setdefault(role, line)
    is_card = len(parts) > 2 and not any(map(POST.search, parts.values()))
    return parts | {"title": title} if is_card else {}
