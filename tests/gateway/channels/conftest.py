from contextlib import AsyncExitStack

import pytest

from gateway.testing.contract.clerk import clerk
from tests.fakes.dingtalk import FakeDingTalk
from tests.fakes.feishu import FakeFeishu


@pytest.fixture
async def opened():
    """`await opened(FakeFeishu())` starts a fake, which outlasts the gateway."""
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


@pytest.fixture
async def feishu(opened):
    return await opened(FakeFeishu())


@pytest.fixture
async def dingtalk(opened):
    return await opened(FakeDingTalk())


@pytest.fixture
def connect(opened, make_bot):
    """`await connect(fake, ...)` starts a gateway on fakes; `channel` adds to their settings."""

    async def start(*platforms, channel=None, **settings):
        channels = [platform.settings | (channel or {}) for platform in platforms]
        bot = await make_bot(**{"agents": [clerk], "channels": channels} | settings)
        for platform in platforms:
            platform.gateway_url = bot.url
        return bot

    return start


@pytest.fixture
def no_passive_replies(monkeypatch):
    """An Official Account sends every answer by its API, as it does the slow ones."""
    for name, seconds in {"WAIT": 0, "AWAITED": 0, "PROBE": 20}.items():
        monkeypatch.setattr(f"gateway.channels.wechat.mp.callback.{name}_SECONDS", seconds)
