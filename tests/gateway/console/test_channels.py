import asyncio
import json
import time
from dataclasses import asdict

import pytest
from dotenv import dotenv_values

from gateway.channels.health import Health
from gateway.console import health, wechat
from gateway.engine.console_tables import health_reports
from gateway.people.codes import codes
from gateway.setup.config_file import Loaded, load_config
from gateway.testing import until
from tests.console import MARKUP, browsing
from tests.fakes.feishu import FakeFeishu
from tests.fakes.ilink import FakeILink
from tests.fakes.proxy import FakeProxy

SHOW = "Show the QR code"


@pytest.fixture
async def ilink():
    async with FakeILink(configured=False) as fake:
        yield fake


@pytest.fixture
async def bot(ilink, make_bot):
    return await make_bot(channels=[ilink.settings], access="invite")


async def link_for(operator, places):
    page = await operator.post("/channels/wechat/links", uses=places)
    return page.select("#code")[0]["value"].removeprefix(operator.bot.url)


async def poll(visitor, page):
    form = page.select("form#scan")[0]
    return await visitor.post(form["action"], scan=form.select("[name=scan]")[0]["value"])


async def accounts(bot):
    return list(await bot.gateway.channels["wechat"].accounts.all())


async def test_a_student_connects_by_link_in_a_browser(chromium, bot, ilink):
    from playwright.async_api import expect

    expect.set_options(timeout=30_000)
    async with browsing(bot) as page:
        await page.get_by_role("link", name="Channels").click()
        await page.get_by_role("link", name="Accounts and QR login").click()
        await page.get_by_role("button", name="Make a link").click()
        link = await page.locator("#code").input_value()
        await page.get_by_role("button", name="Log out").click()
        await page.get_by_role("link", name="中文").click()

        await page.goto(link)
        await page.get_by_role("button", name="显示二维码").click()
        await expect(page.locator("svg.qr")).to_be_visible()
        await expect(page.locator("nav")).to_have_count(0)
        ilink.scan("lin", code="1234")
        await page.get_by_label("手机上显示的数字").fill("1234")
        await page.get_by_role("button", name="确认").click()
        await expect(page.get_by_role("status")).to_contain_text("连接成功")

    await ilink.say("lin", "/whoami")
    await ilink.answer("lin", containing="身份：用户")


async def test_each_account_shows_its_own_health_and_can_be_removed(bot, operator, ilink):
    for user in ("lin", "zhou"):
        page = await operator.post("/channels/wechat/accounts")
        ilink.scan(user)
        assert "Connected" in (await poll(operator, page)).text
    ilink.kill_token("zhou")

    async def settled():
        page = await operator.get("/channels/wechat/accounts")
        return page.texts("td .badge") == ["Needs a scan", "Working"] and page

    page = await until(settled)
    assert "The last error was at" in page.texts("td.main")[0]
    assert "1 of 2 working" in (await operator.get("/channels")).text
    assert "need attention: wechat" in (await operator.get("/overview")).text
    assert ilink.token_of["lin"] not in page.body.decode()
    await health.report_health(bot.gateway)
    assert len((await bot.rows(health_reports))[0].channels["wechat"]["accounts"]) == 2

    await operator.press(page, "Remove")
    assert await accounts(bot) == [ilink.user_id("lin")]


async def test_a_link_takes_no_more_people_than_it_was_made_for(bot, operator, visitor, ilink):
    link, pages = await link_for(operator, 1), []
    students = [visitor(bot), visitor(bot)]
    for number, student in enumerate(students):
        pages.append(await student.press(await student.get(link), SHOW))
        ilink.scan(f"student{number}")

    ends = await asyncio.gather(*map(poll, students, pages))

    assert sorted(page.status for page in ends) == [200, 404]
    assert len(await accounts(bot)) == 1
    assert "used up" in (await students[0].get(link)).text


async def test_scanning_again_takes_no_second_place(bot, operator, visitor, ilink):
    link, student = await link_for(operator, 2), visitor(bot)
    for _ in range(2):
        page = await student.post(link)
        ilink.scan("lin")
        assert "Connected" in (await poll(student, page)).text

    page = await operator.get("/channels/wechat/accounts")
    assert page.texts("[data-label='Places left']") == ["1"]


@pytest.mark.parametrize("end", ["revoked", "expired", "tried too often"])
async def test_a_dead_link_asks_wechat_for_nothing(bot, operator, visitor, ilink, end):
    link, student = await link_for(operator, 1), visitor(bot)
    if end == "revoked":
        await operator.press(await operator.get("/channels/wechat/accounts"), "Revoke")
    elif end == "expired":
        past = codes.update().filter_by(purpose=wechat.LINK).values(expires_at=time.time())
        await bot.database.write(lambda connection: connection.execute(past))
    else:
        await student.csrf()
        await asyncio.gather(*(student.post(link) for _ in range(wechat.TRIES_PER_PLACE)))
    asked = len(ilink.qr_codes)

    assert (await student.post(link)).status == 404
    assert len(ilink.qr_codes) == asked


async def test_only_the_operator_is_told_why_wechat_is_out_of_reach(bot, operator, visitor, ilink):
    link = await link_for(operator, 1)
    ilink.intercept("get_bot_qrcode", 503, times=2)

    theirs, own = await visitor(bot).post(link), await operator.post("/channels/wechat/accounts")

    assert (theirs.status, own.status) == (502, 502)
    assert ("HTTP 503" in theirs.text, "HTTP 503" in own.text) == (False, True)


async def test_a_link_lets_in_someone_whose_account_was_added_before(bot, operator, visitor, ilink):
    link, warned = await link_for(operator, 1), []
    for scanner, path in ((operator, "/channels/wechat/accounts"), (visitor(bot), link)):
        page = await scanner.post(path)
        ilink.scan("lin")
        warned.append("gives no access" in (await poll(scanner, page)).text)

    await ilink.say("lin", "/whoami")

    assert warned == [True, False]
    assert "身份：用户" in (await ilink.answer("lin")).text


async def test_a_scan_outlasts_a_restart_and_an_expired_one_is_offered_anew(bot, operator, ilink):
    page = await operator.post("/channels/wechat/accounts")
    await bot.restart()
    page = await poll(operator, page)
    assert page.select("svg.qr")

    ilink.expire_qr()
    page = await poll(operator, page)

    assert "expired" in page.text
    assert (await operator.press(page, SHOW)).select("svg.qr")
    assert len(ilink.qr_codes) == 2


async def test_feishus_secret_goes_to_the_env_file_alone(make_bot, visitor, tmp_path):
    async with FakeFeishu() as feishu:
        bot = await make_bot(channels=[feishu.settings])
        bot.gateway.services[Loaded] = Loaded(bot.config, tmp_path / "channels.yaml", [])
        operator = await visitor(bot).log_in()
        page = await poll(operator, await operator.press(await operator.get("/channels"), SHOW))
        feishu.scan("lin")
        page = await poll(operator, page)

    secret = feishu.credentials["app_secret"]
    assert dotenv_values(tmp_path / ".env")["FEISHU_APP_SECRET"] == secret
    assert f"feishu:{feishu.user_id('lin')}" in page.text
    assert secret not in page.body.decode() + repr(await bot.rows(codes))


async def test_a_feishu_channel_that_waits_for_its_credentials_names_where_to_get_them(
    make_bot, visitor, tmp_path, monkeypatch
):
    async with FakeFeishu() as feishu, FakeProxy() as dead_end:
        monkeypatch.setenv("HTTPS_PROXY", dead_end.url)
        unset = {"name": "school", "app_id": "${NO_ID}", "app_secret": "${NO_SECRET}"}
        (path := tmp_path / "channels.yaml").write_text(
            json.dumps({"channels": [feishu.settings | unset]})
        )
        bot = await make_bot()
        bot.gateway.services[Loaded] = load_config(path)
        operator = await visitor(bot).log_in()
        page = await poll(operator, await operator.press(await operator.get("/channels"), SHOW))
        feishu.scan("lin")
        page = await poll(operator, page)

    assert f"school:{feishu.user_id('lin')}" in page.text


@pytest.mark.parametrize(("age", "state"), [(0, "Down, trying again"), (60, "Not running")])
async def test_a_channel_on_another_node_is_shown_as_it_reports(make_bot, visitor, age, state):
    bot = await make_bot()
    operator = await visitor(bot).log_in()
    bot.gateway.channels["test"].port.health.report("standby")
    theirs = {"test": asdict(Health("test", "down", last_error=MARKUP))}
    report = {"node": "other", "at": time.time() - age, "channels": theirs}
    await bot.database.write(lambda connection: connection.execute(health_reports.insert(), report))

    page = await operator.get("/channels")

    assert page.texts("td .badge") == [state]
    assert (MARKUP in page.text) == (age == 0)
    assert ("need attention: test" in (await operator.get("/overview")).text) == (age == 0)
