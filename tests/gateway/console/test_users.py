from gateway.channels.base import Window
from gateway.testing.channel import fake_channel
from tests.console import MARKUP


async def page_of(operator, name):
    listing = await operator.get("/users", user=name)
    (link,) = listing.select("td.main a")
    return await operator.get(link["href"])


async def test_a_role_takes_effect_with_the_next_message(bot, operator):
    lin = bot.user("lin")
    await lin.say("/whoami", sender_name=MARKUP)
    await bot.user("zhou").say("/whoami")

    page = await operator.press(await page_of(operator, "test:lin"), "Make admin")
    assert page.texts("h1")[0].startswith("<img src=x")
    assert "管理员" in (await lin.say("/whoami")).text
    assert "管理员" not in (await bot.user("zhou").say("/whoami")).text

    page = await operator.press(page, "Remove admin")
    assert "管理员" not in (await lin.say("/whoami")).text

    page = await operator.press(page, "Block")
    assert (await lin.say("/whoami")).text == ""

    await operator.press(page, "Unblock")
    assert "test:lin" in (await lin.say("/whoami")).text


async def test_the_operator_cannot_be_blocked(operator):
    await operator.post("/chat", text="/help")
    page = await page_of(operator, "web:operator")

    assert page.select("main button") == []
    assert (await operator.post(page.url.path, blocked=1)).status == 400


async def test_people_are_let_in_by_invitation_or_one_by_one(make_bot, visitor):
    bot = await make_bot(access="invite")
    operator = await visitor(bot).log_in()
    page = await operator.post("/users/invitations", uses=2)
    code = page.select("#code")[0]["value"]

    assert "欢迎" in (await bot.user("lin").say(code)).text
    page = await operator.get("/users/invitations")
    assert page.texts("[data-label='Places left']") == ["1"]
    assert code not in page.body.decode()

    await operator.press(page, "Revoke")
    assert (await bot.user("zhou").say(code)).row.outcome == "refused"

    await operator.press(await page_of(operator, "zhou"), "Let in")
    assert (await bot.user("zhou").say("/help")).row.outcome == "answered"
    assert "1 to 5000" in (await operator.post("/users/invitations", uses=0)).text


async def test_a_users_page_says_what_keeps_messages_from_them(make_bot, visitor):
    narrow = fake_channel(window=Window(sends=2, seconds=3600, reserve=0))
    bot = await make_bot(channels=[narrow], limits={"messages_per_day": 1}, admins=["test:lin"])
    operator = await visitor(bot).log_in()
    await bot.user("lin").say("你好", to="chat")

    page = await page_of(operator, "lin")

    assert "limits.messages_per_day is reached" in page.text
    assert page.texts(".badge")[0] == "Admin"
    assert page.texts(".badge")[1].startswith("Until ")
    assert page.texts("[data-label=Messages]") == ["1"]
