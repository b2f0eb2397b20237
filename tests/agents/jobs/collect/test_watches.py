import time
from datetime import date

import pytest

from agents.jobs.collect.actions import check_watched_source
from tests.agents.jobs.collect.material import catalogue, is_extraction, long_post, table, talks
from tests.fakes.model import calls, says
from tests.fakes.site import status
from tools.jobs.collecting.watches import watches
from tools.jobs.tables import jobs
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
    (timer,) = await bot.rows(timers)
    assert timer.due_at == pytest.approx(time.time() + 6 * 3600, abs=120)
    assert await after(boss, "/watch check 1") == ""

    page(table("后端", "算法"))
    assert "1 个岗位已不在页面上" in await after(boss, "/watch check 1")
    assert await catalogue(bot) == {"后端": "open", "前端": "closed", "算法": "open"}

    page(table("后端", "前端", "算法"))
    await after(boss, "/watch check 1")
    assert set((await catalogue(bot)).values()) == {"open"}

    await after(boss, "/watch stop 1")
    assert await bot.rows(timers) == await bot.rows(watches) == []


@pytest.mark.parametrize("broken", [status(404), "<p>维护中</p>"])
async def test_a_broken_source_closes_no_job_and_alerts_once(bot, model, page, broken):
    talks(model)
    boss = bot.user("boss")
    await after(boss, f"/watch {page(table('后端'))} publish")

    page(broken)
    assert "读取失败" in await after(boss, "/watch check 1")
    assert await after(boss, "/watch check 1") == ""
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
    expire = jobs.update().values(deadline=date(2020, 1, 1))
    await bot.database.write(lambda connection: connection.execute(expire).rowcount)

    await after(boss, "/watch check 1")

    assert await catalogue(bot) == {"后端": "closed"}


async def test_a_source_whose_admin_has_lost_the_role_is_not_fetched(context):
    ctx = context("lin", admin=False)

    assert await check_watched_source(ctx, 1) is None
    assert "已不是管理员" in ctx.chat.alerts[0]
