import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents import Agent, router
from agents.models.client import Models
from agents.models.settings import ModelsSettings
from agents.router import Router
from gateway.testing.model import fails, says

ORDERS = Agent("orders", "订单查询", ["我的订单到哪了"])
WEATHER = Agent("weather", "天气预报", ["明天会下雨吗", "今天天气怎么样"])
PAYROLL = Agent("payroll", "工资单", ["导出全员工资单"])
EVERYONE = [ORDERS, WEATHER, PAYROLL]
PUBLIC = [ORDERS, WEATHER]
UNCLEAR = "鲸鱼睡觉"

OFFLINE = Router(EVERYONE, Models())


@pytest.fixture
async def online(model):
    models = Models(ModelsSettings(chat=model.settings))
    yield Router(EVERYONE, models)
    await models.close()


async def decided(by_router, text, previous=None, allowed=PUBLIC):
    route = await by_router.route(text, allowed, previous, [])
    return route.agent.name, route.by


async def test_a_clear_message_costs_no_call(online, model):
    assert await decided(online, "订单到哪了") == ("orders", "local")
    assert model.requests == []


async def test_a_single_agent_costs_no_call(online, model):
    assert await decided(online, UNCLEAR, allowed=[WEATHER]) == ("weather", "local")
    assert model.requests == []


async def test_a_change_of_topic_is_followed():
    assert await decided(OFFLINE, "明天下雨吗", "orders") == ("weather", "local")


async def test_of_two_subjects_the_later_one_counts_more():
    agents = [Agent("a", examples=["甲乙丙丁戊己"]), Agent("b", examples=["子丑寅卯辰巳"])]
    even = Router(agents, Models())

    assert (await decided(even, "甲乙丙丁戊己，子丑寅卯辰巳", allowed=agents))[0] == "b"
    assert (await decided(even, "子丑寅卯辰巳，甲乙丙丁戊己", allowed=agents))[0] == "a"


@pytest.mark.parametrize("previous", ["orders", "weather"])
@pytest.mark.parametrize("text", ["好的", "那第二个呢？", "2", "👌", "Yes, please", "还有吗"])
async def test_a_short_follow_up_stays_put(text, previous):
    assert await decided(OFFLINE, text, previous) == (previous, "local")


@pytest.mark.parametrize("previous", ["orders", "weather"])
async def test_an_unknown_subject_stays_put_only_as_a_guess(previous):
    assert await decided(OFFLINE, UNCLEAR, previous) == (previous, "fallback")


async def test_a_purpose_is_enough_to_guess_by():
    agents = [Agent("billing", "Invoices and refunds"), Agent("desk", "Passwords, laptops")]
    english = Router(agents, Models())

    assert (await decided(english, "My LAPTOP is broken", allowed=agents))[0] == "desk"
    assert (await decided(english, "resend last invoice", allowed=agents))[0] == "billing"


async def test_two_examples_hold_their_own_against_hundreds():
    agents = [Agent("orders", examples=[f"{chr(0x4E00 + n)}的订单" for n in range(500)]), WEATHER]

    assert await decided(Router(agents, Models()), "天气怎么样", None, agents) == (
        "weather",
        "local",
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[图片]", "photos"),
        ("[文件] 新建.pdf", "papers"),
        ("HTTP://other.example/a?b=1", "links"),
    ],
)
async def test_attachments_and_links_count_whatever_they_are_called(text, expected):
    agents = [
        Agent("photos", examples=["[图片] 修一下"]),
        Agent("papers", examples=["[文件] 合同.pdf"]),
        Agent("links", examples=["https://example.com/"]),
    ]
    assert (await decided(Router(agents, Models()), text, allowed=agents))[0] == expected


@pytest.mark.parametrize("noise", ["8841", "#12", "a81f-03c2-77b1", "🎉🎉", "u7_m19", "！！！"])
async def test_trailing_noise_changes_nothing(noise):
    plain = await OFFLINE.route("天气怎么样", PUBLIC, None, [])

    assert await OFFLINE.route(f"天气怎么样 {noise}", PUBLIC, None, []) == plain


async def test_a_request_after_a_long_paste_is_heard():
    assert (await decided(OFFLINE, "鲸" * 100_000 + "\n今天天气怎么样"))[0] == "weather"


@pytest.mark.parametrize(
    "answer",
    [
        "weather",
        '"weather"',
        " Weather。\n",
        "选weather",
        "This one is for **weather**.",
        '{"agent": "weather"}',
        '```json\n{"previous": "orders", "name": "weather"}\n```',
        "weather\n\n理由：这与 orders 无关。",
        "上一条归 orders，但话题变了。\n`weather`",
        "<think>orders？不对。</think>weather",
    ],
)
async def test_the_model_settles_an_unclear_message(online, model, answer):
    model.script(says(answer))

    assert await decided(online, UNCLEAR, "orders") == ("weather", "model")


async def test_a_model_that_thinks_first_has_room_to_answer(online, model):
    def thinks(request):
        if request["max_tokens"] < 200:
            return says("", "length", reasoning_content="想")
        return says("weather", reasoning_content="想" * 190)

    model.script(thinks)

    assert await decided(online, UNCLEAR, "orders") == ("weather", "model")


@pytest.mark.parametrize(
    "step",
    [
        *map(says, ["不知道", "orders or weather", "orders\nweather", "payroll", ""]),
        says("<think>orders", "length"),
        fails(500),
        fails(401),
    ],
)
async def test_failure_or_nonsense_leaves_the_local_guess(online, model, step):
    model.script(step)

    assert await decided(online, UNCLEAR, "weather") == ("weather", "fallback")
    assert len(model.requests) == 1


async def test_a_slow_model_is_not_waited_for(online, model, monkeypatch):
    monkeypatch.setattr(router, "DEADLINE", 0.05)
    released = asyncio.Event()

    async def late(_):
        await released.wait()
        return says("orders")

    model.script(late)
    route = await online.route(UNCLEAR, PUBLIC, "weather", [])
    released.set()

    assert (route.agent, route.by) == (WEATHER, "fallback")
    assert "no answer" in route.reason


async def test_the_call_is_small_and_begins_the_same_each_time(online, model):
    turn = [
        {"role": "user", "content": "问" * 5000},
        {"role": "assistant", "content": "", "tool_calls": []},
        {"role": "tool", "tool_call_id": "1", "content": "工具结果"},
        {"role": "assistant", "content": "要查哪一天？"},
    ]
    await online.route(UNCLEAR, PUBLIC, None, [])
    await online.route(UNCLEAR * 5000, PUBLIC, "weather", turn * 20)

    first, second = model.requests
    case = json.loads(second.question)
    assert first["messages"][0] == second["messages"][0]
    assert (case["previous"], case["earlier"][-1]) == ("weather", {"assistant": "要查哪一天？"})
    assert len(second.text) < 1600
    assert "工具结果" not in second.text


async def test_the_model_hears_nothing_of_a_forbidden_agent(online, model):
    await online.route(UNCLEAR, PUBLIC, "payroll", [])

    assert "orders" in model.requests[0].text
    assert "payroll" not in model.requests[0].text


async def test_the_reason_gives_the_odds_and_quotes_nobody(online, model):
    model.script(says(f"weather，因为{UNCLEAR}"))

    route = await online.route(UNCLEAR, PUBLIC, None, [])

    assert route.reason == "orders 50%, weather 50%; the model chose weather"


@given(
    st.text() | st.just("导出全员工资单") | st.text("[文件]图片 htp:/.a1'|"),
    st.sampled_from([None, "orders", "payroll", "gone"]),
)
def test_any_text_goes_to_an_allowed_agent(text, previous):
    assert asyncio.run(OFFLINE.route(text, PUBLIC, previous, [])).agent in PUBLIC


async def test_a_conversation_is_routed_turn_by_turn_and_each_reason_is_kept(make_bot, model):
    bot = await make_bot(agents=EVERYONE, models={"chat": model.settings})
    lin = bot.user("lin")
    model.script(says("有雨"), says("也有雨"), says("orders"), says("查不到"))

    turns = [await lin.say(text) for text in ["明天会下雨吗", "然后呢", UNCLEAR]]

    steps = [step for turn in turns for step in turn.row.trace if step["kind"] == "route"]
    assert [(step["name"], step["by"]) for step in steps] == [
        ("weather", "local"),
        ("weather", "local"),
        ("orders", "model"),
    ]
    assert "after weather" in str(steps[-1])
    assert json.loads(model.requests[2].question)["earlier"][-1] == {"assistant": "也有雨"}
