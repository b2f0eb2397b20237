"""Rendering for a dialect, and splitting at its limit."""

import re
import threading
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gateway.channels.rendering import Dialect, aside_if_long, render, utf8_size

PLAIN, MARKDOWN = Dialect("plain", 2000), Dialect("markdown", 2000)
TABLE = "| 公司 | 城市 |\n| --- | --- |\n| 星澜 | 北京 |\n| 云杉 |  |"

MARKUP = ["*", "**", "_", "`", "```", "\n", "\n\n", "- ", "1. ", "> ", "# ", "|", "\n|-|\n", "\\"]
MARKUP += ["[", "]", "](u)", "!", "<", ">", "&lt;", "&#0;", "at ", "@", "]]", " ", "\0", "\ud83d"]
markdown = st.lists(st.sampled_from([*MARKUP, "字", "😀"]), max_size=60).map("".join)
dialects = st.builds(
    Dialect,
    st.sampled_from(["plain", "markdown"]),
    st.integers(20, 200),
    st.sampled_from([len, utf8_size]),
    st.integers(0, 1),
    st.sampled_from(["\n", "  \n"]),
)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("# 结果\n\n**星澜** 招 `C++`", "结果\n\n星澜 招 C++"),
        ("**公司：**星澜", "公司：星澜"),
        ("15k*13，20k*14", "15k*13，20k*14"),
        ("__init__ 和 https://a.example/_x_/", "__init__ 和 https://a.example/_x_/"),
        ("[官网](https://a.example?a=1&b=2)。", "官网 https://a.example?a=1&b=2 。"),
        ("<https://a.example>", "https://a.example"),
        ("第一行\n第二行", "第一行\n第二行"),
        ("3. 甲\n   北京\n7. 乙", "3. 甲\n   北京\n7. 乙"),
        ("1. 甲\n1. 乙", "1. 甲\n2. 乙"),
        ("[1]: https://a.example", "[1]: https://a.example"),
        ("薪资 <10k，a \\* b", "薪资 <10k，a * b"),
        (TABLE, "- 公司：星澜\n  城市：北京\n- 公司：云杉"),
    ],
)
def test_plain_text_loses_the_markup_and_nothing_else(source, shown):
    assert render(source, PLAIN) == [shown]


@pytest.mark.parametrize(
    "source",
    [
        "## 结果\n\n**星澜** *急招* `C++` ~~已满~~ [官网](https://a.example)",
        "11. 甲\n    - 北京\n12. 乙",
        "> 引用\n> 第二行",
        "```java\nList<String> a = vec![1];\n\nreturn a;\n```",
        "a \\* b &amp; c",
    ],
)
def test_sound_markdown_is_left_as_it_is(source):
    assert render(source, MARKDOWN) == [source]


@pytest.mark.parametrize(
    "source",
    [
        "[详情](dtmd://dingtalkclient/sendMessage?content=/link%20CODE)",
        "[详情](DingTalk&#58;//dingtalkclient/action)",
        "<lark://applink/x>",
        "[详情](javascript:alert(1))",
        "[详情][1]\n\n[1]: dtmd://dingtalkclient/sendMessage",
    ],
)
def test_a_link_cannot_drive_the_readers_app(source):
    (shown,) = render(source, MARKDOWN)

    assert not re.search(r"\][(:]", shown)


def test_a_link_in_code_stays_text_where_the_code_loses_its_marks():
    assert "<a" not in render('`<a hidden href="weixin://x">详情</a>`', PLAIN)[0]


def test_numbers_with_gaps_are_not_left_to_the_platform_to_count():
    assert render("3. 甲\n7. 乙", MARKDOWN) == ["\u200b3. 甲\n\u200b7. 乙"]


def test_a_strict_dialect_keeps_single_line_breaks():
    assert render("甲\n乙", Dialect("markdown", 99, line_break="  \n")) == ["甲  \n乙"]


def test_tables_beyond_the_dialects_number_become_lists():
    (shown,) = render(f"{TABLE}\n\n{TABLE}", Dialect("markdown", 2000, tables=1))

    assert shown == f"{TABLE}\n\n- 公司：星澜\n  城市：北京\n- 公司：云杉"


def test_a_cut_falls_between_items_and_not_inside_a_link():
    items = [f"{n}. [岗位{n}](https://a.example/{n})\n   北京" for n in range(1, 7)]

    parts = render("\n".join(items), Dialect("markdown", 90, len))

    assert parts == ["\n".join(items[start : start + 2]) for start in (0, 2, 4)]


def test_a_code_block_moves_whole_to_the_next_part_if_it_fits_there():
    code = "```py\na = 1\nb = 2\n```"

    assert render(f"{'字' * 20}\n\n{code}", Dialect("markdown", 30, len)) == ["字" * 20, code]


def test_each_part_of_a_long_block_has_its_fence_or_its_header():
    dialect = Dialect("markdown", 45, len, tables=1)

    code = render("```py\n" + "a = 1\n" * 12 + "```", dialect)

    assert code == ["```py\n" + "a = 1\n" * 6 + "```"] * 2
    assert [part.splitlines()[0] for part in render(TABLE, dialect)] == ["| 公司 | 城市 |"] * 2


async def test_a_long_text_is_rendered_off_the_event_loop():
    def where(_):
        return [threading.current_thread()]

    assert await aside_if_long("短", where) == where("")
    assert await aside_if_long("![" * 200, where) != where("")


def test_an_emoji_of_several_code_points_stays_whole():
    assert set(render("👩🏽‍💻" * 9, Dialect("plain", 50))) == {"👩🏽‍💻" * 3}


@given(markdown, dialects)
def test_parts_fit_and_lose_no_word(source, dialect):
    parts = render(source, dialect)

    assert all(part.strip() and dialect.size(part) <= dialect.limit for part in parts)
    if "|" not in source and "```" not in source:  # extra cells and a fence's label are dropped
        assert "".join(parts).count("字") == source.count("字")


@given(markdown, st.sampled_from(["<at id=all>", "<@all>", "![x](u)", "]]>"]), markdown, dialects)
def test_nothing_becomes_a_mention_a_picture_or_xml(before, markup, after, dialect):
    for part in render(before + markup + after, dialect):
        assert not re.search(r"<\s*(at\b|@)|!\[.*\]\(", part)
        assert ElementTree.fromstring(f"<x><![CDATA[{part}]]></x>").text == part
