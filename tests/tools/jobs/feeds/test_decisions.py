"""A teacher keeps the same list for two weeks, and nothing undoes her work."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.documents.read import parse
from tools.jobs.batches import Batches
from tools.jobs.importing.extract import read_jobs
from tools.jobs.job import Posting
from tools.jobs.keeping.decisions import Decisions, Mistyped, changes_for
from tools.jobs.normalise.fees import fee_asked

PAGE = "https://list.test/jobs"


def csv(*rows):
    """A row is a title, then its pay if not 8K, then its employer if not 星澜科技."""
    cells = ([*row.split(), "8K", "星澜科技"] for row in rows)
    lines = (f"{c[2] if len(c) > 4 else '星澜科技'},{c[0]},上海,{c[1]}" for c in cells)
    return "\n".join(["公司,岗位,城市,薪资", *lines])


@pytest.fixture
def she(operator, feeds):
    class Teacher:
        batches, decides = operator.store(Batches), operator.store(Decisions)
        titles, jobs, weeks = operator.titles, operator.jobs, 0

        async def imports(self, *rows, publish=False):
            return await self.imports_table(csv(*rows), publish=publish)

        async def imports_table(self, text, publish=False):
            self.weeks += 1
            found, _ = read_jobs(parse(text.encode()), self.batches.today(), {})
            return await self.batches.save(found, f"第{self.weeks}周.csv", publish=publish)

        async def watches(self, *rows, publish=True):
            feeds.pages["list.test/jobs"] = csv(*rows)
            known = await operator.watches.at(PAGE)
            return await (operator.read() if known else operator.watch(PAGE, publish=publish))

        async def pay(self):
            return {j.title: j.salary_text for j in await self.jobs() if j.status == "open"}

    return Teacher()


@pytest.mark.both_databases
@pytest.mark.parametrize("publish", [False, True])
async def test_what_she_discards_stays_out_until_she_restores_it(she, publish):
    await she.imports("甲", "乙", publish=publish)
    await she.decides.discard([1])

    again = await she.imports("甲 9K", "乙", publish=True)
    assert (again.created, await she.titles(), await she.titles("draft")) == (0, ["乙"], [])
    assert "1 条是丢弃过的" in again.warnings[-1]

    await she.decides.restore([1])
    assert "甲" in await she.titles("open" if publish else "draft")


async def test_a_discarded_job_stays_out_though_its_batch_is_undone(she):
    await she.imports("甲", "乙")
    await she.decides.discard([1])
    await she.batches.undo(1)
    await she.imports("甲", "乙")
    assert await she.titles("draft") == ["乙"]


def linked(*rows):
    return "\n".join(["公司,岗位,职位代码,投递链接,城市", *(f"星澜科技,{row}" for row in rows)])


@pytest.mark.parametrize("decide", [Decisions.discard, Decisions.close])
@pytest.mark.parametrize(
    ("was", "now", "shown"),
    [
        ("销售,,https://a.test/1,上海", ["销售（急招）,,https://a.test/1,上海"], 0),
        ("销售,,https://a.test/1,上海", ["销售,,https://a.test/1?week=2,上海"], 0),
        ("销售,,,上海", ["2027届销售,A01,https://a.test/1,上海"], 0),
        ("销售,A01,,上海", ["客户经理,A01,,上海"], 0),
        ("销售,A01,,上海", ["销售,A02,,上海"], 1),
        ("销售,,https://a.test/,上海", ["会计,,https://a.test/,上海"], 1),
        ("销售,,https://a.test/1,上海", ["销售,,https://a.test/2,北京"], 1),
        ("销售,,https://a.test/1,上海", [f"销售,,https://a.test/{n},上海" for n in (1, 2)], 1),
        ("销售,,https://a.test/1,上海", [f"销售,,https://a.test/{n},上海" for n in (2, 3)], 2),
    ],
)
async def test_a_row_that_she_took_out_is_known_again_if_only_reworded(
    she, decide, was, now, shown
):
    await she.imports_table(linked(was), publish=True)
    await decide(she.decides, [1])
    await she.imports_table(linked(*now), publish=True)
    assert len(await she.titles()) == shown


async def test_a_row_that_she_kept_is_not_taken_for_its_discarded_double(she):
    rows = [f"销售,,https://a.test/{n},上海" for n in (1, 2)]
    await she.imports_table(linked(*rows), publish=True)
    await she.decides.discard([1])
    assert not (await she.imports_table(linked(rows[1]))).warnings
    assert (await she.imports_table(linked(rows[1].replace("/2", "/3")))).created == 1


async def test_a_restored_job_catches_up_with_its_source(she):
    await she.watches("甲", "乙")
    await she.decides.discard([1])
    await she.watches("甲 9K", "乙")
    await she.decides.restore([1])
    await she.watches("甲 9K", "乙")
    assert await she.pay() == {"甲": "9K", "乙": "8K"}


async def test_a_reading_that_brings_nothing_makes_no_batch(she):
    await she.watches("甲", "乙", publish=False)
    await she.decides.discard([1])
    await she.watches("甲", "乙")
    assert [batch.waiting for batch in await she.batches.recent()] == [1]

    await she.decides.discard([2])
    assert (await she.batches.get(1)).state == "discarded"


async def test_a_discarded_change_stays_out_and_a_further_one_is_offered(she):
    await she.imports("甲", publish=True)
    await she.imports("甲 9K")
    await she.decides.discard([2])
    for publish in (False, True):
        await she.imports("甲 9K", publish=publish)
    assert (await she.titles("draft"), await she.pay()) == ([], {"甲": "8K"})

    await she.batches.publish((await she.imports("甲 10K")).batch)
    assert await she.pay() == {"甲": "10K"}


@pytest.mark.both_databases
async def test_a_blocked_employers_jobs_stay_out_under_any_of_its_names(she):
    await she.imports("甲 8K 云杉网络", "乙", publish=True)
    assert await she.decides.block("云杉网络有限公司") == 1
    again = await she.imports("丙 8K 云杉网络集团", "丁", publish=True)
    assert (again.created, await she.titles()) == (1, ["丁", "乙"])

    assert await she.decides.unblock(1) == 2
    assert len(await she.titles()) == 4


@pytest.mark.parametrize("publish", [False, True])
async def test_her_correction_stands_while_the_rest_of_the_row_moves_on(she, publish):
    await she.imports("甲", publish=True)
    await she.decides.correct(1, {"cities": "苏州", "title": "甲（校招）"})

    week = await she.imports("甲 9K", publish=publish)
    await she.batches.publish(week.batch)
    (job,) = await she.jobs()
    assert (job.title, job.cities, job.salary_text) == ("甲（校招）", ("苏州",), "9K")

    await she.batches.undo(week.batch)
    assert [(job.cities, job.salary_text) for job in await she.jobs()] == [(("苏州",), "8K")]


async def test_a_correction_stands_over_a_draft_that_was_made_before_it(she):
    await she.imports("甲", publish=True)
    await she.imports("甲 9K")
    await she.decides.correct(1, {"salary": "12K"})
    await she.batches.publish(2)
    assert await she.pay() == {"甲": "12K"}
    assert (await she.imports("甲 10K")).updated == 0


async def test_a_job_that_she_closed_is_not_reopened_by_its_source(she):
    await she.watches("甲", "乙")
    await she.decides.close([1])
    await she.watches("乙")
    await she.watches("甲 9K", "乙")
    assert await she.titles() == ["乙"]

    await she.decides.close([1], closed=False)
    assert await she.titles() == ["乙", "甲"]


@pytest.mark.both_databases
async def test_a_later_batch_publishes_all_that_it_lists_and_takes_it_back(she):
    await she.imports("甲", "乙", "丙")
    await she.imports("乙", "丙 9K", "丁")
    assert (await she.batches.get(2)).waiting == await she.batches.publish(2) == 3
    assert await she.pay() == {"乙": "8K", "丙": "9K", "丁": "8K"}

    assert await she.batches.effect_of_undoing(2) == (1, 1, 2, 2)
    await she.batches.undo(2)
    assert [(job.status, job.salary_text) for job in await she.jobs()] == [("draft", "8K")] * 3


@pytest.mark.both_databases
@pytest.mark.parametrize("second", [("乙", "丙"), ("乙",), ("甲", "乙")])
async def test_undoing_week_1_keeps_what_week_2_also_lists(she, second):
    await she.imports("甲", "乙", publish=True)
    await she.imports(*second, publish=True)

    await she.batches.undo(1)
    assert await she.titles() == sorted(second)
    await she.batches.undo(2)
    assert await she.jobs() == []


async def test_undoing_a_change_keeps_it_if_a_later_week_agrees(she):
    for pay in ("8K", "9K", "9K"):
        await she.imports(f"甲 {pay}", publish=True)
    await she.batches.undo(2)
    assert await she.pay() == {"甲": "9K"}
    await she.batches.undo(3)
    assert await she.pay() == {"甲": "8K"}


@pytest.mark.parametrize("published", [1, 2])
async def test_undoing_a_batch_of_drafts_changes_nothing_public(she, published):
    await she.imports("甲", "乙")
    await she.imports("甲 9K", "乙", "丙")
    await she.batches.publish(published)
    await she.imports("甲 10K", "丁")
    before = await she.pay()

    for batch in (3, 3 - published):
        await she.batches.undo(batch)

    assert await she.pay() == before and await she.titles("draft") == []


async def test_a_sharp_drop_closes_nothing_until_a_second_reading_agrees(she):
    rows = list("甲乙丙丁戊己庚辛")
    await she.watches(*rows)
    lengths = (3, 8, 3, 5, 5)

    outcomes = [await she.watches(*rows[:length]) for length in lengths]

    assert [each.closed for each in outcomes] == [0, 0, 0, 0, 3]
    assert [bool(each.caveat) for each in outcomes] == [True, False, True, True, False]


async def test_a_draft_whose_row_has_left_is_closed_and_opens_only_if_it_returns(she):
    await she.watches("甲", "乙", "丙", publish=False)
    assert (await she.watches("乙", "丙")).closed == 1

    await she.batches.publish(1)
    assert await she.titles("closed") == ["甲"]
    await she.watches("甲", "乙", "丙")
    assert await she.titles("closed") == []


@pytest.mark.parametrize("deadline", ["2099-01-01", ""])
async def test_a_deadline_does_not_open_a_draft_whose_row_has_left(she, deadline):
    await she.watches("甲", "乙", publish=False)
    await she.watches("乙")
    await she.decides.correct(1, {"deadline": deadline})
    await she.batches.publish(1)
    assert await she.titles() == ["乙"]


async def test_a_new_deadline_takes_back_a_deadline_and_not_her_close(she):
    await she.imports("甲", "乙", publish=True)
    await she.decides.close([1])
    await she.decides.correct(2, {"deadline": "已截止"})
    assert await she.titles() == []

    for job in (1, 2):
        await she.decides.correct(job, {"deadline": "2099-01-01"})
    assert await she.titles() == ["乙"]


async def test_reopening_leaves_a_job_to_its_source(she):
    await she.watches("甲", "乙")
    await she.decides.close([1])
    await she.watches("乙")
    await she.decides.close([1], closed=False)
    assert await she.titles() == ["乙"]

    await she.watches("甲", "乙")
    assert await she.titles() == ["乙", "甲"]


async def test_closing_the_draft_of_a_change_closes_the_public_job(she):
    await she.imports("甲", publish=True)
    await she.imports("甲 9K")
    assert await she.decides.close([2]) == 1
    assert await she.titles() == []

    await she.batches.publish(2)
    assert await she.titles("closed") == ["甲"]


async def test_a_block_counts_a_job_with_a_waiting_change_once(she):
    await she.imports("甲", publish=True)
    await she.imports("甲 9K")
    assert await she.decides.block("星澜科技") == 1


async def test_a_change_waits_until_its_own_source_takes_it_back(she):
    await she.imports("甲", publish=True)
    await she.watches("甲 9K", publish=False)
    await she.imports("甲")
    assert await she.titles("draft") == ["甲"]

    await she.watches("甲")
    assert await she.titles("draft") == []


async def test_last_weeks_file_does_not_reopen_what_has_left_its_source(she):
    await she.watches("甲", "乙")
    await she.watches("乙")
    await she.imports("甲", "乙", publish=True)
    assert await she.titles() == ["乙"]


async def test_publishing_a_change_does_not_reopen_a_job_that_has_left(she):
    await she.batches.publish((await she.watches("甲", "乙", publish=False)).report.batch)
    change = await she.watches("甲 9K", "乙")
    await she.watches("乙")
    await she.batches.publish(change.report.batch)
    assert await she.titles("closed") == ["甲"]


@pytest.mark.parametrize(
    ("field", "text"),
    [
        *(
            ("deadline", day)
            for day in ("2027-02-30", "2027/13/1", "03/04/2027", "下周", "2月31日")
        ),
        ("salary", "很多"),
        ("salary", "15-20"),
        ("url", "见官网"),
        ("cities", "？？北"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_field(field, text):
    with pytest.raises(Mistyped) as refused:
        changes_for({"title": "会计", field: text}, date(2026, 12, 1))
    assert list(refused.value.problems) == [field]


def test_words_that_state_no_value_are_accepted():
    typed = {"deadline": "招满为止", "salary": "面议", "cities": "远程", "degree": ""}
    assert changes_for(typed, date(2026, 12, 1))["deadline_text"] == "招满为止"


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("入职需缴纳服装费300元", True),
        ("岗前培训费用19800元，可分期", True),
        ("名企付费内推，保offer", True),
        ("上岗前交500元押金，离职退还", True),
        ("招聘过程中不收取任何报名费、培训费", False),
        ("谨防以收取押金为名的诈骗", False),
        ("负责投标保证金的缴纳与退还", False),
        ("体检费由公司承担，提供交通补贴", False),
        ("网上缴纳笔试报名费50元", False),
    ],
)
def test_a_post_that_asks_the_applicant_to_pay_is_told_from_one_that_warns(text, asks):
    assert bool(fee_asked(Posting(title="文员", description=f"整理档案。{text}"))) == asks


@given(st.text("需缴纳押金培训费不收0元，。", max_size=40))
def test_a_flag_quotes_the_post(text):
    assert fee_asked(Posting(description=text)) in text
