"""How much of a file is read. Past any of these, the file is refused as a whole."""

from collections.abc import Sequence

from tools.documents import texts
from tools.documents.document import Table, Unreadable

MAX_BYTES = 50 << 20
MAX_MARKUP_BYTES = 10 << 20  # HTML and Markdown, whose trees take a hundred times their size
MAX_UNPACKED_BYTES = 200 << 20
MAX_FILES = 100  # in an archive, whose files count together for the other limits
MAX_ROWS = 200_000
MAX_CELLS = 5_000_000
MAX_PAGES = 200
MAX_SCANNED_PAGES = 20
MAX_DEPTH = 200
MAX_SECONDS = 180
MAX_MEMORY_BYTES = 3 << 30


def check_size(size: int, limit: int, text: str = texts.TOO_BIG) -> None:
    if size > limit:
        raise Unreadable(text.format(limit=limit >> 20), "too large")


def check_count(count: int, limit: int, text: str) -> None:
    if count > limit:
        raise Unreadable(text.format(limit=limit), "too large")


def check_grid(rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise too_many_rows()


def check_tables(tables: Sequence[Table]) -> None:
    rows = [row for table in tables for row in table.rows]
    check_grid(sum(map(any, rows)), sum(map(len, rows)))


def too_many_rows() -> Unreadable:
    return Unreadable(texts.TOO_MANY_ROWS.format(rows=MAX_ROWS, cells=MAX_CELLS), "too large")
