"""The operator's students: telling them apart, announcing to them, and answering them."""

import pytest

from agents import Agent
from gateway.channels.base import Undeliverable, Window, WindowClosed
from gateway.people import texts
from gateway.people.identity import sessions, users
from gateway.testing import until
from gateway.testing.channel import fake_channel
from tests.console import MARKUP, browsing
from tests.fakes.feishu import FakeFeishu
from tests.gateway.delivery import fall_silent

LIN, ZHOU = "o9cq80wX7f3a@im.wechat", "o9cq80k2Lp9z@im.wechat"
CHINESE = {"Accept-Language": "zh-CN"}


@pytest.fixture
async def bot(make_bot):
    channels = [
        fake_channel(),
        fake_channel("wx", window=Window(sends=10, seconds=3600, reserve=2)),
    ]
    return await make_bot(agents=[Agent("echo")], channels=channels)


async def labelled(operator, person, **fields):
    return await operator.post(f"/users/{(await person.session()).user_id}/labels", **fields)


@pytest.mark.parametrize("shows_contacts", [True, False])
async def test_feishu_is_asked_once_for_a_name_and_not_after_forgetting(make_bot, shows_contacts):
    async with FakeFeishu() as feishu:
        feishu.names, feishu.shows_contacts = {"ou_7ea520c1": "林晓"}, shows_contacts
        bot = await make_bot(agents=[Agent("echo")], channels=[feishu.settings])
        await feishu.say("7ea520c1", "hi")
        await until(lambda: bot.rows(users, users.c.name == "林晓"))

        await bot.advance(days=2)
        for text, answer in [("/forget", "删除你的"), ("确认", "已删除")]:
            await feishu.say("7ea520c1", text)
            await feishu.answer("7ea520c1", answer)
        await feishu.say("91b3", "a nameless one, who is looked up after her")
        await until(
            lambda: bot.rows(
                sessions, sessions.c.name_asked_at > 0, sessions.c.forgotten_at.is_(None)
            )
        )
        await bot.stop()

    assert feishu.calls["GET /open-apis/contact/v3/users/{id}"] == 2


async def test_an_unknown_name_is_not_said_to_mean_a_lost_message(bot, operator):
    await bot.user(LIN).say("三方协议")

    page = await operator.get("/turns", user="林晓")
    assert "No user has that name" in page.text
    assert "never reached" not in page.text

    await labelled(
        operator, bot.user(LIN), name=" 林晓 ", tags="2027届，＃法学、CS cs", note="已签约"
    )
    await bot.user(LIN).say("again", sender_name="平台昵称")
    for words in ("林晓", "法学", "Cs"):
        assert (await operator.get("/turns", user=words)).texts("td.main") == ["again", "三方协议"]
    listed = await operator.get("/users", user="签约")
    assert listed.texts(".person a") == ["林晓", "2027届", "cs", "法学"]


@pytest.mark.parametrize("fields", [{"name": "名" * 61}, {"note": "x" * 2001}, {"tags": "t" * 31}])
async def test_a_label_that_is_too_long_changes_nothing(bot, operator, fields):
    page = await labelled(operator, bot.user(LIN), **{"name": "林晓"} | fields)

    assert (page.status, await bot.rows(users, users.c.name != "")) == (400, [])


@pytest.mark.both_databases
async def test_an_announcement_is_counted_sent_once_and_can_be_stopped(bot, operator):
    for person in (bot.user(LIN), bot.user(ZHOU), bot.user("away", "wx")):
        await person.say("hi")
    await fall_silent(bot, hours=2, channel="wx")
    bot.wire().faults.append(Undeliverable("no"))

    preview = await operator.post("/users/announcements/preview", text="招聘会")
    assert "Recipients: 3" in preview.text
    assert "Of these, 1 cannot" in preview.text
    assert not any("招聘会" in each.text for each in bot.wire().tried)
    for _ in range(2):
        await operator.press(preview, "Confirm and send")
    await bot.idle()

    page = await operator.get("/users/announcements")
    assert page.texts("td[data-label]") == ["1", "0", "1", "1", "0"]
    assert (
        len((await operator.get(page.select("td[data-label] a")[0]["href"])).select("td.main")) == 2
    )
    assert (await operator.press(page, "Stop")).texts("td[data-label]") == ["1", "0", "0", "1", "1"]
    assert (await bot.user("away", "wx").say("back")).text == bot.user("away", "wx").texts[1]


@pytest.mark.both_databases
async def test_an_answer_is_sent_once_and_only_passed_on_files_can_be_had(bot, operator):
    lin = bot.user(LIN)
    await lin.say("自己的", files={"简历.txt": b"private"})
    await lin.say("/human 这个怎么填", files={"表.txt": b"form"})
    assert "waiting for a person: 1" in (await operator.get("/overview")).text
    page = await operator.get(
        (await operator.get("/users/questions")).select("td.main a")[0]["href"]
    )
    (file,) = page.select(".file")

    assert (await operator.get(file["href"])).body == b"form"
    assert (await operator.get(file["href"][:-1] + "1")).status == 404
    for _ in range(2):
        await operator.post(page.url.path, text="填学号", once="a")
    await bot.idle()
    assert lin.texts[2:] == [texts.ANSWER.format(text="填学号")]
    assert (await operator.get(page.url.path)).texts(".thread .badge") == ["Answered", "Delivered"]


async def test_a_chinese_page_gives_the_cause_in_chinese(bot, operator):
    bot.wire().faults.extend([Undeliverable("iLink refused with -2", cause="recipient")] * 3)
    for _ in range(3):
        turn = await bot.user(LIN).say("hi")
    health = bot.gateway.channels["test"].port.health
    await until(lambda: health.refusals)
    health.report("login needed", "iLink refused with -14")

    for path in (f"/turns/{turn.row.id}", "/turns/undelivered", "/channels"):
        page = await operator.request("GET", path, headers=CHINESE)
        assert "refused" not in page.text
        assert "屏蔽了机器人" in page.text
        assert "错误码 -2" in page.text
    assert "need attention: test" in (await operator.get("/overview")).text


async def test_send_again_is_not_offered_for_a_blocked_user(bot, operator):
    lin = bot.user("away", "wx")
    bot.wire("wx").faults.append(WindowClosed("shut"))
    turn = await lin.say("hi")

    await operator.post(f"/users/{turn.row.user_id}", blocked=1)
    await lin.say("let me in")

    for path in (f"/turns/{turn.row.id}", "/turns/undelivered"):
        assert "Send again" not in (await operator.get(path)).text
    assert lin.texts == []


@pytest.mark.parametrize(
    "pasted", ["邀请码：{}", "邀请码:{}。7 天内有效", "Invitation code {} please", "“{}”"]
)
async def test_a_code_is_made_once_and_taken_as_it_is_pasted(make_bot, visitor, pasted):
    bot = await make_bot(agents=[Agent("echo")], access="invite")
    operator = await visitor(bot).log_in()
    form = await operator.get("/users/invitations")

    made, reloaded = [await operator.press(form, "Make a code") for _ in range(2)]

    assert "made already" in reloaded.text
    assert len((await operator.get("/users/invitations")).select("td.main")) == 1
    code = made.select("#code")[0]["value"]
    assert "欢迎" in (await bot.user(LIN).say(pasted.format(code))).text


async def test_tagging_announcing_and_answering_on_a_phone(chromium, bot):
    from playwright.async_api import expect

    lin, zhou = bot.user(LIN), bot.user(ZHOU)
    await zhou.say("hi")
    await lin.say(f"转人工 {MARKUP}", sender_name="林晓")
    expect.set_options(timeout=30_000)
    async with browsing(bot, viewport={"width": 360, "height": 700}) as page:

        async def press(role, name):
            await page.get_by_role(role, name=name).first.click()
            await page.wait_for_load_state()
            assert await page.evaluate("document.documentElement.scrollWidth") <= 360

        await press("link", "Users")
        await page.locator("tr", has_text="林晓").get_by_role("checkbox").check()
        await page.get_by_label("Tags").fill("法学")
        await press("button", "Add to the ticked")
        await press("link", "Announcements")
        await page.get_by_role("textbox").fill(f"讲座\n{MARKUP}")
        await page.get_by_label("法学 (1)").check()
        for button in ("Preview", "Change it", "Preview", "Confirm and send"):
            await press("button", button)
        await expect(page.locator("[data-label=Delivered]")).to_have_text("1")

        await press("link", "Questions")
        await press("link", "img src")
        await page.get_by_label("Your answer").fill("来办公室")
        await lin.say("还有一句")
        await expect(page.locator(".thread")).to_contain_text("还有一句")
        await press("button", "Send")
        await expect(page.locator(".thread")).to_contain_text("Delivered")
        await press("button", "Hand back")
        assert await page.evaluate("window.hit") is None

    await bot.idle()
    assert (f"讲座\n{MARKUP}" in lin.texts[1], lin.texts[-1], len(zhou.texts)) == (
        True,
        texts.CLOSED,
        1,
    )
