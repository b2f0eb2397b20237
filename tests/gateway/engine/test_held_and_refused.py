"""What is held, refused or queued behind thousands: nobody gets silence, or twenty copies."""

import asyncio
from datetime import datetime, timedelta

import pytest

from agents import Agent
from gateway.channels import texts
from gateway.channels.base import RetryLater, Undeliverable, Window
from gateway.engine import outbox, refusals
from gateway.engine.sending_order import SendingOrder
from gateway.messages import Address
from gateway.people.identity import open_session, update_user
from gateway.testing import until
from gateway.testing.channel import fake_channel
from tests.gateway.delivery import fall_silent, push, statuses
from tools import ToolContext
from tools.store import timers
from tools.store.owned import Rows

OUTBOX = outbox.outbox


async def ring(ctx: ToolContext, text: str) -> str:
    return text


@pytest.fixture
async def bot(make_bot):
    channels = [fake_channel(window=Window(sends=10, seconds=3600, reserve=2)), fake_channel("b")]
    return await make_bot(agents=[Agent("echo", actions=[ring])], channels=channels)


@pytest.fixture
async def lin(bot):
    await bot.user("lin").say("hi")
    bot.wire().sent.clear()
    return bot.user("lin")


async def daily(person, text):
    session, at = await person.session(), datetime.now().astimezone() + timedelta(hours=12)
    return await person.bot.database.write(
        lambda c: timers.schedule(
            Rows(c, session.user_id), session.id, ring, {"text": text}, at=at, repeat="FREQ=DAILY"
        )
    )


async def test_twenty_days_of_a_daily_reminder_come_as_one(bot, lin):
    await daily(lin, "喝水")
    await daily(lin, "投简历")

    for _ in range(20):
        await bot.advance(days=1)
    await lin.say("back")

    *held, answer = lin.texts  # the two fall due together, in either order
    water, applying = sorted(held, key=lambda text: "投简历" in text)
    assert (water[-2:], applying[-3:], answer) == ("喝水", "投简历", "echo back")
    assert texts.MISSED.format(count=19) in water


async def test_what_is_held_goes_with_its_timer(bot, lin):
    timer, user_id = await daily(lin, "喝水"), (await lin.session()).user_id
    await bot.advance(days=1)

    await bot.database.write(lambda c: timers.cancel(Rows(c, user_id), timer))
    await lin.say("back")

    assert lin.texts == ["echo back"]
    assert [row.cause for row in await bot.rows(OUTBOX, OUTBOX.c.status == "dropped")] == [
        "withdrawn"
    ]


async def test_what_is_held_for_a_week_expires(bot, lin):
    await fall_silent(bot, hours=2)
    await push(lin, "old")
    await bot.advance(days=2)
    await push(lin, "recent")

    await bot.advance(days=6)
    await lin.say("back")

    assert [text.rpartition("\n")[2] for text in lin.texts] == ["recent", "echo back"]


async def test_a_notice_that_is_refused_too_gets_no_notice(bot, lin):
    bot.wire().faults.extend([Undeliverable("no", cause="content")] * 5)

    await push(lin, "ring")

    assert await statuses(bot) == ["sent", "failed", "dropped"]


async def test_repeated_refusals_show_in_health_until_messages_get_through(bot):
    lin, health = bot.user("lin", "b"), bot.gateway.channels["b"].port.health
    bot.wire("b").faults.extend([Undeliverable("code 7", cause="permission")] * refusals.REPEATED)

    await push(lin, *"ab")
    assert health.refusals is None
    await push(lin, "c")
    assert "3 of its latest 3 messages were not delivered: code 7" in str(
        await until(lambda: health.refusals)
    )

    await push(lin, *map(str, range(refusals.LATEST)))
    await until(lambda: health.refusals is None)


async def test_nothing_is_sent_again_to_a_blocked_user(bot, lin):
    bot.wire().faults.append(Undeliverable("no", cause="recipient"))
    (row,) = await push(lin, "ring")

    await bot.database.write(lambda c: update_user(c, row.user_id, blocked=True))

    assert not await bot.database.write(lambda c: outbox.send_again(c, row.id))


@pytest.mark.parametrize("fault", [None, Undeliverable("no", cause="recipient")])
async def test_a_secret_is_wiped_once_its_delivery_is_settled(bot, lin, fault):
    bot.wire().faults.extend([RetryLater("later"), fault])

    (row,) = (await lin.say("/token")).replies

    assert "Bearer" in bot.wire().tried[-1].text
    assert row.text == ""
    assert not await bot.database.write(lambda c: outbox.send_again(c, row.id))


@pytest.mark.sqlite
async def test_a_reply_and_then_a_reminder_go_before_two_thousand_digests(bot):
    wire, go = bot.wire("b"), asyncio.Event()
    wire.faults.extend([go.wait] * 16)

    def queue(connection):
        for number in range(2000):
            session = open_session(connection, Address("b", f"u{number}"))
            outbox.post(connection, session, (-1, "digest"), "digest", rank=outbox.BULK)
        outbox.post(connection, session, (-2, "ring"), "ring")

    await bot.database.write(queue)
    await until(lambda: len(wire.tried) >= 16)

    assert (await bot.user("lin", "b").say("live")).text == "echo live"
    go.set()
    await until(lambda: "ring" in [each.text for each in wire.sent])
    assert [each.text for each in wire.sent].index("ring") < 100


async def test_chats_take_their_turns_by_rank_and_a_rate_limit_pauses_only_digests():
    order, served = SendingOrder(), []

    async def send(name, rank):
        order.note(name, rank)
        async with order.turn_of(name):
            served.append(name)

    order.pause_bulk(0.05)
    async with asyncio.TaskGroup() as tasks:
        for name, rank in [("digest", 2), ("behind its digest", 2), ("reminder", 1)]:
            tasks.create_task(send(name, rank))
        await until(lambda: served)
        order.note("behind its digest", outbox.REPLY)

    assert served == ["reminder", "behind its digest", "digest"]
