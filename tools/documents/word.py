"""Word documents."""

import io
import re

import docx
from docx.table import Table as WordTable
from docx.text.hyperlink import Hyperlink
from docx.text.paragraph import Paragraph

from tools.documents.document import Document, Links, Table


def read_word(data: bytes) -> Document:
    word = docx.Document(io.BytesIO(data))
    blocks: list[str] = []
    tables: list[Table] = []
    headings: list[str] = []
    for block in word.iter_inner_content():
        if isinstance(block, WordTable):
            tables.append(_table(block, tuple(headings)))
            blocks.append(Table(tables[-1].rows, links=tables[-1].links).markdown())
        elif text := _markdown(block):
            style = re.match(r"Heading ?(\d?)", (block.style and block.style.name) or "")
            if style or not blocks:  # the first line is the title, whatever its style
                headings[1:] = [block.text]
            blocks.append(f"#{'#' * min(int(style[1] or 1), 5)} {text}" if style else text)
    # Résumés are often laid out in text boxes, which lie outside the flow of paragraphs.
    boxed = word.element.xpath("//w:txbxContent//w:p")
    blocks += dict.fromkeys(filter(None, (_markdown(Paragraph(each, word)) for each in boxed)))
    pictures = [] if blocks else [part.blob for part in word.part.package.image_parts]
    return Document("\n\n".join(blocks), tables, images=pictures)


def _markdown(paragraph: Paragraph) -> str:
    pieces = (
        f"[{piece.text}]({piece.url})" if isinstance(piece, Hyperlink) and piece.url else piece.text
        for piece in paragraph.iter_inner_content()
    )
    return "".join(pieces).strip()


def _table(table: WordTable, headings: tuple[str, ...]) -> Table:
    rows: list[list[str]] = []
    links: Links = {}
    for row in table.rows:
        rows.append([""] * row.grid_cols_before)
        for cell in row.cells:
            targets = [link.url for each in cell.paragraphs for link in each.hyperlinks if link.url]
            if targets:
                links[len(rows) - 1, len(rows[-1])] = tuple(targets)
            rows[-1].append(cell.text.strip())
    return Table(rows, headings, links)
