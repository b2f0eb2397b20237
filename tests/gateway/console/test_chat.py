import asyncio
from functools import partial

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from agents import Agent
from gateway.console import chat
from gateway.console.chat_channel import submit
from gateway.console.rendering import markdown
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.testing import until
from gateway.testing.contract.clerk import clerk
from gateway.testing.model import calls, delta, says
from tests.console import MARKUP, browsing
from tools import ToolContext, tool
from tools.store.files import MAX_FILE_BYTES, Files, files


@tool
async def shout(ctx: ToolContext) -> str:
    """Send the attached file back in capitals."""
    _, content = await ctx.mine(Files).open(ctx.message.attachments[0].id)
    ctx.chat.attach(await ctx.mine(Files).save("大写.txt", content.upper()))
    return MARKUP


@pytest.fixture
async def bot(make_bot):
    return await make_bot(agents=[Agent(name="clerk", tools=[shout])])


async def test_chatting_in_a_browser(chromium, bot, model):
    from playwright.async_api import expect

    go_on = asyncio.Event()
    answer = f"\n\n{MARKUP} [bad](javascript:alert(1)) ![p](http://jobs.test/p.png)"
    model.script(
        calls("shout"),
        [delta(content="**First** half"), go_on.wait, delta("stop", content=answer)],
        [delta(content="On and on"), asyncio.Event().wait],
    )
    expect.set_options(timeout=30_000)
    async with browsing(bot) as page:
        upload = {"name": "简历.txt", "mimeType": "text/plain", "buffer": b"hello"}
        await page.get_by_label("Attach files").set_input_files(upload)
        await page.get_by_role("textbox").fill(MARKUP)
        await page.keyboard.press("Enter")
        await expect(page.locator(".draft strong")).to_have_text("First")

        await page.reload()
        await expect(page.locator(".draft")).to_contain_text("First half")
        await page.get_by_text("clerk · shout").click()
        go_on.set()
        await expect(page.locator(".said").first).to_contain_text("<script>window.hit=1</script>")
        await expect(page.get_by_text("Ran shout")).to_be_visible()
        await expect(page.locator(".asked p")).to_have_text(MARKUP)
        await expect(page.locator("#conversation :is(img, script, [href^=java])")).to_have_count(0)

        async with page.expect_download() as started:
            await page.get_by_role("link", name="大写.txt").click()
        assert (await (await started.value).path()).read_bytes() == b"HELLO"

        await page.get_by_role("textbox").fill("more")
        await page.get_by_role("button", name="Send").click()
        await expect(page.locator(".draft")).to_contain_text("On and on")
        await page.get_by_role("button", name="Stop").click()
        await expect(page.locator(".said").last).to_contain_text("已停止")
        await expect(page.locator(".said", has_text="On and on")).to_contain_text("（已停止）")
        await expect(page.get_by_role("button", name="Stop")).to_be_hidden()
        assert await page.evaluate("window.hit") is None


async def test_the_chat_on_a_phone(chromium, make_bot, model, monkeypatch):
    from playwright.async_api import expect

    monkeypatch.setattr(chat, "TURNS_SHOWN", 2)
    bot = await make_bot(agents=[clerk])
    port = bot.gateway.channels["web"].port
    for number in range(5):
        await submit(port, str(number), f"old {number}", [])
    await bot.idle()
    row = "| 星澜科技有限公司 | 后端开发工程师 | 上海 | 15-25K | https://jobs.example/a/long |"
    endless = [
        step for _ in range(900) for step in (delta(content="字"), partial(asyncio.sleep, 0.03))
    ]
    model.script(says(f"|公司|岗位|城市|薪资|链接|\n|-|-|-|-|-|\n{row}"), endless)
    expect.set_options(timeout=30_000)

    async with browsing(bot, viewport={"width": 360, "height": 700}) as page:

        async def say(text):
            await page.get_by_role("textbox").fill(text)
            await page.keyboard.press("Enter")
            await expect(page.get_by_role("textbox")).to_be_empty()

        await page.get_by_role("textbox").fill("还没写完")
        await page.reload()
        await expect(page.get_by_role("textbox")).to_have_value("还没写完")
        for shown in (4, 5):
            await page.get_by_text("Earlier messages").click()
            await expect(page.locator(".asked")).to_have_count(shown)
        await expect(page.locator(".asked")).to_have_text([f"old {n}" for n in range(5)])
        await expect(page.get_by_text("Earlier messages")).to_have_count(0)

        await say("/shred a")
        await page.get_by_role("button", name="确认").click()
        await expect(page.locator(".said").last).to_have_text("shredded a")
        await expect(page.locator(".asked").last).to_have_text("确认")

        await say("table")
        table = await page.locator("table").bounding_box()
        assert 0 <= table["x"] < table["x"] + table["width"] <= 360

        await say("go on")
        await expect(page.locator(".draft")).to_contain_text("字字")
        targets = await page.locator("button, summary, .button, .bar a").filter(visible=True).all()
        assert min([(await each.bounding_box())["height"] for each in targets]) >= 44
        await page.get_by_role("button", name="Stop").click(delay=400)
        await expect(page.locator(".said", has_text="字字")).to_contain_text("（已停止）")
        await expect(page.locator(".asked")).to_have_count(10)


async def test_a_token_can_be_read_in_the_chat_for_a_while(bot, operator):
    await operator.post("/chat", text="/token")
    await bot.idle()
    assert "Bearer" in (await operator.get("/chat")).text

    await bot.advance(minutes=11)
    await bot.restart()

    await until(lambda: bot.rows(outbox, outbox.c.text == ""))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**注意：**薪资", "<strong>注意：</strong>薪资"),
        ("见**《手册》**第3页", "见<strong>《手册》</strong>第3页"),
        ("**[官网](https://a.test)**招人", "官网</a></strong>招人"),
        ("`**注意：**薪资`", "<code>**注意：**薪资</code>"),
        ("2 ** 3 ** 4", "2 ** 3 ** 4"),
    ],
)
def test_bold_is_bold_beside_chinese_punctuation(text, html):
    assert html in markdown(text)


async def test_the_web_user_is_an_admin_even_where_others_need_an_invitation(make_bot, visitor):
    bot = await make_bot(access="invite", models={})
    operator = await visitor(bot).log_in()

    await operator.post("/chat", text="/whoami")
    await bot.idle()

    assert "管理员" in (await operator.get("/chat")).texts(".said")[0]


async def test_a_message_that_is_posted_twice_is_stored_once_with_its_file(bot, operator):
    content = bytes(3 << 20)
    for _ in range(2):
        await operator.post("/chat", id="same", text="看看", files={"../a.bin": content})
    await bot.idle()

    page = await operator.get("/chat")
    assert len(page.select(".asked")) == len(page.select(".said")) == 1
    assert [file.name for file in await bot.rows(files)] == ["a.bin"]
    assert (await operator.get(page.select(".file")[0]["href"])).body == content


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"files": {"a": bytes(MAX_FILE_BYTES + 1)}}, "20 MB"),
        ({"files": {str(n): b"x" for n in range(11)}}, "10 files"),
        ({"text": "x" * 20_001}, "20000 characters"),
    ],
)
async def test_too_much_is_refused_with_the_limit(bot, operator, message, cause):
    page = await operator.post("/chat", **message)

    assert page.status == 413
    assert cause in page.text
    assert await bot.rows(inbox) == []


async def test_the_chat_has_nothing_of_other_users(bot, operator, model):
    model.script(says("她的回答"))
    await bot.user("lin").say("她的问题", files={"hers.txt": b"private"})
    await operator.post("/chat", text="mine")
    (hers,) = await bot.rows(files)

    assert "她的" not in (await operator.get("/chat")).text
    assert (await operator.get(f"/chat/files/{hers.id}")).status == 404


PIECES = ["<", ">", "[a]", "(", ")", "!", "javascript:x", "data:,x", "//a.test", "https://a.test/"]
PIECES += ['"', " onclick=x ", "<b>", "`", "\n", "mailto:a@a.test", ": ", "&#106;", "*"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_markdown_makes_only_plain_tags_and_web_links(text):
    for tag in BeautifulSoup(markdown(text), "html.parser").find_all():
        assert tag.name not in ("img", "b", "script")
        assert tag.attrs.keys() <= {"href", "title", "target", "rel", "class"}
        assert tag.get("href", "https://").startswith(("http://", "https://"))


def test_a_bare_address_is_a_link_without_the_chinese_after_it():
    (link,) = BeautifulSoup(markdown("投递：https://a.test/x?id=1。加油"), "html.parser")("a")

    assert link["href"] == "https://a.test/x?id=1"
