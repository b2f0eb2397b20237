"""Rows as an Excel workbook, in which text stays text."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

Cell = str | int | date | None

UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]")  # in XML or iCalendar


@dataclass(frozen=True)
class Sheet:
    widths: Mapping[str, int]  # of each column, by its heading
    rows: Sequence[Sequence[Cell]]


def workbook(sheets: Mapping[str, Sheet]) -> bytes:
    """It is slow to import and to run, so call it in a thread."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.worksheets[0])
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for row in [list(content.widths), *content.rows]:
            sheet.append([UNWRITABLE.sub("", v) if isinstance(v, str) else v for v in row])
        for cell in (cell for cells in sheet for cell in cells if isinstance(cell.value, str)):
            cell.data_type, cell.number_format = "s", "@"  # text, even if it starts with =
        for column, width in enumerate(content.widths.values(), 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
            sheet.cell(1, column).font = Font(bold=True)
        sheet.freeze_panes = "A2"
        sheet.auto_filter.ref = sheet.dimensions
    written = io.BytesIO()
    book.save(written)
    return written.getvalue()
