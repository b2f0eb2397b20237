"""China's places by name, and finding those names in a text.

`cities.txt` has a line for each province. A city there may be followed by `=` and its English
name, by its better-known counties in brackets, and by `?` if the bare name mostly means
something else, as 朝阳 does. `counties.txt` has a line for each city.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

_ENTRY = re.compile(r"(\w+)(\?)?((?:=[\w']+)*)(?:\((\S+)\))?")
_STEM = re.compile(r"(\w{2,}?)(?:(?:\w{1,4}族)*自治[县旗]|[市县旗])")
_CANDIDATE = re.compile(r"[\u4e00-\u9fff](?=[\u4e00-\u9fff])|(?ai:\b(?:hong kong|[a-z']+)\b)")
_NOT_A_PLACE = re.compile(r"[区县镇乡]|[东西南北中]?(?:路|街|大道|大街)|大厦|大学|广场|公园|银行")
# Where two cities have a district of one name, the larger is meant.
_LARGER = {"朝阳区": "北京", "南山区": "深圳", "宝山区": "上海", "普陀区": "上海", "长宁": "上海"}


@dataclass(frozen=True)
class Place:
    name: str
    level: Literal["province", "city", "town", "county"]  # a town is a county that people name
    within: str = ""  # a city's province, or a county's city; empty if it could be several
    doubtful: bool = False  # the name is also an ordinary word, or another place


class Mention(NamedTuple):
    place: Place
    start: int
    end: int


def place_named(name: str) -> Place | None:
    return _places().get(name)


def mentions(text: str) -> Iterator[Mention]:
    """The longest name wins, so 五大连池 holds no 大连, and 云南昌宁 no 南昌."""
    places, lengths, taken = _places(), _lengths(), 0
    for candidate in _CANDIDATE.finditer(text):
        start = candidate.start()
        if start < taken:
            continue
        if candidate[0].isascii():
            if place := places.get(candidate[0].lower().replace(" ", "")):
                yield Mention(place, start, candidate.end())
            continue
        for length in lengths.get(text[start : start + 2], ()):
            if place := places.get(text[start : start + length]):
                if place.level != "county" and _NOT_A_PLACE.match(text, start + length):
                    continue
                if not place.doubtful or length > 2 or place.level != "county":
                    taken = start + length
                yield Mention(place, start, min(start + length, len(text)))
                break


@cache
def provinces() -> dict[str, list[str]]:
    """The cities of each province."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for name, place in _places().items():
        if name == place.name and place.level == "city" and place.within:
            found[place.within].append(name)
    return dict(found)


@cache
def _places() -> dict[str, Place]:
    places = _counties()
    for line in _lines("cities.txt"):
        province, _, entries = line.rpartition(":")
        if province:
            places[province] = Place(province, "province")
        for name, doubtful, english, towns in _ENTRY.findall(entries):
            city = Place(name, "city", province, bool(doubtful))
            places |= dict.fromkeys([name, *english.lower().split("=")[1:]], city)
            places.pop(f"{name}市", None)
            for town in filter(None, towns.split(",")):
                names = (town + suffix for suffix in ("", "市", "县"))
                places |= dict.fromkeys(names, Place(town, "town", name))
    return places


def _counties() -> dict[str, Place]:
    """The counties by full name and by stem. A stem is doubtful: it may be an ordinary word."""
    cities: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
    for line in _lines("counties.txt"):
        city, _, names = line.partition(": ")
        for name in names.split():
            cities[name, False].add(city)
            if stem := _STEM.fullmatch(name):
                cities[stem[1], True].add(city)
    return {
        name: Place(name, "county", _LARGER.get(name) or ("" if others else city), is_stem)
        for (name, is_stem), (city, *others) in cities.items()
    }


@cache
def _lengths() -> dict[str, list[int]]:
    """By a name's first two characters, the lengths that it may have, longest first."""
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    for name in _places():
        lengths[name[:2]].add(len(name))
    return {start: sorted(each, reverse=True) for start, each in lengths.items()}


def _lines(file: str) -> list[str]:
    lines = files(__package__).joinpath(file).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
