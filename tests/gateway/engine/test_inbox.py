import asyncio
import time

import pytest

from agents import Agent, Command
from agents import texts as agent_texts
from gateway import texts
from gateway.channels.base import WindowClosed
from gateway.engine import inbox as inbox_module
from gateway.engine import pruning
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.messages import Incoming
from gateway.testing.model import calls
from tests.gateway.crashing import crash, never
from tests.support import until
from tools import ToolContext, tool
from tools.store.database import StoreUnavailable
from tools.store.files import Files, files

pytestmark = pytest.mark.usefixtures("no_grace")


async def test_a_repeated_message_is_answered_once_across_a_restart_too(plain_bot, model):
    lin = plain_bot.user("lin")
    await asyncio.gather(*(lin.send("一", message_id="same") for _ in range(3)))
    await plain_bot.idle()
    await plain_bot.restart()
    await lin.send("一", message_id="same")
    await lin.say("二")

    assert lin.texts == ["echo 一", "echo 二"]
    assert len(model.requests) == 2


async def test_a_session_keeps_its_order_and_holds_up_no_other(plain_bot, gate):
    lin, zhou = plain_bot.user("lin"), plain_bot.user("zhou")
    questions = ["慢", *map(str, range(20))]
    for question in questions:
        await lin.send(question)

    assert (await zhou.say("快")).text == "echo 快"
    assert lin.texts == []
    gate.set()
    await plain_bot.idle()
    assert lin.texts == [f"echo {question}" for question in questions]


async def test_a_clean_stop_resumes_the_turn_and_counts_no_crash(plain_bot, gate):
    lin = plain_bot.user("lin")
    sent = await lin.send("慢")
    for times in range(1, 5):
        await gate.reached(times)
        await plain_bot.restart()
    gate.set()

    turn = await lin.turn(sent)
    assert (lin.texts, turn.row.crashes) == (["echo 慢"], 0)


async def test_a_message_that_is_in_three_crashes_is_parked_and_its_sender_told(plain_bot, gate):
    lin = plain_bot.user("lin")
    await lin.send("慢")
    await lin.send("下一条")
    for times in (1, 2, 3):
        await gate.reached(times)
        await crash(plain_bot)
    await plain_bot.idle()

    assert lin.texts == [texts.PARKED, "echo 下一条"]


async def test_crashes_do_not_add_up_against_a_turn_that_gets_further(make_bot, model):
    bot = await make_bot(agents=[Agent("a")])
    model.script(*(step for _ in range(3) for step in (calls("nothing"), never)))
    sent = await bot.user("lin").send("问")
    for asked in (2, 4, 6):
        await until(lambda asked=asked: len(model.requests) == asked)
        await crash(bot)

    turn = await bot.user("lin").turn(sent)
    assert (turn.text, turn.row.crashes) == ("echo 问", 3)


async def test_a_turn_that_got_further_is_parked_by_three_crashes_at_one_step(make_bot, model):
    bot = await make_bot(agents=[Agent("a")])
    model.script(never, calls("nothing"), never, never, never)
    sent = await bot.user("lin").send("问")
    for asked in (1, 3, 4, 5):
        await until(lambda asked=asked: len(model.requests) == asked)
        await crash(bot)

    turn = await bot.user("lin").turn(sent)
    assert (turn.text, turn.row.crashes) == (texts.PARKED, 4)


async def test_suspects_take_their_last_chance_one_at_a_time(plain_bot, gate, model):
    for name in "abc":
        await plain_bot.user(name).send("慢")
    await gate.reached(3)
    await crash(plain_bot, crashes=1)

    async def two_wait():
        return len(await plain_bot.rows(inbox, inbox.c.crashes == 2, inbox.c.runner.is_(None))) == 2

    await gate.reached(4)
    await until(two_wait)
    assert len(model.requests) == 4
    gate.set()
    await plain_bot.idle()
    assert [row.outcome for row in await plain_bot.rows(inbox)] == ["answered"] * 3


async def test_a_turn_resumes_after_its_tool_and_still_sends_the_tools_file(make_bot, model, gate):
    @tool
    async def report(ctx: ToolContext) -> None:
        """Write a file."""
        ctx.chat.attach(await ctx.mine(Files).save("a.txt", b"a"))

    bot = await make_bot(agents=[Agent("a", tools=[report])])
    model.script(calls("report"))
    sent = await bot.user("lin").send("慢")
    await gate.reached(2)
    await crash(bot)
    gate.set()

    turn = await bot.user("lin").turn(sent)
    assert (turn.text, turn.files) == ("echo 慢", {"a.txt": b"a"})
    assert len(await bot.rows(files)) == 1
    assert [step["kind"] for step in turn.row.trace] == ["route", "model", "tool", "model"]


async def test_a_turn_that_was_taken_over_can_write_nothing(make_bot, model):
    inside, go = asyncio.Event(), asyncio.Event()

    @tool(timeout=30)
    async def slow_write(ctx: ToolContext) -> None:
        """Write, late."""
        inside.set()
        await go.wait()
        await ctx.mine(Files).save("late.txt", b"")

    bot = await make_bot(agents=[Agent("a", tools=[slow_write])])
    lin = bot.user("lin")
    model.script(calls("slow_write"))
    sent = await lin.send("写")
    await inside.wait()

    def take_over(connection):
        row = inbox_module.front_of(connection, lin.address.session_id)[0]
        inbox_module.claim(connection, row, "another node", alone=False)
        bot.gateway.dispatcher.enqueue(connection, lin.address.session_id)

    await bot.database.write(take_over)
    go.set()

    turn = await lin.turn(sent)
    assert turn.error_of("slow_write") == agent_texts.OUTCOME_UNKNOWN
    assert (await bot.rows(files), lin.texts) == ([], ["echo 写"])


async def test_a_turn_outlasts_a_database_that_is_away(plain_bot, gate, monkeypatch):
    lin, refused = plain_bot.user("lin"), []
    sent = await lin.send("慢")
    await gate.reached()

    async def away(work):
        refused.append(work)
        raise StoreUnavailable("disk full")

    with monkeypatch.context() as patch:
        patch.setattr(plain_bot.database, "write", away)
        gate.set()
        with pytest.raises(StoreUnavailable):
            await lin.send("没存下")
        await until(lambda: len(refused) > 2)

    turn = await lin.turn(sent)
    assert (lin.texts, turn.row.crashes) == (["echo 慢"], 0)


async def test_a_bug_in_a_turn_gets_an_apology_and_the_lane_goes_on(make_bot):
    async def broken(ctx, argument):
        raise KeyError("internal")

    bot = await make_bot(agents=[Agent("a", commands=[Command("bug", "", broken)])])
    failed = await bot.user("lin").say("/bug")

    assert (failed.text, failed.row.outcome) == (texts.FAILED, "failed")
    assert failed.row.problem == "KeyError: 'internal'"
    assert (await bot.user("lin").say("还在吗")).text == "echo 还在吗"


async def test_stop_ends_the_turn_under_way_and_those_waiting_but_no_later_one(plain_bot, gate):
    lin, zhou = plain_bot.user("lin"), plain_bot.user("zhou")
    await zhou.send("慢")
    await lin.send("慢")
    await gate.reached(2)
    for text in ("排队", "／STOP", "新的"):
        await lin.send(text)
    await until(lambda: len(lin.texts) == 2)
    gate.set()
    await plain_bot.idle()

    assert (lin.texts, zhou.texts) == ([texts.STOP, "echo 新的"], ["echo 慢"])


async def test_a_flood_gets_one_notice_and_costs_no_model_call(make_bot, model, time_machine):
    bot = await make_bot(agents=[Agent("a")], limits={"messages_per_minute": 3})
    lin = bot.user("lin")
    for number in range(10):
        await lin.send(str(number))
    await bot.user("zhou").say("我呢")
    await bot.idle()

    assert sorted(lin.texts) == ["echo 0", "echo 1", "echo 2", texts.TOO_FAST.format(limit=3)]
    assert len(model.requests) == 4
    time_machine.move_to(time.time() + 61)
    assert (await lin.say("现在呢")).text == "echo 现在呢"


async def test_an_oversized_message_is_refused_with_the_limit(plain_bot, model):
    lin = plain_bot.user("lin")

    assert "20000 字" in (await lin.say("长" * 20_001)).text
    assert "10 个附件" in (await lin.say(files={f"{n}.txt": b"" for n in range(11)})).text
    assert model.requests == []


async def test_text_that_no_database_takes_is_still_answered(plain_bot):
    turn = await plain_bot.user("lin").say(
        "a\0b\ud800", sender_name="\0\ud800", message_id="\ud800"
    )

    assert turn.text == "echo ab?"


async def test_a_cursor_is_stored_with_its_messages_or_not_at_all(plain_bot):
    port, address = plain_bot.gateway.channels["test"].port, plain_bot.user("lin").address
    await port.accept(Incoming("1", address, "一"), state={"cursor": 1})
    with pytest.raises(Exception, match="not JSON serializable"):
        await port.accept(Incoming("2", address, "二"), state={"cursor": object()})

    assert (await port.state(), len(await plain_bot.rows(inbox))) == ({"cursor": 1}, 1)


async def test_pruning_spares_what_is_recent_unfinished_or_held(plain_bot, gate, time_machine):
    await plain_bot.user("a").say("旧的")
    plain_bot.wire().faults.append(WindowClosed("shut"))
    await plain_bot.user("b").say("扣下的")
    await plain_bot.user("c").send("慢")
    await gate.reached()
    time_machine.move_to(time.time() + 15 * 86400)
    await plain_bot.user("d").say("新的")

    await pruning.prune(plain_bot.database, 14)

    assert [row.payload["text"] for row in await plain_bot.rows(inbox)] == ["慢", "新的"]
    assert [row.status for row in await plain_bot.rows(outbox)] == ["held", "sent"]
