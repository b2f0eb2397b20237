"""QR login for personal WeChat, by its functions and by the command."""

import asyncio
import json

import pytest

from gateway.channels.base import RetryLater
from gateway.channels.port import channel_state
from gateway.channels.wechat.ilink import login, polling
from gateway.channels.wechat.ilink.accounts import Account
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.people.identity import sessions
from gateway.testing import until
from tests.fakes.ilink import FakeILink
from tests.program import run_jobgate


@pytest.fixture
async def ilink(opened):
    return await opened(FakeILink(configured=False))


@pytest.fixture
async def accounts(ilink, connect, monkeypatch):
    monkeypatch.setattr(polling, "LOOK_SECONDS", 0.05)
    return (await connect(ilink)).gateway.channels["wechat"].accounts


async def test_an_account_is_stored_only_after_the_right_digits(ilink, accounts):
    step = await login.start(accounts)
    assert (await login.poll(accounts, step)).status == "waiting"

    ilink.scan("lin", code="1234")
    assert (await login.poll(accounts, step, "9999")).status == "needs code"
    assert await accounts.all() == {}

    step = await login.poll(accounts, step, " 1234")
    assert (step.status, step.account) == ("done", "lin@im.wechat")
    assert ilink.token_of["lin"] not in repr((step, await accounts.all()))


async def test_the_login_and_the_account_move_to_the_host_that_is_named(ilink, accounts, opened):
    other = await opened(FakeILink(configured=False))
    step = await login.start(accounts)
    host = other.url.removeprefix("http://")
    ilink.set_qr_status({"status": "scaned_but_redirect", "redirect_host": host})
    other.qr_codes = ilink.qr_codes
    other.scan("lin")

    await login.poll(accounts, await login.poll(accounts, step))
    await other.say("lin", "hi")

    assert (await other.answer("lin")).text == "echo hi"


@pytest.mark.parametrize(
    ("given", "status"),
    [("verify_code_blocked", "expired"), ("binded_redirect", "done"), ("unheard of", "waiting")],
)
async def test_other_statuses_store_nothing(ilink, accounts, given, status):
    step = await login.start(accounts)
    ilink.set_qr_status({"status": given})

    assert (await login.poll(accounts, step)).status == status
    assert await accounts.all() == {}


async def test_a_platform_that_fails_gives_a_reason(ilink, accounts):
    ilink.intercept("get_bot_qrcode", 503)

    with pytest.raises(RetryLater, match="HTTP 503"):
        await login.start(accounts)


async def test_the_command_adds_an_account_to_a_running_gateway(ilink, connect, tmp_path):
    bot = await connect(ilink)
    config = {"database": bot.config.database, "channels": [ilink.settings]}
    (tmp_path / "channels.yaml").write_text(json.dumps(config))

    command = asyncio.create_task(run_jobgate("login", "wechat", cwd=tmp_path, stdin="1234\n"))
    await until(lambda: ilink.qr_codes, timeout=60)
    ilink.expire_qr()
    await until(lambda: len(ilink.qr_codes) == 2)
    ilink.scan("lin", code="1234")
    finished = await command
    await ilink.say("lin", "hi")

    assert (await ilink.answer("lin")).text == "echo hi"
    assert (finished.code, finished.err) == (0, "")
    assert "█" in finished.out
    assert "Connected lin@im.wechat." in finished.out
    assert ilink.token_of["lin"] not in finished.out


@pytest.mark.both_databases
async def test_forgetting_drops_the_token_once_the_farewell_has_gone(opened, connect):
    ilink = await opened(FakeILink(configured=False))
    bot = await connect(ilink)
    accounts = bot.gateway.channels["wechat"].accounts
    for user in ("lin", "zhou"):
        await accounts.add(Account(ilink.user_id(user), ilink.url, ilink.bind(user)))
    await ilink.say("lin", "/forget")
    await ilink.answer("lin", "可回复")

    await ilink.say("lin", "确认")
    await ilink.answer("lin", "已删除")

    async def is_gone():
        stored = str([await bot.rows(table) for table in (channel_state, sessions, inbox, outbox)])
        return "ticket-" not in stored and f"'{ilink.token_of['lin']}'" not in stored

    await until(is_gone)
    assert list(await accounts.all()) == [ilink.user_id("zhou")]
