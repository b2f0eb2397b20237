import asyncio
import csv
import io

import pytest

from agents import Agent
from tests.console import MARKUP, browsing
from tests.support import until
from tools.jobs.collecting.tasks import tasks
from tools.jobs.tables import jobs

HEADER = ["公司", "岗位", "工作地点", "薪资", "投递链接", "毕业届别", "学历", "截止日期"]
BACKEND = [
    "星澜科技",
    "后端开发",
    "上海",
    "15-20K",
    "https://a.test/1",
    "27届",
    "本科",
    "2099-10-31",
]
DESIGN = ["青禾设计", "视觉设计师", "杭州", "面议", "https://a.test/2", "", "", ""]


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows([HEADER, *rows])
    return text.getvalue().encode()


@pytest.fixture
async def bot(make_bot):
    return await make_bot(models={}, fetch={"allow_private": True})


async def imported(operator, *rows):
    """The page that reviews them."""
    await operator.post("/jobs/imports", files={"秋招.csv": table(*rows)})
    await operator.bot.idle()
    return await operator.get(
        (await operator.get("/jobs/imports")).select("td a.button")[0]["href"]
    )


async def found(operator, words=""):
    return (await operator.get("/jobs", q=words)).texts("td.main a")


async def test_from_the_sample_to_a_published_upload_in_a_browser(chromium, bot):
    from playwright.async_api import expect

    expect.set_options(timeout=30_000)
    content = table(["星澜科技", MARKUP, "拉萨", "", "javascript:window.hit=1", "", "", ""])
    async with browsing(bot, viewport={"width": 375, "height": 700}) as page:

        async def ask(text):
            await page.get_by_role("textbox").fill(text)
            await page.keyboard.press("Enter")

        await page.get_by_role("button", name="Load the sample jobs").click()
        await expect(page.get_by_role("status")).to_contain_text("Try: 上海 Java")
        await ask("上海 Java")
        await expect(page.locator(".said")).to_contain_text("虚构")

        await page.get_by_role("link", name="Jobs", exact=True).click()
        await page.get_by_role("link", name="Imports").click()
        upload = {"name": "<b>.csv", "mimeType": "text/csv", "buffer": content}
        await page.get_by_label("Files").set_input_files(upload)
        await page.get_by_role("button", name="Import").click()
        await page.locator("tr", has=page.get_by_text("Draft")).get_by_text("Review").click()
        await expect(page.locator("article h2")).to_contain_text("<img src=x")
        await page.get_by_role("button", name="Publish all").click()
        await page.get_by_role("link", name="Edit").click()
        await expect(page.locator("main :is(img, script, [href^=java])")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth") == 375

        await page.get_by_role("link", name="Chat").click()
        await ask("拉萨 星澜科技")
        await expect(page.locator(".said").last).to_contain_text("img src")
        await expect(page.locator("#conversation :is(img, script)")).to_have_count(0)
        assert await page.evaluate("window.hit") is None


async def test_drafts_are_reviewed_published_and_undone(operator):
    page = await imported(operator, BACKEND, DESIGN, ["远山物流", "调度员", *DESIGN[2:4]])
    assert "薪资：15-20K" in page.texts(".original")[0].replace(": ", "：")
    assert await found(operator) == []

    page = await operator.press(page, "Publish", 1)
    assert await found(operator) == ["视觉设计师"]

    page = await operator.press(await operator.press(page, "Discard", 1), "Publish all drafts (1)")
    assert sorted(await found(operator)) == ["后端开发", "视觉设计师"]
    assert await found(operator, "上海 后端") == ["后端开发"]

    page = await operator.press(page, "Undo the import")
    assert "deleted or restored: 2" in page.text
    assert [row.status for row in await operator.bot.rows(jobs)] == ["discarded"]


async def test_a_correction_changes_only_what_was_changed(bot, operator):
    await operator.press(await imported(operator, BACKEND), "Publish all drafts (1)")
    (before,) = await bot.rows(jobs)
    page = await operator.get(f"/jobs/{before.id}")
    form = {each["name"]: each["value"] for each in page.select("form.card input")}

    wrong = await operator.post(page.url.path, **form | {"title": "平台开发", "degree": "??x"})
    assert wrong.status == 400
    assert wrong.select("[name=title]")[0]["value"] == "平台开发"
    await operator.press(page, "Save")
    assert await bot.rows(jobs) == [before]

    await operator.post(page.url.path, **form | {"salary": "30-40K", "deadline": "2020-01-01"})
    (after,) = await bot.rows(jobs)
    assert (after.monthly_min, after.graduation_years) == (30_000, (2027,))
    assert (await operator.get("/jobs", q="后端")).texts("td .badge") == ["Closed"]

    await operator.press(page, "Delete")
    assert (await operator.get(page.url.path)).status == 404


async def remapped(operator, page, **fields):
    """Give the columns with these labels other fields."""
    form = {each["name"]: each["value"] for each in page.select("form.stack input[value]")}
    for label in page.select("label:has(select)"):
        if label.b.text in fields:
            form[label.select_one("select")["name"]] = fields[label.b.text]
    await operator.post("/jobs/imports/columns", **form)
    await operator.bot.idle()


async def test_a_column_is_remapped_and_the_choice_holds_for_the_next_table(bot, operator):
    content = "公司,岗位,城市,赛道\n星澜科技,后端,北京,储能\n".encode()
    await operator.post("/jobs/imports", files={"一.csv": content})
    await bot.idle()
    page = await operator.press(await operator.get("/jobs/imports/1"), "Publish all drafts (1)")
    assert "“赛道”" in page.texts(".note.warn")[0] and "城市 → Place" in page.text

    columns = await operator.get("/jobs/imports/columns", batch=1)
    await remapped(operator, columns, 赛道="industry", 城市="note")
    (job,) = await bot.rows(jobs)
    assert (job.id, job.status, job.industry, job.cities) == (1, "open", "储能", ())
    assert (await operator.get("/jobs/imports/1")).status == 404

    await operator.post("/jobs/imports", files={"二.csv": content.replace("后".encode(), b"Q")})
    await bot.idle()
    assert [row.industry for row in await bot.rows(jobs)] == ["储能", "储能"]


async def test_a_table_that_gave_no_job_can_be_given_its_columns(bot, operator):
    await operator.post("/jobs/imports", files={"a.csv": "东家,坑位\n甲,乙\n丙,丁\n".encode()})
    await bot.idle()
    link = (await operator.get("/jobs/imports")).select("td a.button")[0]["href"]

    await remapped(operator, await operator.get(link), 东家="company", 坑位="title")

    assert [(row.company, row.title) for row in await bot.rows(jobs)] == [
        ("甲", "乙"),
        ("丙", "丁"),
    ]


async def test_a_students_private_jobs_are_out_of_reach(bot, operator, context):
    from tools.jobs.batches import Batches
    from tools.jobs.importing.report import Extraction
    from tools.jobs.job import Posting

    hers = context("lin").mine(Batches)
    report = await hers.save(Extraction([Posting(company="星澜科技", title="后端")]), "私藏.csv")
    (job,) = await bot.rows(jobs)

    assert await found(operator) == await found(operator, "后端") == []
    assert "私藏" not in (await operator.get("/jobs/imports")).text
    for path in (f"/jobs/{job.id}", f"/jobs/imports/{report.batch}"):
        assert (await operator.get(path)).status == 404
    await operator.post(f"/jobs/{job.id}/delete")
    await operator.post(f"/jobs/imports/{report.batch}/undo")
    assert await bot.rows(jobs) == [job]


async def test_a_running_task_can_be_cancelled_and_a_failed_one_says_why(bot, operator, site):
    go_on = asyncio.Event()

    async def slowly(_):
        await go_on.wait()
        return table(BACKEND)

    page = await operator.post("/jobs/imports", url=site.serve("/jobs.csv", slowly))
    await until(lambda: site.hits("/jobs.csv"))
    await operator.press(page, "Cancel")
    go_on.set()
    await operator.post("/jobs/imports", files={"空.csv": b" "})
    await bot.idle()

    page = await operator.get("/jobs/imports")
    assert page.texts("td .badge") == ["Failed", "Cancelled"]
    assert (await bot.rows(tasks))[-1].result in page.text
    assert await bot.rows(jobs) == []
    assert "Choose a file" in (await operator.post("/jobs/imports")).text


async def test_a_watched_page_is_checked_until_it_is_removed(bot, operator, site):
    url = site.serve("/jobs.csv", table(BACKEND))
    await operator.post("/jobs/sources", url=url, hours=6, publish=1)
    await bot.idle()
    assert await found(operator) == ["后端开发"]

    page = await operator.get("/jobs/sources")
    assert "Every 6 h · Publish at once" in page.text
    assert "about to be checked" in (await operator.press(page, "Check now")).text
    await bot.idle()
    assert (await operator.get("/turns")).text.count("check_watched_source") == 2

    assert "No page is watched" in (await operator.press(page, "Remove")).text
    assert (await operator.post("/jobs/sources", url="file:///a", hours=6)).status == 400


async def test_the_overview_lists_searches_that_found_nothing(bot, operator):
    page = await operator.press(await operator.get("/chat"), "Load the sample jobs")
    assert "Load the sample jobs" not in page.text
    await bot.user("lin").say("/jobs 拉萨 潜水教练")

    (miss,) = (await operator.get("/overview")).texts(".miss")

    assert "拉萨" in miss


async def test_a_gateway_without_the_job_agents_has_no_job_pages(make_bot, visitor):
    operator = await visitor(await make_bot(agents=[Agent(name="support")])).log_in()

    assert (await operator.get("/jobs")).status == 404
    for path in ("/chat", "/overview"):
        assert "jobs" not in (await operator.get(path)).body.decode().lower()
