"""What is left of a file once its format is set aside."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import JsonValue

from tools.errors import ToolError

Cause = Literal["corrupt", "encrypted", "empty", "too large", "unsupported"]
Links = dict[tuple[int, int], tuple[str, ...]]  # by row and column


class Unreadable(ToolError):
    """Its text tells the user what is wrong with the file, and what to do about it."""

    def __init__(self, text: str, cause: Cause = "corrupt") -> None:
        super().__init__(text)
        self.cause = cause


@dataclass(frozen=True)
class Table:
    """A grid in which every cell of a merged range holds the range's text.

    Blank rows are kept, so that a row has the number that a spreadsheet shows for it.
    """

    rows: Sequence[Sequence[str]]
    headings: tuple[str, ...] = ()  # the sheet's name, or the headings above, outermost first
    links: Links = field(default_factory=dict)
    first: int = 1  # the number of the first row
    struck: frozenset[int] = frozenset()  # the rows that are crossed out
    doubtful: bool = False  # it may be prose, cut at its commas
    file: str = ""  # the name of the file that holds it, within its archive if it came in one

    def markdown(self) -> str:
        lines = [self._line(index) for index, row in enumerate(self.rows) if any(row)]
        lines.insert(1, "|" + " --- |" * max(map(len, self.rows), default=0))
        return "\n".join([*(f"## {heading}\n" for heading in self.headings[-1:]), *lines])

    def _line(self, row: int) -> str:
        cells = (self._cell(row, column) for column in range(len(self.rows[row])))
        return f"| {' | '.join(cells)} |"

    def _cell(self, row: int, column: int) -> str:
        text = self.rows[row][column]
        links = [f"<{link}>" for link in self.links.get((row, column), ()) if link not in text]
        return " ".join([text, *links]).replace("|", r"\|").replace("\n", "<br>")


@dataclass(frozen=True)
class Document:
    text: str = ""  # Markdown, tables included; empty for a file that is nothing but tables
    tables: Sequence[Table] = ()
    data: Sequence[JsonValue] = ()  # a JSON file's value, or those in a page's scripts
    images: Sequence[bytes] = ()  # a picture, or a JPEG of each scanned page
    url: str = ""  # what relative links start from
    files: Sequence[str] = ()  # those that were read, if it is an archive
    skipped: Sequence[str] = ()  # a sentence on each part that was not read

    def markdown(self) -> str:
        return self.text or "\n\n".join(table.markdown() for table in self.tables)
