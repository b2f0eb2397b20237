import asyncio
import json

import pytest
from aiohttp import web

from agents.jobs.collect import actions
from gateway.engine.inbox import MAX_CRASHES, inbox
from gateway.testing.model import calls, fails, says
from tests.agents.jobs.collect.material import (
    CSV,
    POST,
    catalogue,
    is_extraction,
    listed,
    long_post,
    picture,
    reads_titles,
    table,
    talks,
)
from tests.fakes.site import status
from tests.support import until
from tools.browser import chromium as browser
from tools.jobs.batches import Batches
from tools.jobs.collecting.tasks import tasks
from tools.jobs.tables import batches, jobs


async def collected(person, text="", **options):
    """The report that is pushed."""
    await person.say(text, to="collect", **options)
    await person.bot.idle()
    return person.texts[-1]


@pytest.mark.both_databases
async def test_a_table_is_collected_privately_with_every_row_accounted_for(bot, model):
    lin = bot.user("lin")
    talks(model, calls("collect_jobs"))

    turn = await lin.say("导入", files={"校招.csv": CSV}, to="collect")
    await bot.idle()

    assert "任务 1（校招.csv）" in turn.text and turn.model_calls == 1
    _, report = lin.texts
    assert "共 4 条：新增 2，更新 0，重复 1，未收录 1" in report
    assert "1. 星澜科技 · 后端开发 · 北京" in report
    assert "第 5 行未收录" in report and "城市→工作地点" in report
    assert {row.user_id for row in await bot.rows(jobs)} == {(await lin.session()).user_id}
    assert not any(map(is_extraction, model.requests))
    assert "新增 2" in (await lin.say("/task 1")).text
    assert "没有编号为 1 的任务" in (await bot.user("zhou").say("/task 1")).text


async def test_with_no_model_a_file_a_link_and_a_pasted_table_are_collected(make_bot, page):
    lin = (await make_bot(models={})).user("lin")

    assert "新增 2" in await collected(lin, files={"a.csv": CSV})
    assert "新增 1" in await collected(lin, f"{'很长的分享标题' * 9} {page(table('算法'))}")
    assert "新增 1" in await collected(lin, "公司\t岗位\n北辰\t验证")
    assert "需要模型" in await collected(lin, "诚招后端工程师。" * 9)
    assert "云杉网络" in await collected(lin, "上海 测试")
    assert len(await catalogue(lin.bot)) == 4


@pytest.mark.parametrize("words", ["导出", "别导入", "这个能导入吗"])
async def test_with_no_model_only_a_plain_wish_imports_a_file(make_bot, words):
    bot = await make_bot(models={})
    lin = bot.user("lin")

    assert "没有导入" in await collected(lin, words, files={"a.csv": CSV})
    await collected(lin, words)
    assert await bot.rows(tasks) == []

    assert "新增 2" in await collected(lin, "帮我导入一下")


async def test_an_import_is_the_last_change_and_takes_a_company(make_bot, page):
    bot = await make_bot(models={})
    lin, url = bot.user("lin"), page("岗位,城市\n会计,北京".encode())
    assert "星澜科技 · 会计" in await collected(lin, f"/import {url} 星澜科技")

    await lin.say("/undo")
    await lin.tap("撤销这次导入")
    await lin.tap("确认")

    assert await catalogue(bot) == {}


async def test_a_task_that_kept_crashing_the_gateway_is_not_shown_as_running(make_bot, site):
    bot = await make_bot(models={})
    lin, never = bot.user("lin"), asyncio.Event()
    await lin.say(site.serve("/", lambda _: never.wait(), "jobs.test"), to="collect")
    await until(lambda: site.hits("/"))
    assert "正在读取" in (await lin.say("/task")).text

    crashed = inbox.update().where(inbox.c.kind == "action").values(crashes=MAX_CRASHES)
    await bot.database.write(lambda connection: connection.execute(crashed).rowcount)
    await bot.restart()
    await bot.idle()
    never.set()

    assert "失败" in (await lin.say("/task 1")).text


async def test_the_report_follows_the_answer_however_slow_the_model(bot, model):
    async def slowly(_):
        await until(lambda: bot.rows(tasks, tasks.c.state == "done"))
        await bot.user("zhou").say("/help")  # a whole turn, in which a push would have gone out
        return says("任务已开始")

    talks(model, calls("collect_jobs", then="告诉用户"), slowly)

    assert "新增 2" in await collected(bot.user("lin"), files={"a.csv": CSV})


async def test_a_sentence_may_follow_its_file(bot, model):
    lin = bot.user("lin")
    await lin.say(files={"a.csv": CSV}, to="chat")
    talks(model, calls("collect_jobs"))

    assert "新增 2" in await collected(lin, "把它导进去")


async def test_a_model_that_fails_after_starting_a_task_starts_no_second_one(bot, model):
    talks(model, calls("collect_jobs", then="告诉用户"), fails(401))

    await collected(bot.user("lin"), files={"a.csv": CSV})

    assert sum("新增" in text for text in bot.user("lin").texts) == 1


async def test_a_file_from_a_group_is_collected_in_the_direct_chat(make_bot):
    bot = await make_bot(models={})
    await bot.user("lin").say("/help")

    await bot.user("lin", group="class").say(files={"岗位汇总.csv": CSV})
    await bot.idle()

    assert "新增 2" in bot.user("lin").texts[-1]
    assert "星澜" not in "".join(bot.user("lin", group="class").texts)


async def test_links_and_codes_that_the_text_does_not_hold_are_dropped(bot, model):
    true = {"title": "岗位甲", "url": "https://jobs.test/apply/12", "referral_code": "XL88K2"}
    invented = {"title": "岗位乙", "url": "https://jobs.test/apply/1", "referral_code": "XL88"}
    invented["description"] = "内推码：FAKE99，详见 www.fake.test/a"
    talks(model, calls("collect_jobs"), reads=listed(true, invented))

    await collected(bot.user("lin"), POST)

    first, second = await bot.rows(jobs)
    assert (first.url, first.referral_code) == ("https://jobs.test/apply/12", "XL88K2")
    assert (second.url, second.referral_code) == (None, None)
    assert "fake" not in str(second).lower()


async def test_a_short_post_is_read_when_its_link_gives_nothing(bot, model, page):
    talks(model, calls("collect_jobs"))
    post = f"收录一下：星澜科技招岗位甲，base 南京，本科以上，投递 {page(status(404))}"

    assert "岗位甲" in await collected(bot.user("lin"), post)


async def test_a_later_error_keeps_what_was_read_and_says_so(bot, model):
    replies = iter([says('{"jobs": [{"title": "岗位甲"}, {"tit', "length"), fails(400)])
    talks(model, calls("collect_jobs"), reads=lambda _: next(replies))

    assert "结果不完整，模型中途出错" in await collected(bot.user("lin"), POST)
    assert await catalogue(bot) == {"岗位甲": "open"}


async def test_unknown_columns_cost_one_call_however_many_rows(bot, model):
    rows = "".join(f"甲{n},乙{n}\n" for n in range(300))
    mapping = says(json.dumps({"东家": "company", "坑位": "title"}))
    talks(model, calls("collect_jobs"), reads=mapping)

    report = await collected(bot.user("lin"), files={"a.csv": f"东家,坑位\n{rows}".encode()})

    assert "新增 300" in report
    assert sum(not request.tool_names for request in model.requests) == 1


async def test_a_poster_goes_to_the_vision_model(make_bot, model):
    bot = await make_bot(models={"chat": model.settings, "vision": model.settings | {"model": "v"}})
    talks(model, calls("collect_jobs"), reads=listed({"title": "海报岗", "referral_code": "AB12"}))

    assert "海报岗" in await collected(bot.user("lin"), files={"a.png": picture()})

    (request,) = (request for request in model.requests if not request.tool_names)
    assert (request["model"], request.question[0]["type"]) == ("v", "image_url")
    assert (await bot.rows(jobs))[0].referral_code == "AB12"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", picture(), "视觉模型"),
        ("a.xlsx", b"PK\x03\x04junk", "损坏"),
        ("a.csv", b"\n", "空"),
    ],
)
async def test_an_unreadable_file_names_its_cause_and_stores_nothing(
    bot, model, name, content, cause
):
    talks(model, calls("collect_jobs"))

    report = await collected(bot.user("lin"), files={name: content})

    assert "失败" in report and cause in report
    assert await bot.rows(batches) == []


def held_at(title, gate):
    async def read(request):
        if title in request.question:
            await gate.wait()
        return reads_titles(request)

    return read


async def test_a_task_resumes_after_a_restart_without_reading_a_piece_twice(bot, model):
    lin, gate = bot.user("lin"), asyncio.Event()
    talks(model, calls("collect_jobs"), reads=held_at("岗位乙", gate))
    post = long_post("岗位甲", "岗位乙", "岗位丙")
    await lin.say(files={"a.md": post.encode()}, to="collect")
    await until(lambda: any("岗位乙" in request.text for request in model.requests))
    assert "正在读取 1/3" in (await lin.say("/task")).text

    await bot.stop()
    gate.set()
    await bot.start()
    await bot.idle()

    assert "新增 3" in lin.texts[-1]
    assert sum("岗位甲" in r.question for r in model.requests if is_extraction(r)) == 1


async def test_a_cancelled_task_asks_the_model_no_more(bot, model):
    lin, gate = bot.user("lin"), asyncio.Event()
    talks(model, calls("collect_jobs"), reads=held_at("岗位甲", gate))
    await lin.say(files={"a.md": long_post("岗位甲", "岗位乙").encode()}, to="collect")
    await until(lambda: any(map(is_extraction, model.requests)))

    assert "没有编号" in (await bot.user("zhou").say("/task cancel 1")).text
    await lin.say("/task cancel 1")
    gate.set()
    await bot.idle()

    assert "已取消" in lin.texts[-1]
    assert sum(map(is_extraction, model.requests)) == 1
    assert await catalogue(bot) == {}


@pytest.fixture
def saving(monkeypatch):
    """Holds a task after it has saved its first rows."""
    gate, save = asyncio.Event(), Batches.save

    async def held(self, *args, progress, **options):
        async def wait(done, total):
            await progress(done, total)
            await gate.wait()

        return await save(self, *args, progress=wait, **options)

    monkeypatch.setattr(actions.Batches, "save", held)
    return gate


@pytest.mark.parametrize("cancelled", [False, True])
async def test_a_task_stopped_while_saving_ends_with_all_rows_or_none(make_bot, saving, cancelled):
    bot = await make_bot(models={})
    lin, rows = bot.user("lin"), "".join(f"公司{n},后端\n" for n in range(1200))
    await lin.say(files={"a.csv": f"公司,岗位\n{rows}".encode()}, to="collect")
    assert len(await until(lambda: bot.rows(jobs))) < 1200

    await (lin.say("/task 1 取消") if cancelled else bot.restart())
    saving.set()
    await bot.idle()

    assert len(await bot.rows(jobs)) == (0 if cancelled else 1200)
    assert ("已取消" if cancelled else "新增 1200，更新 0，重复 0") in lin.texts[-1]


async def test_a_private_address_is_not_collected(make_bot, site):
    lin = (await make_bot(models={})).user("lin")

    assert "内网" in await collected(lin, site.serve("/", table("秘密")))
    assert site.requests == []


SHELL = """<div id=app></div>
<script>fetch("/api").then(r => r.text()).then(html => app.innerHTML = html)</script>"""


@pytest.mark.usefixtures("chromium")
async def test_a_page_that_needs_javascript_is_read_by_the_browser(bot, model, page):
    lin, url = bot.user("lin"), page(SHELL)
    page(lambda _: web.Response(text=table("渲染岗")), "/api")
    talks(model, calls("collect_jobs", urls=[url]))
    assert "渲染岗" in await collected(lin, "收一下")

    page(lambda _: web.Response(text=table("翻页岗")), "/api")
    talks(model, calls("browser_navigate", url=url), calls("collect_jobs", current_page=True))
    assert "翻页岗" in await collected(lin, "用浏览器打开再收")


async def test_a_page_that_needs_a_missing_browser_says_so(make_bot, page, monkeypatch):
    monkeypatch.setattr(browser.shutil, "which", lambda _: None)
    lin = (await make_bot(models={})).user("lin")

    assert "需要浏览器" in await collected(lin, page(SHELL))


async def test_more_sources_than_a_user_may_have_under_way_start_none(bot, model, site):
    urls = [site.serve(f"/{n}", "", "jobs.test") for n in range(11)]
    talks(model, calls("collect_jobs", urls=urls))

    turn = await bot.user("lin").say("都收了", to="collect")
    await bot.idle()

    assert "最多进行 10 个" in turn.error_of("collect_jobs")
    assert site.requests == []
