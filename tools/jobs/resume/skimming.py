"""Reading a résumé's text: its sections, and the facts that code can be fairly sure of."""

import re
import unicodedata
from dataclasses import replace
from datetime import datetime
from typing import Literal

from tools.jobs.job import DEGREES, Degree
from tools.jobs.normalise import terms
from tools.jobs.profile.skills import skills_in
from tools.jobs.profile.store import Profile
from tools.jobs.search.query_parser import read_request

Section = Literal["教育", "项目", "实习", "校园", "科研", "技能", "荣誉", "自我评价"]

_EDUCATION_CHARS = 2000
_HEADINGS: dict[Section, str] = {
    "教育": "教育(?:背景|经历)|education",
    "项目": "(?:个人)?项目(?:经[历验]|实践)|projects?(?: experience)?",
    "实习": "(?:(?:实习|工作|实践)[/与]?){1,2}经[历验]|(?:work |internship )?experience",
    "校园": "(?:校园|在校|社团|学生工作)(?:经历|活动)|activities",
    "科研": "科研(?:经历|成果)|论文(?:发表|成果)|research|publications",
    "技能": "(?:专业|个人|相关)技能|技能(?:证书|特长|清单)?|(?:technical )?skills",
    "荣誉": "荣誉(?:奖项|证书)?|获奖(?:情况|经历)|awards|honors",
    "自我评价": "自我评价|个人(?:总结|优势|评价)|summary",
}
_ANY_HEADING = "|".join(f"({words})" for words in _HEADINGS.values())
_TRANSLATION = rf"(?<![a-z])[ /|]*(?:{'|'.join(_HEADINGS.values())})(?: background)?"
# On a line of its own or, in pasted text, anywhere before a colon.
_HEADING = re.compile(
    r"(?:^[^\w\n]{0,12}(?:[一二三四五六七]、)?|(?<=\s)(?=\w+:))"
    rf"(?:{_ANY_HEADING})(?:{_TRANSLATION})?[*】\]| ]*(?::|$)",
    re.I | re.M,
)
_WISH = re.compile(
    r"(?:求职意向|求职目标|(?:意向|期望|应聘)(?:岗位|职位|城市|地点))"
    r"\W{0,4}([^\n:]{1,80}?)(?=\s+\w+:|$)",
    re.M,
)
_AVAILABILITY = re.compile(r"\w{0,6}(?:到岗|入职|个月|每周\d天)\w*")
_SCHOOL = re.compile(
    r"[\u4e00-\u9fff]{2,12}?(?:大学|学院)"
    r"|(?:[A-Z]\w+ ){1,4}University|University of(?: [A-Z]\w+){1,3}"
)
_NO_MAJOR = re.compile(
    "大学|学院|至今|预计|毕业|在读|全日制|统招|绩点|排名|课程|学历|学校|院校|^专业$"
)
_CAMPUS = re.compile(r"(?<=大学)\(\w{2,4}\)")
# These name a degree that is a supervisor's, the school's or still to be begun.
_NOT_THEIR_DEGREE = re.compile(
    "导师|[硕博]导|[士权]点|博士后|资格|研究生[会院]|(?:保研|推免)[至到]"
)
_DEGREE_WORDS = re.compile("本科|硕士|博士|大专|专科|研究生|.学学?士|学士|学位")


def sections(text: str) -> dict[Section, str]:
    plain = unicodedata.normalize("NFKC", text)
    headings = list(_HEADING.finditer(plain))
    ends = [heading.start() for heading in headings[1:]] + [len(plain)]
    found: dict[Section, str] = {}
    for heading, end in zip(headings, ends, strict=False):
        name = list(_HEADINGS)[(heading.lastindex or 1) - 1]
        found[name] = f"{found.get(name, '')}\n{plain[heading.end() : end]}".strip()
    return found


def facts_in(text: str, now: datetime) -> Profile:
    """Whatever is not found stays unset, for the user to add."""
    plain = unicodedata.normalize("NFKC", text)
    education = sections(plain).get("教育") or "\n".join(_lines_with(_SCHOOL, plain))
    education = education[:_EDUCATION_CHARS]
    degree, line = _highest_degree(education)
    above = education.partition(line)[0].splitlines() if line else []
    school = next(filter(None, map(_SCHOOL.search, [line, *reversed(above), education])), None)
    profile = Profile(
        year=_graduation_year(plain, education),
        degree=degree,
        school=school[0] if school else "",
        major=_major(line, education),
        skills=tuple(skills_in(_WISH.sub(" ", plain))),
    )
    wishes = _AVAILABILITY.sub(" ", " ".join(_WISH.findall(plain)))
    return profile.wishing(read_request(wishes, now).criteria)


def updated(known: Profile, read: Profile) -> Profile:
    """A new résumé has the last word on what it states."""
    return replace(known, **{name: value for name, value in vars(read).items() if value})


def _lines_with(pattern: re.Pattern[str], text: str) -> list[str]:
    return [line for line in text.splitlines() if pattern.search(line)]


def _highest_degree(education: str) -> tuple[Degree | None, str]:
    """With the line that states it."""
    stated = [
        (terms.degree(word), line)
        for line in education.splitlines()
        for word in re.findall(r"[\w.]+", line)
        if not _NOT_THEIR_DEGREE.search(word)
    ]
    # Beside a university whose degree goes unsaid, 高中 is not the highest.
    possible = DEGREES[DEGREES.index("大专") :] if _SCHOOL.search(education) else DEGREES
    ranked = [(degree, line) for degree, line in stated if degree and degree in possible]
    return max(ranked, key=lambda each: DEGREES.index(each[0])) if ranked else (None, "")


def _graduation_year(text: str, education: str) -> int | None:
    if classes := terms.graduation_years_in_prose(_HEADING.split(text)[0].partition("经历")[0]):
        return classes[-1]
    ends = re.findall(
        r"(?:[-~—–至到] *(?:[a-z]{3,9}\.? )?|毕业\D{0,5}|expected\D{0,6})(20\d\d)", education, re.I
    )
    ends += re.findall(r"毕业(?:时间|年份)\D{0,3}(20\d\d)", text)
    short = re.findall(r"(?<!\d)\d\d[./]\d\d? *[-~—–至] *([23]\d)[./]\d", education)
    years = [*map(int, ends), *(2000 + int(year) for year in short)]
    years += terms.graduation_years_in_prose(education)
    # What ended before the present course began is an earlier degree.
    begun = re.findall(r"(20\d\d)(?:(?!20\d\d).){0,12}(?:至今|present)", education, re.I)
    return max((year for year in years if all(year > int(each) for each in begun)), default=None)


def _major(line: str, education: str) -> str:
    if labelled := re.search(r"专业: *([\u4e00-\u9fff]{2,16})", f"{line}\n{education}"):
        return labelled[1]
    for source in (line, *_lines_with(_SCHOOL, education)):
        rest = _DEGREE_WORDS.sub(" ", _SCHOOL.sub(" ", _CAMPUS.sub("", source)))
        for word in re.findall(r"[\u4e00-\u9fff]{2,16}", rest):
            if not _NO_MAJOR.search(word):
                return str(word).removesuffix("专业")
    return ""
