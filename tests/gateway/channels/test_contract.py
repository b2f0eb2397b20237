"""What every channel must do, against its platform's stand-in over real sockets."""

import asyncio
import json
import socket
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from gateway.testing import until
from gateway.testing.contract import ChannelContract
from tests.fakes.platform import PLATFORMS, platform_type
from tests.fakes.proxy import FakeProxy
from tests.program import start_jobgate


class TestFeishu(ChannelContract):
    stand_in = platform_type("feishu")


class TestFeishuWebhook(ChannelContract):
    stand_in = platform_type("feishu_webhook")


class TestDingTalk(ChannelContract):
    stand_in = platform_type("dingtalk")


class TestPersonalWeChat(ChannelContract):
    stand_in = platform_type("wechat")


class TestWeCom(ChannelContract):
    stand_in = platform_type("wecom")


class TestOfficialAccount(ChannelContract):
    stand_in = platform_type("wechat_mp")

    @pytest.fixture
    def by_sending(self, no_passive_replies):
        pass


@pytest.mark.usefixtures("no_passive_replies")
async def test_every_channel_goes_through_the_proxy(opened, connect, monkeypatch):
    proxy = await opened(FakeProxy())
    platforms = [await opened(platform_type(name)(name)) for name in PLATFORMS]
    proxy.ports = {platform.port for platform in platforms}
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    await connect(*platforms, models={})

    for platform in platforms:
        await platform.say("lin", "/current")
        await platform.answer("lin")

    assert set(proxy.asked) == {f"127.0.0.1:{port}" for port in proxy.ports}


@asynccontextmanager
async def killed_afterwards(folder):
    process = await start_jobgate("serve", cwd=folder)
    try:
        yield
    finally:
        process.kill()
        await process.wait()


async def test_a_kill_before_or_after_the_acknowledgement_loses_nothing(opened, model, tmp_path):
    """One process has all the channels, since starting it is the slow part."""
    platforms = [await opened(platform_type(name)(name)) for name in PLATFORMS]
    retrying = [platform for platform in platforms if platform.acknowledges]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    config = {
        "server": {"port": port},
        "models": {"chat": model.settings},
        "agents": ["gateway.testing.contract.clerk:clerk"],
        "channels": [platform.settings for platform in platforms],
    }
    (tmp_path / "channels.yaml").write_text(json.dumps(config))
    for platform in platforms:
        platform.gateway_url = f"http://127.0.0.1:{port}"
    echo, model.default = model.default, lambda _: asyncio.Event().wait()

    async with killed_afterwards(tmp_path):
        stored = [await platform.say("lin", "stored") for platform in platforms]
        await until(lambda: len(model.requests) == len(platforms), timeout=60)
        await until(lambda: all(sent.acked for sent in stored))
        lock = sqlite3.connect(tmp_path / "data/jobgate.db", timeout=20)
        lock.execute("BEGIN IMMEDIATE")
        unstored = [await platform.say("zhou", "unstored") for platform in retrying]
        await until(lambda: all(sent.deliveries for sent in unstored))
        with pytest.raises(TimeoutError):
            await until(lambda: any(sent.acked for sent in unstored), timeout=0.5)
    with closing(lock):
        model.default = echo
    async with killed_afterwards(tmp_path):
        await until(lambda: all(sent.acked for sent in unstored), timeout=60)
        await asyncio.gather(*(platform.answer("lin") for platform in platforms))
        await asyncio.gather(*(platform.answer("zhou") for platform in retrying))

    assert [platform.texts("lin") for platform in platforms] == [["echo stored"]] * len(platforms)
    assert [platform.texts("zhou") for platform in retrying] == [["echo unstored"]] * len(retrying)
