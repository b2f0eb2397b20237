"""Making a Feishu app by QR code."""

import base64
import gzip
import json

import aiohttp
import pytest
from dotenv import dotenv_values
from yarl import URL

from gateway.channels.base import RetryLater
from gateway.channels.feishu.settings import FEISHU_URL, LARK_URL
from gateway.setup import feishu_login
from tests.fakes.feishu import FakeFeishu
from tests.program import run_jobgate

PENDING = {"error": "authorization_pending"}


@pytest.fixture
async def http(opened):
    return await opened(aiohttp.ClientSession())


@pytest.mark.parametrize(
    ("error", "status", "slower"),
    [
        ("authorization_pending", "waiting", 0),
        ("slow_down", "waiting", 5),
        ("access_denied", "denied", 0),
        ("expired_token", "expired", 0),
    ],
)
async def test_a_poll_says_how_it_stands(http, feishu, error, status, slower):
    feishu.registration = [{"error": error}]
    begun = await feishu_login.start(http, feishu.url)

    step = await feishu_login.poll(http, begun)

    assert (step.status, step.interval) == (status, begun.interval + slower)


async def test_the_code_asks_for_the_callback_of_buttons(http, feishu):
    addons = URL((await feishu_login.start(http, feishu.url)).url).query["addons"]

    asked = json.loads(gzip.decompress(base64.urlsafe_b64decode(addons + "==")))
    assert asked == {"callbacks": {"items": ["card.action.trigger"]}}


async def test_a_fault_of_the_platform_may_be_tried_again(http, feishu):
    begun = await feishu_login.start(http, feishu.url)
    feishu.intercept("registration", 502)

    with pytest.raises(RetryLater):
        await feishu_login.poll(http, begun)


async def test_a_user_of_lark_finishes_at_larks_host(http, feishu, opened, monkeypatch):
    lark = await opened(FakeFeishu("lark"))
    monkeypatch.setattr(feishu_login, "_ACCOUNTS_OF", {FEISHU_URL: feishu.url, LARK_URL: lark.url})
    feishu.registration = [{"user_info": {"tenant_brand": "lark"}}]
    lark.scan("lin", "lark")

    step = await feishu_login.poll(
        http, await feishu_login.poll(http, await feishu_login.start(http))
    )

    assert (step.status, step.app_id, step.base_url) == ("done", "cli_lark", LARK_URL)
    assert "secret-of" not in repr(step)


def configure(folder, feishu, app_id, app_secret):
    entry = (
        f'type: feishu, base_url: "{feishu.url}", app_id: "{app_id}", app_secret: "{app_secret}"'
    )
    (folder / "channels.yaml").write_text(f"channels: [{{{entry}}}]")


async def test_the_command_saves_the_credentials_and_keeps_the_rest(feishu, tmp_path):
    configure(tmp_path, feishu, "${FEISHU_APP_ID}", "${FEISHU_APP_SECRET}")
    (tmp_path / ".env").write_text("OTHER=1")
    feishu.scan("lin")
    feishu.registration.insert(0, PENDING)

    ran = await run_jobgate("login", "feishu", cwd=tmp_path)

    saved = {"OTHER": "1", "FEISHU_APP_ID": "cli_feishu", "FEISHU_APP_SECRET": "secret-of-feishu"}
    assert (ran.code, dotenv_values(tmp_path / ".env")) == (0, saved)
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600
    assert f"{feishu.url}/scan" in ran.out
    assert '"feishu:ou_lin"' in ran.out
    assert "channels:" not in ran.out
    assert "secret-of" not in ran.out + ran.err


async def test_the_command_asks_before_it_replaces_an_app_and_says_what_to_add(feishu, tmp_path):
    configure(tmp_path, feishu, "cli_other", "other")
    (tmp_path / ".env").write_text("FEISHU_APP_ID=cli_old\n")
    feishu.scan("lin")

    declined = await run_jobgate("login", "feishu", cwd=tmp_path, stdin="n\n")
    assert (declined.code, feishu.calls) == (1, {})
    agreed = await run_jobgate("login", "feishu", cwd=tmp_path, stdin="y\n")

    assert "app_id: ${FEISHU_APP_ID}" in agreed.out
