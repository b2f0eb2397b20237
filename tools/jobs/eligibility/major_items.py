"""One item of a list of majors, such as 计算机类0809（不含物联网工程）, and what it means."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tools.jobs.eligibility import majors, pieces
from tools.jobs.eligibility.majors import Level, Names, called, everyday
from tools.jobs.eligibility.wording import any_of
from tools.jobs.vocabulary import squeezed

MAX_ITEMS = 100  # in one list; any further ones are not read

_SEPARATOR = re.compile(
    r"[、,，;；。/|\n]|或者?|以及|(?<=[类□])[和及]|(?<=[^\s\d])[ \t\u3000]+(?=[^\s□\d])"
)
_LEAD = any_of(r"\d\d?[.)] 最高学历 所学 专业 要求 [须需应]?为 [须需:] 仅?限")
_TAIL = any_of(
    "[等及和的各★☆*▲.:] 相[关近应] 类似 专业 学科 [一二]级 硕士 博士 学位 领域 背景 毕业 均可 优先"
)
_PADDING = re.compile(f"^(?:{_LEAD.pattern})+|(?:{_TAIL.pattern})++$")
_KIND = any_of(
    "以上 [均为含型、,:/或和] 专业 学[术科位] [一二]级 硕士 博士 [专学]硕",
    "代码 开头 [门大]类 类别? 部分",
)
_OPEN = any_of("相[关近应] 类似 等(?![离教学职]) 其[他它] 优先 为主")
_CODE = re.compile(r"(?<![a-z\d])([a-c]?)(\d\d(?:[\dz]\d){0,3})[tk]{0,2}(?![a-z\d])")
_EXCLUDING = re.compile(r"(?:不含|不包[含括]|除了?):?(.+?)(?:以?外|除外)?|(.+?)除外")
_INCLUDING = re.compile(r"(?:包?含|包括):?(.+)")
_NAME = re.compile(r"(?!.*(?:类$|[的须需者]|专业))[\u4e00-\u9fff]{2,14}")


@dataclass(frozen=True)
class Item:
    name: str
    codes: tuple[str, ...] = ()
    asides: tuple[str, ...] = ()
    is_open: bool = False  # other majors may do too, as with 等相关专业

    @property
    def excluded(self) -> str:
        """What an item such as 不含力学类 names."""
        return _excluded_by(self.name)


def items_of(text: str) -> list[Item]:
    items: list[Item] = []
    parts = pieces.split(text, _SEPARATOR)
    for item in map(_item, parts[:MAX_ITEMS]):
        items += [item] * (item != Item(""))
        for count in (3, 2):  # 人口、资源与环境经济学 is one name
            names = [each.name for each in items[-count:]]
            if len(names) == count and all(names) and called(whole := "".join(names)):
                items[-count:] = [replace(item, name=whole)]
    return items + [Item("", is_open=True)] * (len(parts) > MAX_ITEMS)


@lru_cache(maxsize=8192)
def _item(part: str) -> Item:
    outside, asides = pieces.asides(squeezed(part[:300]).replace("∶", ":"))
    outside, asides = re.sub(r"^\d\d?[.)]", "", outside), asides[:5]
    codes = _CODE.findall(" ".join([outside, *asides]))[:10]
    written = _CODE.sub("", outside)[:60].replace("学科教育", "学科教学")
    name = written if called(written) or everyday(written).sure else _PADDING.sub("", written)
    said = (_CODE.sub("", aside).strip("、,;") for aside in asides)
    kept = tuple(aside for aside in said if _KIND.sub("", aside))
    # 计算机（软件）类 is a province's own class, so its bracket is not a complete list.
    if re.search("[)）]类$", part):
        kept = tuple(f"{aside}方向" for aside in kept)
    if kept and called(whole := f"{name}({kept[0].removesuffix('方向')})"):
        name, kept = whole, kept[1:]
    if not name and any(province for province, _ in codes):  # its numbers are not the ministry's
        return Item("", is_open=True)
    is_open = bool(_OPEN.search(written)) and not everyday(written).sure
    return Item(name, tuple(code for _, code in codes), kept, is_open)


@lru_cache(maxsize=8192)
def meaning(item: Item, level: Level, as_field: bool = False) -> Names | None:
    """The majors that an item stands for, or None. Codes vary by province, so its name decides."""
    name, (code, *others) = item.name, item.codes or [""]
    also = Names().joined(*(majors.with_code(each, level) for each in others)).doubted()
    if not name:
        coded = majors.with_code(code, level) if code else Names()
        return also.joined(coded if len(code) <= 4 else coded.doubted()) if coded.sure else None
    field = re.sub("(?:门类|大类|类)?$", "门类", name, count=1)
    is_wide = len(code) == 2 or (as_field and not code and not name.endswith("类"))
    if called(field) and (is_wide or name == field or not (called(name) or everyday(name).sure)):
        classes = {major.group for major in called(field, "本科")} if level == "专科" else ()
        return Names(frozenset([field]), majors.related(level, classes))
    if len(code) == 6 and name.endswith("类") and called(name[:-1], level):
        return Names(frozenset([name[:-1]]), frozenset([name]))  # 法学类（030101K）
    named = _named(name, level)
    if named and len(code) == 4 and code[2] < "5":  # a class or an academic discipline
        wide = f"{name}学" if level == "研究生" else f"{name}类"
        classes = {each for major in called(name) for each in major.classes}
        near = [f"{name}类"] if level == "研究生" else majors.related(level, classes)
        is_major = level != "研究生" and not name.endswith("类") and not called(wide, level)
        also = also.joined(
            Names(frozenset([wide] if called(wide, level) else [])),
            Names(near=frozenset(near if is_major or called(f"{name}类") else [])),
        )
    return named and named.joined(also)


def _named(name: str, level: Level) -> Names | None:
    usual, spelled = everyday(name), majors.spellings(name, level)
    if called(name, level):
        academic = Names(near=frozenset({f"{name}学"} & {*spelled}))
        return Names(frozenset([name])).joined(usual.doubted(), academic)
    if name.endswith("类"):
        spelled.sort(key=lambda each: not each.endswith("类"))
        spelled += {major.group for major in called(name[:-1], level)}  # 机械工程类
    found = Names(frozenset(spelled[:1]), frozenset(spelled[1:]))
    found = found.joined(usual, *(everyday(each).doubted() for each in spelled))
    if any(called(each, level) for each in found.sure):
        return found
    if elsewhere := [major for each in {name} | usual.sure for major in called(each)]:
        near = majors.related(level, (each for major in elsewhere for each in major.classes))
        return Names(frozenset([name]), near).joined(usual)
    similar = majors.alike(name) if _NAME.fullmatch(name) else None
    return Names(frozenset([name]), similar) if similar else None


def qualified(item: Item, meant: Names, level: Level) -> Names:
    """What remains of an item once its brackets have narrowed or widened it."""
    for aside in (each for each in item.asides if not _excluded_by(each)):
        if included := _INCLUDING.fullmatch(aside):
            meant = meant.joined(
                *(Names(each.sure) for each in _meanings(included[1], level) if each)
            )
            continue
        inner = _meanings(re.sub("^(?:仅限?|限):?|方向$", "", aside), level)
        named = Names().joined(*filter(None, inner))
        if named.sure and "方向" not in aside and (aside[0] in "仅限" or item.name.endswith("类")):
            is_whole = all(inner) and not _OPEN.search(aside)
            meant = named if is_whole else named.joined(meant.doubted())
        else:  # a direction, which only the employer can judge
            outer = meant.sure | meant.near
            within = (n for n in named.sure if any(m.names & outer for m in called(n, level)))
            meant = Names(frozenset(within)).joined(meant.doubted())
    return meant


def refused(texts: Sequence[str], level: Level) -> Iterator[str]:
    """The names that these exclusions refuse. Only an official one bars; others give `check`."""
    for item in (each for text in texts for each in items_of(text)):
        meant = meaning(item, level) or Names()
        if called(item.name):
            yield from {item.name} | majors.perhaps(meant.sure - {item.name})
        else:
            yield from majors.perhaps(meant.sure | meant.near | majors.alike(item.name))


def exclusions(item: Item) -> list[str]:
    return list(filter(None, map(_excluded_by, item.asides)))


def _excluded_by(text: str) -> str:
    found = _EXCLUDING.fullmatch(text)
    return (found[1] or found[2]) if found else ""


def _meanings(text: str, level: Level) -> list[Names | None]:
    return [meaning(item, level) for item in items_of(text)]
