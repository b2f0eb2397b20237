"""Spreadsheets. Calamine reads the values fast, and `cell_details` adds what it leaves out."""

import io
from datetime import datetime, time

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tools.documents import limits, texts
from tools.documents.cell_details import Details, cell_details, check_reach
from tools.documents.document import Document, Table, Unreadable
from tools.text import storable


def read_workbook(data: bytes) -> Document:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Unreadable(texts.ENCRYPTED, "encrypted") from None
    sheets: list[CalamineSheet] = []
    rows = cells = 0
    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            check_reach(data, about.name)
            sheets.append(sheet := _sheet(workbook, about.name))
            rows += sheet.total_height
            cells += (sheet.total_height + 1) * (sheet.total_width + 1)
            limits.check_grid(rows, cells)
    details = cell_details(data)
    hidden = (each for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Hidden)
    return Document(
        tables=[_table(sheet, details.get(sheet.name, Details())) for sheet in sheets],
        skipped=[texts.SKIPPED_SHEET.format(name=each.name) for each in hidden],
    )


def _sheet(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name)
    except CalamineError as error:
        if "Cell limit" in str(error):  # its own, which lies far beyond ours
            raise limits.too_many_rows() from None
        raise


def _table(sheet: CalamineSheet, details: Details) -> Table:
    values = sheet.to_python(skip_empty_area=False)
    rows = [[_text(value) for value in row] for row in values]
    # A formula that was never computed can lie beyond the last value.
    height = max([len(rows), *(row + 1 for row, _ in details.shown)])
    width = max([*map(len, rows[:1]), *(column + 1 for _, column in details.shown)], default=0)
    limits.check_grid(0, height * width)
    rows = [row + [""] * (width - len(row)) for row in rows + [[]] * (height - len(rows))]
    for (row, column), shown in details.shown.items():
        rows[row][column] = shown
    links = dict(details.links)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if top >= height or left >= width:
            continue
        end = min(right + 1, width)
        for row in range(top, min(bottom + 1, height)):
            rows[row][left:end] = [rows[top][left]] * (end - left)
            if (top, left) in links:
                links[row, left] = links[top, left]
    return Table(rows, (sheet.name,), links)


def _text(value: object) -> str:
    if isinstance(value, str):
        return (storable(value) if "\0" in value else value).strip().replace("\r\n", "\n")
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
