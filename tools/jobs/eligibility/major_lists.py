"""The majors that a post asks for, level by level."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from tools.jobs.eligibility import major_items, pieces
from tools.jobs.eligibility.major_items import Item
from tools.jobs.eligibility.majors import LEVELS, Level, Names, called, exactly
from tools.jobs.eligibility.wording import any_of
from tools.jobs.job import Degree, Requirement
from tools.jobs.vocabulary import squeezed

MAX_CHARS = 3000  # of all lists together. Longer ones are not read.
MAX_SECTIONS = 12

_LEVEL_WORDS: dict[str, tuple[Degree, ...]] = {
    "(?:高职|职业|职教)本科": (),  # its majors are on none of our lists
    r"本\s{0,4}科|学士": ("本科",),
    r"专\s{0,4}科|大专|高职|高专": ("大专",),
    "硕士(?:研究生)?": ("硕士",),
    "博士(?:研究生)?": ("博士",),
    "研究生|[一二]级学科|[专学]硕": ("硕士", "博士"),
}
_LEVEL = re.compile("|".join(f"({words})" for words in _LEVEL_WORDS))
_IN_A_HEADING = any_of(
    *_LEVEL_WORDS,
    r"及?以上 [或和及、/的□\s] 阶段 所学 专业 学[历位] 层次 门类 类别 报考者? 要求 学术型",
)
_HEADING = re.compile(  # 本科：, 研究生一级学科：, 以本科专业报考：, 本科阶段为
    rf"(?:以|大学)?(?:{'|'.join(_LEVEL_WORDS)})(?:{_IN_A_HEADING.pattern}){{0,12}}+(?:[:：]|[须应]?为)"
    r"|(?<![^\s;；。])(?:(?:高职)?本科|大专|专科|研究生)(?![\s□及以]|$)"
)
_NO_LIMIT = re.compile(
    "(?:专业)?(?:不限制?|无限制|无要求|不[作做]?(?:要求|限制)|无)(?:专业)?|所有专业"
)
_PROVISO = any_of("方向 [须需] 同时 均")


class _Section(NamedTuple):
    degrees: tuple[Degree, ...]  # none for 职业本科
    heading: str
    text: str


@dataclass
class _List:
    """What one degree is asked for."""

    quotes: list[str] = field(default_factory=list)
    wanted: Names = field(default_factory=Names)
    refused: set[str] = field(default_factory=set)
    is_open: bool = False  # other majors may do
    has_no_limit: bool = False
    has_proviso: bool = False  # words that code could not read may narrow it

    def read(self, section: _Section, level: Level) -> None:
        self.quotes.append(section.heading + section.text)
        items = major_items.items_of(section.text)
        end = next((at for at, item in enumerate(items) if item.excluded), len(items))
        excluded = [item.excluded or item.name for item in items[end:]]  # 工学，不含力学类、兵器类
        self.is_open |= not end or any(item.is_open for item in items)
        for item, meant in _meanings(items[:end], section.heading, level):
            excluded += major_items.exclusions(item)
            if _NO_LIMIT.fullmatch(item.name):
                self.has_no_limit = True
            elif meant is None:
                self.is_open = True
                self.has_proviso |= bool(_PROVISO.search(item.name))
            else:
                self.wanted = self.wanted.joined(major_items.qualified(item, meant, level))
        self.refused.update(major_items.refused(excluded, level))


@lru_cache(maxsize=2048)
def requirements(
    cells: tuple[tuple[str, str], ...], degrees: tuple[Degree, ...]
) -> tuple[Requirement, ...]:
    """What the cells, as (label, text), require of each degree that the post takes."""
    whole = "；".join(text for _, text in cells)
    if len(whole) > MAX_CHARS:
        return (Requirement("major", whole),)
    sections = [each for label, text in cells for each in _sections(label, text)]
    if sections and all(_NO_LIMIT.fullmatch(squeezed(each.text)) for each in sections):
        return ()
    lists = {degree: _List() for degree in degrees}
    for section in sections[:MAX_SECTIONS]:
        for degree in (each for each in section.degrees if each in lists):
            lists[degree].read(section, LEVELS[degree])
        if not section.degrees and "本科" in lists:
            (vocational := _List()).read(section, "本科")
            lists["本科"].wanted = lists["本科"].wanted.joined(vocational.wanted.doubted())
    for each in lists.values():
        # With no list for her level, she may be able to apply with an earlier degree.
        each.is_open |= not each.quotes or len(sections) > MAX_SECTIONS
    groups = _grouped(lists)
    return tuple(
        _requirement([lists[degree] for degree in group], whole, group * (len(groups) > 1))
        for group in groups
    )


def written(label: str, text: str) -> str:
    """A cell's text, after its label if that names a degree."""
    return _heading_in(label) + text


def _heading_in(label: str) -> str:
    return f"{label}：" if _LEVEL.search(label) else ""


def _grouped(lists: dict[Degree, _List]) -> list[tuple[Degree, ...]]:
    """Group the degrees whose lists read and mean the same, so that they share a requirement."""
    sharing: defaultdict[object, list[Degree]] = defaultdict(list)
    for degree, each in lists.items():
        same = (other for other in lists.values() if other.quotes == each.quotes)
        extra = {name for other in same for name in other.wanted.sure} - each.wanted.sure
        differs = any(called(name, LEVELS[degree]) for name in extra)
        sharing[tuple(each.quotes), each.is_open, differs and LEVELS[degree]].append(degree)
    return list(map(tuple, sharing.values()))


def _requirement(same: list[_List], whole: str, degrees: tuple[Degree, ...]) -> Requirement:
    first, wanted = same[0], Names().joined(*(each.wanted for each in same))
    refused = {name for each in same for name in each.refused} - wanted.sure
    wanted = wanted.doubted() if first.has_proviso else wanted
    return Requirement(
        "major",
        "；".join(first.quotes) or whole,
        refuses=tuple(sorted(refused)),
        accepts=tuple(sorted(wanted.sure)),
        doubts=tuple(sorted(wanted.near)),
        otherwise="check" if first.is_open else "yes" if first.has_no_limit else "no",
        degrees=degrees,
    )


def _sections(label: str, text: str) -> Iterator[_Section]:
    heading = _heading_in(label)
    start = 0
    for found in [*_HEADING.finditer(pieces.masked(text)), None]:
        if listed := text[start : found.start() if found else None].strip(" \n;；。，,"):
            yield _Section(_degrees_in(heading) if heading else tuple(LEVELS), heading, listed)
        if found:
            heading, start = text[found.start() : found.end()], found.end()


def _degrees_in(heading: str) -> tuple[Degree, ...]:
    meant = list(_LEVEL_WORDS.values())
    named = {d for word in _LEVEL.finditer(heading) for d in meant[(word.lastindex or 1) - 1]}
    lowest = next((at for at, degree in enumerate(LEVELS) if degree in named), len(LEVELS))
    return tuple(d for d in list(LEVELS)[lowest:] if d in named or "以上" in heading)


def _meanings(
    items: Sequence[Item], heading: str, level: Level
) -> Iterator[tuple[Item, Names | None]]:
    """Each item with its meaning, which depends on the rest of the list.

    法学 is a field beside 工学, a major beside 知识产权, and may be either when alone.
    """
    names = [item.name for item in items]
    fields = [name for name in names if called(f"{name}门类")]
    as_fields = "门类" in heading or not all(map(called, fields))
    itemised = {
        major.group
        for name in names
        for major in called(name, "本科")
        if major.name == name and major.group != f"{name}类"
    }
    for item in items:
        meant = major_items.meaning(item, level, as_fields)
        if meant and not item.codes and "级学科" not in heading:
            wider = {f"{item.name}类"} - itemised
            wider |= {f"{item.name}门类"} if fields == names else set()
            meant = meant.joined(Names(near=frozenset(filter(called, wider))))
        is_part = "二级学科" in heading or any(len(code) == 6 for code in item.codes)
        groups = {major.group for major in called(item.name, level)}
        if meant and is_part and level == "研究生" and item.name in groups:
            meant = Names(frozenset([exactly(item.name)])).joined(meant.doubted())
        yield item, meant
