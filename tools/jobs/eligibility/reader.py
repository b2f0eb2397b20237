"""A post's conditions, from its fields and its original row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice

from tools.jobs.eligibility import clauses, degrees, exams, major_lists, pieces
from tools.jobs.eligibility.cells import Cell, cells_of
from tools.jobs.eligibility.majors import LEVELS
from tools.jobs.eligibility.phrases import Setting, fewer_than
from tools.jobs.job import SCOPED_FACTS, Conditions, Posting, Requirement
from tools.jobs.vocabulary import squeezed
from tools.text import shortened

MAX_CLAUSES = 120  # in a post. Of more, the rest are unread.
MAX_QUOTE_CHARS = 400

_FORMAL_LABEL = re.compile(
    "政治面貌|基层|学位|(?:职位|岗位)代码|招[考录]|其[他它](?:条件|要求)|考试类别"
)
_STRICT = ("conditions", "service", "age", "hometown")  # in any table
_TICK = re.compile("是|[√✓✔]|要求|需要|限|y|yes")
_NOTHING = re.compile(r"(?:不限制?|否|无|无限制|无要求|不[作做]?要求|不需要|no?)[。.]?")
# What makes a clause of a cell that holds only a value.
_COMPLETIONS = {
    "service": (r"[\d一二两三四五六七八九十]{1,2}年(?:及?以上)?", "{}基层工作经历"),
    "experience": (r"[\d一二两三四五六七八九十-]{1,5}年(?:及?以上)?", "{}工作经历"),
    "age": (r"\d\d(?:周?岁)?", "不超过{}岁"),
    "hometown": (r"(?!.*(?:户籍|户口|生源)).{2,40}", "{}户籍"),
}
_PROSE_MAJORS = re.compile(
    r"(?:(?:专业要求|专业|任职要求|要求)[:：])?(?:\S{2,4}以上(?:学历)?)?(.{2,100}?专业)(?![技知能素水课人领度性的化])"
)


def conditions_of(posting: Posting, source: str, day: date) -> Conditions:
    """`source` names the file or page, and `day` is when the job was first listed."""
    cells = cells_of(posting)
    tracks = exams.tracks_of(posting, cells, source)
    relaxed = re.findall(r"放宽[^\d，。；]{0,6}(\d\d) ?周?岁", posting.original)
    setting = Setting(
        exams.season_of(cells, source, day, tracks),
        is_formal=any(cell.kind == "majors" or _FORMAL_LABEL.search(cell.label) for cell in cells),
        oldest=max(map(int, relaxed), default=0),
    )
    said = list(islice(_clauses(posting, cells, setting), MAX_CLAUSES + 1))
    found = list(degrees.requirements(posting, cells))
    majors, asked = _majors(cells, [clause for clause, *_ in said], found)
    found += [*asked, *_from_fields(posting, cells, setting), *_from_clauses(said)]
    lenient = {fact for clause, *_ in said for fact in clauses.excepted(clause)}
    if {"校招", "实习"} & set(posting.job_types) and not setting.is_formal:
        lenient.add("years_worked")
    found = [replace(each, firm=False) if each.fact in lenient else each for each in found]
    return Conditions(
        tuple(_for_the_index(found)),
        _headcount(cells),
        tracks,
        shortened(majors, MAX_QUOTE_CHARS),
        office=_line(cells, "office", posting.company),
        duty=_line(cells, "duty", posting.title),
    )


def _clauses(
    posting: Posting, cells: Sequence[Cell], setting: Setting
) -> Iterator[tuple[str, str, Setting]]:
    """Each clause that could hold a condition, the words to quote for it, and how to read it."""
    formal, loose = replace(setting, is_formal=True), replace(setting, is_formal=False)
    for aside in pieces.asides(posting.title)[1]:
        yield aside, posting.title, loose
    for cell in cells:
        is_open = cell.kind in ("remarks", "year", "experience")
        how = formal if cell.kind in _STRICT or (is_open and setting.is_formal) else loose
        if cell.kind not in (*_STRICT, "remarks", "year", "experience", "prose", "duty", None):
            continue
        plain = squeezed(cell.text[:100])
        value, template = _COMPLETIONS.get(cell.kind or "", ("(?!)", ""))
        is_named = not cell.label or cell.text in (posting.title, posting.company)
        if _NOTHING.fullmatch(plain) or (not cell.kind and (is_named or len(plain) <= 8)):
            continue
        if _TICK.fullmatch(plain):
            yield cell.label.removeprefix("是否"), str(cell), how
        elif re.fullmatch(value, plain):
            yield template.format(re.sub(r"(?<=\d)周?岁", "", plain)), str(cell), how
        else:
            yield from ((clause, clause, how) for clause in clauses.clauses(cell.text))


def _from_clauses(said: Sequence[tuple[str, str, Setting]]) -> Iterator[Requirement]:
    """Of several on one fact, each may be for another role. So only the loosest bars."""
    alike: defaultdict[object, list[Requirement]] = defaultdict(list)
    for clause, quote, setting in said[:MAX_CLAUSES]:
        for each in clauses.requirements(clause, setting):
            if setting.is_formal or each.fact != "degree":
                alike[each.fact, each.degrees, each.otherwise].append(replace(each, quote=quote))
    for group in alike.values():
        for each in group:
            is_loosest = all(
                {*each.refuses} <= {*other.refuses} and {*each.accepts} >= {*other.accepts}
                for other in group
            )
            yield each if is_loosest else replace(each, firm=False)
    yield from (Requirement("other", quote) for _, quote, _ in said[MAX_CLAUSES:])


def _from_fields(
    posting: Posting, cells: Sequence[Cell], setting: Setting
) -> Iterator[Requirement]:
    """What the importer found, unless it comes from a cell whose clauses are read here."""
    years = tuple(map(str, posting.graduation_years))
    read_here = ("year", "age", "conditions", "remarks") if setting.is_formal else ("age",)
    stated = " ".join(cell.text for cell in cells if cell.kind in read_here)
    if years and not re.search(rf"{years[-1][2:]} ?[届年]", stated):
        cell = next(
            (each for each in cells if each.kind == "year" and years[-1][2:] in each.text), None
        )
        quote = cell.text if cell else f"{'/'.join(years)}届"
        is_firm = not re.search("往届|[以之][前后]|社会", quote)
        yield Requirement("year", quote, accepts=years, otherwise="no", firm=is_firm)
    least = years_required(posting.experience)
    if least and not (setting.is_formal and any(cell.kind == "experience" for cell in cells)):
        is_firm = not re.search("优先|或|应届", posting.experience)
        yield Requirement(
            "years_worked", posting.experience, fewer_than(least), otherwise="yes", firm=is_firm
        )


def years_required(experience: str) -> int:
    """3 for 3-5年, and 0 for 1年以下 or 经验不限."""
    years = re.search(r"(?<!\d)(\d\d?)(?:-\d\d?)? ?年(?!以[下内])", experience)
    return int(years[1]) if years else 0


def _majors(
    cells: Sequence[Cell], said: Sequence[str], found: Sequence[Requirement]
) -> tuple[str, Sequence[Requirement]]:
    """As written, and as requirements. Those that only a sentence names bar nobody."""
    refused = {value for each in found for value in each.refuses}
    taken = tuple(degree for degree in LEVELS if degree not in refused)
    if own := [cell for cell in cells if cell.kind == "majors"]:
        asked = major_lists.requirements(tuple((cell.label, cell.text) for cell in own), taken)
        return "；".join(dict.fromkeys(cell.text for cell in own)), asked
    for clause in (each for each in said if "专业" in each):
        if re.search("专业不限|不限专业", clause):
            return "专业不限", ()
        if "优先" not in clause and (listed := _PROSE_MAJORS.match(clause)):
            asked = major_lists.requirements((("", listed[1]),), taken)
            if any(each.accepts for each in asked):
                return listed[1], [replace(each, otherwise="check") for each in asked]
    return "", ()


def _for_the_index(found: Iterable[Requirement]) -> Iterator[Requirement]:
    """Each once, and none barring in a way that labels cannot express."""
    seen: set[object] = set()
    for each in found:
        if (
            meaning := replace(each, quote="" if each.refuses or each.accepts else each.quote)
        ) in seen:
            continue
        closed = (each.fact, each.degrees) if each.otherwise == "no" and each.firm else None
        if (closed and closed in seen) or (each.degrees and each.fact not in SCOPED_FACTS):
            each = replace(each, firm=False)
        seen |= {meaning, closed}
        yield replace(each, quote=shortened(" ".join(each.quote.split()), MAX_QUOTE_CHARS))


def _headcount(cells: Sequence[Cell]) -> int | None:
    counts = (squeezed(cell.text[:20]) for cell in cells if cell.kind == "headcount")
    numbers = (re.fullmatch(r"招?([0-9]{1,5})(?:\.0)?[人名个]?", count) for count in counts)
    return next((int(number[1]) for number in numbers if number), None)


def _line(cells: Sequence[Cell], kind: str, shown: str) -> str:
    """Unless it only repeats what is shown anyway."""
    texts = (" ".join(cell.text[:200].split()) for cell in cells if cell.kind == kind)
    return next((shortened(text, 120) for text in texts if text not in shown), "")
