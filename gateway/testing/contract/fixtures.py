"""The gateway and the stand-in that each test of the contract gets."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Any, ClassVar, TypeVar

import pytest
import pytest_asyncio

from gateway.testing.bot import Bot
from gateway.testing.contract.clerk import clerk
from gateway.testing.platform import FakePlatform, Sent

Connect = Callable[..., Awaitable[Bot]]
Test = TypeVar("Test")


def needs(*abilities: str) -> Callable[[Test], Test]:
    """Run the test only if the stand-in has these abilities, such as "has_groups"."""

    def marked(test: Test) -> Test:
        vars(test)["abilities"] = abilities
        return test

    return marked


async def ask(platform: FakePlatform, text: str, user: str = "lin", **options: Any) -> Sent:
    sent = await platform.say(user, text, **options)
    await platform.answer(sent.chat, f"echo {text}")
    return sent


@pytest.mark.asyncio
class Fixtures:
    stand_in: ClassVar[type[FakePlatform]]

    def __init_subclass__(cls) -> None:
        for name in dir(cls) if hasattr(cls, "stand_in") else ():
            abilities = getattr(getattr(cls, name), "abilities", ())
            if not all(getattr(cls.stand_in, each) for each in abilities):
                setattr(cls, name, None)

    @pytest_asyncio.fixture
    async def platform(self) -> AsyncIterator[FakePlatform]:
        async with self.stand_in() as started:
            yield started

    @pytest_asyncio.fixture
    async def second(self) -> AsyncIterator[FakePlatform]:
        """Another account on the same platform."""
        async with self.stand_in("second") as started:
            yield started

    @pytest_asyncio.fixture
    async def connect(self, platform: FakePlatform, second: FakePlatform) -> AsyncIterator[Connect]:
        """Starts a gateway. It depends on both stand-ins so that they are closed after it."""

        async def start(*platforms: FakePlatform, **settings: Any) -> Bot:
            channels = [each.settings for each in platforms]
            bot = await stack.enter_async_context(Bot([clerk], channels=channels, **settings))
            for each in platforms:
                each.gateway_url = bot.url
            return bot

        async with AsyncExitStack() as stack:
            yield start

    @pytest_asyncio.fixture
    async def bot(self, platform: FakePlatform, connect: Connect) -> Bot:
        return await connect(platform)

    @pytest.fixture
    def by_sending(self) -> None:
        """Override it if a quick answer would go in a callback's response, and not by `send`."""
