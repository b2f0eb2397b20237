"""Cities, found with a dictionary because no separator can be relied on."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tools.jobs.normalise.gazetteer import Mention, mentions, place_named
from tools.jobs.normalise.gazetteer import provinces as provinces

_SHORT = dict(zip("北上广深杭", ("北京", "上海", "广州", "深圳", "杭州"), strict=True))
_SHORTHAND = re.compile(r"北上[广深杭]+")
_SEPARATOR = re.compile(r"[/、，,;；|\n&+]")
_DISTRICT = re.compile(r"(?<!自治)(?<!行政)(?<!地)区|县")
_NATIONWIDE = re.compile(r"全国|^(?:中国|国内|不限|各地|多地|china)$|nationwide", re.I)
_ABROAD = re.compile(r"[A-Z][A-Za-zÀ-ž.' -]{1,30}")
# After a comma comes a state or a country, unless it is one of these.
_HUBS = re.compile(
    r"NYC|SF|New York(?: City)?|San Francisco|San Jose|Los Angeles|Seattle|Chicago|Boston|Austin"
    r"|Dallas|Houston|Atlanta|Miami|Toronto|Vancouver|Montreal|London|Dublin|Amsterdam|Paris|Berlin"
    r"|Munich|Zurich|Singapore|Tokyo|Sydney|Bengaluru|Bangalore|Hyderabad|Mumbai|Pune|Chennai"
)
_COUNTRY = re.compile(
    r"(?:china|taiwan|japan|(?:south )?korea|vietnam|thailand|malaysia|indonesia|philippines|india"
    r"|israel|australia|new zealand|uk|united (?:kingdom|states(?: of america)?)|usa?|canada|mexico"
    r"|brazil|ireland|france|germany|netherlands|belgium|switzerland|austria|italy|spain|portugal"
    r"|poland|romania|hungary|sweden|norway|denmark|finland)(?! city)(?:$|[ ,-]+)",
    re.I,
)
_NOWHERE = re.compile(
    r"remote|hybrid|on-?site|locations?|anywhere|various|nationwide|united (?:states|kingdom)"
    r"|^(?:tbd|unknown|global|worldwide|multiple)$",
    re.I,
)


def cities(text: str) -> tuple[str, ...]:
    """The cities of a place column, where a bare county or a Latin name is taken on trust."""
    found: list[str] = []
    for part in re.split(r"[;；|/\n]| or ", text):
        found += _cities_in(part, surely_places=True) or _abroad(part.strip())
    return tuple(dict.fromkeys(found))


def known_cities(text: str) -> tuple[str, ...]:
    """The cities that free text names. A county with an unmistakable name counts as its city."""
    return _cities_in(text, surely_places=False)


def with_surroundings(cities: Sequence[str]) -> tuple[str, ...]:
    """A job in 昆山 is in 苏州 too."""
    named = [place for place in map(place_named, cities) if place and place.level == "town"]
    return tuple(dict.fromkeys([*cities, *(town.within for town in named)]))


def is_city(text: str) -> bool:
    """True of a city's name and nothing more."""
    return known_cities(text) == (text.removesuffix("市"),)


def province_named(text: str) -> str | None:
    """The province, if the text names one and nothing more."""
    name = re.sub(r"(?:省|(?:壮族|回族|维吾尔)?自治区)(?:内|各地市?)?$", "", text)
    return name if name in provinces() else None


def is_in_china(city: str) -> bool:
    place = place_named(city)
    return place is not None and place.within != "海外"


def is_nationwide(text: str) -> bool:
    return bool(_NATIONWIDE.search(text))


@lru_cache(maxsize=4096)
def _cities_in(text: str, *, surely_places: bool) -> tuple[str, ...]:
    spelled = _SHORTHAND.sub(lambda short: "、".join(map(_SHORT.__getitem__, short[0])), text)
    addresses = dict.fromkeys(_SEPARATOR.split(spelled))
    return tuple(dict.fromkeys(c for each in addresses for c in _in_address(each, surely_places)))


def _in_address(address: str, surely_places: bool) -> list[str]:
    found: dict[str, None] = {}
    province, in_district, previous_end = "", False, 0
    for mention in mentions(address):
        place, start, end = mention
        between = address[previous_end:start]
        titled = address.startswith(("市", "州", "地区", "藏族"), end)
        in_district = in_district or bool(_DISTRICT.search(between))
        previous_end = max(previous_end, start)
        if place.level == "province" or (place.doubtful and address.startswith("省", end)):
            province = place.name
        elif place.level == "county":
            follows_city = bool(found) and (place.doubtful or place.name.endswith("区"))
            if not follows_city and _is_meant(mention, address, province, surely_places):
                found[place.within] = None
        # What follows a district is a neighbourhood, though it may bear a city's name.
        elif found and in_district and not (titled or between.endswith(" ")):
            continue
        elif (titled or not place.doubtful) and place.within not in found:
            found[place.name], in_district, previous_end = None, False, end
    return list(found)


def _is_meant(county: Mention, address: str, province: str, surely_places: bool) -> bool:
    """Whether the county is really meant. It is not in 合作市场 or 华东区."""
    place, start, end = county
    city = place_named(place.within)
    if not city or (province and city.within != province):
        return False
    leads = bool(province) or not address[start - 1 : start].isalpha()
    if place.doubtful:
        alone = leads and not address[end : end + 1].isalpha()
        return (surely_places and alone) or (len(place.name) > 2 and (leads or surely_places))
    if place.name.endswith("区") or len(place.name) < 3:
        return leads and len(place.name) + (place.name[-1] != "区") > 2
    return not address.startswith("场", end)


def _abroad(text: str) -> list[str]:
    country = _COUNTRY.match(text)  # US, CA, Santa Clara ends with its city
    parts = reversed(text[country.end() :].split(",")) if country else text.split(",")
    name, *others = map(str.strip, parts)
    nowhere = _NOWHERE.search(name) or _COUNTRY.fullmatch(name)
    first = [name] if _ABROAD.fullmatch(name) and not nowhere else []
    return [*first, *filter(_HUBS.fullmatch, others)]
