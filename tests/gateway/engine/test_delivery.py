"""Honest delivery: counting, holding, late delivery, other channels and retries."""

import asyncio
import re

import aiohttp
import pytest

from gateway import texts
from gateway.channels.base import RetryLater, Undeliverable, Window, WindowClosed
from gateway.engine import attempts
from gateway.engine.outbox import outbox, send_again, update
from gateway.people.identity import sessions
from gateway.testing import until
from gateway.testing.channel import fake_channel
from gateway.testing.contract.clerk import clerk
from gateway.testing.model import calls, says
from tests.gateway.delivery import fall_silent, push, statuses

WINDOW = Window(sends=5, seconds=3600, reserve=1)
LATE = re.compile(texts.LATE.format(when=".+?"))


@pytest.fixture
async def bot(make_bot, monkeypatch):
    monkeypatch.setattr(attempts, "back_off", lambda *_, **__: 0.001)
    channels = [fake_channel(window=WINDOW, max_file_bytes=10), fake_channel("b")]
    return await make_bot(agents=[clerk], channels=channels)


@pytest.fixture
async def lin(bot):
    person = bot.user("lin")
    await person.say("hi")
    bot.wire().sent.clear()
    return person


async def linked(person, channel="b"):
    other = person.bot.user("elsewhere", channel)
    await other.say(re.search(r"/link \w+", (await person.say("/link")).text)[0])
    for each in (person, other):
        person.bot.wire(each.address.channel).sent.clear()
    return other


def unmarked(person):
    """What they have read, with a star for the mark of lateness."""
    return [LATE.sub("*", text) for text in person.texts]


async def test_a_plain_reply_costs_one_read_and_one_write(bot, lin, monkeypatch):
    work = []

    def counted(kind):
        do = getattr(bot.database, kind)

        async def counting(job):
            name = getattr(job, "func", job).__qualname__
            if name.startswith(("Delivery._step", "store")):
                work.append(kind)
            return await do(job)

        return counting

    await bot.idle()
    for kind in ("read", "write"):
        monkeypatch.setattr(bot.database, kind, counted(kind))
    await lin.say("hello")

    assert work == ["read", "write"]


async def test_a_long_answer_leaves_the_reserve_to_a_reminder(bot, lin, model):
    bot.wire().part_chars = 4
    model.script(says("aaaabbbbccccddddeeeeffff"))

    (reply,) = (await lin.say("all")).replies
    first, second = await push(lin, "ring", "more")

    assert lin.texts == ["aaaa", "bbbb", "cccc", "dddd" + texts.MORE_HELD, "ring"]
    assert (reply.status, reply.parts_sent) == ("held", 4)
    assert reply.reason == "4 of 5 sends are used since the user last wrote"
    assert (first.status, second.status) == ("sent", "held")


async def test_the_rest_of_an_answer_follows_when_the_user_writes(bot, lin, model):
    bot.wire().part_chars = 4
    model.script(says("aaaabbbbccccddddeeee"), says("new"))

    await lin.say("all")
    await lin.say("next")

    assert lin.texts[4:] == [texts.CONTINUED + "eeee", "new"]
    assert set(await statuses(bot)) == {"sent"}


async def test_a_push_after_the_window_is_held_untried_and_then_comes_marked_late(bot, lin):
    await fall_silent(bot, hours=2)

    (held,) = await push(lin, "面试")
    assert (held.status, held.reason) == ("held", "the user has not written for 1 hours")
    assert len(bot.wire().tried) == 1

    await bot.restart()
    await lin.say("back")
    assert unmarked(lin) == ["*面试", "echo back"]


@pytest.mark.both_databases
async def test_late_messages_leave_room_for_the_answer_and_all_come_in_the_end(bot, lin):
    await fall_silent(bot, hours=2)
    await push(lin, *"12345")

    for question in "abc":
        await lin.say(question)

    assert unmarked(lin) == ["*1", "*2", "echo a", "*3", "*4", "echo b", "*5", "echo c"]


async def test_what_the_platform_refuses_is_never_recorded_as_sent(bot, lin):
    bot.wire().faults.extend([WindowClosed("not now"), Undeliverable("never", cause="recipient")])

    held, failed, sent = await push(lin, "1", "2", "3")

    assert [(row.status, row.reason) for row in (held, failed, sent)] == [
        ("held", "not now"),
        ("failed", "never"),
        ("sent", ""),
    ]
    assert [attempt["status"] for attempt in held.attempts + failed.attempts] == ["held", "failed"]
    assert [session.sends for session in await bot.rows(sessions)] == [2]


async def test_a_message_that_is_held_twice_is_marked_once_and_blocks_no_answer(bot, lin):
    bot.wire().faults.append(WindowClosed("no"))
    await push(lin, "ring")

    bot.wire().faults.append(WindowClosed("no"))
    await lin.say("a")
    await lin.say("b")

    assert unmarked(lin) == ["echo a", "*ring", "echo b"]


async def test_a_user_who_writes_during_a_refusal_is_not_left_waiting(bot, lin):
    async def refuse_after_they_write():
        await lin.send("meanwhile")
        raise WindowClosed("too late")

    bot.wire().faults.append(refuse_after_they_write)
    await push(lin, "ring")

    assert lin.texts == ["ring", "echo meanwhile"]


async def test_retries_keep_the_order_and_the_key_and_ask_no_model(bot, lin, model):
    bot.wire().faults.extend([RetryLater("500"), TimeoutError(), RuntimeError("bug")])

    first, _ = await push(lin, "1", "2")

    assert lin.texts == ["1", "2"]
    assert len({each.key for each in bot.wire().tried if each.text == "1"}) == 1
    assert [attempt["status"] for attempt in first.attempts] == ["pending"] * 3 + ["sent"]
    assert len(model.requests) == 1


async def test_a_retry_resumes_at_the_part_that_failed(bot, lin):
    bot.wire().part_chars = 2
    bot.wire().faults.extend([None, RetryLater("500")])

    await push(lin, "aabbcc")

    assert lin.texts == ["aa", "bb", "cc"]


async def test_one_users_stuck_send_holds_up_nobody_else(bot, lin):
    bot.wire().faults.append(asyncio.Event().wait)
    await lin.send("stuck")
    await until(lambda: not bot.wire().faults)

    assert (await bot.user("zhou").say("free")).text == "echo free"


@pytest.mark.parametrize(("error", "status"), [(RetryLater("x"), "held"), (KeyError(), "failed")])
async def test_retries_end_and_the_operator_can_send_again(bot, monkeypatch, error, status):
    monkeypatch.setattr(attempts, "MAX_FAILURES", attempts.MAX_FAULTS)
    lin = bot.user("lin", "b")
    bot.wire("b").faults.extend([error] * (attempts.MAX_FAULTS + 1))

    row, *_ = await push(lin, "ring")
    assert row.status == status

    assert await bot.database.write(lambda c: send_again(c, row.id))
    await bot.idle()
    assert unmarked(lin)[-1] == "*ring"


@pytest.mark.both_databases
async def test_a_courier_that_was_replaced_overwrites_nothing(bot, lin):
    bot.wire().faults.append(WindowClosed("no"))
    (stale,) = await push(lin, "ring")
    await lin.say("hello")

    await bot.database.write(lambda c: update(c, stale, status="pending", parts_sent=0))

    assert (await bot.rows(outbox, outbox.c.id == stale.id))[0].status == "sent"


@pytest.mark.both_databases
async def test_a_shut_window_sends_a_push_to_a_linked_channel(bot, lin):
    there = await linked(lin)
    await fall_silent(bot, hours=2)

    (row,) = await push(lin, "面试")

    assert (lin.texts, there.texts) == ([], ["面试"])
    assert [(a["channel"], a["status"]) for a in row.attempts] == [("test", "held"), ("b", "sent")]


async def test_a_push_never_goes_to_a_stranger_or_a_group(bot, lin):
    await bot.user("lin", "b").say("same name, not linked")
    await fall_silent(bot, hours=2)
    await push(lin, "private")

    await bot.user("lin", group="team").say("in a group")
    await bot.user("lin", "b").say("again")

    assert not any("private" in each.text for name in ("test", "b") for each in bot.wire(name).sent)


async def test_what_is_held_for_a_group_stays_there(bot, lin):
    in_group = bot.user("lin", group="team")
    bot.wire().faults.append(WindowClosed("no"))
    await in_group.say("first")

    await lin.say("direct")
    await in_group.say("second")

    assert (lin.texts, unmarked(in_group)) == (["echo direct"], ["*echo first", "echo second"])


@pytest.mark.both_databases
@pytest.mark.parametrize("refusal", [WindowClosed("shut too"), Undeliverable("left the company")])
async def test_what_the_linked_channel_refuses_comes_back_when_the_user_writes(bot, lin, refusal):
    await linked(lin)
    await fall_silent(bot, hours=2)
    bot.wire("b").faults.append(refusal)

    (row,) = await push(lin, "面试")
    await lin.say("back")

    assert row.status == "held"
    assert unmarked(lin) == ["*面试", "echo back"]


async def test_a_file_that_the_channel_cannot_take_goes_as_a_link(bot, lin, model):
    model.script(calls("hand_out", name="投递.csv", content="more than ten bytes"), says("here"))

    await lin.say("export")

    path = re.search(r"/files/\w+", lin.texts[1])[0]
    async with aiohttp.ClientSession() as http, http.get(bot.url + path) as response:
        assert await response.text() == "more than ten bytes"


async def test_a_link_that_was_held_is_made_anew(bot, lin, model):
    model.script(calls("hand_out", name="投递.csv", content="more than ten bytes"), says("here"))
    bot.wire().faults.extend([None, WindowClosed("no")])

    _, held = (await lin.say("export")).replies
    await lin.say("back")

    assert unmarked(lin)[1].startswith("*投递.csv")
    assert re.search(r"/files/\w+", held.text)[0] not in lin.texts[1]


async def test_only_a_few_sends_are_ever_made_and_not_yet_recorded(plain_bot):
    wire, go = plain_bot.wire(), asyncio.Event()
    wire.faults.extend([go.wait] * 40)
    await asyncio.gather(*(plain_bot.user(f"u{number}").send("/current") for number in range(40)))

    async def all_are_waiting():
        return len(await plain_bot.rows(outbox)) == 40 and len(wire.tried) >= 24

    await until(all_are_waiting)
    assert len(wire.tried) == 24
    go.set()
    await plain_bot.idle()
    assert len(wire.sent) == 40
