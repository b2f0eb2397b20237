import io
import os
import time
import zipfile
from datetime import date, datetime

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.worksheet.hyperlink import Hyperlink
from PIL import Image

from tools.documents import limits
from tools.documents import worker_process as running
from tools.documents.document import Unreadable
from tools.documents.read import parse, read_document


def saved(thing, *format):
    file = io.BytesIO()
    thing.save(file, *format)
    return file.getvalue()


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def zipped(**parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def pdf(*pages, trailer=""):
    """Each page is a list of rows, drawn as a ruled table whose first cell is a link."""
    link = "<</Subtype/Link/Rect[55 685 90 695]/A<</S/URI/URI(https://a.example/1)>>>>"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for rows in pages:
        drawing = " ".join(
            f"{50 + 100 * x} {680 - 20 * y} 100 20 re S "
            f"BT /F 9 Tf {55 + 100 * x} {686 - 20 * y} Td ({text}) Tj ET"
            for y, row in enumerate(rows)
            for x, text in enumerate(row)
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Annots[{link}]"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def test_a_workbook_gives_values_as_they_are_shown():
    book = workbook(
        [
            100110001001,
            date(2026, 9, 30),
            datetime.fromisoformat("2026-09-30 18:00"),
            9.1,
            9.1,
            " 甲 ",
        ]
    )
    book.active["E1"].number_format = "0.00"
    book.create_sheet("旧版").append(["hidden"])
    book["旧版"].sheet_state = "hidden"
    (table,) = parse(saved(book), "named-wrongly.csv").tables
    assert table.rows == [
        ["100110001001", "2026-09-30", "2026-09-30 18:00:00", "9.1", "9.10", "甲"]
    ]


def test_a_workbook_keeps_merged_cells_and_both_kinds_of_link():
    book = workbook(
        [], [None, "甲", "投递"], [None, None, '=HYPERLINK("https://a.example/2","网申")']
    )
    book.active.merge_cells("B2:B3")
    book.active["C2"].hyperlink = Hyperlink("C2", target="https://a.example/", location="/job/1")
    (table,) = parse(saved(book)).tables
    assert table.rows[1:] == [["", "甲", "投递"], ["", "甲", "网申"]]
    assert table.links == {(1, 2): ("https://a.example/#/job/1",), (2, 2): ("https://a.example/2",)}


def test_a_word_file_gives_its_paragraphs_and_tables_in_order():
    word = docx.Document()
    word.add_heading("2027届招聘")
    table = word.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "甲"
    table.cell(0, 1).text, table.cell(1, 1).text = "后端", "前端"
    word.add_paragraph("欢迎投递")
    document = parse(saved(word))
    assert document.tables[0].rows == [["甲", "后端"], ["甲", "前端"]]
    assert document.tables[0].headings == ("2027届招聘",)
    assert (
        document.text.index("招聘")
        < document.text.index("| 甲 | 前端 |")
        < document.text.index("欢迎")
    )


def test_a_pdf_table_goes_on_over_pages():
    first, second = (
        [["Company", "Role"], ["Acme", "Engineer"]],
        [["Bolt", "Analyst"], ["Cog", "PM"]],
    )
    document = parse(pdf(first, second))
    (table,) = document.tables
    assert table.rows == first + second
    assert table.links[2, 0] == ("https://a.example/1",)
    assert "Acme Engineer" in document.text
    assert not document.images


def test_a_scan_and_a_picture_are_handed_on_as_images():
    picture = Image.new("RGB", (60, 80), "grey")
    (page,) = parse(saved(picture, "PDF")).images
    assert Image.open(io.BytesIO(page)).format == "JPEG"
    assert parse(saved(picture, "PNG")).images == [saved(picture, "PNG")]


def test_a_page_gives_markdown_with_absolute_links_and_tables_with_spans():
    page = """<title>招聘</title><style>p {}</style><script>alert(1)</script>
        <h2>技术</h2><a href="../jobs?id=1">详情</a> <a href="javascript:x()">关闭</a>
        <table><tr><td rowspan=2>甲<td colspan=2>上海<br>北京
        <tr><td>后端<td><!-- x -->前端</table>"""
    document = parse(page.encode("gbk"), "", "https://a.example/list/1")
    assert "[详情](https://a.example/jobs?id=1) 关闭" in document.text
    assert "alert" not in document.text
    assert document.tables[0].rows == [["甲", "上海\n北京", "上海\n北京"], ["甲", "后端", "前端"]]
    assert document.tables[0].headings == ("招聘", "技术")


def test_a_page_or_text_saved_as_xls_is_read_for_what_it_is():
    for content in ("<table><tr><td>公司<td>岗位</table>", "公司\t岗位"):
        assert parse(content.encode(), "export.xls").tables[0].rows == [["公司", "岗位"]]


def test_prose_stays_prose():
    text = '星澜科技招聘\n地点在上海\n他说："欢迎, 投递\n谢谢'
    document = parse(text.encode(), "a.txt")
    assert (document.markdown(), document.tables) == (text, [])


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
REFUSED = {
    "empty.csv": (lambda: b"", "empty", "空"),
    "commas.csv": (lambda: b"\xef\xbb\xbf,,\r\n,,\r\n", "empty", "空"),
    "empty.xlsx": (lambda: saved(Workbook()), "empty", "空"),
    "cut.xlsx": (lambda: saved(workbook(["a"]))[:900], "corrupt", "损坏"),
    "words.xlsx": (lambda: b"not a workbook", "corrupt", "损坏"),
    "cut.pdf": (lambda: b"%PDF-1.4\n1 0 obj", "corrupt", "损坏"),
    "noise.csv": (lambda: bytes(range(255, -1, -1)) * 3 + b"\xff", "corrupt", "损坏"),
    "quote.csv": (lambda: b'a,b\n1,2\n3,"4\n5,6\n', "corrupt", "第 3 行"),
    "cut.json": (lambda: b'[{"a": 1},\n{"a"', "corrupt", "第 2 行"),
    "locked.xlsx": (
        lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
        "encrypted",
        "加密",
    ),
    "locked.pdf": (lambda: pdf([["a"]], trailer=LOCK), "encrypted", "加密"),
    "photos.zip": (lambda: zipped(a=bytes(9)), "unsupported", "没有能读的"),
    "slides.pptx": (lambda: zipped(ppt="1"), "unsupported", "不支持"),
    "deep.json": (lambda: b"[" * 300 + b"]" * 300, "too large", "嵌套"),
    "deeper.json": (lambda: b"[" * 100_000, "too large", "嵌套"),
    "deep.html": (lambda: b"<div>" * 5000 + b"x", "too large", "嵌套"),
    "long.csv": (lambda: b"a,b\n" * (limits.MAX_ROWS + 1), "too large", "行"),
    "long.pdf": (lambda: pdf(*[[]] * (limits.MAX_PAGES + 1)), "too large", "页"),
    "spans.html": (
        lambda: b"<table><tr>" + b"<td rowspan=999 colspan=999>x" * 9 + b"<tr>" * 999,
        "too large",
        "单元格",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name):
    content, cause, words = REFUSED[name]
    with pytest.raises(Unreadable, match=words) as refusal:
        parse(content(), name)
    assert refusal.value.cause == cause


async def test_size_is_limited_both_packed_and_unpacked(monkeypatch):
    with pytest.raises(Unreadable, match="50 MB"):
        await read_document(bytes(limits.MAX_BYTES + 1))
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(Unreadable, match="解压后超过了 1 MB"):
        parse(zipped(xl=bytes(2 << 20)))


def test_a_stray_value_far_away_is_named_and_a_stray_format_is_ignored():
    book = workbook(["a"])
    book.active["ZZ60000"].number_format = "0.0"
    assert parse(saved(book)).tables[0].rows == [["a"]]
    book.active["ZZ60000"] = "b"
    with pytest.raises(Unreadable, match="到 ZZ60000 还有内容"):
        parse(saved(book))


async def test_heavy_work_runs_in_a_process_whose_failures_are_refusals(monkeypatch):
    assert await running.in_worker_process(os.getpid, light=False) != os.getpid()
    assert (await read_document(saved(workbook(["甲"])))).tables[0].rows == [["甲"]]
    with pytest.raises(Unreadable) as refusal:
        await read_document(saved(Workbook()))
    assert refusal.value.cause == "empty"

    vast = workbook(["a"])
    vast.active["XFD1048576"] = "b"
    with pytest.raises(Unreadable, match="太大"):
        await read_document(saved(vast))
    monkeypatch.setattr(running, "MAX_SECONDS", 0.05)
    with pytest.raises(Unreadable, match="时间"):
        await running.in_worker_process(time.sleep, 60, light=False)


WHOLE = [pdf([["a", "b"], ["c", "d"]]), saved(workbook(["a", 1])), b"<table><tr><td>a</table>"]


@given(st.sampled_from(WHOLE), st.integers(0, 5000), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused(whole, at, noise):
    at %= len(whole)
    try:
        document = parse(whole[:at] + noise + whole[at + 4 :])
    except Unreadable as refusal:
        assert str(refusal)
    else:
        assert document.markdown() or document.images
