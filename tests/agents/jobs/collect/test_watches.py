import time
from datetime import date, timedelta

import pytest

from agents.jobs.collect.rounds import read_due
from gateway.testing import until
from gateway.testing.model import calls, says
from tests.agents.jobs.collect.material import catalogue, is_extraction, long_post, table, talks
from tests.fakes.feeds import FakeFeeds, Post, lead_to
from tests.fakes.site import status
from tools.jobs.collecting.summary import expire, summarise
from tools.jobs.collecting.watches import watches
from tools.jobs.tables import jobs
from tools.jobs.talks.store import keep
from tools.jobs.talks.talk import Talk
from tools.store.timers import timers


async def after(person, command):
    """What is pushed once the command has been answered."""
    before = len(person.texts)
    await person.say(command)
    await person.bot.idle()
    return "\n".join(person.texts[before + 1 :])


@pytest.mark.both_databases
async def test_a_watched_page_opens_closes_and_reopens_its_jobs(bot, page):
    boss, url = bot.user("boss"), page(table("后端", "前端"))

    assert "新增 2" in await after(boss, f"/watch {url} 6 publish")
    (watch,) = await bot.rows(watches)
    assert watch.due_at == pytest.approx(time.time() + 6 * 3600, abs=120)
    assert await after(boss, "/watch check 1") == ""

    page(table("后端", "算法"))
    assert "1 个岗位已不在来源里" in await after(boss, "/watch check 1")
    assert await catalogue(bot) == {"后端": "open", "前端": "closed", "算法": "open"}

    page(table("后端", "前端", "算法"))
    await after(boss, "/watch check 1")
    assert set((await catalogue(bot)).values()) == {"open"}

    await after(boss, "/watch stop 1")
    assert await bot.rows(timers) == await bot.rows(watches) == []


@pytest.mark.parametrize("broken", [status(404), "<p>维护中</p>"])
async def test_a_broken_source_closes_no_job_and_says_why(bot, model, page, broken):
    talks(model)
    boss = bot.user("boss")
    await after(boss, f"/watch {page(table('后端'))} publish")

    page(broken)
    assert "读取失败" in await after(boss, "/watch check 1")
    assert "正常" not in (await boss.say("/watch")).text
    assert await catalogue(bot) == {"后端": "open"}

    page(table("后端"))
    assert "已恢复" in await after(boss, "/watch check 1")


async def test_only_what_changed_on_a_page_costs_a_model_call(bot, model, page):
    boss, url = bot.user("boss"), page(long_post("岗位甲", "岗位乙").encode(), "/a.md")
    talks(model, calls("watch_source", url=url))
    await boss.say(f"每天盯着 {url}", to="collect")
    await boss.tap("确认")
    await bot.idle()
    assert await catalogue(bot) == {"岗位甲": "draft", "岗位乙": "draft"}

    await after(boss, "/watch check 1")
    assert sum(map(is_extraction, model.requests)) == 2

    page(long_post("岗位甲", "岗位丙").encode(), "/a.md")
    assert "新增 1" in await after(boss, "/watch check 1")
    assert sum(map(is_extraction, model.requests)) == 3


async def test_a_partial_reading_closes_no_job(bot, model, page):
    talks(model)
    boss = bot.user("boss")
    await after(boss, f"/watch {page('<p>招岗位甲和岗位乙</p>')} publish")

    page("<p>改版了</p>")
    talks(model, reads=says('{"jobs": [{"title": "岗位丙"}, {', "length"))

    assert "不完整" in await after(boss, "/watch check 1")
    assert await catalogue(bot) == {"岗位甲": "open", "岗位乙": "open", "岗位丙": "open"}


@pytest.mark.parametrize(
    ("argument", "answer"),
    [("", "还没有"), ("stop 9", "没有编号"), ("http://jobs.test 0", "间隔"), ("每天", "用法")],
)
async def test_a_mistaken_command_is_explained(bot, argument, answer):
    assert answer in (await bot.user("boss").say(f"/watch {argument}")).text


async def test_a_job_past_its_deadline_closes_though_its_page_still_lists_it(bot, page):
    boss = bot.user("boss")
    await after(boss, f"/watch {page(table('后端'))} publish")
    past = jobs.update().values(deadline=date(2020, 1, 1))
    await bot.database.write(lambda connection: connection.execute(past).rowcount)

    await expire(bot.gateway.services)
    await after(boss, "/watch check 1")

    assert await catalogue(bot) == {"后端": "closed"}


async def test_a_source_is_the_sites_and_outlives_the_admin_who_added_it(make_bot, page, clock):
    bot = await make_bot(admins=["test:boss", "test:wang"])
    boss, wang = bot.user("boss"), bot.user("wang")
    await after(boss, f"/watch {page(table('后端'))} publish")
    await boss.say("/forget")
    await boss.tap("确认")

    page(table("后端", "算法"))
    clock.shift(timedelta(hours=25))
    await read_due(bot.gateway.services)

    await until(lambda: bot.rows(jobs, jobs.c.title == "算法"))
    assert "来源 1" in (await wang.say("/watch")).text
    assert "已停止" in (await wang.say("/watch stop 1")).text


async def test_admins_get_one_summary_a_day_however_many_sources_change(bot, page, clock):
    boss, services = bot.user("boss"), bot.gateway.services
    for name in "abc":
        await after(boss, f"/watch {page(table(name), f'/{name}')}")
    assert await summarise(services) is None
    page(table("a", "算法"), "/a"), page(table("b", "测试"), "/b"), page(status(404), "/c")
    heard = len(boss.texts)

    clock.shift(timedelta(hours=25))
    assert await read_due(services) is None
    await until(lambda: bot.rows(watches, watches.c.error != ""))
    await until(lambda: bot.rows(jobs, jobs.c.title == "测试"))
    summary = await summarise(services)

    assert "新增 2" in summary and "5 条草稿" in summary and "1 个来源有问题" in summary
    assert await summarise(services) is None and len(boss.texts) == heard


async def test_the_summary_tells_of_changes_that_wait_though_no_job_is_new(bot, page, clock):
    boss, rows = bot.user("boss"), "公司,岗位,薪资\n星澜科技,后端,{}"
    await after(boss, f"/watch {page(rows.format('8K').encode(), '/a.csv')}")
    await boss.say("/publish 1")
    page(rows.format("9K").encode(), "/a.csv")

    clock.shift(timedelta(hours=25))
    await read_due(bot.gateway.services)
    await until(lambda: bot.rows(watches, watches.c.updated == 1))

    assert "1 条草稿" in await summarise(bot.gateway.services)


async def test_undoing_a_reading_warns_that_its_source_will_bring_the_jobs_back(bot, page):
    boss = bot.user("boss")
    await after(boss, f"/watch {page(table('后端'))}")
    assert "还在监控" in (await boss.say("/batch 1 undo")).text

    await boss.say("/watch stop 1")
    assert "还在监控" not in (await boss.say("/batch 1 undo")).text


async def test_a_student_asks_what_is_on_this_week_and_is_reminded(make_bot, clock):
    def talk(number, name, day):
        times = {"meet_day": f"2026-10-{day}", "meet_time": "14:30", "meet_end_time": "17:00"}
        return {"career_talk_id": number, "meet_name": name, "address": "明德楼201", **times}

    fair = {"fair_id": 9, "title": "秋季双选会", "meet_day": "2026-10-24", "meet_time": "09:00"}
    talks = [talk(1, "星澜能源", 15), talk(2, "云杉港务", 16), talk(3, "去年的", "01"), fair]
    bot = await make_bot(models={})
    boss, lin = bot.user("boss"), bot.user("lin")
    async with FakeFeeds() as feeds:
        lead_to(bot.gateway.services, feeds.port)
        link, school = feeds.serve("yunjiuye", [Post(1)], talks=talks)
        assert "3 场宣讲会" in await after(boss, f"/watch {link} publish")
        del school.talks[1]
        await after(boss, "/watch check 1")

    week = await lin.say("这周有什么宣讲会？")
    assert "有 1 场" in week.text and "14:30–17:00 宣讲会｜星澜能源" in week.text
    assert "12:30" in (await lin.tap("提醒 #1")).text
    assert "秋季双选会" in (await lin.say("/talks 下周")).text

    clock.shift(timedelta(hours=26, minutes=11))
    await bot.idle()
    assert "星澜能源" in lin.texts[-1] and "明德楼201" in lin.texts[-1]


async def test_the_model_lists_talks_and_reports_a_job_in_one_call_each(bot, model, page, clock):
    await after(bot.user("boss"), f"/watch {page(table('后端'))} publish")
    talk = Talk("t", "宣讲会", "星澜能源", date(2026, 10, 20), None, None, "", "电气类", "")
    await bot.database.write(lambda connection: keep(connection, "a", [talk], date(2026, 10, 1)))
    lin = bot.user("lin")
    await lin.say("/job #1")
    assert "有什么问题" in (await lin.tap("举报")).text
    talks(model, calls("campus_talks", keywords=["电气"]), calls("report_job", kind="closed"))

    listed, reported = [await lin.say(text, to="jobs") for text in ("有宣讲会吗", "这个下架了")]

    assert "星澜能源" in listed.text and "已举报“星澜科技 后端”" in reported.text
    assert listed.model_calls == reported.model_calls == 1


async def test_a_careers_link_pasted_in_chat_is_read_from_its_feed_with_no_model(make_bot):
    bot = await make_bot(models={})
    async with FakeFeeds() as feeds:
        lead_to(bot.gateway.services, feeds.port)
        feeds.serve("beisen", [Post(1), Post(2), Post(3)])

        told = await after(bot.user("lin"), "https://unitree.zhiye.com/campus/jobs")

    assert "新增 3" in told and "1. 宇树科技 · 岗位1" in told
