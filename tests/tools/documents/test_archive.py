import pytest

from tests.tools.documents.test_read import saved, workbook, zipped
from tools.documents import limits
from tools.documents.document import Unreadable
from tools.documents.read import parse

BOOK = saved(workbook(["公司", "岗位"], ["星澜科技", "后端"]))
CSV = "公司,岗位\n云杉网络,测试\n".encode("gbk")


def test_the_files_of_an_archive_are_one_document_that_names_what_it_left_out():
    litter = {"__MACOSX/._甲.xlsx": b"\0", "附件/~$甲.xlsx": b"\0", ".DS_Store": b"\0"}
    files = {"附件/甲.xlsx": BOOK, "乙.csv": CSV, "更多.zip": zipped(a=CSV), "图.bin": bytes(9)}

    document = parse(zipped(**files, **litter), "职位表.zip")

    assert [(table.file, table.headings[0], table.rows[1][0]) for table in document.tables] == [
        ("附件/甲.xlsx", "甲", "星澜科技"),
        ("乙.csv", "乙", "云杉网络"),
    ]
    assert [each.split("“")[1][:2] for each in document.skipped] == ["更多", "图."]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_names_are_read_in_an_encoding_that_the_archive_does_not_state(encoding):
    name = "中央党群机关职位表.xlsx".encode(encoding)
    stand_in = "x" * len(name)

    (table,) = parse(zipped(**{stand_in: BOOK}).replace(stand_in.encode(), name)).tables

    assert table.file == "中央党群机关职位表.xlsx"


def test_a_damaged_file_refuses_the_archive_and_is_named():
    with pytest.raises(Unreadable, match=r"“b\.xlsx”.*损坏"):
        parse(zipped(**{"a.xlsx": BOOK, "b.xlsx": BOOK[:200]}))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_FILES", 2, "2 个文件"),
        ("MAX_ROWS", 5, "5 行"),
        ("MAX_UNPACKED_BYTES", 30_000, "解压后"),
    ],
)
def test_the_files_count_together_against_a_limit(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    assert parse(zipped(a=BOOK)).tables

    with pytest.raises(Unreadable, match=cause):
        parse(zipped(a=BOOK, b=BOOK, c=BOOK))
