import asyncio

import pytest

from agents import Agent
from gateway.testing.model import says
from tests.gateway.shop import Shop
from tests.support import until


@pytest.fixture
async def plain_bot(make_bot):
    """One agent with no tools, whose model echoes."""
    return await make_bot(agents=[Agent("echo")])


@pytest.fixture
def gate(model):
    """The model echoes, but keeps each question that starts with 慢 until the gate is opened."""

    class Gate(asyncio.Event):
        async def reached(self, times=1):
            await until(lambda: sum(r.question.startswith("慢") for r in model.requests) >= times)

    gate = Gate()

    async def answer(request):
        if request.question.startswith("慢"):
            await gate.wait()
        return says(f"echo {request.question}")

    model.default = answer
    return gate


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr("gateway.engine.dispatcher.GRACE_SECONDS", 0.05)


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
async def shop_bot(make_bot, shop):
    return await make_bot(agents=[shop.agent()])
