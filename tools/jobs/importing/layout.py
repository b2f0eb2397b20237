"""Where in a table the jobs are: below which header, under which headings, in which rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

from tools.documents.document import Table
from tools.jobs.importing.headers import meaning, option, roles, suggest_jobs
from tools.jobs.normalise import places
from tools.jobs.normalise.posting import FIELDS

_TOP_ROWS = 30  # how far down a header with unusual names is looked for
_ASIDE = re.compile(
    r"(?:[合总小共]\s*计|总数|totals?|sum|subtotal|grand total)\s*(?:$|[:：\d(（])"
    r"|共\s*\d+\s*[条页个]"
    r"|(?:备?注|(?:使用|填表)?说明|注意(?:事项)?|(?:温馨)?提示|数据来源|来源|制表人?|填表人|审核人?|导出时间"
    r"|notes?|source)\s*\d?[:：]"
    r"|首页|[上下]一页|第\s*\d+\s*页|page \d|暂无|以下空白|[#*※]|[-=—_]{3}|(?:\.{3}|…+)$",
    re.I,
)
_HEADING = re.compile(
    r"[一二三四五六七八九十]+、.*|【.*】|.*(?:[类届]|行业|[校秋春社]招|实习|[国央外民]企|[。：:])"
)
_UNIT = re.compile(r"[(（\[].{1,12}[)）\]]|(?:[千万]?元|[万人岁年kK¥$])(?:/[年月天])?|-")
_UNNAMED_SHEET = re.compile(r"(?:sheet|工作表|数据表|table) ?\d*", re.I)


@dataclass(frozen=True)
class Line:
    index: int  # in the table
    cells: Sequence[str]
    headings: tuple[str, ...]  # outermost first

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Section:
    """A header and the rows below it. The header is empty if none was recognised."""

    table: Table
    header: Sequence[str]
    lines: list[Line] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)


def sections(table: Table) -> Iterator[Section]:
    """One sheet may hold several tables, below or beside each other."""
    for part in _side_by_side(_upright(_without_form(table))):
        yield from _stacked(part)


def _stacked(table: Table) -> Iterator[Section]:
    headings = tuple(each for each in table.headings if not _UNNAMED_SHEET.fullmatch(each))
    section = Section(table, ())
    banner: tuple[str, ...] = ()
    rows = [(index, cells) for index, cells in enumerate(table.rows) if any(cells)]
    second_level = None
    for (index, cells), following in zip_longest(rows, rows[1:]):
        if index == second_level:
            continue
        below = following[1] if following else ()
        if header := _header(cells, below, section):
            if section.header:
                yield section
            else:  # all above the first header is titles and notices
                headings += (*banner, *(" ".join(_texts(line.cells)) for line in section.lines))
                banner = ()
            section = Section(table, header)
            second_level = following[0] if header is not cells else None
        elif _is_banner(cells, section.header):
            banner = (*(() if section.lines else banner), *_texts(cells))
        elif _is_aside(cells, section.header):
            section.footnotes.extend(_texts(cells))
        else:
            section.lines.append(Line(index, cells, headings + banner))
    yield section


def _header(cells: Sequence[str], below: Sequence[str], current: Section) -> Sequence[str] | None:
    settled = current.header or len(current.lines) > _TOP_ROWS
    if settled and any(cell[:1].isdigit() or cell.startswith("http") for cell in cells):
        return None
    texts = _texts(cells)
    known = sum(meaning(text) is not None for text in texts)
    if len(texts) < 2 or not known or (settled and known * 2 <= len(texts)):
        return None
    header = _two_levels(cells, below) or cells
    return header if suggest_jobs(roles(header)) else None


def _two_levels(upper: Sequence[str], lower: Sequence[str]) -> list[str] | None:
    """The joined header, if `lower` gives units, or the parts of columns that `upper` groups."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    parts = [low for up, low in pairs if low and low != up]
    if parts and all(map(_UNIT.fullmatch, parts)):
        return [up if low in ("", up) else f"{up}({low.strip('()（）[]')})" for up, low in pairs]
    grouped = len(_texts(upper)) < sum(1 for pair in pairs if any(pair))
    if not (parts and grouped) or any(part[0].isdigit() and not option(part) for part in parts):
        return None
    merged_down = any(up == low and meaning(up) for up, low in pairs)
    known = sum(bool(meaning(part) or _is_sub_column(part, upper)) for part in parts)
    if not merged_down and known * 2 <= len(parts):
        return None
    if not merged_down and suggest_jobs(roles(lower)) and not suggest_jobs(roles(upper)):
        return None  # the lower row stands by itself
    joined, group = [], ""
    for up, low in pairs:
        group = up or group  # a CSV file keeps a merged cell's text in its first column only
        joined.append(f"{group}.{low}" if low and low != up else up)
    return joined


def _is_sub_column(text: str, upper: Sequence[str]) -> bool:
    """A city below a header is far more often a value than a column of its own."""
    found = option(text)
    return found is not None and (found[0] != "cities" or "" in upper[1:])


def _is_banner(cells: Sequence[str], header: Sequence[str]) -> bool:
    """A row with one text, which heads the rows below it."""
    texts = _texts(cells)
    if len(texts) > 1 or _ASIDE.match(texts[0]) or texts[0].isdigit():
        return False
    column = cells.index(texts[0])
    if not header or cells.count(texts[0]) > 1:
        return True
    role = roles(header[column : column + 1])
    first = not any(header[:column])
    heads = _HEADING.fullmatch(texts[0]) or len(texts[0]) > 40 or places.is_city(texts[0])
    return first and bool(role == {"serial"} or heads)


def _is_aside(cells: Sequence[str], header: Sequence[str]) -> bool:
    """Totals, footnotes, paging, and empty rows that were numbered in advance."""
    first, *others = _texts(cells)
    if first.isdigit() and not others:
        return not header or roles(header[cells.index(first) :][:1]) <= {"serial"}
    if first[0] in "#*※" and others:  # a mark on a job, and no footnote
        return False
    return bool(_ASIDE.match(first)) and sum(not each[0].isdigit() for each in others) < 2


def _side_by_side(table: Table) -> list[Table]:
    """Cut wherever a header starts over, if every piece is a list of jobs by itself."""
    for cells in islice(filter(any, table.rows), _TOP_ROWS):
        first = _texts(cells)[0]
        if not (meaning(first) and cells.count(first) > 1):
            continue
        starts = [at for at, cell in enumerate(cells) if cell == first]
        spans = [slice(*ends) for ends in zip_longest(starts, starts[1:])]
        alike = len({tuple(cells[at : at + 2]) for at in starts}) == 1
        if alike and all(suggest_jobs(roles(cells[span])) for span in spans):
            return [_columns(table, span) for span in spans]
    return [table]


def _columns(table: Table, span: slice) -> Table:
    links = {(row, column - span.start): each for (row, column), each in table.links.items()}
    return replace(table, rows=[cells[span] for cells in table.rows], links=links)


def _without_form(table: Table) -> Table:
    """An employer's form has labelled boxes around its list of posts. They become headings."""
    top = [_texts(cells) for cells in table.rows[:_TOP_ROWS]]
    start = next((at for at, texts in enumerate(top) if _is_list_in_form(texts)), 0)
    if not any(len(texts) > 1 and roles(texts[:1]) == {"company"} for texts in top[:start]):
        return table
    rows, boxes = list(table.rows), list[str]()
    for at, texts in enumerate(map(_texts, rows)):
        if len(texts) > 1 and meaning(texts[0]) and (at < start or len(texts) == 2):
            boxes += map("：".join, zip(texts[::2], texts[1::2], strict=False))
            rows[at] = []
    return replace(table, rows=rows, headings=(*table.headings, *reversed(boxes)))


def _is_list_in_form(texts: Sequence[str]) -> bool:
    found = roles(texts)
    labelled = sum(meaning(text) is not None for text in texts) * 3 > len(texts) * 2
    return labelled and len(found) > 2 and "title" in found and "company" not in found


def _upright(table: Table) -> Table:
    """Transpose a table whose labels run down the side. A form, with labels all over, is empty."""
    top = list(islice(filter(any, table.rows), _TOP_ROWS))
    labels = [roles(column) & FIELDS.keys() for column in zip_longest(*top, fillvalue="")]
    if not labels or len(labels[0]) < 3 or len(table.rows) > _TOP_ROWS * 2:
        return table
    if any(len(others) > 1 for others in labels[1:]):
        return Table([])
    values = [cell for row in top for cell in row[1:2]]
    if not any(places.known_cities(cell) or cell.startswith("http") for cell in values):
        return table  # a schema or a legend
    turned = list(zip_longest(*table.rows, fillvalue=""))
    links = {(column, row): each for (row, column), each in table.links.items()}
    return Table(turned, table.headings, links)


def _texts(cells: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, cells)))
