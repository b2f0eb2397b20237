import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes.site import SiteGuard
from tools.errors import ToolError
from tools.web.guard import Guard
from tools.web.parts import pieces
from tools.web.toolset import fetch_page, fetch_table

PROSE = '<h1>校招</h1><p>欢迎<a href="/apply#/7">投递</a></p>'
TABLE = "<table><tr><th>公司</th><th>岗位</th></tr><tr><td>星澜</td><td>后端</td></tr></table>"


@pytest.fixture
def ctx(context):
    context.services[Guard] = SiteGuard()
    return context()


async def test_a_page_is_markdown_with_whole_links(ctx, site):
    url = site.serve("/", PROSE, "jobs.test")

    assert f"[投递]({url}apply#/7)" in (await fetch_page(ctx, url)).content.text


async def test_fetch_table_gives_the_tables_or_else_the_text(ctx, site):
    tables = await fetch_table(ctx, site.serve("/a", PROSE + TABLE, "jobs.test"))
    text = await fetch_table(ctx, site.serve("/b", PROSE, "jobs.test"))

    assert "| 星澜 | 后端 |" in tables.content.text and "欢迎" not in tables.content.text
    assert "欢迎" in text.content.text


async def test_a_long_page_comes_in_parts_from_one_download(ctx, site):
    url = site.serve("/", "<p>很长的一段话。</p>" * 1000 + "<p>结尾</p>", "jobs.test")

    assert (await fetch_page(ctx, url)).content.parts == 2
    assert "结尾" in (await fetch_page(ctx, url, part=2)).content.text
    with pytest.raises(ToolError, match="只有 2 部分"):
        await fetch_page(ctx, url, part=3)
    assert site.hits("/") == 1


async def test_a_page_is_read_in_its_readers_own_share_of_the_workers(ctx, site, monkeypatch):
    charged = []

    async def in_fair_turn(work, user, size):
        charged.append(user)
        return await work()

    monkeypatch.setattr("tools.documents.worker_process.in_fair_turn", in_fair_turn)

    await fetch_page(ctx, site.serve("/", PROSE * 1000, "jobs.test"))

    assert charged == [ctx.user.id]


@given(st.text("a#\n。 "), st.integers(1, 20))
def test_pieces_are_bounded_and_add_up_to_the_text(text, size):
    found = pieces(text, size)

    assert "".join(found) == text
    assert max(map(len, found)) <= size
