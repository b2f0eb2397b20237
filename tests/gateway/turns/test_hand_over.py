import json

import pytest

from agents import Agent
from gateway import texts
from gateway.testing.model import calls, calls_together, says
from tests.gateway.crashing import crash, never
from tests.gateway.shop import NOTES
from tests.support import until
from tools import Reply, ToolContext, tool
from tools.store.owned import Owned

BOTH = ("status", {"number": 1}), ("hand_over", {"agent": "notes", "request": "记下周五取件"})


@pytest.fixture
def start(make_bot, model, shop):
    async def start(*others, **settings):
        model.router = lambda _: says("shop")
        return await make_bot(agents=[shop.agent(), *others], **settings)

    return start


def colleagues(request):
    offered = [t["function"] for t in request.get("tools", [])]
    found = [t["parameters"]["properties"]["agent"] for t in offered if t["name"] == "hand_over"]
    return found[0]["enum"] if found else []


async def test_a_message_that_spans_two_agents_gets_one_answer(start, model):
    lin = (await start(NOTES)).user("lin")
    model.script(calls_together(*BOTH), calls("note_down", text="周五取件"))

    turn = await lin.say("查 1，再提醒我")

    assert (turn.text, turn.row.agent) == ("订单 1：已发货\n\n记下了：周五取件", "notes")
    assert model.requests[1].tool_names == ["note_down"]
    assert "记下周五取件" in model.requests[1].question


async def test_a_wrong_route_is_repaired(start, model):
    lin = (await start(NOTES)).user("lin")
    model.script(calls("hand_over", agent="notes", request="回答"), says("我来答"))

    assert (await lin.say("问")).text == "我来答"


async def test_it_resumes_with_the_second_agent_after_a_crash(start, model, no_grace):
    bot = await start(NOTES)
    model.script(calls_together(*BOTH), never, calls("note_down", text="取件"))
    sent = await bot.user("lin").send("问")
    await until(lambda: len(model.requests) == 2)
    await crash(bot)

    assert (await bot.user("lin").turn(sent)).text == "订单 1：已发货\n\n记下了：取件"


async def test_it_reaches_only_agents_that_the_user_may_use(start, model):
    bot = await start(NOTES, Agent("ops", admins_only=True), admins=["test:boss"])
    model.script(calls("hand_over", agent="ops", request="清库"), says("不行"))

    turn = await bot.user("lin").say("问")
    await bot.user("boss").say("问")

    assert (turn.text, turn.row.agent) == ("不行", "shop")
    assert [*map(colleagues, model.requests)] == [["notes"], ["notes"], ["notes", "ops"]]


async def test_a_pinned_agent_does_not_hand_over(start, model):
    await (await start(NOTES)).user("lin").say("问", to="shop")

    assert "hand_over" not in model.requests[0].tool_names


async def test_it_cannot_loop_and_a_turn_has_three_agents_at_most(start, model):
    lin = (await start(*(Agent(name) for name in "abcd"))).user("lin")

    def pass_it_on(request):
        if others := colleagues(request):
            return calls("hand_over", agent=others[0], request="你来")
        return says("只好我来")

    model.default = pass_it_on

    assert (await lin.say("问")).text == "只好我来"
    assert [*map(colleagues, model.requests)] == [[*"abcd"], [*"bcd"], []]


async def test_the_limits_span_the_agents(start, model):
    lin = (await start(NOTES, limits={"tool_calls": 2})).user("lin")
    model.script(calls_together(*BOTH), calls("note_down", text="取件"), says("没记成"))

    assert "记下了" not in (await lin.say("问")).text


async def test_an_agents_own_tool_of_that_name_wins(make_bot, model):
    @tool
    async def hand_over(parcel: str) -> Reply:
        """Give a parcel to the courier."""
        return Reply(f"交付了{parcel}")

    bot = await make_bot(agents=[Agent("own", tools=[hand_over]), NOTES])
    model.router = lambda _: says("own")
    model.script(calls("hand_over", parcel="书"))

    assert (await bot.user("lin").say("问")).text == "交付了书"


async def test_private_data_still_goes_only_to_a_direct_chat(start, model):
    @tool(idempotent=True)
    async def diary(ctx: ToolContext) -> Reply:
        """Read."""
        ctx.mine(Owned)
        return Reply("秘密")

    bot = await start(Agent("private", tools=[diary]))
    steps = calls("hand_over", agent="private", request="读"), calls("diary")
    model.script(*steps, calls("hand_over", agent="private", request="读"), calls("diary"))

    await bot.user("lin", group="g").send("问")
    await bot.idle()

    assert (bot.user("lin", group="g").texts, bot.user("lin").texts) == ([texts.MOVED], ["秘密"])


async def test_the_router_is_shown_what_the_user_saw(start, model):
    lin = (await start(NOTES)).user("lin")
    model.script(calls_together(*BOTH), calls("note_down", text="取件"))
    await lin.say("问")
    await lin.say("鲸鱼睡觉")

    assert json.loads(model.router_requests[-1].question)["earlier"] == [
        {"user": "问"},
        {"assistant": "订单 1：已发货"},
        {"assistant": "记下了：取件"},
    ]
