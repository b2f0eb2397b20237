import itertools
from dataclasses import replace
from datetime import timedelta

import pytest

from tools import ToolError
from tools.conversation import Message, Session
from tools.jobs.batches import Batches
from tools.jobs.importing.report import Extraction
from tools.jobs.job import Posting
from tools.jobs.last_list import Entry, show
from tools.jobs.tracker import tables
from tools.jobs.tracker.planning import add_event, change_plan
from tools.jobs.tracker.recording import (
    correct_application,
    track_application,
    undo,
    update_application,
)
from tools.jobs.tracker.reviewing import list_applications, list_plans, today
from tools.reminders.tools import set_reminder
from tools.store.timers import timers
from tools.undo_log import read_rows

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def lin(context):
    """Each call is the context of a new message."""
    serial = itertools.count()
    return lambda: replace(context(), message=Message(f"m{next(serial)}", ""))


async def stored(ctx):
    kept = (tables.applications, tables.steps, tables.events, timers)
    return await read_rows(ctx, lambda rows: [rows.select(table) for table in kept])


async def lines(ctx, **filters):
    return [line for group in await list_applications(ctx, **filters) for line in group.items]


@pytest.mark.both_databases
async def test_undoing_goes_back_through_every_state_exactly(lin):
    states = []
    for change in (
        lambda ctx: track_application(ctx, "星兰", only_saved=True),
        lambda ctx: track_application(ctx, "星兰", "后端"),
        lambda ctx: add_event(ctx, "周六 19:00", "笔试", company="星兰"),
        lambda ctx: change_plan(ctx, when="下周一"),
        lambda ctx: correct_application(ctx, "星兰", new_company="星澜", applied_on="昨天"),
        lambda ctx: update_application(ctx, "星澜", stage="offer", reply_by="11月5号"),
        lambda ctx: update_application(ctx, "星澜", stage="已放弃"),
        lambda ctx: correct_application(ctx, "星澜", delete=True),
    ):
        states.append(await stored(lin()))
        await change(lin())
        assert await stored(lin()) != states[-1]

    for state in reversed(states):
        await undo(lin())
        assert await stored(lin()) == state


@pytest.mark.parametrize(
    "change",
    [
        lambda ctx: track_application(ctx, "美团", "后端", note="内推"),
        lambda ctx: update_application(ctx, "美团", stage="被拒", round=3),
        lambda ctx: update_application(ctx, "美团", stage="offer", reply_by="11月5号前"),
        lambda ctx: add_event(ctx, "周六 19:00", "面试", company="美团"),
        lambda ctx: add_event(ctx, "48小时内", "测评", company="美团"),
        lambda ctx: add_event(ctx, "周六 19:00", name="宣讲会", company="美团"),
    ],
)
async def test_saying_it_again_adds_nothing(lin, clock, change):
    await change(lin())
    once = await stored(lin())
    clock.shift(timedelta(minutes=10))

    await change(lin())

    assert await stored(lin()) == once
    await undo(lin())
    assert not any(await stored(lin()))


async def test_undoing_brings_back_no_reminder_that_is_past_and_none_to_another_chat(lin, clock):
    setting = lin()
    await set_reminder(setting, "交三方", "今晚八点")
    await set_reminder(setting, "刷题", "每晚八点")
    cancelling = lin()
    for keyword in ("交三方", "刷题"):
        await change_plan(cancelling, keyword, cancel=True)
    clock.shift(timedelta(days=1))

    await undo(replace(lin(), session=Session("elsewhere")))

    assert await list_plans(lin()) == ["1. [提醒] 每天 20:00，下一次是10月15日（周四）20:00 刷题"]
    assert [row.session_id for row in (await stored(lin()))[-1]] == ["elsewhere"]


async def test_sixty_applications_are_counted_by_stage_and_paged(lin):
    for number in range(60):
        await track_application(lin(), f"第{number}家", "后端", applied_on=f"{number}天前")
    await update_application(lin(), "第40家", round=12)
    await update_application(lin(), "第41家", stage="被拒")

    groups = await list_applications(lin())

    counted = [(group.stage, group.count, len(group.items)) for group in groups]
    assert counted == [("面试", 1, 1), ("已投递", 58, 14), ("被拒", 1, 0)]
    assert (await lines(lin(), page=4))[-1] == "15. 第41家 后端：10月14日 被拒"
    assert len(await lines(lin(), applied_since="本周一")) == 3
    assert [group.count for group in await list_applications(lin(), stage="没动静")] == [51]
    assert await lines(lin(), keyword="第40家") == ["1. 第40家 后端：9月4日 已投递 → 10月14日 12面"]
    assert (await today(lin())).endswith("……还有 46 项")


async def test_a_company_that_only_looks_like_a_recorded_one_changes_nothing(lin):
    await track_application(lin(), "京东方", "工艺")
    before = await stored(lin())

    with pytest.raises(ToolError, match=r"1\. 京东方 工艺"):
        await update_application(lin(), "京东", stage="被拒")
    assert await stored(lin()) == before


@pytest.mark.both_databases
async def test_a_saved_job_outlives_its_row_in_the_catalogue(lin):
    ctx, batches = lin(), lin().mine(Batches)
    posting = Posting(
        company="远川", title="管培", deadline=ctx.now().date(), url="https://a.example"
    )
    report = await batches.save(Extraction([posting]), "test")
    await show(ctx, [Entry.of(job) for job in await batches.jobs(report.batch)])
    await track_application(lin(), position=1, only_saved=True)

    await batches.undo(report.batch)

    assert "1. 远川 管培 10月14日（周三）截止 https://a.example" in await today(lin())
    assert "远川 管培（已投递）" in await track_application(lin(), position=1)


async def test_an_invitation_never_sets_an_application_back(lin):
    await update_application(lin(), "美团", round=2)

    said = await add_event(lin(), "周六前", "测评", company="美团")

    assert said[0] == "已更新：美团（二面）"


async def test_a_new_time_for_the_same_round_moves_it(lin):
    await add_event(lin(), "周五 15:00", round=2, company="美团", link="https://a.example")
    await add_event(lin(), "周六 15:00", round=2, company="美团")

    assert await list_plans(lin()) == [
        "1. 10月17日（周六）15:00 美团 二面 https://a.example"
        " 提醒：10月16日（周五）15:00、10月17日（周六）14:00"
    ]


async def test_reminders_that_are_already_past_are_skipped(lin):
    assert (await add_event(lin(), "今晚七点", "笔试"))[1] == "提醒：10月14日（周三）18:00"
    assert "不会再提醒" in (await add_event(lin(), "半小时后", "面试"))[1]


async def test_a_window_reminds_before_it_closes_and_clashes_with_nothing(lin):
    await add_event(lin(), "周五 15:00", "面试")

    said = await add_event(lin(), "10月13日 10:00 至 10月16日 18:00", "测评")

    assert said[1:] == ["提醒：10月15日（周四）18:00、10月16日（周五）17:00"]


async def test_events_that_only_touch_do_not_clash(lin):
    await add_event(lin(), "周五 14:00-15:00", "笔试")

    assert "冲突" not in str(await add_event(lin(), "周五 15:00", "面试"))
    assert "冲突" in str(await change_plan(lin(), when="提前十分钟"))


async def test_silence_counts_from_the_last_interview(lin, clock):
    await add_event(lin(), "10月24日 15:00", "面试", company="美团")

    clock.shift(timedelta(days=16))
    assert "美团" not in await today(lin())
    clock.shift(timedelta(days=1))
    assert "美团（面试） 7 天" in await today(lin())


async def test_a_day_lists_the_recurring_reminders_that_fall_on_it(lin):
    await set_reminder(lin(), "复盘", "每周三、周日 21:00")

    assert await list_plans(lin(), "周六") == []
    assert "复盘" in (await list_plans(lin(), "周日"))[0]


async def test_a_bad_deadline_leaves_the_stage_as_it_was(lin):
    await track_application(lin(), "美团", "后端")
    before = await stored(lin())

    with pytest.raises(ToolError, match="已经过去"):
        await update_application(lin(), "美团", stage="offer", reply_by="10月8号")
    assert await stored(lin()) == before


async def test_records_are_not_read_in_a_group(context):
    ctx = context(group=True)

    with pytest.raises(ToolError, match="私聊"):
        await today(ctx)
    assert ctx.chat.moved


async def test_a_position_that_is_of_another_company_is_refused(lin):
    await track_application(lin(), "美团", "后端")
    await list_applications(lin())

    with pytest.raises(ToolError, match="不是字节"):
        await update_application(lin(), "字节", position=1, stage="被拒")
