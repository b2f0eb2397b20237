import asyncio
import time

import pytest

from agents import Agent, Command
from agents import texts as agent_texts
from gateway import texts
from gateway.testing.model import calls, calls_together, says
from tests.gateway.crashing import crash
from tests.gateway.shop import choices_in, note_down, saying
from tests.support import until
from tools import Reply, ToolContext, tool

QUESTION = "退回订单 1，共 10 元？"


@pytest.fixture(params=["tool", "command"])
def ask(request, model):
    async def ask(person):
        if request.param == "tool":
            model.script(saying("已经退了！", calls("refund", number=1)))
        words = "退货" if request.param == "tool" else "/refund 1"
        turn = await person.say(words, sender_name=person.address.sender)
        assert turn.text == QUESTION
        return choices_in(turn)

    return ask


@pytest.mark.parametrize("typed", [None, "确认", "Yes！"])
async def test_a_yes_runs_the_stored_call_once_with_no_model(shop_bot, shop, model, ask, typed):
    lin = shop_bot.user("lin")
    buttons = await ask(lin)
    assert ([*buttons], shop.refunded) == (["确认", "取消"], [])
    asked = len(model.requests)

    assert (await lin.say(typed or buttons["确认"])).text == "已退回订单 1"
    assert (await lin.say(buttons["确认"], tapped=True)).text == texts.NO_QUESTION
    assert (shop.refunded, len(model.requests)) == ([("lin", 1)], asked)


@pytest.mark.parametrize("words", ["取消", "明天再确认", "确认吗？", "/help"])
async def test_anything_but_a_yes_drops_the_call(shop_bot, shop, ask, words):
    lin = shop_bot.user("lin")
    buttons = await ask(lin)

    await lin.say(words)
    await lin.say("确认")

    assert (await lin.say(buttons["确认"], tapped=True)).text == texts.NO_QUESTION
    assert shop.refunded == []


async def test_ten_minutes_drop_it(shop_bot, shop, ask, time_machine):
    await ask(shop_bot.user("lin"))
    time_machine.move_to(time.time() + 601)

    assert (await shop_bot.user("lin").say("确认")).text == texts.NO_QUESTION
    assert shop.refunded == []


async def test_only_the_one_who_was_asked_can_answer_and_only_there(shop_bot, shop, ask):
    lin = shop_bot.user("lin", group="g")
    yes = (await ask(lin))["确认"]

    for other in (shop_bot.user("zhou", group="g"), shop_bot.user("lin")):
        assert (await other.say(yes, tapped=True)).text == texts.NO_QUESTION
        await other.say("确认")
    assert shop.refunded == []
    assert (await lin.say(yes, tapped=True)).text == "已退回订单 1"


async def test_changed_data_is_asked_about_anew(shop_bot, shop, ask):
    lin = shop_bot.user("lin")
    await ask(lin)
    shop.prices[1] = 99

    assert ((await lin.say("确认")).text, shop.refunded) == ("退回订单 1，共 99 元？", [])
    assert (await lin.say("确认")).text == "已退回订单 1"


@pytest.mark.both_databases
async def test_a_call_that_a_crash_cut_short_is_not_run_again(shop_bot, shop, ask, no_grace):
    lin, shop.pause = shop_bot.user("lin"), asyncio.Event().wait
    await ask(lin)
    sent = await lin.send("确认")
    await until(lambda: shop.refunded)
    await crash(shop_bot)

    assert ((await lin.turn(sent)).text, len(shop.refunded)) == (agent_texts.UNSURE, 1)


async def test_a_yes_sent_before_the_question_does_not_answer_it(shop_bot, shop, model):
    sent = asyncio.Event()

    async def slowly(_):
        await sent.wait()
        return calls("refund", number=1)

    model.script(slowly)
    await shop_bot.user("lin").send("退货")
    await shop_bot.user("lin").send("确认")
    sent.set()
    await shop_bot.idle()

    assert (shop_bot.user("lin").texts, shop.refunded) == ([QUESTION, "echo 确认"], [])


async def test_the_questions_of_one_step_are_answered_together(shop_bot, shop, model):
    model.script(calls_together(("refund", {"number": 1}), ("refund", {"number": 2})))
    lin = shop_bot.user("lin")

    assert (await lin.say("都退")).text == f"{QUESTION}\n\n退回订单 2，共 20 元？"
    assert (await lin.say("确认")).text == "已退回订单 1\n\n已退回订单 2"


async def test_the_rest_of_a_request_goes_on_after_the_yes(shop_bot, model):
    model.script(calls("refund", number=1, then="查订单 2"), calls("status", number=2))
    lin = shop_bot.user("lin")

    assert "查订单 2" in (await lin.say("退 1，再查 2")).text
    assert (await lin.say("确认")).text == "已退回订单 1\n\n订单 2：已发货"


async def test_words_about_a_later_step_are_dropped_if_that_step_only_asks(shop_bot, model):
    look_first = calls("status", number=1, then="退货")
    model.script(saying("查到了，已经退了！", look_first), calls("refund", number=1))

    turn = await shop_bot.user("lin").say("查订单 1，然后退掉")

    assert turn.text == f"订单 1：已发货\n\n{QUESTION}"


async def test_the_answer_to_the_rest_of_a_message_stands_above_the_question(shop_bot, model):
    both = calls_together(("refund", {"number": 1}), ("price", {"number": 2}))
    model.script(saying("已经退了！", both), says("订单 2 是 20 元。"))

    turn = await shop_bot.user("lin").say("退 1，2 多少钱")

    assert turn.text == f"订单 2 是 20 元。\n\n{QUESTION}"


async def test_a_call_may_ask_twice(make_bot, model):
    @tool
    async def close(ctx: ToolContext) -> Reply:
        """Close."""
        ctx.confirm("关店？")
        ctx.confirm("真的？")
        return Reply("关了")

    lin = (await make_bot(agents=[Agent("a", tools=[close])])).user("lin")
    model.script(calls("close"))

    said = [(await lin.say(words)).text for words in ("关", "确认", "确认")]
    assert said == ["关店？", "真的？", "关了"]


async def test_an_agent_may_have_a_command_named_cancel(make_bot, shop):
    async def cancel(ctx, number):
        return f"取消了 {number}"

    own = Agent("own", commands=[Command("cancel", "", cancel)])
    lin = (await make_bot(agents=[shop.agent(), own])).user("lin")

    assert (await lin.say("/cancel 7")).text == "取消了 7"
    await lin.say("/refund 1")
    assert (await lin.say("取消")).text == texts.CANCELLED


async def test_stop_interrupts_a_command_and_says_when_nothing_ran(shop_bot, shop):
    lin, shop.pause = shop_bot.user("lin"), asyncio.Event().wait
    await lin.say("/refund 1")
    await lin.send("确认")
    await until(lambda: shop.refunded)

    assert (await lin.say("/stop")).text == texts.STOP
    assert (await lin.say("/stop")).text == texts.NOTHING_TO_STOP


async def test_a_call_that_asks_again_after_a_write_is_still_stored_once(make_bot, shop, model):
    bot = await make_bot(agents=[Agent("shop", tools=[shop, note_down])])
    first, second = ("refund", {"number": 1}), ("refund", {"number": 2})
    model.script(
        calls_together(first, second, ("note_down", {"text": "退货", "then": "核对"})),
        calls_together(first),
    )
    await bot.user("lin").say("都退了")

    await bot.user("lin").say("确认")

    assert [number for _, number in shop.refunded] == [1, 2]


async def test_a_yes_and_a_reply_with_no_words_are_not_met_with_silence(make_bot, model):
    @tool
    async def wipe() -> Reply:
        """Says nothing."""
        return Reply("")

    async def purge(ctx, _):
        ctx.confirm("清空？")

    agent = Agent("plain", tools=[wipe], commands=[Command("purge", "清空", purge)])
    lin = (await make_bot(agents=[agent])).user("lin")
    model.script(calls("wipe"))

    await lin.say("清空"), await lin.say("/purge"), await lin.say("确认")

    assert lin.texts == [agent_texts.DONE, "清空？", agent_texts.DONE]
