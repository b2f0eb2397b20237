"""From a document to passages, one for each heading, however the headings are written."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tools.documents.document import Document, Table

MAX_CHARS = 800
MAX_HEADING_CHARS = 60
WITHIN = " > "  # between the headings of a section

_NUMERAL = r"[一二三四五六七八九十百零\d]{1,5}"
_MARKDOWN = re.compile(r"(#{1,6})(?:\s+|(?=[^\x00-\x7f]))(.+)")
_SHORT = r"[^。；;！!|]{1,30}(?<![，,])"
# How a heading looks where nothing marks it as one. The order in which they are met is their rank.
_STYLES = {
    name: re.compile(pattern)
    for name, pattern in {
        "part": rf"第{_NUMERAL}(?:部分|编|篇)(?:{_SHORT})?",
        "chapter": rf"第{_NUMERAL}章(?:{_SHORT})?",
        "section": rf"第{_NUMERAL}节(?:{_SHORT})?",
        "article": rf"第{_NUMERAL}条(?:{_SHORT})?",
        "question": r"(?:问题?|Q)\s*\d*\s*[:：.、].{2,56}|\d{1,3}[.、．].{2,56}[?？]",
        "一、": rf"[一二三四五六七八九十]{{1,3}}[、.．]{_SHORT}",
        "（一）": rf"[（(][一二三四五六七八九十]{{1,3}}[）)]{_SHORT}",
        "1.1.1": rf"\d+\.\d+\.\d+\s*(?=\D){_SHORT}",
        "1.1": rf"\d{{1,2}}\.\d{{1,2}}\s+{_SHORT}",
        "bracketed": rf"【{_SHORT}】",
        "bold": rf"\*\*{_SHORT}\*\*",
    }.items()
}
_BARE = re.compile(r"(?:\d{1,2}[.、．]\s*)?[^\W\d][\w /、]{1,17}|[^\W\d][^。.|]{3,40}[?？]")
_ARTICLE = re.compile(rf"(第{_NUMERAL}条(?:\s*[【（(][^】）)]{{1,20}}[】）)])?)\s+(?=.*[。；：])")
_CONTENTS = re.compile(r"[.…·．]{5,}\s*\d+$")
_WRAPPED = re.compile(r"[^|#]{24}[\u4e00-\u9fff，、]$")
_TABLE_HEADER = re.compile(r"(?m)^\|.{1,200}\n\|[-:| ]{2,200}\n")
_ASKS = re.compile("问|标题|事项|主题|question|title", re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    section: str
    text: str


@dataclass(frozen=True)
class _Heading:
    style: str  # for Markdown, its marks
    words: str


def passages_of(document: Document) -> list[Passage]:
    is_json = bool(document.data) and bool(re.match(r'\s*\[?\s*\{\s*"', document.text))
    if document.text.strip() and not is_json:
        whole = _by_headings(document.text)
    else:
        tables = [*document.tables] or [_as_table(value) for value in document.data]
        whole = (passage for table in tables for passage in _by_rows(table))
    return [Passage(each.section, piece) for each in whole for piece in _pieces(each.text)]


def _by_headings(text: str) -> Iterator[Passage]:
    above: list[_Heading] = []
    body: list[str] = []
    for item in (*_lines_and_headings(text), _Heading("#", "")):
        if isinstance(item, str):
            body.append(item)
            continue
        outer = _around(item, above)
        said = _joined(body)
        if said or len(outer) < len(above):  # a heading with nothing under it may say it all
            yield Passage(WITHIN.join(each.words for each in above), said or above[-1].words)
        above, body = [*outer, item], []


def _around(heading: _Heading, above: list[_Heading]) -> list[_Heading]:
    """The headings above that this one is nested in."""
    if heading.style.startswith("#"):
        return [h for h in above if h.style.startswith("#") and len(h.style) < len(heading.style)]
    styles = [each.style for each in above]
    ends = styles.index(heading.style) if heading.style in styles else len(styles)
    return [each for each in above[:ends] if each.style != "bare"]


def _lines_and_headings(text: str) -> Iterator[str | _Heading]:
    text = re.sub(r"(?m)^(\S.{0,60})\n(?:(=)|-)[=-]{2,} *$", _underlined, text)
    lines = [line.strip() for line in text.splitlines() if not _CONTENTS.search(line[-40:])]
    filled = [line for line in lines if line]
    is_marked = sum(bool(_MARKDOWN.match(line)) for line in filled) > 1
    styles = ["", *map(_style, filled), ""]
    place, in_code = 0, False
    for line in lines:
        place += bool(line)
        in_code ^= line.startswith("```")
        if in_code or not line:
            yield line
        elif marked := _MARKDOWN.fullmatch(line):
            yield _Heading(marked[1], _plain(marked[2]))
        elif (style := styles[place]) and style not in (styles[place - 1], styles[place + 1]):
            yield _Heading(style, _plain(line))  # neighbours of one style are a list
        elif article := _ARTICLE.match(line):
            yield from (_Heading("article", article[1]), line[article.end() :])
        elif not is_marked and _stands_out(filled, place - 1):
            yield _Heading("bare", line)
        else:
            yield line


def _underlined(found: re.Match[str]) -> str:
    return found[0] if found[1][-1] in "。.|" else f"{'#' if found[2] else '##'} {found[1]}"


def _style(line: str) -> str:
    return next((name for name, pattern in _STYLES.items() if pattern.fullmatch(line)), "")


def _stands_out(lines: Sequence[str], place: int) -> bool:
    """A few words alone, after the end of a sentence and before the start of a paragraph."""
    before, after = lines[place - 1] if place else "。", "".join(lines[place + 1 : place + 2])
    is_after_an_end = before[-1] in "。.！!）)" or bool(_BARE.fullmatch(before) and place == 1)
    return is_after_an_end and bool(_BARE.fullmatch(lines[place])) and not _BARE.fullmatch(after)


def _plain(heading: str) -> str:
    return re.sub(r"\*\*|\s+#+$", "", heading[: 2 * MAX_HEADING_CHARS]).strip()


def _joined(lines: list[str]) -> str:
    """A PDF breaks its lines where the page ends, also within a word."""
    ended = (line if _WRAPPED.search(line[-25:]) else f"{line}\n" for line in lines)
    return re.sub(r"\n{3,}", "\n\n", "".join(ended)).strip()


def _by_rows(table: Table) -> Iterator[Passage]:
    """A sheet of questions and answers, or of anything else: each row stands alone."""
    rows = [row for row in table.rows if any(row)]
    start = next((at for at, row in enumerate(rows[:5]) if len({*row} - {""}) > 1), None)
    if start is None or table.doubtful or len(rows) == start + 1:
        yield from _by_headings("\n".join(" ".join(dict.fromkeys(row)) for row in rows))
        return
    header = rows[start]
    named = (at for at, name in enumerate(header) if _ASKS.search(name))
    worded = (at for at, cell in enumerate(rows[start + 1]) if not cell.isdecimal())
    subject = next(named, next(worded, 0))
    for row in rows[start + 1 :]:
        cells = [
            f"{name}：{cell}".lstrip("：") for name, cell in zip(header, row, strict=False) if cell
        ]
        yield Passage("".join(row[subject : subject + 1])[:MAX_HEADING_CHARS], "\n".join(cells))


def _as_table(value: object) -> Table:
    def spelled(item: object) -> str:
        return item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)

    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        keys = list(dict.fromkeys(key for each in value for key in each))
        return Table([keys, *([spelled(each.get(key, "")) for key in keys] for each in value)])
    if isinstance(value, dict):
        return Table([["title", ""], *([key, spelled(item)] for key, item in value.items())])
    return Table([[spelled(value)]])


def _pieces(text: str) -> Iterator[str]:
    """Cut at the end of a paragraph if one is near, or else of a sentence.

    A table that goes on in the next piece has its header there again.
    """
    start, header = 0, ""
    while len(text) - start > MAX_CHARS:
        span = start + MAX_CHARS // 2, start + MAX_CHARS
        ends = (text.rfind(mark, *span) for mark in ("\n", "。", ". ", "；", "，", " "))
        end = next((at + 1 for at in ends if at > 0), span[1])
        yield header + text[start:end].strip()
        found = _TABLE_HEADER.findall(text, start, end)
        header = (found[-1] if found else header) if text.startswith("|", end) else ""
        start = end
    if rest := text[start:].strip():
        yield header + rest
