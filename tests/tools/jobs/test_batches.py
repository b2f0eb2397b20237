import asyncio
from datetime import date, timedelta

import pytest
from sqlalchemy import select

from tools.errors import ToolError
from tools.jobs import batches as module
from tools.jobs.batches import Batches
from tools.jobs.catalogue import Catalogue, close_expired, visible_to
from tools.jobs.importing.report import Extraction
from tools.jobs.job import Salary
from tools.jobs.keeping.decisions import Decisions
from tools.jobs.normalise.posting import posting_of
from tools.jobs.tables import job_text, jobs
from tools.store.text_index import having

TODAY = date(2026, 9, 1)


def row(**stated):
    stated = {"company": "星澜科技", "title": "后端", "cities": "上海", "salary": "15-20K"} | stated
    return posting_of(stated, TODAY, repr(stated))


def found(*postings):
    return Extraction(postings)


def counts(report):
    return report.created, report.updated, report.duplicates


def decisions(store):
    return Decisions(store._database, store.user, store.session)


@pytest.fixture
def admin(context):
    return context("boss", admin=True).mine(Batches)


@pytest.fixture
def seen_by(context, database):
    async def seen(name, **where):
        query = jobs.select().where(visible_to(context(name, **where).mine(Catalogue).viewer()))
        return [each.salary_text for each in await database.read(lambda c: c.execute(query).all())]

    return seen


async def test_a_users_jobs_are_hidden_from_others_from_admins_and_in_groups(
    context, admin, seen_by
):
    report = await context("lin").mine(Batches).save(found(row()), "a.csv")
    (job,) = await context("lin").mine(Batches).jobs()

    assert await context("lin").mine(Catalogue).find(job.id) == job
    assert await context("zhou").mine(Catalogue).find(job.id) is None
    assert await seen_by("lin", group=True) == []
    for other in (context("zhou").mine(Batches), admin):
        assert await other.recent() == await other.jobs(report.batch) == []
        assert await decisions(other).discard([job.id]) == 0
        for attempt in (
            other.undo(report.batch),
            decisions(other).correct(job.id, {"title": "x"}),
            other.save(found(row()), "a.csv", batch=report.batch),
        ):
            with pytest.raises(ToolError, match="没有编号"):
                await attempt


async def test_only_an_admin_publishes_or_touches_public_jobs(context, admin, seen_by):
    lin = context("lin").mine(Batches)
    public = await admin.save(found(row()), "a.csv", publish=True)
    for attempt in (
        lin.save(found(row()), "b.csv", publish=True),
        lin.publish(public.batch),
        lin.undo(public.batch),
    ):
        with pytest.raises(ToolError):
            await attempt

    assert counts(await lin.save(found(row()), "b.csv")) == (0, 0, 1)
    assert counts(await lin.save(found(row(salary="1-2K")), "b.csv")) == (1, 0, 0)
    assert await seen_by("zhou") == ["15-20K"]


async def test_drafts_are_corrected_and_then_published_in_part_or_whole(admin, seen_by):
    report = await admin.save(found(row(), row(title="前端", salary="9-12K")), "a.csv")
    first, _ = await admin.jobs(drafts=True)
    corrected = await decisions(admin).correct(first.id, {"salary": "2-3万·14薪"})
    assert (corrected.salary, corrected.status) == (Salary(20000, 30000, "month", 14), "draft")
    assert await seen_by("lin") == []

    assert await admin.publish(report.batch, [first.id]) == 1
    assert await seen_by("lin") == ["2-3万·14薪"]
    assert await admin.publish(report.batch) == 1
    assert [(batch.state, batch.jobs) for batch in await admin.recent()] == [("published", 2)]


@pytest.mark.both_databases
async def test_a_draft_changes_a_public_job_only_once_published(admin, seen_by):
    await admin.save(found(row()), "a.csv", publish=True)
    draft = await admin.save(found(row(salary="20-25K")), "b.csv")
    assert counts(draft) == (0, 1, 0)
    assert counts(await admin.save(found(row(salary="20-25K")), "b.csv")) == (0, 0, 1)
    assert await seen_by("lin") == ["15-20K"]

    await admin.publish(draft.batch)
    assert await seen_by("lin") == ["20-25K"]
    await admin.undo(draft.batch)
    assert await seen_by("lin") == ["15-20K"]


async def test_a_draft_that_was_meanwhile_published_is_not_listed_twice(admin, seen_by):
    draft = await admin.save(found(row()), "a.csv")
    await admin.save(found(row()), "a.csv", publish=True)
    await admin.publish(draft.batch)
    assert await seen_by("lin") == ["15-20K"]


@pytest.mark.both_databases
async def test_batches_are_undone_in_any_order(admin, seen_by):
    first, second, third = [
        await admin.save(found(row(salary=pay)), "a.csv", publish=True)
        for pay in ("1K", "2K", "3K")
    ]
    for report, left in ((second, ["3K"]), (third, ["1K"]), (first, [])):
        assert await admin.undo(report.batch) == 1
        assert await seen_by("lin") == left
    assert await admin.recent() == []


@pytest.mark.parametrize(
    "difference",
    [
        {"code": "1002"},
        {"url": "https://example.com/#/job/2"},
        {"cities": "杭州"},
        {"salary": "30-40K"},
        {"description": "专业：法学"},
    ],
)
async def test_rows_that_differ_stay_apart_and_a_second_import_changes_nothing(admin, difference):
    base = {"code": "1001", "url": "https://example.com/#/job/1", "description": "专业：会计"}
    rows = found(row(**base), row(**base | difference), row(**base))
    assert counts(await admin.save(rows, "a.csv", publish=True)) == (2, 0, 1)
    again = await admin.save(rows, "a.csv", publish=True)
    assert (counts(again), again.batch) == ((0, 0, 3), None)


async def test_a_repeat_fills_blanks_and_its_export_date_is_no_difference(admin):
    rows = row(description="更新时间：9.1"), row(description="更新时间：9.2", degree="本科")
    assert counts(await admin.save(found(*rows), "a.csv")) == (1, 0, 1)
    assert [job.degree for job in await admin.jobs()] == ["本科"]


async def test_the_same_title_in_another_city_is_new_and_no_update(admin):
    await admin.save(found(row()), "a.csv", publish=True)
    assert counts(await admin.save(found(row(cities="杭州")), "b.csv", publish=True)) == (1, 0, 0)


async def test_importing_an_unchanged_row_keeps_a_correction(admin):
    await admin.save(found(row()), "a.csv", publish=True)
    await decisions(admin).correct(1, {"title": "服务端", "cities": "苏州"})
    assert counts(await admin.save(found(row()), "a.csv", publish=True)) == (0, 0, 1)
    assert (await admin.job(1)).cities == ("苏州",)


@pytest.mark.parametrize("change", [{"pay": "1"}, {"degree": "很高"}, {"company": "", "title": ""}])
async def test_a_correction_that_makes_no_sense_is_refused(admin, change):
    await admin.save(found(row()), "a.csv")
    before = await admin.job(1)
    with pytest.raises(ToolError):
        await decisions(admin).correct(1, change)
    assert await admin.job(1) == before


async def test_a_save_that_was_cut_short_goes_on_in_its_batch(admin):
    rows = found(*(row(code=str(number)) for number in range(1100)))
    batch = await admin.begin("a.csv")

    async def crash(done, total):
        raise RuntimeError(done, total)

    with pytest.raises(RuntimeError, match="1000, 1100"):
        await admin.save(rows, "a.csv", batch=batch, progress=crash)
    assert counts(await admin.save(rows, "a.csv", batch=batch)) == (1100, 0, 0)
    assert await admin.publish(batch) == await admin.undo(batch) == 1100


@pytest.mark.both_databases
async def test_the_text_index_follows_corrections_and_deletions(admin, database):
    async def hits(words):
        ids, match = select(jobs.c.id), having(words)
        return [row.id for row in await database.read(lambda c: job_text.newest(c, match, ids, 9))]

    await admin.save(found(row(title="测试"), row(title="C++开发")), "a.csv")
    await decisions(admin).correct(1, {"title": "算法"})
    assert [await hits(words) for words in ("测试", "算法", "c++")] == [[], [1], [2]]
    await admin.undo(1)
    assert await hits("c++") == []


async def test_a_job_closes_the_day_after_its_deadline_and_reopens_with_a_new_one(admin, database):
    last_day = date(2098, 9, 30)
    await admin.save(found(row(deadline=str(last_day))), "a.csv", publish=True)
    assert await close_expired(database, last_day) == 0
    assert await close_expired(database, last_day + timedelta(1)) == 1
    assert (await admin.job(1)).status == "closed"
    await admin.save(found(row(deadline="招满为止")), "a.csv", publish=True)
    assert (await admin.job(1)).status == "open"


@pytest.mark.both_databases
async def test_imports_at_the_same_time_create_each_job_once(admin):
    rows = found(*(row(code=str(number)) for number in range(50)))
    reports = await asyncio.gather(*(admin.save(rows, "a.csv", publish=True) for _ in range(3)))
    assert sum(report.created for report in reports) == 50


async def test_a_user_whose_space_is_full_is_told_so(context, monkeypatch):
    monkeypatch.setattr(module, "MAX_PRIVATE_JOBS", 1)
    lin = context("lin").mine(Batches)
    await lin.save(found(row()), "a.csv")
    with pytest.raises(ToolError, match="上限"):
        await lin.save(found(row(title="前端")), "b.csv")
