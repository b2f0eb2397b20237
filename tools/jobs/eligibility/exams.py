"""Which examination a post belongs to, and the year that its 应届 and its ages count from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tools.jobs.eligibility.cells import Cell
from tools.jobs.job import Posting, Track

_YEAR = re.compile(r"(?<![\da-z])20\d\d(?![\d届]|[-./_]\d|年\d{1,2}月)", re.I)
_NATIONAL = re.compile("国考|国家公务员|中央机关及其|中央(?:国家行政|党群)机关|guokao", re.I)
_CIVIL = re.compile("省考|公务员|公考|shengkao", re.I)
_RANK = re.compile(
    "[一二三四]级(?:主任科员|科员|主办|主管|行政执法员|警[员长]|调研员)|科员|(?:法官|检察官)助理"
)
_INSTITUTION = re.compile("事业编|事业单位|教师招聘|特岗")
_INSTITUTION_POST = re.compile(
    "(?:专业技术|专技|管理|工勤(?:技能)?)(?:岗位?|[一二三四五六七八九十]{1,2}级)|.*[A-E]类.*"
)
_NO_ESTABLISHMENT = re.compile("编外|非编|派遣|合同制|辅警")
_TEACHER = re.compile("(?<!非)教师|老师|讲师|幼师|teacher", re.I)
_AUTUMN = 7  # the month from which employers recruit next year's class


@dataclass(frozen=True)
class Season:
    graduating: tuple[int, ...]  # the classes that are surely 应届
    listed: date
    year: int  # in which ages are taken

    @property
    def perhaps_graduating(self) -> tuple[int, ...]:
        """The classes that may count as 应届: the two before and, in an autumn list, the next."""
        first, last = self.graduating[0], self.graduating[-1]
        is_late = self.listed.year == last and self.listed.month >= _AUTUMN
        return (first - 2, first - 1, *[last + 1] * is_late)


def season_of(cells: Sequence[Cell], source: str, listed: date, tracks: Sequence[Track]) -> Season:
    """Use the year in the table's title or the file's name, or else the day it was listed."""
    named = map(int, _YEAR.findall(f"{_headings(cells)} {source}"))
    if year := next((each for each in named if -8 <= each - listed.year <= 1), None):
        return Season((year,), listed, min(listed.year, year - ("国考" in tracks)))
    return Season(
        (listed.year, listed.year + 1)[: 1 + (listed.month >= _AUTUMN)], listed, listed.year
    )


def tracks_of(posting: Posting, cells: Sequence[Cell], source: str) -> tuple[Track, ...]:
    kinds = [cell.text for cell in cells if re.search("类[别型]|性质|属性|等级", cell.label)]
    notes = (cell.text for cell in cells if cell.kind in ("conditions", "remarks"))
    teaches = _TEACHER.search(" ".join([posting.title, *kinds])) or any(
        re.search("(?<!非)教师(?:资格|岗)", text) for text in notes
    )
    about = f"{_headings(cells)} {source}"
    examination = _examination(posting, {cell.label for cell in cells}, kinds, about)
    tracks: list[Track | None] = [examination, "教师" if teaches else None]
    return tuple(filter(None, tracks))


def _examination(posting: Posting, labels: set[str], kinds: list[str], about: str) -> Track | None:
    said = " ".join([about, *kinds])
    if "选调" in f"{said} {posting.title}":
        return "选调"
    if _NO_ESTABLISHMENT.search(f"{said} {posting.title}") or posting.job_types == ("实习",):
        return None
    if _NATIONAL.search(said) or {"用人司局", "部门代码"} <= labels:
        return "国考"
    if posting.company_type in ("国企", "民企") or posting.company.endswith(("公司", "集团")):
        return None
    if _CIVIL.search(said) or "参照" in said:
        return "省考"
    is_ranked = _RANK.search(posting.title)
    if _INSTITUTION.search(said) or (
        not is_ranked and any(map(_INSTITUTION_POST.fullmatch, kinds))
    ):
        return "事业编"
    if is_ranked or any(re.match("招[录考](?:机关|职位)", each) for each in labels):
        return "省考"
    return "事业编" if posting.company_type == "事业单位" else None


def _headings(cells: Sequence[Cell]) -> str:
    return " ".join(cell.text[:200] for cell in cells[:2] if not cell.kind and _is_heading(cell))


def _is_heading(cell: Cell) -> bool:
    return not cell.label or cell.label.startswith("附件")
