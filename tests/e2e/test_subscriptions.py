"""Subscriptions and their digests, through a channel."""

import time
from dataclasses import replace
from datetime import datetime
from functools import partial
from unittest.mock import Mock
from zoneinfo import ZoneInfo

import pytest
from pydantic import TypeAdapter

from gateway.channels.base import Window
from gateway.testing.channel import fake_channel
from tests.e2e.scenes import employers, play, tap
from tests.tools.jobs.postings import ZONE, job, publish
from tools.conversation import Message
from tools.jobs.batches import Batches
from tools.jobs.finding.criteria import Criteria
from tools.jobs.finding.finder import Finder
from tools.jobs.importing.extract import from_records
from tools.jobs.offline.subscriptions import subscribe_command
from tools.jobs.profile.store import Profile, Profiles, put_profile
from tools.jobs.subscriptions.digest import send_digest
from tools.jobs.subscriptions.news import Part
from tools.jobs.subscriptions.sent import KEPT_DIGESTS, record
from tools.jobs.subscriptions.store import MAX_SUBSCRIPTIONS, digests, subscriptions
from tools.jobs.toolsets.subscriptions import subscribe
from tools.store.timers import timers

WISH = "深圳有新的嵌入式岗就告诉我，每晚八点"
SUBSCRIBE = ("subscribe", {"cities": ["深圳"], "keywords": ["嵌入式"], "when": "每晚八点"})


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
    assert "（暂停中）\n2. 上海" in await manage(lin, "我订阅了哪些")
    await manage(lin, "取消第二个", action="cancel", position=2)
    await publish(bot.database, embedded("暂停期间"), job("取消之后"))
    assert await bot.rows(timers) == []

    await manage(lin, "恢复推送", action="resume")
    assert [employers(text) for text in await evening(lin)] == [["暂停期间"]]
    changed = await manage(
        lin, "改到九点，再加成都", action="change", when="九点", cities=["深圳", "成都"]
    )
    assert "深圳或成都，嵌入式｜每天 21:00" in changed
    assert len(await bot.rows(timers)) == len(await bot.rows(subscriptions)) == 1


async def test_a_long_digest_goes_on_with_the_next_page(bot):
    await publish(bot.database, embedded("早就有"))
    lin = bot.user("lin")
    await lin.say("/subscribe 深圳 嵌入式")
    await publish(bot.database, *(embedded(f"新{n}") for n in range(12)))

    (digest,) = await evening(lin)
    rest = await lin.say("换一批")

    assert sorted(employers(digest + "\n" + rest.text)) == sorted(f"新{n}" for n in range(12))


async def test_a_digest_that_is_run_again_after_a_crash_is_not_lost(database, context):
    await subscribe(context(), "深圳 嵌入式")
    await publish(database, embedded("鹏芯"))
    tonight, tomorrow = (replace(context(), message=Message(day, "")) for day in "ab")

    first = await send_digest(tonight, "每天 20:00")

    assert employers(first.text) == ["鹏芯"]
    assert await send_digest(tonight, "每天 20:00") == first
    assert await send_digest(tomorrow, "每天 20:00") is None


async def test_it_warns_when_the_platform_will_not_take_the_push(make_bot):
    bot = await make_bot(channels=[fake_channel("wx", window=Window(10, 30, 2))])

    turn = await play(bot.user("lin", "wx"), WISH, SUBSCRIBE, to="jobs")

    assert "注意：微信只让我在" in turn.text and "/link" in turn.text


async def test_undo_takes_back_a_subscription_and_no_earlier_change(bot):
    lin = bot.user("lin")
    await lin.say("/applied 星澜科技 后端")
    await play(lin, WISH, SUBSCRIBE, to="jobs")

    turn = await play(lin, "撤销刚才的", ("undo", {}), to="jobs")

    assert turn.text == "已撤销“订阅 深圳，嵌入式”。"
    assert await bot.rows(subscriptions) == await bot.rows(timers) == []
    assert "星澜科技" in (await lin.say("/applications")).text


async def test_several_are_cancelled_together_or_not_at_all_and_can_be_restored(bot):
    lin = bot.user("lin")
    for words in ("深圳 嵌入式", "上海 后端", "北京 会计 每周一"):
        await lin.say(f"/subscribe {words}")
    listing = await lin.say("/subscribe")

    await lin.say("/subscribe 取消 1 7")
    assert len(await bot.rows(subscriptions)) == 3
    cancelled = await lin.say("/subscribe 取消 1 2")
    assert [row.criteria["places"] for row in await bot.rows(subscriptions)] == [["北京"]]
    assert "不在了" in (await tap(listing, "退订1")).text

    await tap(cancelled, "撤销")
    await publish(bot.database, embedded("鹏芯"), job("星澜"))
    assert [employers(text) for text in await evening(lin)] == [["鹏芯", "星澜"]]


async def test_the_only_subscription_is_number_one_before_any_list_of_them(bot):
    await publish(bot.database, job("星澜"))
    lin = bot.user("lin")
    await lin.say("/subscribe 深圳 嵌入式")
    assert "已暂停：深圳" in (await lin.say("/subscribe 暂停 1")).text
    await lin.say("/jobs 后端")
    assert "已恢复：深圳" in (await lin.say("/subscribe 恢复 1")).text
    assert "是哪一个" in (await lin.say("/subscribe 取消 1 2")).text

    await lin.say("/subscribe 上海 后端")
    await lin.say("/jobs 后端")
    assert "是哪一个" in (await lin.say("/subscribe 取消 1")).text
    assert len(await bot.rows(subscriptions)) == 2


async def test_a_pause_until_a_day_ends_by_itself(bot, clock):
    lin = bot.user("lin")
    await lin.say("/subscribe 深圳 嵌入式")

    assert "10月19日（周一）起恢复" in (await lin.say("/subscribe 暂停到下周一")).text
    assert "10月28日（周三）起恢复" in await manage(lin, "停两周", action="pause", when="两周后")
    assert "10月20日（周二）起恢复" in await manage(lin, "停", action="pause", when="2026-10-20")
    await publish(bot.database, embedded("暂停期间"))
    assert await evening(lin) == []

    clock.move_to(datetime(2026, 10, 20, 9, tzinfo=ZONE))
    await bot.idle()
    assert employers(lin.texts[-1]) == ["暂停期间"]


async def test_a_subscription_can_begin_later_and_gets_one_receipt(bot, clock):
    lin = bot.user("lin")
    later = ("subscribe", {"keywords": ["会计"], "when": "每周日", "start": "11月1日"})

    assert "下一次是11月1日（周日）20:00" in (await play(lin, "订", later, to="jobs")).text
    pause = ("manage_subscriptions", {"action": "pause", "when": "12月1日"})
    turn = await play(lin, "订了先别发", later, pause, to="jobs")
    assert turn.text == "已暂停：会计｜每周日 20:00（暂停中，12月1日（周二）起恢复）"


@pytest.mark.parametrize("again", ["深圳 嵌入式", "上海 后端 每晚八点", "恢复"])
async def test_after_a_change_of_time_zone_the_digest_comes_when_the_user_was_told(bot, again):
    lin = bot.user("lin")
    await lin.say("/subscribe 深圳 嵌入式")
    if again == "恢复":
        await lin.say("/subscribe 暂停")
    await lin.say("/timezone Europe/London")

    assert "每天 20:00" in (await lin.say(f"/subscribe {again}")).text

    (timer,) = await bot.rows(timers)
    assert datetime.fromtimestamp(timer.due_at, ZoneInfo("Europe/London")).hour == 20


async def test_blanks_between_words_cost_nothing(context):
    await subscribe_command(context(), "深圳 每天")  # compiles the patterns
    began = time.process_time()

    reply = await subscribe_command(context(), f"上海{' ' * 19_000}后端")

    assert reply.text.startswith("已订阅：上海，后端。") and time.process_time() - began < 0.5


async def test_identical_subscriptions_are_searched_once_and_private_jobs_stay_private(
    database, context, monkeypatch
):
    people = [context(name) for name in ("owner", "lin", "zhou", "wu")]
    for ctx in people:
        await subscribe(ctx, "深圳 嵌入式")
    await publish(database, embedded("鹏芯"))
    private = from_records([embedded("私有")], datetime.now(ZONE).date())
    await people[0].mine(Batches).save(private, "test")
    searchers, search = [], Finder.search

    def noted(finder, *arguments, **options):
        searchers.append(finder.user.id)
        return search(finder, *arguments, **options)

    monkeypatch.setattr(Finder, "search", noted)
    digests = [await send_digest(ctx, "每天 20:00") for ctx in people]

    assert [employers(each.text) for each in digests] == [["私有", "鹏芯"], *[["鹏芯"]] * 3]
    assert searchers == ["owner", "operator"]


async def test_a_digest_whose_search_is_shared_takes_one_write(database, context, monkeypatch):
    first, second = context("lin"), context("zhou")
    for ctx in (first, second):
        await subscribe(ctx, "深圳 嵌入式")
    await publish(database, embedded("鹏芯"))
    await send_digest(first, "每天 20:00")
    trips = {name: Mock(wraps=getattr(database, name)) for name in ("read", "write")}
    for name, counted in trips.items():
        monkeypatch.setattr(database, name, counted)

    digest = await send_digest(second, "每天 20:00")

    assert employers(digest.text) == ["鹏芯"]
    assert trips["write"].call_count == 1 and trips["read"].call_count <= 3


async def test_a_day_with_no_match_costs_no_search_whatever_the_profiles(
    database, context, monkeypatch
):
    people = {"本科": context("lin"), "硕士": context("zhou")}
    for degree, ctx in people.items():
        await ctx.mine(Profiles).write(partial(put_profile, profile=Profile(degree=degree)))
        await subscribe(ctx, "深圳 嵌入式")
    await publish(database, job("别处"))
    monkeypatch.delattr(Finder, "search")

    assert [await send_digest(ctx, "每天 20:00") for ctx in people.values()] == [None, None]


@pytest.mark.both_databases
async def test_only_a_users_latest_digests_are_kept(database, context):
    lin, zhou = context("lin"), context("zhou")
    parts = [Part(Criteria(), (1,), has_more=False)]
    for ctx, count in ((zhou, 1), (lin, KEPT_DIGESTS + 2)):
        for day in range(count):
            keep = partial(record, message_id=str(day), parts=parts, covered=[0], until=0)
            await ctx.mine(Profiles).write(keep)

    kept = await database.read(lambda c: c.execute(digests.select().order_by(digests.c.id)).all())

    assert [int(row.message_id) for row in kept] == [0, *range(2, KEPT_DIGESTS + 2)]


def test_a_class_stored_by_the_first_release_still_filters():
    stored = {"places": ["深圳"], "year": 2027}

    assert str(TypeAdapter(Criteria).validate_python(stored)) == "深圳，2027届"


async def test_a_time_that_does_not_recur_and_too_many_subscriptions_are_refused(bot):
    lin = bot.user("lin")
    assert "要能重复" in (await lin.say("/subscribe 后端 下个月28号晚上八点")).text

    for pay in range(MAX_SUBSCRIPTIONS + 1):
        turn = await lin.say(f"/subscribe {pay + 5}k以上")

    assert "最多" in turn.text
    assert len(await bot.rows(subscriptions)) == MAX_SUBSCRIPTIONS
