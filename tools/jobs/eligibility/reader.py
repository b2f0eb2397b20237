"""A post's conditions, from its fields and its original row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import NamedTuple

from tools.jobs.eligibility import clauses, degrees, exams, major_lists, pieces
from tools.jobs.eligibility.cells import Cell, Kind, cells_of
from tools.jobs.eligibility.majors import LEVELS
from tools.jobs.eligibility.phrases import Setting, fewer_than
from tools.jobs.eligibility.wording import RELAXED_AGE, any_of
from tools.jobs.job import SCOPED_FACTS, Conditions, Degree, Job, Posting, Requirement
from tools.jobs.vocabulary import squeezed
from tools.text import shortened

MAX_CLAUSES = 200  # in one post; any further ones are not read
MAX_QUOTE_CHARS = 400

_OF_A_POSITION_TABLE = any_of(
    "政治面貌 基层 学位 (?:职位|岗位)代码 招[考录] 其[他它](?:条件|要求) 考试类别"
)
# Words that are not understood count as a condition in these kinds of cell.
_STRICT = ("conditions", "service", "age", "hometown")
_STRICT_IF_FORMAL = ("remarks", "year", "experience")  # only in a position table
# The fact that each field states. An operator's correction of the field overrules the row.
_FACT_OF_FIELD = {"degree": "degree", "graduation_years": "year", "experience": "years_worked"}
_TICK = any_of("是 [√✓✔] 要求 需要 限 y yes")
_NOTHING = any_of("不限制? 否 无 无限制 无要求 不[作做]?要求 不需要 no? 全国")
_YEARS = r"(?:满|至少)?[\d一二两三四五六七八九十-]{1,5}年(?:及?以上)?"
# For a cell that holds a bare value: its pattern, and the template that makes it a clause.
_COMPLETIONS: dict[Kind | None, tuple[str, str]] = {
    "service": (f"({_YEARS})", "{}基层工作经历"),
    "experience": (f"({_YEARS})", "{}工作经历"),
    "age": (r"(\d\d)(?:周?岁)?", "不超过{}岁"),
    "hometown": ("(?!.*(?:户籍|户口|生源))(.{2,40})", "{}户籍"),
}
_PROSE_MAJORS = re.compile(
    r"(?:\w{0,4}(?:要求|专业)[:：])?(?:\S{2,4}以上(?:学历)?)?"
    r"(.{2,100}?专业)(?![技知能素水课人领度性的化])"
)


class _Clause(NamedTuple):
    text: str
    quote: str
    setting: Setting


def conditions_of(posting: Posting, source: str, day: date) -> Conditions:
    """`source` names the file or page, and `day` is when the job was first listed."""
    cells = cells_of(posting)
    corrected = posting.corrected if isinstance(posting, Job) else ()
    overruled = {_FACT_OF_FIELD[name] for name in corrected if name in _FACT_OF_FIELD}
    tracks = exams.tracks_of(posting, cells, source)
    relaxed = RELAXED_AGE.findall(f"{posting.original}\n{posting.description}")
    setting = Setting(
        exams.season_of(cells, source, day, tracks),
        is_formal=any(c.kind == "majors" or _OF_A_POSITION_TABLE.search(c.label) for c in cells),
        oldest=max(map(int, relaxed), default=0),
    )
    said = list(islice(_clauses(posting, cells, setting), MAX_CLAUSES + 1))
    lenient = {fact for clause in said for fact in clauses.excepted(clause.text)}
    if {"校招", "实习"} & set(posting.job_types) and not setting.is_formal:
        lenient.add("years_worked")

    found = list(degrees.requirements(posting, () if "degree" in overruled else cells))
    refused = {value for each in found for value in each.refuses if "degree" not in lenient}
    taken = tuple(degree for degree in LEVELS if degree not in refused)
    majors, asked = _majors(cells, said, taken)
    found += asked
    found += _classes(posting, () if "year" in overruled else cells, setting)
    found += _experience(posting, () if "years_worked" in overruled else cells, setting)
    found += (each for each in _from_clauses(said) if each.fact not in overruled)
    found += _age_for_other_degrees(found, taken)
    found = [replace(each, firm=False) if each.fact in lenient else each for each in found]
    return Conditions(
        tuple(_for_the_index(found)),
        _headcount(cells),
        tracks,
        shortened(majors, MAX_QUOTE_CHARS),
        office=_detail(cells, "office", posting.company),
        duty=_detail(cells, "duty", posting.title),
    )


def years_required(experience: str) -> int:
    """3 for 3-5年, and 0 for 1年以下 or 经验不限."""
    years = re.search(r"(?<!\d)(\d\d?)(?:-\d\d?)? ?年(?!以[下内])", experience)
    return int(years[1]) if years else 0


def _clauses(posting: Posting, cells: Sequence[Cell], setting: Setting) -> Iterator[_Clause]:
    """Every clause of the title and the cells that could hold a condition."""
    formal, loose = replace(setting, is_formal=True), replace(setting, is_formal=False)
    for aside in pieces.asides(posting.title)[1]:
        yield _Clause(aside, posting.title, loose)
    for cell in cells:
        # A line in the middle of a remark may look like a column that is not known.
        is_stray = cell.label and not cell.kind and len(cell.text) > 8
        if cell.kind in _STRICT or cell.kind in _STRICT_IF_FORMAL:
            yield from _in_cell(cell, formal if cell.kind in _STRICT else setting)
        elif cell.kind in ("prose", "duty") or (
            is_stray and cell.text not in (posting.title, posting.company)
        ):
            yield from _in_cell(cell, loose)


def _in_cell(cell: Cell, setting: Setting) -> Iterator[_Clause]:
    plain = squeezed(cell.text[:100]).rstrip("。.")
    if _NOTHING.fullmatch(plain):
        return
    value, template = _COMPLETIONS.get(cell.kind, ("", ""))
    if _TICK.fullmatch(plain):
        yield _Clause(cell.label.removeprefix("是否"), str(cell), setting)
    elif value and (bare := re.fullmatch(value, plain)):
        yield _Clause(template.format(bare[1]), str(cell), setting)
    else:
        needs_its_label = cell.kind == "conditions" and len(cell.text) <= 3
        for clause in clauses.clauses(cell.text):
            yield _Clause(clause, str(cell) if needs_its_label else clause, setting)


def _from_clauses(said: Sequence[_Clause]) -> Iterator[Requirement]:
    """Several requirements on one fact may be for different roles, so only the loosest bars."""
    alike: defaultdict[object, list[Requirement]] = defaultdict(list)
    for text, quote, setting in said[:MAX_CLAUSES]:
        for each in clauses.requirements(text, setting):
            alike[each.fact, each.degrees, each.otherwise].append(replace(each, quote=quote))
    for group in alike.values():
        refused = set(group[0].refuses).intersection(*(each.refuses for each in group))
        accepted = {value for each in group for value in each.accepts}
        for each in group:
            is_loosest = {*each.refuses} == refused and {*each.accepts} == accepted
            yield each if is_loosest else replace(each, firm=False)
    yield from (Requirement("other", clause.quote) for clause in said[MAX_CLAUSES:])


def _age_for_other_degrees(
    found: Sequence[Requirement], taken: Sequence[Degree]
) -> list[Requirement]:
    """If a post gives age limits by degree and omits a degree, that degree gets a soft limit."""
    limits = [each for each in found if each.fact == "birth_year"]
    rest = tuple(d for d in taken if not any(d in (each.degrees or taken) for each in limits))
    return [replace(limits[-1], degrees=rest, firm=False)] if limits and rest else []


def _classes(posting: Posting, cells: Sequence[Cell], setting: Setting) -> Iterator[Requirement]:
    """The graduation years that the importer found, unless a clause here already states them."""
    years = tuple(map(str, posting.graduation_years))
    read_here = (*_STRICT, *_STRICT_IF_FORMAL * setting.is_formal)
    stated = " ".join(cell.text for cell in cells if cell.kind in read_here)
    if years and not re.search(rf"{years[-1][2:]} ?[届年]", stated):
        own = (cell.text for cell in cells if cell.kind == "year" and years[-1][2:] in cell.text)
        quote = next(own, f"{'/'.join(years)}届")
        is_firm = not re.search("往届|[以之][前后]|社会", quote)
        yield Requirement("year", quote, accepts=years, otherwise="no", firm=is_firm)


def _experience(posting: Posting, cells: Sequence[Cell], setting: Setting) -> Iterator[Requirement]:
    is_read_here = setting.is_formal and any(cell.kind == "experience" for cell in cells)
    if (least := years_required(quote := posting.experience)) and not is_read_here:
        is_firm = not re.search("优先|或|应届", quote)
        yield Requirement("years_worked", quote, fewer_than(least), otherwise="yes", firm=is_firm)


def _majors(
    cells: Sequence[Cell], said: Sequence[_Clause], taken: tuple[Degree, ...]
) -> tuple[str, Sequence[Requirement]]:
    """The majors as written, and as requirements. Majors named only in prose bar nobody."""
    if own := [cell for cell in cells if cell.kind == "majors"]:
        # Beside the majors themselves, a column for their class only says where they lie.
        exact = [
            cell for cell in own if not re.fullmatch("(?:专业|学科)(?:门类|大类|类别)", cell.label)
        ]
        is_narrower = exact and not any("不限" in cell.text for cell in exact)
        listed = tuple((cell.label, cell.text) for cell in (exact if is_narrower else own))
        written = "；".join(major_lists.written(cell.label, cell.text) for cell in own)
        return written, major_lists.requirements(listed, taken)
    for clause in (each.text for each in said if "专业" in each.text):
        if re.search("专业不限|不限专业", clause):
            return "专业不限", ()
        if "优先" not in clause and (named := _PROSE_MAJORS.match(clause)):
            asked = major_lists.requirements((("", named[1]),), taken)
            if any(each.accepts for each in asked):
                return named[1], [replace(each, otherwise="check", firm=False) for each in asked]
    return "", ()


def _for_the_index(found: Iterable[Requirement]) -> Iterator[Requirement]:
    """Drop repeats, and soften any requirement that the index's labels could not enforce."""
    seen: set[object] = set()
    for each in found:
        meaning = replace(each, quote="", firm=True) if each.refuses or each.accepts else each
        closed = (each.fact, each.degrees) if each.otherwise == "no" and each.firm else None
        if meaning not in seen:
            is_second = closed and closed in seen
            can_bar = not is_second and (not each.degrees or each.fact in SCOPED_FACTS)
            quote = shortened(" ".join(each.quote.split()), MAX_QUOTE_CHARS)
            yield replace(each, quote=quote, firm=each.firm and can_bar)
            seen |= {meaning, closed}


def _headcount(cells: Sequence[Cell]) -> int | None:
    counts = (squeezed(cell.text[:20]) for cell in cells if cell.kind == "headcount")
    numbers = (re.fullmatch(r"招?([0-9]{1,5})(?:\.0)?[人名个]?", count) for count in counts)
    return next((int(number[1]) for number in numbers if number), None)


def _detail(cells: Sequence[Cell], kind: Kind, shown: str) -> str:
    """The first cell of this kind that does not just repeat `shown`, on one line."""
    texts = (" ".join(cell.text[:200].split()) for cell in cells if cell.kind == kind)
    return next((shortened(text, 120) for text in texts if text not in shown), "")
