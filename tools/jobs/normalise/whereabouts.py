"""Where a job probably is, when its source names no place of work."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from tools.jobs.job import Posting
from tools.jobs.normalise import places, texts

# A company's name says only where it is registered, but these names say where the work is.
_LOCAL_BODY = re.compile(
    r"(?:[局委院办所校学队站馆处厅园关部]|政府|中心|[委协联工]员?会|办公室|[分支]行|[分支]公司|联社)"
    r"(?:[(（].*[)）])?$"
)
_BRANCH = re.compile(r"(?:公司|银行|集团)(\w{2,12})(?:[分支](?:行|公司)|办事处|营业部)$")
_ASIDES = re.compile(r"[(（【\[]([^()（）【】\[\]]+)|(?:^|[-—–_|｜·/ ])([^-—–_|｜·/ (（]+)")
_AROUND_A_PLACE = re.compile(r"base|驻|常驻|地区|区域|分行|分公司|考区|考点|[岗站]$|[:：]", re.I)


def with_likely_place(posting: Posting, hints: Mapping[str, list[str]]) -> Posting:
    """`hints` holds the row's `office` and `exam_place`, where it has them."""
    if posting.cities or posting.nationwide:
        return posting
    within = places.provinces().get(places.province_named(posting.location) or "")
    if posting.location and not within:  # 远程 and 海外 are answers too
        return posting
    for evidence, cities in _candidates(posting, hints):
        if found := tuple(city for city in cities if not within or city in within):
            location = texts.INFERRED.format(cities="、".join(found), evidence=evidence)
            return replace(posting, cities=found, location=location, inferred_place=True)
    return posting


def _candidates(
    posting: Posting, hints: Mapping[str, list[str]]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield texts.BY_TITLE, _in_title(posting.title)
    for name in (*hints.get("office", ()), posting.company):
        branch = _BRANCH.search(name)
        if branch or _LOCAL_BODY.search(name):
            yield texts.BY_EMPLOYER, places.known_cities(branch[1] if branch else name)[-1:]
    for text in hints.get("exam_place", ()):
        yield texts.BY_EXAM, places.cities(_AROUND_A_PLACE.sub("", text))


def _in_title(title: str) -> tuple[str, ...]:
    """客户经理（成都） and 成都-客户经理 name a place. 青岛啤酒销售 does not."""
    found: list[str] = []
    for aside in map("".join, _ASIDES.findall(title)):
        parts = re.split(r"[/、，, ]+", _AROUND_A_PLACE.sub("", aside).strip())
        found += (city for part in parts if _is_place(part) for city in places.known_cities(part))
    return tuple(dict.fromkeys(found))


def _is_place(text: str) -> bool:
    return places.is_city(text) or text.endswith(("市", "区", "县"))
