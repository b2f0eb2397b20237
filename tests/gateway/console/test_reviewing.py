"""The tables in which one person keeps a large catalogue true."""

import tomllib
from importlib.resources import files

import pytest

from gateway.console.language import catalogue
from tests.console import MARKUP, browsing
from tests.fakes.feeds import FakeFeeds, Post, lead_to
from tests.tools.jobs.postings import ZONE, job, publish
from tools.jobs.batches import Batches
from tools.jobs.catalogue import as_operator
from tools.jobs.collecting.watches import watches
from tools.jobs.importing.extract import from_records
from tools.jobs.tables import jobs


@pytest.fixture
async def bot(make_bot):
    return await make_bot(models={})


async def draft(bot, *records):
    batches = as_operator(Batches, bot.database, ZONE)
    return await batches.save(from_records(records, batches.today()), "草稿.csv")


async def statuses(bot):
    return {row.title: row.status for row in await bot.rows(jobs)}


def form_of(page, selector):
    return {each["name"]: each["value"] for each in page.select(f"{selector} input[value]")}


async def test_drafts_are_ticked_across_pages_and_decided_on_a_phone(chromium, bot):
    from playwright.async_api import expect

    await publish(bot.database, job("星澜科技", "后端", salary="8K"))
    many = [job("云杉网络", f"岗位{number}") for number in range(60)]
    await draft(bot, job("星澜科技", "后端", salary="9K"), job("青禾", MARKUP), *many)
    async with browsing(bot, viewport={"width": 375, "height": 700}) as page:
        await page.goto("/console/jobs/drafts")
        await expect(page.locator("tr", has=page.locator("del"))).to_contain_text("8K → 9K")
        await page.get_by_label("后端 星澜科技").check()
        await page.get_by_role("button", name="Next").click()
        await page.get_by_label("岗位59").check()
        assert await page.evaluate("document.documentElement.scrollWidth") == 375
        tabs = page.locator(".tabs").first
        assert await tabs.evaluate("tabs => tabs.scrollWidth - tabs.clientWidth") == 0
        await page.get_by_role("button", name="Publish ticked").first.click()
        await expect(page.get_by_role("status")).to_contain_text("published: 2")

        await page.get_by_label("Keywords").fill("云杉")
        await page.get_by_role("button", name="Filter").click()
        await page.get_by_role("button", name="Discard all 59").click()
        await expect(page.get_by_role("status")).to_contain_text("discarded: 59")
        assert await page.evaluate("window.hit") is None
    left = [
        (row.salary_text, row.status) for row in await bot.rows(jobs, jobs.c.status != "discarded")
    ]
    assert left == [("9K", "open"), ("", "draft"), ("", "open")]


async def test_the_counts_agree_and_all_means_all_that_she_has_seen(bot, operator):
    await publish(bot.database, job("星澜", "甲", salary="8K"))
    fee, over = (
        job("星澜", "丙", description="需缴纳押金500元"),
        job("星澜", "丁", deadline="2020-1-1"),
    )
    report = await draft(bot, job("星澜", "甲", salary="9K"), job("星澜", "乙"), fee, over)

    page = await operator.get("/jobs/drafts", batch=report.batch)
    kinds = ["All (4)", "New (1)", "Changed (1)", "Closed already (1)", "Asks to pay (1)"]
    assert page.texts("option") == kinds and len(page.select("tbody tr")) == 4
    assert "4 waiting" in (await operator.get("/jobs/imports")).text

    new = await operator.get("/jobs/drafts", kind="new")
    await draft(bot, job("星澜", "戊"))
    await operator.press(new, "Publish all 1")
    assert [title for title, status in (await statuses(bot)).items() if status == "open"] == ["乙"]
    unticked = await operator.post("/jobs/drafts", do="publish")
    assert unticked.status == 400 and "Tick at least one" in unticked.text
    assert len(unticked.select("tbody tr")) == 4


async def test_after_a_decision_she_is_on_the_same_page_or_the_last(bot, operator):
    await draft(bot, *(job("星澜", f"岗位{number}") for number in range(101)))
    for ticked, offset, shown in [(51, 50, "51–100 / 100"), (52, 100, "51–99 / 99")]:
        form = {f"job_{ticked}": "on", "offset": offset}
        assert shown in (await operator.post("/jobs/drafts", do="publish", **form)).text

    page = await operator.press(await operator.get("/jobs", q="星澜"), "Close")
    assert "The job is closed" in page.text and page.select("[name=q]")[0]["value"] == "星澜"
    assert sorted(page.texts("td .badge")) == ["Closed", "Open"]


async def test_a_change_that_asks_to_pay_is_flagged_and_its_report_reaches_the_job(bot, operator):
    await publish(bot.database, job("星澜", "文员", description="整理档案"))
    await draft(bot, job("星澜", "文员", description="上岗前交500元押金"))

    page = await operator.get("/jobs/drafts", kind="fee")
    assert "“上岗前交500元押金”" in page.text and page.texts("del") == ["整理档案"]
    assert "1 ask the applicant to pay" in page.select("[data-confirm]")[0]["data-confirm"]
    assert "a change to a public job" in (await operator.get("/jobs/2")).text

    await operator.press(await operator.get("/jobs/reports"), "Delete")
    assert [row.status for row in await bot.rows(jobs)] == ["discarded"]


async def test_restoring_all_leaves_a_blocked_employers_jobs_out(bot, operator):
    await draft(bot, job("星澜", "甲"), job("云杉", "乙"))
    await operator.press(await operator.get("/jobs/1"), "Discard")
    page = await operator.post("/jobs/block", employer="云杉")
    assert "云杉 Jobs kept out: 1" in page.text

    await operator.post("/jobs/imports/1/undo")
    await operator.press(page, "Restore all 1")

    assert await statuses(bot) == {"甲": "draft", "乙": "discarded"}
    assert "Its import" not in (await operator.get("/jobs/1")).text


def test_no_text_of_the_jobs_pages_is_hidden_by_one_of_the_consoles_own():
    for file in (files("gateway.jobs.console") / "texts").iterdir():
        named = {f"{file.stem}.{key}" for key in tomllib.loads(file.read_text("utf-8"))}
        assert named and not named & catalogue().keys()


async def test_a_form_that_was_opened_before_a_reading_writes_only_what_she_changed(bot, operator):
    await publish(bot.database, job("星澜", salary="8K", deadline="2099-01-01"))
    form = form_of(await operator.get("/jobs/1"), "form.card")
    await publish(bot.database, job("星澜", salary="9K", deadline="2099-06-01"))

    wrong = await operator.post("/jobs/1", **form | {"cities": "苏州", "deadline": "2027-02-30"})
    assert "2027-02-30" in wrong.texts("label:has([name=deadline]) .note")[0]
    assert (wrong.status, (await bot.rows(jobs))[0].cities) == (400, ("上海",))

    await operator.post("/jobs/1", **form_of(wrong, "form.card") | {"deadline": "2099-01-01"})
    (row,) = await bot.rows(jobs)
    assert (row.cities, row.salary_text, str(row.deadline)) == (("苏州",), "9K", "2099-06-01")


async def test_she_closes_blocks_and_restores(bot, operator):
    await publish(bot.database, job("星澜", "甲"), job("云杉", "乙"))
    page = await operator.press(await operator.get("/jobs/1"), "Close")
    assert (await statuses(bot))["甲"] == "closed"
    await operator.press(await operator.press(page, "Reopen"), "Delete")

    page = await operator.press(await operator.get("/jobs/2"), "Block the employer")
    assert set((await statuses(bot)).values()) == {"discarded"}
    await operator.press(await operator.press(page, "Unblock"), "Restore all 1")
    assert set((await statuses(bot)).values()) == {"open"}


async def test_students_report_a_job_and_she_decides(bot, operator):
    fee = job("云杉", "文员", description="入职前缴纳服装费300元")
    await publish(bot.database, job("星澜", "后端"), fee)
    lin = bot.user("lin")
    await lin.say("/report #1")
    await lin.tap("已经截止")
    for user in (lin, bot.user("zhou")):
        await user.say(f"/report #1 可疑 {MARKUP}")
    assert "没有 #9" in (await lin.say("/report #9 可疑")).text

    page = await operator.get("/jobs/reports")
    first, second = page.texts("td.main")
    assert "Suspicious × 2" in first and "缴纳服装费300元" in second and not page.select("main img")

    page = await operator.press(await operator.press(page, "Close"), "Nothing is wrong")
    assert "No report is waiting" in page.text
    assert await statuses(bot) == {"后端": "closed", "文员": "open"}


async def test_the_table_of_sources_shows_readings_counts_and_trouble(bot, operator):
    async with FakeFeeds() as feeds:
        lead_to(bot.gateway.services, feeds.port)
        feeds.serve("beisen", [Post(1), Post(2)], "a.zhiye.com")
        for name in "ab":
            await operator.post(
                "/jobs/sources", url=f"https://{name}.zhiye.com", hours=24, company=name
            )
        await bot.idle()
        broken, sound = (await operator.get("/jobs/sources")).texts("tbody tr")
        assert (
            "Failed" in broken
            and "404" in broken
            and "2 listed · 2 new, 0 changed, 0 closed" in sound
        )

        await operator.press(await operator.get("/jobs/sources"), "Stop reviewing", 1)
        await bot.idle()
        assert await statuses(bot) == {"岗位1": "open", "岗位2": "open"}

        page = await operator.post("/jobs/sources/starter", industry="教育")
        assert "Sources added: 5" in page.text and "has been tried live" in page.text
        assert {row.publish for row in await bot.rows(watches, watches.c.id > 2)} == {True}
        await bot.stop()


async def test_she_edits_a_source_and_removes_those_that_fail(bot, operator):
    async with FakeFeeds() as feeds:
        lead_to(bot.gateway.services, feeds.port)
        _, tenant = feeds.serve("beisen", [Post(1), Post(2)], "a.zhiye.com")
        for name in "abc":
            terms = {"hours": 6, "publish": 1, "experienced": 0}
            await operator.post("/jobs/sources", url=f"https://{name}.zhiye.com", **terms)
        await bot.idle()
        page = await operator.press(await operator.get("/jobs/sources"), "Remove the 2 that failed")

        page = await operator.get(page.select("td a[href*=edit]")[0]["href"])
        chosen = {each.parent["name"]: each["value"] for each in page.select("option[selected]")}
        del tenant.posts[0]
        form = form_of(page, "form.card") | chosen | {"company": "星澜"}
        await operator.post("/jobs/sources", **form)
        await bot.idle()

    (row,) = await bot.rows(watches)
    assert (row.company, row.hours, row.publish, row.experienced) == ("星澜", 6, True, False)
    assert "no longer lists it" in (await operator.get("/jobs/1")).text
    assert "still watched" in (await operator.get("/jobs/imports/1")).body.decode()
