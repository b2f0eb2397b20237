"""The controller under a model that does anything, with tools that do anything."""

import asyncio
import json
import random
from collections import Counter

import pytest

from agents import Agent, Limits
from agents.controller import Controller, Run
from agents.history import Journal
from gateway.testing.model import calls, calls_together, delta, fails, history_fault, says
from tools import ToolContext, ToolError, TransientError, tool

NAMES = ["read", "read", "scan", "write", "write", "nothing", "", "bad name!", "读" * 99]
ARGUMENTS = [
    {},
    {"n": 1},
    {"n": "1"},
    {"n": 2},
    {"n": 3},
    {"n": "x"},
    "",
    "{",
    "[]",
    '{"n": "\ud800"}',
]


def any_reply(rng):
    def some_calls():
        count = rng.choice([1, 1, 1, 2, 3, 8, 40])
        step = calls_together(*((rng.choice(NAMES), rng.choice(ARGUMENTS)) for _ in range(count)))
        for call in step["message"]["tool_calls"]:
            call["id"] = rng.choice([call["id"], call["id"], "call_0", "", None])
        step["message"]["reasoning_content"] = rng.choice([None, "想"])
        return step | {"finish_reason": rng.choice(["tool_calls"] * 8 + ["stop", "length"])}

    odd = [
        says(""),
        says(" ", "length"),
        says("<think>"),
        says("<tool_call>"),
        says("半", "length"),
    ]
    odd += [fails(500), fails(400), [delta(content="断")], says("答案"), says("答\0案\ud800")]
    return some_calls() if rng.random() < 0.8 else rng.choice(odd)


class Unreliable:
    def __init__(self, rng):
        self.rng, self.runs = rng, []

    async def _act(self, name, n):
        self.runs.append((name, n))
        await asyncio.sleep(0)
        act = self.rng.choice([None] * 5 + [ToolError, TransientError, KeyError, "hang", "much"])
        if act == "hang":
            await asyncio.Event().wait()
        if isinstance(act, type):
            raise act("no")
        return ["长" * 5000] * 50 if act else n

    @tool(idempotent=True)
    async def read(self, n: int = 0) -> object:
        """Read."""
        return await self._act("read", n)

    @tool(idempotent=True)
    async def scan(self, n: int) -> object:
        """Scan."""
        return await self._act("scan", n)

    @tool
    async def write(self, n: int = 0) -> object:
        """Write."""
        return await self._act("write", n)


@pytest.mark.parametrize("seed", range(4))
async def test_a_run_always_ends_within_its_limits_with_a_valid_history(
    seed, make_models, model, context, monkeypatch
):
    monkeypatch.setattr("agents.calls.back_off", lambda _: 0)
    rng, controller, history = random.Random(seed), Controller(make_models(retries=0)), []
    model.default = lambda _: any_reply(rng)
    for _ in range(30):
        limits = Limits(
            steps=rng.randint(1, 10),
            tool_calls=rng.randint(0, 6),
            calls_per_tool=rng.randint(1, 3),
            tool_timeout=0.01,
        )
        tools, journal, asked = Unreliable(rng), Journal.begin("问题"), len(model.requests)
        agent, watcher = (
            Agent("a", tools=[tools], limits=limits),
            rng.choice([None, lambda _: None]),
        )

        answer = await controller.run(Run(agent, context(), journal, history, watcher=watcher))

        assert answer.text.strip() and "<" not in answer.text
        assert len(model.requests) - asked <= limits.steps
        assert len(tools.runs) <= limits.tool_calls
        assert Counter(name for name, _ in tools.runs)["write"] <= limits.calls_per_tool
        assert max(Counter(name for name, _ in set(tools.runs)).values(), default=0) <= (
            limits.calls_per_tool
        )
        for message in journal.messages:
            if message["role"] == "tool":
                assert len(message["content"]) <= 8000
                assert json.loads(message["content"])["success"] in (True, False)
        stored = Journal.model_validate_json(journal.model_dump_json()).messages
        assert history_fault([{"reasoning_content": ""} | message for message in stored]) is None
        history = stored


async def test_200_users_looping_at_once_each_hit_exactly_their_own_limit(make_bot, model):
    ran = Counter()

    @tool(idempotent=True)
    async def search(ctx: ToolContext, page: int) -> str:
        """Search."""
        ran[ctx.user.id] += 1
        return ctx.message.text

    def loops(request):
        if request.tool_names:
            return calls("search", page=len(request.results))
        return says(" ".join(result.get("data", "no") for result in request.results))

    model.default = loops
    bot = await make_bot(agents=[Agent("a", tools=[search])], limits={"tool_timeout": 60})
    people = [bot.user(f"u{number}") for number in range(200)]

    await asyncio.gather(*(person.send(person.address.sender) for person in people))
    await bot.idle()

    assert list(ran.values()) == [3] * 200
    for person in people:
        assert person.texts == [" ".join([person.address.sender] * 3 + ["no", "no"])]
