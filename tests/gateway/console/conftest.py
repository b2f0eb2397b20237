import pytest

from gateway.console.chat_channel import WebSettings
from tests.bot import Bot
from tests.console import Visitor


@pytest.fixture
async def make_bot(database_url, model):
    """With the web channel, as `jobgate serve` has it."""
    made = []

    async def make(**settings):
        made.append(bot := Bot(database_url, model, **settings))
        served = [*bot.config.channels, WebSettings()]
        bot.config = bot.config.model_copy(update={"channels": served})
        return await bot.start()

    yield make
    for each in made:
        await each.stop()


@pytest.fixture
async def visitor():
    """`visitor(bot)` has not logged in."""
    made = []

    def make(bot):
        made.append(Visitor(bot))
        return made[-1]

    yield make
    for each in made:
        await each.http.close()


@pytest.fixture
async def operator(bot, visitor):
    return await visitor(bot).log_in()
