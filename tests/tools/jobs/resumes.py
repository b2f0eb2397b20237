"""Invented résumés, as text, as a PDF and as a Word table."""

import io
from datetime import datetime

import docx

from tests.tools.jobs.postings import ZONE

YEAR = datetime.now(ZONE).year + 1
RESUME = f"""\
林小满 13800000000 lin@example.com
求职意向：后端开发 期望城市：上海
教育背景
{YEAR - 4}.09-{YEAR}.06 江城大学 计算机科学与技术 本科
实习经历
2025.07-2025.09 云帆科技 后端实习生
用 Go 编写对账脚本，耗时降低 60%
项目经历
校园二手交易平台
参与订单模块开发，使用 Spring Boot 和 MySQL，服务 3000 名学生
用 Redis 缓存商品列表，响应时间从 800ms 降到 120ms
专业技能
熟悉 Java、Linux，CET-6
"""
ENGLISH = """\
Qing Zhou | zhou@example.com
EDUCATION
River City University, Sep 2023 - Jun 2027
B.A. in Accounting
WORK EXPERIENCE
Audit intern, Jul 2025 - Sep 2025
Reconciled 40 bank accounts in Excel
SKILLS
Excel, JavaScript, CET-6
"""


def as_word_table(*rows):
    """The last cell of a short row is merged to the table's edge."""
    document = docx.Document()
    table = document.add_table(0, max(map(len, rows)))
    for row in rows:
        cells = table.add_row().cells
        cells[len(row) - 1].merge(cells[-1])
        for cell, text in zip(cells, row, strict=False):
            cell.text = text
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_pdf(text):
    lines = " ".join(f"<{line.encode('utf-16-be').hex()}> Tj T*" for line in text.splitlines())
    drawing = f"BT /F 8 Tf 16 TL 20 760 Td {lines} ET"
    glyphs = (
        "<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>"
        "/FontDescriptor<</FontBBox[0 0 1000 1000]>>>>"
    )
    font = f"<</Type/Font/Subtype/Type0/Encoding/UniGB-UCS2-H/DescendantFonts[{glyphs}]>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        f"/Resources<</Font<</F {font}>>>>>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()
