from functools import partial

import pytest

from tests.console import Visitor


@pytest.fixture
def make_bot(make_bot):
    """With the web channel, as `jobgate serve` has it."""
    return partial(make_bot, web_chat=True)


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
