"""The official lists of majors, and every name by which a post could ask for one of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple, cast

from tools.jobs.job import Degree
from tools.jobs.vocabulary import squeezed

Level = Literal["专科", "本科", "研究生"]

LEVELS: dict[Degree, Level] = {"大专": "专科", "本科": "本科", "硕士": "研究生", "博士": "研究生"}
_KIND_OF_DEGREE = re.compile(r"(?:专业|专硕|学硕|硕士|博士|研究生|学位|方向|系)+$")


class Names(NamedTuple):
    """Names of majors, classes and fields. A post and a student match by sharing one.

    `related`, `exactly` and `perhaps` make special names, which no official list has.
    """

    sure: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()  # an employer may or may not count these

    def joined(self, *others: "Names") -> "Names":
        sure = self.sure.union(*(each.sure for each in others))
        return Names(sure, self.near.union(*(each.near for each in others)) - sure)

    def doubted(self) -> "Names":
        return Names(near=self.sure | self.near)


@dataclass(frozen=True)
class Major:
    name: str
    level: Level
    code: str  # of its group
    group: str  # its class or, for a postgraduate, its discipline
    field: str
    counterparts: Names  # classes of the 本科 list

    @property
    def classes(self) -> frozenset[str]:
        """The related classes of the 本科 list, through which the levels are compared."""
        own = {self.group} if self.level == "本科" else set()
        return self.counterparts.sure | self.counterparts.near | own

    @property
    def names(self) -> frozenset[str]:
        return self.counterparts.sure | {self.name, self.group, self.field}

    @property
    def is_professional(self) -> bool:
        return self.level == "研究生" and self.code[2] >= "5"


def called(name: str, level: Level | None = None) -> list[Major]:
    """The majors that have this official name, or whose class or field has it."""
    return [major for major in _by_name().get(name, ()) if level in (None, major.level)]


def with_code(code: str, level: Level) -> Names:
    """The field or the class that one of the ministry's codes lies in."""
    found = (each for each in _majors() if each.level == level and each.code.startswith(code[:4]))
    return Names(frozenset(each.field if len(code) == 2 else each.group for each in found))


def everyday(name: str) -> Names:
    """The official names that an informal one stands for, by `major_names.txt`."""
    return _everyday().get(name, Names())


def spellings(name: str, level: Level) -> list[str]:
    """The official names that differ from this one by no more than 学 and 类."""
    stem = name.removesuffix("类").removesuffix("学")
    return [each for end in ("学", "", "学类", "类") if called(each := stem + end, level)]


def alike(name: str) -> frozenset[str]:
    """The official names that contain this one, or that it contains."""
    pairs = map(str.__add__, name, name[1:])
    stems = {each for pair in pairs for each in _by_pair().get(pair, ())}
    return frozenset(full for stem, full in stems if stem in name or name in full)


def related(level: Level, classes: Iterable[str]) -> frozenset[str]:
    """Names that match any major of this level that is related to one of the classes."""
    return frozenset(f"{level}:{each}" for each in classes)


def exactly(name: str) -> str:
    """A name that matches this very discipline, and none of the majors within it."""
    return f"={name}"


def perhaps(names: Iterable[str]) -> frozenset[str]:
    """Doubtful forms of the names. A post that refuses one gives `check`, and never `no`."""
    return frozenset(f"~{each}" for each in names)


def is_perhaps(name: str) -> bool:
    return name.startswith("~")


@lru_cache(maxsize=1024)
def names_of(major: str, degree: Degree | None) -> Names | None:
    """What posts may call the major that a student names. None if it is on no list."""
    level = LEVELS.get(degree or "本科", "专科")
    written = squeezed(major).replace("、", "")[:60]
    for name in (written, _KIND_OF_DEGREE.sub("", written.partition("(")[0])):
        if names := _names_at(name, level) or _names_from_another_level(name, level):
            return names.joined(Names(near=perhaps(names.sure)))
    return None


def asked_as(word: str, by_class: bool) -> set[str]:
    """The names under which posts ask for the major that a keyword names, if it names one."""
    names = names_of(word, "本科") if not word.isascii() else None
    wide = ("门类", "大类") if by_class else ("类",)
    return {name for name in names.sure if not name.endswith(wide)} if names else set()


def groups_of(names: Iterable[str]) -> set[str]:
    """The key, such as 本科0809, of each class or discipline that holds one of these majors."""
    return {_group_key(major) for name in names for major in called(name) if major.name == name}


def abridged(names: frozenset[str]) -> set[str]:
    """The names, with a group's key in place of its majors wherever all of them are present."""
    groups = [_by_group_key()[key] for key in groups_of(names)]
    whole = [group for group in groups if len(group) > 2 and all(m.name in names for m in group)]
    return {*names, *(_group_key(group[0]) for group in whole)} - {m.name for g in whole for m in g}


def _group_key(major: Major) -> str:
    return f"{major.level}{major.code}"


def _names_at(name: str, level: Level) -> Names | None:
    meant = everyday(name)
    usual = [major for each in sorted(meant.sure) for major in called(each, level)]
    guesses = Names(near=meant.sure | meant.near)
    if exact := [major for major in called(name, level) if major.name == name]:
        found = _names(exact[0]).joined(*map(_names, exact), guesses)
        # Whoever says 汉语言 means 汉语言文学, but 会计 and 会计学 are two postgraduate degrees.
        is_short = len(usual) == 1 and level != "研究生" and usual[0].name.startswith(name)
        return found.joined(_names(usual[0])) if is_short else found
    spelled = next((called(each, level) for each in spellings(name, level)), [])
    direction = [major for major in called("教育", level) if major.name.startswith(f"{name}(")]
    if candidates := called(name, level) or usual or spelled or direction:
        return _one_of(candidates).joined(guesses)
    return None


def _names_from_another_level(name: str, level: Level) -> Names | None:
    """A postgraduate may use the name of the 本科 major, and 职业本科 has names like 专科's."""
    classes = {each for major in called(name) if major.name == name for each in major.classes}
    if not classes:
        return None
    relatives = [each for each in _majors() if each.level == level and each.classes & classes]
    near = Names().joined(*map(_names, [*called(name), *relatives])).doubted()
    own = called(name, "本科") if level == "研究生" else []
    return Names(frozenset({name}.union(*(major.names for major in own)))).joined(near)


def _one_of(candidates: list[Major]) -> Names:
    """Names for a student of one of these majors. Only those that all of them share are sure."""
    whole = [major for major in candidates if major.name == major.group]
    groups = {major.group for major in candidates}
    # A discipline stands for its parts, so they are left out where it is a candidate too.
    each = list(map(_names, whole if whole and len(groups) == len(whole) else candidates))
    sure = frozenset.intersection(*(names.sure for names in each))
    return Names(sure).joined(*(names.doubted() for names in each))


@cache
def _names(major: Major) -> Names:
    sure = set(major.names)
    near = set(major.classes | related(major.level, major.classes))
    near.update(called(each)[0].field for each in major.classes)
    if major.level == "研究生":
        near.update(name for name in spellings(major.name, "研究生") if not name.endswith("类"))
        if major.name == major.group:  # she has not said which part of it
            sure.add(exactly(major.name))
            near.update(each.name for each in called(major.group, "研究生"))
        if major.is_professional:  # some examiners list it under the academic discipline
            academic = (each for each in _disciplines() if not each.is_professional)
            near.update(each.name for each in academic if each.classes & major.classes)
    return Names(frozenset(sure), frozenset(near - sure))


@cache
def _disciplines() -> list[Major]:
    return [each for each in _majors() if each.level == "研究生" and each.name == each.group]


@cache
def _by_name() -> dict[str, list[Major]]:
    found = defaultdict(list)
    for major in _majors():
        for name in major.names:
            found[name].append(major)
    return dict(found)


@cache
def _by_group_key() -> dict[str, list[Major]]:
    found = defaultdict(list)
    for major in _majors():
        found[_group_key(major)].append(major)
    return dict(found)


@cache
def _by_pair() -> dict[str, list[tuple[str, str]]]:
    """Each (stem, name), indexed by every pair of adjacent characters in the stem."""
    found = defaultdict(list)
    for name in _by_name():
        stem = re.sub("(?<=..)(?:学门类|门类|学类|类|学)$", "", name)
        for pair in map(str.__add__, stem, stem[1:]):
            found[pair].append((stem, name))
    return dict(found)


@cache
def _majors() -> list[Major]:
    found: list[Major] = []
    level, field = cast(Level, ""), ""
    for line in _lines("majors.txt"):
        heading, is_class, members = line.partition(":")
        if line.startswith("["):
            level = cast(Level, line.strip("[]"))
        elif not is_class:
            field = line.split()[1] + "门类" * (level != "专科")
        else:
            code, group, *others = heading.replace(">", "").split()
            is_discipline = level == "研究生" and found[-1].code != code  # and so a major too
            names = [group] * is_discipline + members.split()
            found += (Major(name, level, code, group, field, _parsed(others)) for name in names)
    return found


@cache
def _everyday() -> dict[str, Names]:
    entries = (line.split(":") for line in _lines("major_names.txt"))
    return {name: _parsed(meant.split()) for names, meant in entries for name in names.split()}


def _parsed(names: list[str]) -> Names:
    """In the data files, a name that ends in `?` is only near."""
    near = frozenset(name[:-1] for name in names if name.endswith("?"))
    return Names(frozenset(name for name in names if not name.endswith("?")), near)


def _lines(file: str) -> Iterator[str]:
    text = files(__package__).joinpath(file).read_text("utf-8").replace("\n ", " ")
    return (line for line in text.splitlines() if line and not line.startswith("#"))
