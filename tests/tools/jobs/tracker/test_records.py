import itertools
import random
import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

import pytest

from agents.jobs import coach_agent, tracker_agent
from tests.tools.jobs.postings import job, publish
from tools import ToolError
from tools.conversation import Message, Session
from tools.errors import Unconfirmed
from tools.jobs.batches import Batches
from tools.jobs.importing.report import Extraction
from tools.jobs.job import Posting
from tools.jobs.last_list import Entry, show
from tools.jobs.tables import jobs
from tools.jobs.tracker import tables
from tools.jobs.tracker.agenda import list_plans, today
from tools.jobs.tracker.commands import applications_command, plans_command
from tools.jobs.tracker.debriefing import interview_notes
from tools.jobs.tracker.planning import add_event, change_plan, set_reminder
from tools.jobs.tracker.recording import (
    correct_application,
    track_application,
    update_application,
)
from tools.jobs.tracker.reviewing import list_applications
from tools.reply import as_reply
from tools.store.timers import timers
from tools.undo_log import change_rows, read_rows, undo

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def lin(context):
    """Each call is the context of a new message."""
    serial = itertools.count()
    return lambda: replace(context(), message=Message(f"m{next(serial)}", ""))


async def stored(ctx):
    kept = (tables.applications, *tables.OF_AN_APPLICATION, timers)
    return await read_rows(ctx, lambda rows: [rows.select(table) for table in kept])


async def lines(ctx, **filters):
    return [
        line for group in (await list_applications(ctx, **filters)).data for line in group.items
    ]


async def confirmed(ctx, call):
    with pytest.raises(Unconfirmed) as asked:
        await call(ctx)
    await call(replace(ctx, _agreed=[asked.value.question]))


@pytest.mark.both_databases
async def test_undoing_goes_back_through_every_state_exactly(lin):
    states = []
    for change in (
        lambda ctx: track_application(ctx, "星兰", only_saved=True, closes_on="20号"),
        lambda ctx: track_application(ctx, "星兰", "后端"),
        lambda ctx: add_event(ctx, "周六 19:00", "笔试", company="星兰"),
        lambda ctx: change_plan(ctx, when="下周一"),
        lambda ctx: correct_application(ctx, "星兰", new_company="星澜", applied_on="昨天"),
        lambda ctx: interview_notes(ctx, "问了索引"),
        lambda ctx: update_application(ctx, "星澜", stage="offer", reply_by="11月5号"),
        lambda ctx: update_application(ctx, "星澜", stage="已放弃"),
        lambda ctx: confirmed(ctx, lambda each: correct_application(each, "星澜", delete=True)),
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
        lambda ctx: track_application(ctx, "美团", only_saved=True, closes_on="20号"),
        lambda ctx: interview_notes(ctx, "问了索引", "美团"),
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

    assert (await list_plans(lin())).data == [
        "1. [提醒] 每天 20:00，下一次是10月15日（周四）20:00 刷题"
    ]
    assert [row.session_id for row in (await stored(lin()))[-1]] == ["elsewhere"]


async def test_sixty_applications_are_counted_by_stage_and_paged(lin):
    for number in range(60):
        await track_application(lin(), f"第{number}家", "后端", applied_on=f"{number}天前")
    await update_application(lin(), "第40家", round=12)
    await update_application(lin(), "第41家", stage="被拒")

    groups = (await list_applications(lin())).data

    counted = [(group.stage, group.count, len(group.items)) for group in groups]
    assert counted == [("面试", 1, 1), ("已投递", 58, 14), ("被拒", 1, 0)]
    assert (await lines(lin(), page=4))[-1] == "15. 第41家 后端：10月14日 被拒"
    assert len(await lines(lin(), applied_since="本周一")) == 3
    assert await lines(lin(), keyword="第40家") == ["1. 第40家 后端：9月4日 已投递 → 10月14日 12面"]


async def test_every_count_agrees_with_the_list_that_its_choices_lead_to(lin):
    for number in range(17):
        await track_application(lin(), f"第{number}家", applied_on="10天前")
        await set_reminder(lin(), f"第{number}件", "今晚八点")
    agenda = await today(lin())
    assert re.findall(r"还有 (\d+) 项", agenda.text) == ["2", "12"]

    for choice, command in zip(agenda.choices, (plans_command, applications_command), strict=True):
        first = await command(lin(), choice.sends.partition(" ")[2])
        (onward,) = (each.sends for each in first.choices if each.label == "下一页")
        second = await command(lin(), onward.partition(" ")[2])
        assert "共 17 " in first.text
        assert len(set(re.findall(r"第\d+[家件]", first.text + second.text))) == 17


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

    assert "1. 远川 管培 10月14日（周三）截止 https://a.example" in (await today(lin())).text
    assert "远川 管培（已投递）" in (await track_application(lin(), position=1)).text


async def test_an_invitation_never_sets_an_application_back(lin):
    await update_application(lin(), "美团", round=2)

    said = await add_event(lin(), "周六前", "测评", company="美团")

    assert "投递：美团（二面）" in said.data


async def test_a_new_time_for_the_same_round_moves_it(lin):
    await add_event(lin(), "周五 15:00", round=2, company="美团", link="https://a.example")
    await add_event(lin(), "周六 15:00", round=2, company="美团")

    assert (await list_plans(lin())).data == [
        "1. 10月17日（周六）15:00 美团 二面 https://a.example"
        " 提醒：10月16日（周五）15:00、10月17日（周六）14:00"
    ]


async def test_reminders_that_are_already_past_are_skipped(lin):
    assert (await add_event(lin(), "今晚七点", "笔试")).data[1] == "提醒：10月14日（周三）18:00"
    assert "不会再提醒" in (await add_event(lin(), "半小时后", "面试")).text


async def test_a_window_reminds_before_it_closes_and_clashes_with_nothing(lin):
    await add_event(lin(), "周五 15:00", "面试")

    said = await add_event(lin(), "10月13日 10:00 至 10月16日 18:00", "测评")

    assert said.data[1:] == ["提醒：10月15日（周四）18:00、10月16日（周五）17:00"]


async def test_events_that_only_touch_do_not_clash(lin):
    await add_event(lin(), "周五 14:00-15:00", "笔试")

    assert "冲突" not in str(await add_event(lin(), "周五 15:00", "面试"))
    assert "冲突" in str(await change_plan(lin(), when="提前十分钟"))


async def test_silence_counts_from_the_last_interview(lin, clock):
    await add_event(lin(), "10月24日 15:00", "面试", company="美团")

    clock.shift(timedelta(days=16))
    assert "美团" not in (await today(lin())).text
    clock.shift(timedelta(days=1))
    assert "美团（面试） 7 天" in (await today(lin())).text


async def test_a_day_lists_the_recurring_reminders_that_fall_on_it(lin):
    await set_reminder(lin(), "复盘", "每周三、周日 21:00")

    assert (await list_plans(lin(), "周六")).data == []
    assert "复盘" in (await list_plans(lin(), "周日")).text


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


async def test_a_deadline_that_an_import_moves_is_followed(lin, database):
    await publish(database, job("远川", deadline=date(2026, 10, 20)))
    await track_application(lin(), job_id=1, only_saved=True)
    with pytest.raises(ToolError, match="以岗位库为准"):
        await change_plan(lin(), when="25号")

    await database.write(
        lambda c: c.execute(jobs.update().values(deadline=date(2026, 10, 30))).rowcount
    )

    assert "提醒：10月29日（周四）10:00、10月30日（周五）09:00" in (await list_plans(lin())).text
    assert "远川" in (await undo(lin())).text


@pytest.mark.parametrize(("name", "shown"), [("二面", "二面"), ("技术面", "二面（技术面）")])
async def test_a_time_that_the_first_release_left_in_the_history_is_not_shown(lin, name, shown):
    await add_event(lin(), "周五 16:00", round=2, company="美团")
    copied = f"{name} 10月16日（周五）15:00"
    await change_rows(lin(), lambda rows: rows.update(tables.steps, note=copied))

    assert await lines(lin()) == [f"1. 美团：10月14日 {shown}；接下来 10月16日（周五）16:00 二面"]


async def test_a_deadline_that_differs_from_the_catalogues_is_not_promised(lin, database):
    await publish(database, job("远川", deadline="2026-10-28"))

    saved = await track_application(lin(), job_id=1, only_saved=True, closes_on="10月20日")

    assert "10月28日（周三）截止\n截止日期以岗位库为准" in saved.text
    assert "10月20日" not in saved.text


async def test_a_second_cancelling_does_not_fall_on_the_plan_that_is_left(lin):
    await add_event(lin(), "周五三点", round=1, company="美团")
    await set_reminder(lin(), "交材料", "明天九点")
    await change_plan(lin(), cancel=True)
    before = await stored(lin())

    with pytest.raises(ToolError, match="还没有改动"):
        await change_plan(lin(), cancel=True)
    assert await stored(lin()) == before


@pytest.mark.parametrize(
    "correct",
    [
        lambda ctx: add_event(ctx, "周五三点", round=2, company="美团"),
        lambda ctx: change_plan(ctx, text="二面"),
    ],
)
async def test_a_corrected_round_renames_the_event_and_advances_its_application(lin, correct):
    await add_event(lin(), "周五三点", round=1, company="美团")

    await correct(lin())
    await add_event(lin(), "周五三点", stage="面试", company="美团")

    assert (await lines(lin()))[0].endswith("二面；接下来 10月16日（周五）15:00 二面")


@pytest.mark.parametrize(
    ("minutes", "name", "is_tied"), [(5, "", True), (5, "腾讯面试", False), (90, "", False)]
)
async def test_an_interview_is_tied_only_to_the_application_just_spoken_of(
    lin, clock, minutes, name, is_tied
):
    await track_application(lin(), "美团", "后端")
    clock.shift(timedelta(minutes=minutes))

    said = await add_event(lin(), "周五 15:00", "面试", name=name)

    assert ("投递：美团 后端（面试）" in said.text) == is_tied


async def test_a_second_interview_of_the_same_name_is_pointed_out(lin):
    await add_event(lin(), "周五 15:00", "面试", company="美团")

    said = await add_event(lin(), "周六 15:00", "面试", company="美团")

    assert "之前记的 10月16日（周五）15:00 美团 面试 还留着" in said.text


async def test_a_year_whose_holidays_are_unknown_is_named_in_the_receipt(lin, clock):
    clock.move_to(lin().now().replace(year=2061))

    assert "2061 年的放假" in (await add_event(lin(), "3个工作日内", "测评")).text
    assert "2061 年的放假" in (await set_reminder(lin(), "刷题", "每个工作日9点")).text


WORDS = (
    "星澜 远川 1 2 0 #1 #a1 #e1 #r1 #a0 #x 被拒 二面 offer 收藏 删除 改名 投于 备注 改到 提醒 "
    "取消 属于 地点 明天 周五三点 每晚八点 半小时 9999天 第2页 第0页 昨天起 18k×15 月薪 薪数 "
    "户口 答复 - { ²"
)


async def test_any_words_after_a_command_get_an_answer_or_a_refusal(lin):
    words = [*WORDS.split(), "长" * 20_000]
    pick, answered = random.Random(0), 0
    commands = [*tracker_agent.commands, *coach_agent.commands]
    for _ in range(200):
        argument = " ".join(pick.choices(words, k=pick.randrange(4)))
        with suppress(ToolError, Unconfirmed):
            answered += bool(as_reply(await pick.choice(commands).run(lin(), argument)).text)

    assert answered > 50
