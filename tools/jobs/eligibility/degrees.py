"""The degrees that a post takes: the lowest, and the highest if it names one."""

import re
from collections.abc import Iterator, Sequence

from tools.jobs.eligibility.cells import Cell
from tools.jobs.job import DEGREES, Degree, Posting, Requirement
from tools.jobs.normalise import terms
from tools.jobs.vocabulary import squeezed

_HIGHEST_FIRST: dict[Degree, str] = {
    "博士": "博士|(?<!硕士)研究生",
    "硕士": "硕士",
    "本科": "本科|学士",
    "大专": "大专|专科",
}
_ONE_DIPLOMA = re.compile(r"(?:仅?限)?(硕士|博士)(?:研究生)?(?:学位)?(?:及?以上)?(?:学位)?")
_SCHOOLING = re.compile("全日制|统招|985|211|双一流|重点|师范|海外|留学")


def requirements(posting: Posting, cells: Sequence[Cell]) -> Iterator[Requirement]:
    schooling = [cell for cell in cells if cell.kind == "degree"]
    written = "、".join(cell.text[:100] for cell in schooling)
    floor = posting.degree
    if floor != terms.degree(written) and not re.search("研究生", written):
        written = ""  # the degree did not come from these cells, so they are not quoted
    quote = written or floor or ""
    for cell in (cell for cell in cells if cell.kind == "diploma"):
        diploma = _ONE_DIPLOMA.fullmatch(squeezed(cell.text[:100]))
        if diploma and (written or not floor):
            named: Degree = "博士" if diploma[1] == "博士" else "硕士"
            if DEGREES.index(named) >= DEGREES.index(floor or "不限") and named not in quote:
                floor, quote = named, "，".join(filter(None, [written, str(cell)]))
    if floor and floor != "不限":
        lower = DEGREES[1 : DEGREES.index("中专" if floor == "高中" else floor)]
        higher, is_firm = _above_the_ceiling(squeezed(written))
        refused, doubted = (lower + higher, ()) if is_firm else (lower, higher)
        yield Requirement("degree", quote, refused, doubts=doubted, otherwise="yes")
    for cell in schooling:
        is_unread = not floor and not re.search(r"不限|无|否|\d", cell.text)
        if is_unread or (_SCHOOLING.search(cell.text) and "优先" not in cell.text):
            yield Requirement("other", cell.text)


def _above_the_ceiling(written: str) -> tuple[tuple[Degree, ...], bool]:
    """The degrees above the highest one named, and whether they are surely shut out.

    仅限本科 and 本科或硕士研究生 shut them out, while 本科、硕士 may just have forgotten them.
    """
    is_firm = bool(re.search("仅|(?<!不)限|只", written)) or "或硕士研究生" in written
    named = [degree for degree, words in _HIGHEST_FIRST.items() if re.search(words, written)]
    if re.search("以上|起|优先", written) or not (named and (is_firm or len(named) > 1)):
        return (), False
    return DEGREES[DEGREES.index(named[0]) + 1 :], is_firm
