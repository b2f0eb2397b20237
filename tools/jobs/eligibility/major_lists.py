"""The majors that a post asks for, level by level."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tools.jobs.eligibility import pieces
from tools.jobs.eligibility.majors import (
    LEVELS,
    Level,
    Major,
    Names,
    alike,
    called,
    everyday,
    perhaps,
    related,
    spellings,
    with_code,
)
from tools.jobs.job import Degree, Requirement
from tools.jobs.vocabulary import squeezed

MAX_ITEMS = 150  # in a post. Of more, the rest are unread.

_LEVEL_WORDS: dict[str, tuple[Degree, ...]] = {
    "(?:高职|职业|职教)本科": (),  # its majors are on none of our lists
    r"本\s{0,4}科|学士": ("本科",),
    r"专\s{0,4}科|大专|高职|高专": ("大专",),
    "硕士(?:研究生)?": ("硕士",),
    "博士(?:研究生)?": ("博士",),
    "研究生|[一二]级学科|[专学]硕": ("硕士", "博士"),
}
_LEVEL = re.compile("|".join(f"({words})" for words in _LEVEL_WORDS))
_ANY_LEVEL = "|".join(_LEVEL_WORDS)
_HEADING = re.compile(  # 本科：, 研究生一级学科：, 以本科专业报考：, 本科阶段为
    rf"(?:以|大学)?(?:{_ANY_LEVEL})"
    rf"(?:{_ANY_LEVEL}|及?以上|[或和及/]|阶段|所学|专业|学历|学位|层次|门类|类别|报考者?|要求|学术型|[的□\s]){{0,12}}"
    r"(?:[:：]|[须应]?为)"
    rf"|(?<![^\s;；。])(?:(?:高职)?本科|大专|专科|研究生)(?![\s□]|$)"
)
_SEPARATOR = re.compile(
    r"[、,，;；。/|\n]|或者?|以及|(?<=[类□])[和及]|(?<=[^\s\d])[ \t\u3000]+(?=[^\s□\d])"
)
_NO_LIMIT = re.compile(
    r"(?:专业)?(?:不限制?|无限制|无要求|不[作做]?(?:要求|限制)|无)(?:专业)?|所有专业"
)
_OPEN = re.compile(r"相关|相近|相应|类似|等(?![离教学职])|其[他它]|优先|为主")
_PADDING = re.compile(
    r"^(?:\d{1,2}[.)]|最高学历|所学|专业|要求|[须需应]|为|仅?限|:)+"
    r"|(?:[等及和]|相关|相近|相应|类似|的|各|专业|学科(?!教)|一级|二级|硕士|博士|学位|领域|背景|毕业|均可|优先|[★☆*▲.:])+$"
)
_CODE = re.compile(r"(?<![a-z\d])[a-c]?(\d{2}(?:[\dz]\d){0,3})[tk]{0,2}(?![a-z\d])")
_KIND = re.compile(
    r"(?:以上|均|为|含|专业|学术|学科|[一二]级|学位|硕士|博士|[专学]硕|代码|开头|门类|类别?|型|部分|[、,:/或和])*"
)
_EXCLUDING = re.compile(r"(?:不含|不包[含括]|除了?):?(.+?)(?:以?外|除外)?|(.+?)除外")
_INCLUDING = re.compile(r"(?:包?含|包括):?(.+)")
_NARROWING = re.compile(r"^(?:仅限?|限):?|方向$")


@dataclass
class _List:
    """What one level is asked for."""

    quotes: list[str] = field(default_factory=list)
    wanted: Names = field(default_factory=Names)
    refused: frozenset[str] = frozenset()
    is_open: bool = False  # other majors may do
    has_no_limit: bool = False


@dataclass(frozen=True)
class _Item:
    name: str
    codes: tuple[str, ...]
    asides: tuple[str, ...]


@lru_cache(maxsize=2048)
def requirements(
    cells: tuple[tuple[str, str], ...], degrees: tuple[Degree, ...]
) -> tuple[Requirement, ...]:
    """Of these labels and their texts, for the degrees that the post takes."""
    lists: defaultdict[Degree, _List] = defaultdict(_List)
    sections = [each for label, text in cells for each in _sections(label, text)]
    budget = MAX_ITEMS
    for concerned, quote, text in sections:
        parts = pieces.split(text, _SEPARATOR)
        items = _items(parts[:budget])
        for degree in (each for each in concerned or ["本科"] if each in degrees):
            into = lists[degree] if concerned else _List()
            _read(into, quote, items, LEVELS[degree])
            into.is_open |= len(parts) > budget or bool(_OPEN.search(pieces.masked(text)))
            if not concerned:
                lists[degree].wanted = lists[degree].wanted.joined(into.wanted.doubted())
        budget = max(0, budget - len(parts))
    if sections and all(_NO_LIMIT.fullmatch(squeezed(text).strip("。;")) for *_, text in sections):
        return ()
    whole = "；".join(quote for _, quote, _ in sections) or "；".join(text for _, text in cells)
    return tuple(_merged({degree: lists[degree] for degree in degrees}, whole))


def _merged(lists: dict[Degree, _List], whole: str) -> Iterator[Requirement]:
    """One requirement for the degrees that share their words."""
    sharing: defaultdict[str, list[Degree]] = defaultdict(list)
    for degree, each in lists.items():
        sharing["；".join(each.quotes)].append(degree)
    for quote, degrees in sharing.items():
        same = [lists[degree] for degree in degrees]
        wanted = Names().joined(*(each.wanted for each in same))
        refused = frozenset().union(*(each.refused for each in same))
        # With no list for her level, she may be able to apply with an earlier degree.
        is_open = not quote or any(each.is_open for each in same)
        yield Requirement(
            "major",
            quote or whole,
            refuses=tuple(sorted(refused - wanted.sure)),
            accepts=tuple(sorted(wanted.sure)),
            doubts=tuple(sorted(wanted.near)),
            otherwise="yes" if same[0].has_no_limit else "check" if is_open else "no",
            degrees=tuple(degrees) if len(sharing) > 1 else (),
        )


def _sections(label: str, text: str) -> Iterator[tuple[tuple[Degree, ...], str, str]]:
    """Whom each part concerns, its words with its heading, and its list."""
    concerned = _degrees_in(label) if _LEVEL.search(label) else tuple(LEVELS)
    lead = f"{label}：" if _LEVEL.search(label) else ""
    start = 0
    for heading in [*_HEADING.finditer(pieces.masked(text)), None]:
        listed = text[start : heading.start() if heading else None].strip(" \n;；。，,")
        if listed:
            yield concerned, lead + listed, listed
        if heading:
            lead, start = text[heading.start() : heading.end()], heading.end()
            concerned = _degrees_in(lead)


def _degrees_in(heading: str) -> tuple[Degree, ...]:
    meant = list(_LEVEL_WORDS.values())
    named = {d for word in _LEVEL.finditer(heading) for d in meant[(word.lastindex or 1) - 1]}
    lowest = next((at for at, degree in enumerate(LEVELS) if degree in named), len(LEVELS))
    return tuple(d for d in list(LEVELS)[lowest:] if d in named or "以上" in heading)


def _items(parts: Sequence[str]) -> list[_Item]:
    items: list[_Item] = []
    for part in parts:
        outside, asides = pieces.asides(squeezed(part)[:300].replace("∶", ":"))
        outside = re.sub(r"^\d{1,2}[.)]", "", outside)
        codes = _CODE.findall(" ".join([outside, *asides[:5]]))
        name = _PADDING.sub("", _CODE.sub("", outside)[:60]).replace("学科教育", "学科教学")
        said = (_CODE.sub("", aside).strip("、,;") for aside in asides[:5])
        kept = tuple(aside for aside in said if not _KIND.fullmatch(aside))
        if kept and called(whole := f"{name}({kept[0].removesuffix('方向')})"):
            name, kept = whole, kept[1:]
        if items and not called(items[-1].name) and called(items[-1].name + name):
            name = items.pop().name + name  # 人口、资源与环境经济学
        if name or codes:
            items.append(_Item(name, tuple(codes[:10]), kept))
    return items


def _read(into: _List, quote: str, items: list[_Item], level: Level) -> None:
    into.quotes.append(quote)
    into.is_open |= not items
    names = [item.name for item in items]
    fields = [name for name in names if called(f"{name}门类")]
    # 法学 is a field beside 工学, a major beside 知识产权, and may be anything when alone.
    as_fields = "门类" in quote.partition("：")[0][:8] or not all(map(called, fields))
    within = {
        major.group for name in names for major in _exactly(name) if major.group != f"{name}类"
    }
    excluding = False
    for item in items:
        if _NO_LIMIT.fullmatch(item.name):
            into.has_no_limit = True
        elif (excluded := _EXCLUDING.fullmatch(item.name)) or excluding:
            excluding = True  # 工学，不含力学类、兵器类
            into.refused |= _refused((excluded[1] or excluded[2]) if excluded else item.name, level)
            into.is_open |= item is items[0]
        elif (meant := _meant(item, level, as_fields)) is None:
            into.is_open = True
        else:
            if not item.codes and "级学科" not in quote[:8]:
                wider = [f"{item.name}类"] * (f"{item.name}类" not in within)
                wider += [f"{item.name}门类"] * (len(fields) == len(names))
                meant = meant.joined(Names(near=frozenset(filter(called, wider))))
            into.wanted = into.wanted.joined(_qualified(into, item, meant, level))


def _exactly(name: str) -> list[Major]:
    return [major for major in called(name, "本科") if major.name == name]


def _qualified(into: _List, item: _Item, meant: Names, level: Level) -> Names:
    """What remains of an item once its brackets have narrowed or widened it."""
    for aside in item.asides:
        if excluded := _EXCLUDING.fullmatch(aside):
            into.refused |= _refused(excluded[1] or excluded[2], level)
        elif included := _INCLUDING.fullmatch(aside):
            meant = meant.joined(*filter(None, _each_meant(included[1], level)))
        else:
            inner = _each_meant(_NARROWING.sub("", aside), level)
            named = Names().joined(*filter(None, inner))
            is_list = all(each and each.sure for each in inner) and "方向" not in aside
            if (
                is_list
                and not _OPEN.search(aside)
                and (aside[0] in "仅限" or item.name[-1:] == "类")
            ):
                meant = named
            else:  # a direction, which only the employer can judge
                outer = meant.sure | meant.near
                inside = {n for n in named.sure if any(m.names & outer for m in called(n, level))}
                meant = Names(frozenset(inside)).joined(meant.doubted())
    return meant


def _refused(text: str, level: Level) -> frozenset[str]:
    """Only an official name bars. What resembles another word is left to be checked."""
    refused: set[str] = set()
    for item in _items(pieces.split(text, _SEPARATOR)[:40]):
        meant = _meant(item, level) or Names()
        if called(item.name):
            refused |= {item.name} | perhaps(meant.sure - {item.name})
        else:
            refused |= perhaps(meant.sure | meant.near | alike(item.name))
    return frozenset(refused)


def _each_meant(text: str, level: Level) -> list[Names | None]:
    return [_meant(item, level) for item in _items(pieces.split(text, _SEPARATOR)[:40])]


@lru_cache(maxsize=8192)
def _meant(item: _Item, level: Level, as_field: bool = False) -> Names | None:
    """None if there is no telling. Provinces have codes of their own, so a name comes first."""
    name, (code, *others) = item.name, item.codes or [""]
    by_code = Names().joined(*(with_code(each, level) for each in others)).doubted()
    if not name:
        coded = with_code(code, level)
        return by_code.joined(coded if len(code) <= 4 else coded.doubted()) if coded.sure else None
    whole = f"{name.removesuffix('门类').removesuffix('大类').removesuffix('类')}门类"
    is_wide = (as_field and not code and name + "门类" == whole) or len(code) == 2
    if called(whole) and (is_wide or not (called(name) or everyday(name).sure)):
        near = related("专科", (m.group for m in called(whole, "本科"))) if level == "专科" else ()
        return Names(frozenset([whole]), frozenset(near))
    if len(code) == 6 and name.endswith("类") and called(name[:-1], level):
        return Names(frozenset([name[:-1]]), frozenset([name]))  # 法学类（030101K）
    if len(code) == 4 and level != "研究生" and called(f"{name}类", level):
        name += "类"
    named = _named(name, level)
    return named and named.joined(by_code)


def _named(name: str, level: Level) -> Names | None:
    usual = everyday(name)
    if called(name, level):
        return Names(frozenset([name])).joined(usual.doubted())
    spelled = spellings(name, level)
    spelled = (
        [each for each in spelled if each.endswith("类")] + spelled if name[-1] == "类" else spelled
    )
    found = Names(frozenset(spelled[:1]), frozenset(spelled[1:])).joined(usual)
    if any(called(each, level) for each in found.sure):
        return found
    elsewhere = [major for each in {name} | usual.sure for major in called(each)]
    if elsewhere:
        near = related(level, (each for major in elsewhere for each in major.classes))
        return Names(frozenset([name]), near).joined(usual)
    is_name = re.fullmatch(r"[\u4e00-\u9fff]{2,14}", name) and not re.search(
        "类$|[的须需者]|专业", name
    )
    similar = alike(name) if is_name else None
    return Names(frozenset([name]), similar) if similar else None
