"""Subscriptions and their digests, through a channel."""

import time
from dataclasses import replace
from datetime import datetime

import pytest

from gateway.channels.base import Window
from tests.e2e.scenes import employers, play
from tests.fakes.channel import fake_channel
from tests.tools.jobs.postings import ZONE, job, publish
from tools.conversation import Message
from tools.jobs.subscriptions.digest import send_digest
from tools.jobs.subscriptions.store import MAX_SUBSCRIPTIONS, subscriptions
from tools.jobs.subscriptions.tools import subscribe
from tools.store.timers import timers

WISH = "深圳有新的嵌入式岗就告诉我，每晚八点"
SUBSCRIBE = ("subscribe", {"query": "深圳 嵌入式", "when": "每晚八点"})


def embedded(company, **stated):
    return job(company, "嵌入式工程师", "深圳", **stated)


async def evening(person):
    """What is pushed when the timers next come due."""
    before = len(person.texts)
    await person.bot.database.write(lambda c: c.execute(timers.update().values(due_at=time.time())))
    await person.bot.idle()
    return person.texts[before:]


async def manage(person, text, **arguments):
    return (await play(person, text, ("manage_subscriptions", arguments), to="jobs")).text


@pytest.mark.both_databases
async def test_a_digest_holds_only_unseen_jobs_and_empty_days_are_silent(bot, model):
    await publish(bot.database, embedded("早就有"))
    lin = bot.user("lin")
    turn = await play(lin, WISH, SUBSCRIBE, to="jobs")
    (timer,) = await bot.rows(timers)
    assert "已订阅：深圳，嵌入式。每天 20:00" in turn.text
    assert (datetime.fromtimestamp(timer.due_at, ZONE).hour, timer.repeat) == (20, "FREQ=DAILY")
    assert await evening(lin) == []

    await publish(bot.database, embedded("搜到过"))
    await lin.say("/jobs 搜到过")
    await publish(
        bot.database, embedded("鹏芯"), embedded("南山", description="写驱动"), job("别处")
    )
    await bot.restart()
    asked = len(model.requests)
    (digest,) = await evening(lin)

    assert employers(digest) == ["南山", "鹏芯"]
    assert len(model.requests) == asked
    assert "写驱动" in (await lin.say("/jobs 第一个")).text
    assert await evening(lin) == []


async def test_subscriptions_at_one_time_arrive_as_one_list_and_are_managed_apart(bot):
    lin = bot.user("lin")
    await play(lin, WISH, SUBSCRIBE, ("subscribe", {"query": "上海 后端"}), to="jobs")
    await play(lin, WISH, SUBSCRIBE, to="jobs")
    await publish(bot.database, embedded("鹏芯"), job("星澜"))
    (digest,) = await evening(lin)
    assert "1. 鹏芯" in digest and "2. 星澜" in digest

    assert "是哪一个" in await manage(lin, "暂停推送", action="pause")
    assert "已暂停：深圳" in await manage(lin, "第一个", action="pause", position=1)
    assert "（已暂停）\n2. 上海" in await manage(lin, "我订阅了哪些")
    await manage(lin, "取消第二个", action="cancel", position=2)
    await publish(bot.database, embedded("暂停期间"), job("取消之后"))
    assert await bot.rows(timers) == []

    await manage(lin, "恢复推送", action="resume")
    assert [employers(text) for text in await evening(lin)] == [["暂停期间"]]
    changed = await manage(
        lin, "改到九点，再加成都", action="change", when="九点", query="再加成都"
    )
    assert "深圳或成都，嵌入式｜每天 21:00" in changed
    assert len(await bot.rows(timers)) == len(await bot.rows(subscriptions)) == 1


async def test_a_long_digest_goes_on_with_the_next_page(bot):
    await publish(bot.database, embedded("早就有"))
    lin = bot.user("lin")
    await lin.say("/subscribe 深圳 嵌入式")
    await publish(bot.database, *(embedded(f"新{n}") for n in range(12)))

    (digest,) = await evening(lin)
    rest = await lin.say("/jobs 换一批")

    assert sorted(employers(digest + "\n" + rest.text)) == sorted(f"新{n}" for n in range(12))


async def test_a_digest_that_is_run_again_after_a_crash_is_not_lost(database, context):
    await subscribe(context(), "深圳 嵌入式")
    await publish(database, embedded("鹏芯"))
    tonight, tomorrow = (replace(context(), message=Message(day, "")) for day in "ab")

    first = await send_digest(tonight, "每天 20:00")

    assert employers(first) == ["鹏芯"]
    assert await send_digest(tonight, "每天 20:00") == first
    assert await send_digest(tomorrow, "每天 20:00") is None


async def test_it_warns_when_the_platform_will_not_take_the_push(make_bot):
    bot = await make_bot(channels=[fake_channel("wx", window=Window(10, 30, 2))])

    turn = await play(bot.user("lin", "wx"), WISH, SUBSCRIBE, to="jobs")

    assert "注意：微信只让我在" in turn.text and "/link" in turn.text


async def test_with_no_model_one_can_subscribe_list_and_cancel(make_bot):
    bot = await make_bot(models={})
    lin = bot.user("lin")

    assert "已订阅：深圳，嵌入式。每天 20:00" in (await lin.say(WISH)).text
    assert "每周一 20:00" in (await lin.say("/subscribe 27届 上海 20k以上 每周一")).text
    assert "2. 上海，2027届，月薪20K以上" in (await lin.say("/subscribe")).text
    assert "已取消：深圳" in (await lin.say("/subscribe 取消 1")).text
    assert "已取消：上海" in (await lin.say("取消订阅")).text
    assert await bot.rows(timers) == []


async def test_with_no_model_a_denial_a_question_or_another_name_changes_nothing(make_bot):
    bot = await make_bot(models={})
    lin = bot.user("lin")
    await lin.say(WISH)

    for text in ("不要取消订阅", "订阅会自动取消吗", "取消北京的订阅", "别再给我推送了"):
        assert "1. 深圳，嵌入式" in (await lin.say(text)).text
        assert len(await bot.rows(subscriptions)) == 1

    assert "已取消：深圳" in (await lin.say("取消深圳的订阅")).text


async def test_a_time_that_does_not_recur_and_too_many_subscriptions_are_refused(bot):
    lin = bot.user("lin")
    assert "要能重复" in (await lin.say("/subscribe 后端 下个月28号晚上八点")).text

    for pay in range(MAX_SUBSCRIPTIONS + 1):
        turn = await lin.say(f"/subscribe {pay + 5}k以上")

    assert "最多" in turn.text
    assert len(await bot.rows(subscriptions)) == MAX_SUBSCRIPTIONS
