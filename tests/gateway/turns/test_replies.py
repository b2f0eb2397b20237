import pytest

from agents import Agent, Command
from agents import texts as agent_texts
from agents.answer import Answer
from agents.history import Journal
from gateway.testing.channel import fake_channel
from gateway.testing.model import calls, calls_together, fails, says
from tests.gateway.crashing import crash, never
from tests.gateway.shop import choices_in, saying
from tests.support import until
from tools import Choice, Reply, ToolContext
from tools.reply import choices_that_fit
from tools.store.owned import Rows
from tools.store.timers import schedule


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize("group", ["", "g1"])
async def test_a_step_of_replies_ends_the_turn(make_bot, shop, model, streaming, group):
    bot = await make_bot(agents=[shop.agent()], channels=[fake_channel(streaming=streaming)])
    both = calls_together(("status", {"number": 2}), ("status", {"number": 1}))
    model.script(saying("查到了。", both))

    turn = await bot.user("lin", group=group).say("两个订单到哪了")

    assert turn.text == "查到了。\n\n订单 2：已发货\n\n订单 1：已发货"
    assert choices_in(turn) == {"退货2": "/refund 2", "退货1": "/refund 1"}
    assert len(model.requests) == 1
    assert [step.get("shown") for step in turn.row.trace][-2:] == ["reply", "reply"]


async def test_only_tools_that_reply_have_then(shop_bot, model):
    await shop_bot.user("lin").say("你好")

    tools = {t["function"]["name"]: t["function"] for t in model.requests[0]["tools"]}
    with_then = {name for name, t in tools.items() if "then" in t["parameters"]["properties"]}
    assert with_then == {"status", "find", "refund"}


async def test_then_gets_another_step_in_which_the_model_knows_what_was_shown(shop_bot, model):
    model.script(calls("status", number=1, then="说是哪家快递"), says("是顺丰。"))

    turn = await shop_bot.user("lin").say("订单 1 到哪了，哪家快递")

    assert turn.text == "是顺丰。\n\n订单 1：已发货"
    assert model.requests[1].results == [
        {"success": True, "data": "订单 1：已发货", "shown": True, "note": "快递 SF"}
    ]


@pytest.mark.parametrize("then", ["", None, "无", "null"])
async def test_a_then_that_says_nothing_costs_no_step(shop_bot, model, then):
    model.script(calls("status", number=1, then=then))

    assert (await shop_bot.user("lin").say("问")).text == "订单 1：已发货"
    assert len(model.requests) == 1


async def test_a_model_with_nothing_to_add_leaves_the_reply_alone(shop_bot, model):
    model.script(calls("status", number=1, then="看看"), says(""))

    turn = await shop_bot.user("lin").say("问")

    assert (turn.text, turn.row.outcome) == ("订单 1：已发货", "answered")


@pytest.mark.parametrize("other", [("status", {"number": 9}), ("price", {"number": 1})])
async def test_words_beside_a_step_that_did_not_all_reply_are_dropped(shop_bot, model, other):
    step = calls_together(("status", {"number": 1}), other)
    model.script(saying("都办好了", step), says("另一件见上。"))

    assert (await shop_bot.user("lin").say("问")).text == "另一件见上。\n\n订单 1：已发货"


async def test_a_later_reply_with_the_same_key_supersedes(shop_bot, model):
    model.script(calls("find", words="甲", then="太少就换词"), calls("find", words="乙"))

    assert (await shop_bot.user("lin").say("找")).text == "找到 乙"


@pytest.mark.parametrize(("field", "offered"), [("key", ["/list"]), ("same_as", [])])
def test_a_choice_is_left_out_only_beside_the_reply_that_it_would_repeat(field, offered):
    listing = Reply("清单", [Choice("再看", "/list")], **{field: "/list"})

    answer = Answer.of(Journal.begin("问"), listing)

    assert [choice.sends for choice in answer.choices] == offered


async def test_what_was_done_is_told_though_the_model_then_fails(shop_bot, model):
    model.script(calls("status", number=1, then="再退货"), fails(401))

    text = (await shop_bot.user("lin").say("问")).text

    assert text.startswith("订单 1：已发货\n\n" + agent_texts.REST_NOT_DONE)


async def test_a_reply_is_in_the_next_turns_history(shop_bot, model):
    model.script(calls("status", number=2))
    await shop_bot.user("lin").say("问")
    await shop_bot.user("lin").say("那个呢")

    assert model.requests[1].results[0]["data"] == "订单 2：已发货"


async def test_a_reply_survives_a_crash(shop_bot, shop, model, no_grace):
    model.script(calls("status", number=1, then="再说"), never, says("就这些。"))
    sent = await shop_bot.user("lin").send("问")
    await until(lambda: len(model.requests) == 2)
    shop.prices.clear()
    await crash(shop_bot)

    turn = await shop_bot.user("lin").turn(sent)
    assert (turn.text, [*choices_in(turn)]) == ("就这些。\n\n订单 1：已发货", ["退货1"])


@pytest.mark.parametrize("typed", ["退货1", " 退货 1。", "退货１"])
async def test_typing_a_label_is_the_same_as_tapping_it(shop_bot, model, typed):
    model.script(calls("status", number=1))
    await shop_bot.user("lin").say("问")

    assert "退回订单 1" in (await shop_bot.user("lin").say(typed)).text
    assert len(model.requests) == 1


async def test_a_label_is_ordinary_words_to_another_user_and_after_another_message(shop_bot, model):
    model.script(calls("status", number=1))
    await shop_bot.user("lin").say("问")

    assert (await shop_bot.user("zhou").say("退货1")).text == "echo 退货1"
    await shop_bot.user("lin").say("别的事")
    assert (await shop_bot.user("lin").say("退货1")).text == "echo 退货1"


async def test_a_timers_action_may_reply_with_choices(make_bot, shop):
    async def nudge(ctx: ToolContext) -> Reply:
        return Reply("要退货吗", [Choice("退", "/refund 2")])

    bot = await make_bot(agents=[shop.agent(actions=[nudge])])
    lin = bot.user("lin")
    session = await lin.session()
    await bot.database.write(lambda c: schedule(Rows(c, session.user_id), session.id, nudge, {}))
    await bot.idle()

    assert lin.received[0].choices == (Choice("退", "/refund 2"),)
    assert "退回订单 2" in (await lin.say("退")).text


async def test_a_new_user_is_welcomed_once_and_not_in_a_group(make_bot):
    bot = await make_bot(
        agents=[Agent("a", welcome=Reply("我会查订单", [Choice("帮助", "/help")]))], welcome=True
    )

    assert (await bot.user("lin", group="g").say("零")).text == "echo 零"
    first = await bot.user("lin").say("一")
    assert (first.text, choices_in(first)) == ("echo 一\n\n我会查订单", {"帮助": "/help"})
    assert (await bot.user("lin").say("二")).text == "echo 二"


@pytest.mark.parametrize("ending", ["/quiz", "/reset"])
async def test_a_command_that_holds_a_chat_gets_its_plain_messages(make_bot, model, ending):
    async def quiz(ctx, words):
        await ctx.chat.hold("quiz" if words else None)
        return f"答：{words}"

    bot = await make_bot(agents=[Agent("a", commands=[Command("quiz", "", quiz)])])
    lin = bot.user("lin")
    await lin.say("/quiz 开始")
    await bot.restart()

    assert (await lin.say("删除我的简历")).text == "答：删除我的简历"
    assert (await bot.user("zhou").say("一")).text == "echo 一"
    await lin.say(ending)
    assert (await lin.say("二")).text == "echo 二"


async def test_a_reply_that_the_provider_refuses_does_not_block_the_chat_for_good(shop_bot, model):
    lin, echo = shop_bot.user("lin"), model.default
    model.script(calls("find", words="敏感"))
    model.default = lambda r: fails(400, "Content Exists Risk") if "敏感" in r.text else echo
    await lin.say("找")

    said = [(await lin.say(text)).text for text in "一二三"]

    assert said == [agent_texts.MODEL_FAILURES["moderation"]] * 2 + ["echo 三"]


def test_a_long_list_leaves_room_for_a_later_replys_choices():
    listed = [Choice(str(number)) for number in range(10)]

    fitted = choices_that_fit(
        [Choice("撤销", "/old")], listed, [Choice("撤销", "/new"), Choice("好")]
    )

    assert [choice.sends for choice in fitted] == ["/new", *"01234567", "好"]
