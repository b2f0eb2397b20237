import io
import re

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.documents.document import Document
from tools.documents.read import parse
from tools.knowledge.splitting import MAX_CHARS, passages_of

EXPECTED = [("协议 > 补办", "到 105 室。"), ("协议 > 解约", "先要同意函。"), ("档案", "七月寄出。")]


def cut(content, name="a.txt"):
    content = content.encode() if isinstance(content, str) else content
    return [(each.section, each.text) for each in passages_of(parse(content, name))]


def word():
    document, file = docx.Document(), io.BytesIO()
    for level, heading, text in (
        (1, "协议", ""),
        (2, "补办", "到 105 室。"),
        (2, "解约", "先要同意函。"),
        (1, "档案", "七月寄出。"),
    ):
        document.add_heading(heading, level)
        document.add_paragraph(text)
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# 协议\n## 补办\n到 105 室。\n## 解约\n先要同意函。\n# 档案\n七月寄出。"),
        ("a.md", "协议\n===\n\n补办\n---\n到 105 室。\n\n##解约\n先要同意函。\n#档案\n七月寄出。"),
        (
            "a.html",
            "<h1>协议</h1><h2>补办</h2>到 105 室。<h2>解约</h2>先要同意函。<h1>档案</h1>七月寄出。",
        ),
        (
            "a.txt",
            "一、协议\n（一）补办\n到 105 室。\n（二）解约\n先要同意函。\n二、档案\n七月寄出。",
        ),
        (
            "a.txt",
            "第一章 协议\n1.1 补办\n到 105 室。\n1.2 解约\n先要同意函。\n第二章 档案\n七月寄出。",
        ),
        ("a.docx", word()),
    ],
    ids=["markdown", "underlined", "html", "numbered", "chapters", "word"],
)
def test_a_document_is_cut_at_its_headings_however_they_are_written(name, content):
    unnumbered = [
        (re.sub(r"第.章 |.、|（.）|1\.\d ", "", s), text) for s, text in cut(content, name)
    ]

    assert unnumbered == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "sections"),
    [
        ("a.txt", "补办\n丢了的，到 105 室。\n解约\n先要同意函。", ["补办", "解约"]),
        (
            "a.txt",
            "问：丢了怎么办？\n答：补办。\n问：怎么解约？\n答：申请。",
            ["问：丢了怎么办？", "问：怎么解约？"],
        ),
        ("a.txt", "第一条 协议丢了的，补办。\n第二条 解约的，申请。", ["第一条", "第二条"]),
        ("a.txt", "一、材料\n（一）身份证\n（二）户口本\n都要原件。", ["一、材料"]),
        ("a.md", "# 甲\n```\n# 注释\n```\n# 乙\n好。", ["甲", "乙"]),
        ("a.csv", "常见问题,,\n序号,问题,回答\n1,丢了,补办\n\n2,解约,申请", ["丢了", "解约"]),
        ("a.json", '[{"问题": "丢了", "回答": "补办"}, {"问题": "解约"}]', ["丢了", "解约"]),
    ],
)
def test_other_layouts_give_their_sections(name, content, sections):
    assert [section for section, _ in cut(content, name)] == sections


LINES = [
    "# 甲",
    "## 乙",
    "一、丙",
    "（一）丁",
    "第一条 戊，己。",
    "**庚**",
    "辛壬",
    "",
    "癸，好。" * 300,
]


@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_no_word_is_lost_and_no_passage_is_too_long(lines):
    passages = passages_of(Document("\n".join(lines)))

    kept = "".join(each.section + each.text for each in passages)
    assert set(re.findall(r"\w", "".join(lines))) <= set(kept)
    assert kept.count("癸") == "".join(lines).count("癸")
    assert all(0 < len(each.text) <= MAX_CHARS for each in passages)


def test_each_piece_of_a_long_table_has_its_header():
    header = "| 项目 | 本科 | 硕士 |\n|--|--|--|\n"
    rows = "".join(f"| 第{number}项 | {number} 元 | 免费 |\n" for number in range(120))

    *pieces, (_, after) = cut(f"# 收费\n{header}{rows}\n{'另有规定的除外。' * 100}", "a.md")

    assert len(pieces) > 2 and all(text.startswith(header) for _, text in pieces)
    assert "|" not in after
