import asyncio
import time

import pytest

from agents import Agent
from gateway.engine import bursts
from gateway.engine.inbox import inbox
from gateway.testing.channel import fake_channel
from gateway.testing.model import calls, delta
from tests.gateway.crashing import crash
from tests.gateway.shop import NOTES
from tests.support import until


@pytest.fixture
def start(make_bot):
    async def start(agent=None, merge_seconds=30, **settings):
        agents, limits = [agent or Agent("echo")], {"merge_seconds": merge_seconds}
        return await make_bot(agents=agents, limits=limits, **settings)

    return start


@pytest.mark.both_databases
async def test_a_thought_typed_in_pieces_gets_one_answer_and_each_piece_a_trace(start, gate):
    bot = await start()
    lin = bot.user("lin")
    for times, piece in enumerate(["慢", "上海", "后端"], 1):
        await lin.send(piece)
        await gate.reached(times)
    gate.set()
    await bot.idle()

    *earlier, last = await bot.rows(inbox)
    assert lin.texts == ["echo 慢\n上海\n后端"]
    assert [(row.outcome, row.trace[0]["name"]) for row in earlier] == [
        ("answered", str(last.id))
    ] * 2


async def test_a_lone_text_waits_for_nothing(start):
    began = time.monotonic()

    assert (await (await start()).user("lin").say("问")).text == "echo 问"
    assert time.monotonic() - began < 15


async def test_a_file_waits_for_its_question(start, model):
    bot = await start()
    await bot.user("lin").send(files={"a.txt": b"a"})
    await until(lambda: bot.rows(inbox, inbox.c.attempt > 0))
    await bot.user("lin").say("这是什么")

    (request,) = model.requests
    assert "a.txt" in request.question and request.question.endswith("这是什么")


async def test_a_file_with_no_question_is_answered_after_the_wait(start):
    turn = await (await start(merge_seconds=0.2)).user("lin").say(files={"a.txt": b"a"})

    assert "a.txt" in turn.text and turn.row.finished_at - turn.row.received_at >= 0.2


async def test_someone_who_keeps_typing_is_answered(start, gate, model):
    bot = await start()
    for times in range(1, bursts.MAX_RESTARTS + 2):
        await bot.user("lin").send("慢")
        await gate.reached(times)
    await bot.user("lin").send("还有")
    gate.set()
    await bot.idle()

    assert bot.user("lin").texts == ["echo " + "\n".join("慢" * times), "echo 还有"]


async def test_commands_and_taps_are_never_merged(start, gate):
    bot = await start()
    lin = bot.user("lin")
    await lin.send("慢")
    await gate.reached()
    await lin.send("点的", tapped=True)
    for text in ("一", "二", "/current", "三"):
        await lin.send(text)
    gate.set()
    await bot.idle()

    assert [text for text in lin.texts if "echo " in text[:5]] == [
        *("echo 慢", "echo 点的", "echo 一\n二", "echo 三")
    ]


async def test_a_turn_that_has_written_is_not_restarted(start, gate, model):
    bot = await start(NOTES)
    model.script(calls("note_down", text="一", then="再说"))
    await bot.user("lin").send("慢")
    await gate.reached(2)
    await bot.user("lin").send("二")
    gate.set()
    await bot.idle()

    assert bot.user("lin").texts == ["echo 慢\n\n记下了：一", "echo 二"]


async def test_a_turn_that_has_shown_words_is_not_restarted(start, model):
    bot, typed = await start(channels=[fake_channel(streaming=True)]), asyncio.Event()
    model.script([delta(content="前"), typed.wait, delta("stop", content="后")])
    await bot.user("lin").send("一")
    await until(lambda: bot.rows(inbox, inbox.c.live.is_not(None)))
    await bot.user("lin").send("二")
    typed.set()
    await bot.idle()

    assert bot.user("lin").texts == ["前后", "echo 二"]


async def test_a_burst_is_answered_once_through_a_crash(start, gate, no_grace):
    bot = await start()
    for times, piece in enumerate(["慢", "二"], 1):
        await bot.user("lin").send(piece)
        await gate.reached(times)
    await crash(bot)
    gate.set()
    await bot.idle()

    assert bot.user("lin").texts == ["echo 慢\n二"]


async def test_two_people_in_a_group_are_not_merged(start, gate):
    bot = await start()
    lin, zhou = bot.user("lin", group="g"), bot.user("zhou", group="g")
    await lin.send("慢")
    await gate.reached()
    await zhou.say("快")
    gate.set()
    await bot.idle()

    assert (lin.texts, zhou.texts) == (["echo 慢"], ["echo 快"])
