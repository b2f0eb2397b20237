"""户籍 and 生源, as provinces and cities."""

import re
from functools import cache

from tools.jobs.normalise.places import known_cities, provinces, with_surroundings

_TITLES = re.compile(
    r"(?:壮族|回族|维吾尔)?自治区|(?:\w{1,4}族){0,3}自治州|[新地]区|范围内|辖区内?|[省市州盟全内]"
)


def places_in(text: str) -> tuple[list[str], str]:
    """The cities that an address names (or, with none, its province), and the words left over."""
    province = next((name for name in provinces() if text.startswith(name)), "")
    rest = text if text.startswith(f"{province}市") else text.removeprefix(province)
    named = [with_surroundings([each])[-1] for each in known_cities(rest)]  # 苏州 for 昆山
    cities = [city for city in named if not province or city in provinces()[province]]
    for city in cities:
        rest = rest.replace(city, "")
    return cities or [f"{province}省"] * bool(province), _TITLES.sub("", rest)


def with_province(place: str) -> set[str]:
    return {place, _province_of().get(place, place)}


def cities_of(place: str) -> list[str]:
    """The cities of a province. Empty for any other place."""
    return provinces().get(place.removesuffix("省"), []) if place.endswith("省") else []


@cache
def _province_of() -> dict[str, str]:
    return {city: f"{province}省" for province, cities in provinces().items() for city in cities}
