import asyncio
import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from agents import Agent
from gateway import texts
from gateway.engine import scheduler
from tests.support import until
from tools import ToolContext
from tools.store.owned import Rows
from tools.store.timers import schedule, timers

LONDON = ZoneInfo("Europe/London")


async def ring(ctx: ToolContext, text: str) -> str | None:
    if text == "bug":
        raise KeyError(text)
    if text == "alert":
        ctx.chat.alert_admins("坏了")
    return text and f"{text} {ctx.user.name}"


@pytest.fixture
async def bot(make_bot):
    return await make_bot(agents=[Agent("a", actions=[ring])], admins=["test:boss"])


async def set_timer(person, text="叮", **when):
    await person.say("/help", sender_name="小林")
    person.bot.wire().sent.clear()
    session = await person.session()
    await person.bot.database.write(
        lambda c: schedule(Rows(c, session.user_id), session.id, ring, {"text": text}, **when)
    )


async def test_a_timer_fires_by_itself_with_its_owners_context_and_enters_the_history(bot, model):
    lin = bot.user("lin")
    await set_timer(lin)

    await until(lambda: lin.texts)
    assert (lin.texts, lin.received[0].is_reply, model.requests) == (["叮 小林"], False, [])
    await lin.say("什么？")
    assert "叮 小林" in model.requests[0].text


async def test_a_timer_that_fell_due_while_the_gateway_was_down_fires_once(bot, time_machine):
    lin = bot.user("lin")
    await set_timer(lin, at=datetime.now(LONDON) + timedelta(hours=1))
    await bot.idle()
    assert lin.texts == []

    await bot.stop()
    time_machine.move_to(time.time() + 7200)
    await bot.start()
    await bot.idle()
    await bot.restart()
    await bot.idle()

    assert (lin.texts, await bot.rows(timers)) == (["叮 小林"], [])


async def test_a_recurring_timer_skips_missed_times_and_keeps_the_wall_clock(bot, time_machine):
    time_machine.move_to(datetime(2027, 3, 25, 12, tzinfo=LONDON).timestamp())
    lin = bot.user("lin")
    await set_timer(lin, at=datetime(2027, 3, 25, 20, tzinfo=LONDON), repeat="FREQ=DAILY")

    time_machine.move_to(datetime(2027, 3, 29, 12, tzinfo=LONDON).timestamp())  # summer time
    await bot.idle()

    (timer,) = await bot.rows(timers)
    assert lin.texts == ["叮 小林"]
    assert timer.due_at == datetime(2027, 3, 29, 20, tzinfo=LONDON).timestamp()


@pytest.mark.parametrize(("text", "pushed"), [("", []), ("bug", [texts.ACTION_FAILED])])
async def test_an_action_may_be_silent_but_does_not_fail_in_silence(bot, text, pushed):
    await set_timer(bot.user("lin"), text)
    await bot.idle()

    assert bot.user("lin").texts == pushed


async def test_a_parked_timer_is_not_spoken_of_as_a_message(bot, monkeypatch):
    await bot.user("lin").say("/help")
    session = await bot.user("lin").session()
    monkeypatch.setattr("gateway.engine.worker.MAX_CRASHES", 0)

    await bot.database.write(
        lambda c: schedule(Rows(c, session.user_id), session.id, ring, {"text": "叮"})
    )
    await bot.idle()

    assert bot.user("lin").texts[1:] == [texts.ACTION_FAILED]


async def test_an_alert_reaches_the_admins_alone(bot):
    await bot.user("boss").say("/help")
    await bot.user("zhou").say("/help")
    await set_timer(bot.user("lin"), "alert")
    await bot.idle()

    assert (bot.user("boss").texts, bot.user("zhou").texts) == (["坏了"], [])


async def test_a_timer_whose_action_no_agent_has_does_not_vanish_in_silence(make_bot):
    bot = await make_bot(agents=[Agent("a")])
    await set_timer(bot.user("lin"))
    await bot.idle()

    assert bot.user("lin").texts == [texts.ACTION_FAILED]


async def test_timers_start_a_few_at_a_time_and_those_that_can_wait_last(make_bot, monkeypatch):
    monkeypatch.setattr(scheduler, "FRESH_SECONDS", 60)
    begun, go_on = [], asyncio.Event()

    async def work(ctx: ToolContext, kind: str) -> None:
        begun.append(kind)
        await go_on.wait()

    bot = await make_bot(agents=[Agent("a", actions=[work])])
    session = await bot.user("lin").session()

    def set_all(connection):
        for kind in ["digest"] * 20 + ["reminder"] * scheduler.AT_ONCE:
            rows = Rows(connection, session.user_id)
            schedule(rows, session.id, work, {"kind": kind}, can_wait=kind == "digest")

    await bot.database.write(set_all)
    await until(lambda: len(begun) == scheduler.AT_ONCE)
    await bot.user("zhou").say("问")

    assert begun == ["reminder"] * scheduler.AT_ONCE
    monkeypatch.setattr(scheduler, "FRESH_SECONDS", 0.01)  # slow ones do not block the rest
    await until(lambda: begun.count("digest") == 20)
    go_on.set()


async def test_a_clock_that_leaps_and_comes_back_fires_nothing(bot, time_machine, monkeypatch):
    lin, now, sleep = bot.user("lin"), time.time(), asyncio.sleep
    await set_timer(lin, at=datetime.now(LONDON) + timedelta(hours=1))
    await until(lambda: bot.rows(timers))
    came_back = asyncio.Event()

    async def come_back_meanwhile(seconds):
        if seconds == scheduler.SETTLE_SECONDS:
            time_machine.move_to(now)
            return came_back.set()
        return await sleep(seconds)

    monkeypatch.setattr(asyncio, "sleep", come_back_meanwhile)
    time_machine.move_to(now + 365 * 86400)
    await until(came_back.is_set)
    await bot.idle()

    assert (lin.texts, len(await bot.rows(timers))) == ([], 1)


async def test_a_timer_that_fired_while_the_clock_was_ahead_is_not_silenced(bot, time_machine):
    lin, now = bot.user("lin"), time.time()
    due = datetime.now(LONDON).replace(microsecond=0) + timedelta(hours=1)
    await set_timer(lin, at=due, repeat="FREQ=DAILY")
    await bot.stop()
    time_machine.move_to(now + 365 * 86400)
    await bot.start()
    await bot.idle()

    time_machine.move_to(now)
    await until(lambda: bot.rows(timers, timers.c.due_at == due.timestamp()))
    time_machine.move_to(due.timestamp())
    await bot.idle()

    assert lin.texts == ["叮 小林"] * 2


async def test_a_repeating_timer_follows_its_owner_to_another_time_zone(bot):
    lin = bot.user("lin")
    evening = datetime.now(ZoneInfo("Asia/Shanghai")).replace(hour=20, minute=0) + timedelta(1)
    await set_timer(lin, at=evening, repeat="FREQ=DAILY")

    await lin.say("/timezone Europe/London")

    (timer,) = await bot.rows(timers)
    assert datetime.fromtimestamp(timer.due_at, LONDON).hour == 20
