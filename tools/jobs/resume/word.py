"""A résumé's text as a Word document of one column, which any employer's software can read."""

import io
import re
from collections.abc import Iterator

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from tools.jobs.resume.layout import HEADING, PERIOD

_FONT, _CHINESE_FONT = "Calibri", "Microsoft YaHei"
_NAME = re.compile(r"(?:姓 *名[ |:：]+)?([^\W\d]{2,12}(?: [A-Z][a-z]+){0,2})(?:$|[ |·]+(?![:：]))")
_LABEL = re.compile(  # of a table's cell
    r"(?<!\w)(\w{0,4}(?:性别|民族|籍贯|户籍|年月|年龄|面貌|电话|手机|邮箱|院校|学历|专业|意向)) \| "
)
_BULLET = re.compile(r"(?:[•·●▪■◆➢\uf0b7\uf06c] ?|[-*] )+")
_MARKDOWN = re.compile(r"^#+ |\*\*|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_ADDRESS = re.compile(r"<(?:mailto:|(?=https?:))([^\s<>]{1,500})>")
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\((?:mailto:)?([^\s()]{1,500})\)")


def as_word(text: str) -> bytes:
    document = docx.Document()
    _style(document)
    lines, above_sections = list(_lines(text)), True
    if lines and not lines[0][1] and (name := _NAME.match(lines[0][0])):
        document.add_paragraph(name[1], "Title")
        lines[:1] = [(rest, False)] if (rest := lines[0][0][name.end() :]) else []
    for number, (line, is_heading) in enumerate(lines):
        above_sections &= not is_heading
        if is_heading:
            document.add_heading(line, 1)
        elif bullet := _BULLET.match(line):
            document.add_paragraph(line[bullet.end() :], "List Bullet")
        elif above_sections and number < 6 and len(line) < 80:
            document.add_paragraph(_LABEL.sub(r"\1：", line), "Subtitle")
        else:
            is_entry = PERIOD.search(line) and len(line) < 100
            document.add_paragraph(line, "Heading 2" if is_entry else None)
    document.core_properties.author = document.core_properties.comments = ""
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is a heading. A heading that a table repeats is given once."""
    last = ""
    for written in text.splitlines():
        line = _MARKDOWN.sub("", _ADDRESS.sub(r"\1", _LINK.sub(_spelled_out, written))).strip()
        if heading := HEADING.match(line):
            name, line = heading[0].strip("【】[]:：|■●◆ "), line[heading.end() :].strip()
            if name != last:
                yield (last := name), True
        if line:
            yield line, False


def _spelled_out(link: re.Match[str]) -> str:
    return link[2] if link[1] in link[2] else f"{link[1]} {link[2]}"


def _style(document: Document) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    sizes_and_space_above = {
        "Normal": (10.5, 0),
        "List Bullet": (10.5, 0),
        "Title": (20, 0),
        "Subtitle": (10, 0),
        "Heading 1": (12.5, 10),
        "Heading 2": (10.5, 4),
    }
    for name, (size, above) in sizes_and_space_above.items():
        style = document.styles[name]
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr | w:rPr/w:spacing"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.italic = _FONT, Pt(size), False
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.element.rPr.rFonts.set(qn("w:eastAsia"), _CHINESE_FONT)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(above), Pt(2), 1
        if name in ("Title", "Subtitle"):
            spacing.alignment = WD_ALIGN_PARAGRAPH.CENTER
    rule = f'<w:pBdr {nsdecls("w")}><w:bottom w:val="single" w:sz="6" w:color="808080"/></w:pBdr>'
    document.styles["Heading 1"].element.pPr.find(qn("w:spacing")).addprevious(parse_xml(rule))
