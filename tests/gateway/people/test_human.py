"""Asking for a person, who answers from her own chat while the bot keeps quiet."""

import pytest

from agents import Agent
from gateway.engine import help_desk
from gateway.engine.pruning import prune
from gateway.messages import as_command
from gateway.people import texts
from gateway.people.identity import update_user


@pytest.fixture
async def bot(make_bot):
    return await make_bot(agents=[Agent("echo")], admins=["test:teacher"])


@pytest.fixture
async def teacher(bot):
    await bot.user("teacher").say("hi")
    return bot.user("teacher")


@pytest.fixture
async def lin(bot, teacher):
    await bot.user("lin").say("转人工：档案寄丢了", sender_name="林")
    await bot.idle()
    return bot.user("lin")


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("转人工", ("human", "")),
        (" 我要转人工客服！", ("human", "")),
        ("转人工 档案\n丢了", ("human", "档案\n丢了")),
        ("转人工智能方向难吗", None),
        ("怎么转人工", None),
    ],
)
def test_the_usual_words_are_the_command(text, command):
    assert as_command(text) == command


async def test_she_is_told_and_answers_and_the_bot_does_not_talk_over_her(bot, teacher, lin, model):
    asked = len(model.requests)
    assert "林 找人工（编号 1）：\n\n档案寄丢了" in teacher.texts[-1]
    assert (await lin.say("很急", files={"单号.txt": b"1"})).text == texts.ADDED

    await teacher.say("/reply 1 请给我单号")
    await bot.idle()
    assert lin.texts[-1] == texts.ANSWER.format(text="请给我单号")
    assert (await lin.say("SF123")).text == ""
    await bot.idle()
    assert "SF123" in teacher.texts[-1]
    assert "很急\n[文件] 单号.txt" in "".join(teacher.texts)
    assert len(model.requests) == asked

    await teacher.say("/close 1")
    await bot.idle()
    assert lin.texts[-1] == texts.CLOSED
    assert (await lin.say("谢谢")).text == "echo 谢谢"


async def test_a_picture_reaches_her_though_no_model_can_see_it(bot, teacher, lin):
    await lin.say(files={"单号.png": b"1"}, kind="image")
    assert (await lin.say(unsupported="sticker")).text == texts.SAY_THE_QUESTION
    await bot.idle()

    assert "[图片]" in teacher.texts[-1]


async def test_with_no_question_she_gets_the_last_message_and_never_in_the_group(bot, teacher):
    await bot.user("zhou").say("补贴怎么领")

    await bot.user("zhou", group="team").say("/human")
    await bot.idle()

    assert "补贴怎么领" in teacher.texts[-1]
    assert (await bot.user("zhou", group="team").say("在群里")).text == "echo 在群里"


async def test_a_user_who_goes_back_to_the_bot_keeps_their_place(bot, teacher, lin):
    assert texts.STILL_QUEUED in (await lin.say("回到助手")).text
    assert (await lin.say("你好")).text == "echo 你好"
    assert "编号 1，林，等待回复：档案寄丢了" in (await teacher.say("/reply")).text

    await teacher.say("/reply #1：找到了")
    await bot.idle()
    assert (await lin.say("太好了")).text == ""


async def test_a_quiet_chat_goes_back_to_the_bot_and_its_question_stays(bot, teacher, lin):
    await prune(bot.database, 14)
    assert (await lin.say("还在吗")).text == texts.ADDED

    await bot.advance(days=15)
    await prune(bot.database, 14)

    assert (await lin.say("你好")).text == "echo 你好"
    assert "还在吗" in (await teacher.say("/reply")).text


async def test_only_an_admin_answers_and_a_slip_sends_nothing(bot, teacher, lin):
    assert "没有 /reply" in (await bot.user("zhou").say("/reply 1 假的")).text
    for slip in ("/reply 2 好", "/reply 好", "/reply 1好", "/close"):
        assert (await teacher.say(slip)).text == texts.NO_SUCH_REQUEST
    assert "写上回复" in (await teacher.say("/reply 1")).text
    user_id = (await lin.session()).user_id
    await bot.database.write(lambda c: update_user(c, user_id, blocked=True))
    assert (await teacher.say("/reply 1 好")).text == texts.BLOCKED

    assert len(lin.texts) == 1


async def test_forgetting_takes_the_question_out_of_the_queue(bot, teacher, lin):
    await lin.say("/forget")
    await lin.say("确认")

    assert (await teacher.say("/reply")).text == texts.EMPTY_QUEUE
    assert await bot.rows(help_desk.human_lines) == []
