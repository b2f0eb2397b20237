"""Reading a résumé with no model. What is not plain stays unread, for the user to add."""

import re
from collections.abc import Iterator

from tools.jobs.eligibility.majors import names_of
from tools.jobs.finding.criteria import SYNONYMS, kind_of
from tools.jobs.job import DEGREES, Degree
from tools.jobs.normalise import terms
from tools.jobs.normalise.places import known_cities
from tools.jobs.profile.skills import SKILLS, skills_held, skills_in
from tools.jobs.resume.claims import Claim, degrees_in
from tools.jobs.resume.layout import HEADING, PERIOD, sections
from tools.jobs.vocabulary import folded

_EDUCATION_CHARS = 2000
_DEMANDS = r"(?:任职|岗位|职位|招聘|应聘|报名|报考)(?:要求|资格|条件)[*\] ]{0,6}"
_POST_HEADING = re.compile(rf"{_DEMANDS}[:：】]|(?<!\w){_DEMANDS}(?:\||$)", re.M)
_ENGLISH_POST = re.compile(
    r"^\W{0,6}(?:\w+ )?(?:requirements|qualifications|responsibilities)\W{0,4}(?::|$)", re.I | re.M
)
_LABELLED = {
    "major": r"(?<!\w)(?:所学)?专 {0,4}业",
    "party": "政治面貌",
    "gender": "性 {0,4}别",
    "birth_year": "出生(?:年月|日期|年份)",
    "hometown": "户籍(?:所在)?地?|生源地?",
}
_WISH = re.compile(
    r"(?:求职意向|求职目标|(?:意向|期望|应聘)(?:岗位|职位|城市|地点))"
    r"\W{0,4}([^\n:：]{1,80}?)(?=\s+\w+[:：]|$)",
    re.M,
)
_NO_ROLE = re.compile(r"\d|到岗|入职|面议|薪|不限|全[职国]|兼职|实习|[校社]招|意向|期望|^[a-z]+$")
_SCHOOL = re.compile(
    r"[\u4e00-\u9fff]{2,12}?(?:大学|学院|专科学校)"
    r"|University of(?: [A-Z]\w+){1,3}|(?:[A-Z][a-z]{1,20} ){1,4}(?:University|College)"
)
_ENGLISH_MAJOR = re.compile(r"(?:\bin|Major:) ([A-Z][a-z]+(?: (?:and )?[A-Z][a-z]{3,}){0,3})")
_NEXT_LABEL = re.compile("学历|学位|学校|院校|时间|民族|年龄|籍贯|出生|性别|政治|电话")
# These name a degree that is a supervisor's, the school's or still to be begun.
_NOT_THEIR_DEGREE = re.compile(
    r"(?<!\w)\w*?(?:导师|[硕博]导|[士权]点|博士后|资格|研究生[会院]|(?:保研|推免)[至到])\w*"
)
_DEGREE_WORDS = re.compile("本科|硕士|博士|大专|专科|研究生|.学学?士|学士|学位")


def is_a_post(text: str) -> bool:
    """Whether it is a job post. An English résumé lists responsibilities too, but has dates."""
    is_english = _ENGLISH_POST.search(text) and not PERIOD.search(text)
    return bool(is_english or _POST_HEADING.search(text))


def is_a_resume(text: str) -> bool:
    """Whether it is laid out as a résumé. One sentence with a school and a degree is not."""
    headings, has_school = len(sections(text)), bool(_SCHOOL.search(text))
    is_laid_out = headings or PERIOD.search(text) or text.count("\n") > 1
    signs = headings + has_school + bool(PERIOD.search(text) or degrees_in(text))
    return bool(is_laid_out) and signs > 1 and not is_a_post(text)


def skim(text: str) -> Iterator[Claim]:
    """The facts that code can read. Of two claims to one fact, the first is the likelier."""
    education = "\n".join(sections(text).get("教育") or _about_school(text))[:_EDUCATION_CHARS]
    degree, line = _highest_degree(education)
    above = education.partition(line)[0].splitlines() if line else []
    school = next(filter(None, map(_SCHOOL.search, [line, *reversed(above), education])), None)
    if degree:
        yield Claim(name="degree", value=degree, quote=line)
    if year := _graduation_year(text, education):
        yield Claim(
            name="year", value=str(year), quote=str(year if str(year) in text else year % 100)
        )
    found = [("school", school[0] if school else ""), ("major", _major(line, degree))]
    for name, label in _LABELLED.items():
        labelled = re.search(rf"(?:{label}) ?[:：|] *(\d{{4}}|[\u4e00-\u9fff]{{1,16}})", text)
        found.append(
            (name, labelled[1] if labelled and not _NEXT_LABEL.search(labelled[1]) else "")
        )
    found += (("major", _major(each, degree)) for each in _beside(line, education))
    yield from (Claim(name=name, value=value) for name, value in found if value)
    for wish in _WISH.findall(text)[:4]:
        yield from (Claim(name="places", value=city) for city in known_cities(wish))
        yield from (Claim(name="roles", value=role) for role in _roles(wish))


def skills_shown(text: str) -> list[str]:
    """The résumé's skills. A certificate under 实习 or 项目 is left out, as CPA may name a firm."""
    parts = sections(text)
    at_work = {
        line
        for name in ("实习", "项目")
        for each in parts.get(name, ())
        for line in each.splitlines()
    }
    held = skills_held("\n".join({*text.splitlines()} - at_work))
    named = skills_in(_WISH.sub(" ", text))
    return [skill for skill in named if skill in held or SKILLS.section(skill) != "certificate"]


def _roles(wish: str) -> Iterator[str]:
    """The roles wished for. 后端开发工程师 gives 后端, and an unknown word is kept whole."""
    for piece in re.findall(r"[\w+#]{2,12}", folded(wish)):
        known = [word for word in SYNONYMS.pattern.findall(piece) if kind_of(word) == "role"]
        if known:
            yield known[0]
        elif not (known_cities(piece) or _NO_ROLE.search(piece)):
            yield piece


def _about_school(text: str) -> list[str]:
    return [line for line in text.splitlines() if _SCHOOL.search(line) or "学历" in line]


def _beside(line: str, education: str) -> list[str]:
    """The lines of the same course of study: those around it that name no degree of their own."""
    lines = education.splitlines()
    at = lines.index(line) if line else 0
    return [each for each in lines[max(at - 1, 0) : at + 2] if not degrees_in(each)]


def _highest_degree(education: str) -> tuple[Degree | None, str]:
    """The highest degree, and the line that states it."""
    # Beside a university whose degree goes unsaid, 高中 is not the highest.
    possible = DEGREES[DEGREES.index("大专") :] if _SCHOOL.search(education) else DEGREES
    stated = [
        (degree, line)
        for line in education.splitlines()
        for degree in degrees_in(_NOT_THEIR_DEGREE.sub(" ", line))
        if degree in possible
    ]
    return max(stated, key=lambda each: DEGREES.index(each[0])) if stated else (None, "")


def _graduation_year(text: str, education: str) -> int | None:
    if classes := terms.graduation_years_in_prose(HEADING.split(text)[0].partition("经历")[0]):
        return classes[-1]
    ends = re.findall(
        r"(?:[-~～—–至到] ?(?:[a-z]{3,9}\.? )?|毕业\D{0,5}|expected\D{0,11})(20\d\d)",
        education,
        re.I,
    )
    ends += re.findall(r"毕业(?:时间|年份)\D{0,3}(20\d\d)", text)
    short = re.findall(r"(?<!\d)\d\d[./]\d\d? ?[-~～—–至] ?([23]\d)[./]\d", education)
    years = [*map(int, ends), *(2000 + int(year) for year in short)]
    years += terms.graduation_years_in_prose(education)
    # What ended before the present course began is an earlier degree.
    begun = re.findall(r"(20\d\d)(?:(?!20\d\d).){0,12}(?:至今|present)", education, re.I)
    return max((year for year in years if all(year > int(each) for each in begun)), default=None)


def _major(line: str, degree: Degree | None) -> str:
    """The first word in a line of schooling that is a known major's name."""
    if english := _ENGLISH_MAJOR.search(line):
        return english[1]
    rest = _DEGREE_WORDS.sub(" ", _SCHOOL.sub(" ", line))
    words = (word.removesuffix("专业") for word in re.findall(r"[\u4e00-\u9fff]{2,16}", rest)[:12])
    return next((word for word in words if word and names_of(word, degree)), "")
