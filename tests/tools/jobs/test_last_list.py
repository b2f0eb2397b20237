from dataclasses import replace

import pytest

from tests.tools.jobs.postings import job, publish
from tools import ToolError
from tools.conversation import Message
from tools.jobs.last_list import Entry, describe_shown, job_named, pick, pick_job, show
from tools.jobs.offline.positions import positions_in

JOBS = [Entry("job", 70 + n, f"岗位{n}", 70 + n) for n in range(1, 4)]
APPLICATIONS = [Entry("application", n, f"投递{n}") for n in range(1, 3)]


def later(ctx):
    return replace(ctx, message=Message(f"{ctx.message.id}+", ""))


async def test_a_position_means_the_list_last_shown_and_never_an_id(context):
    first = context()
    await show(first, APPLICATIONS)
    assert await show(later(first), JOBS) == [1, 2, 3]

    asking = later(later(first))
    assert await pick(asking, 2) == JOBS[1]
    for wrong in (72, 0, -1):
        with pytest.raises(ToolError, match=r"3\. \[岗位\] 岗位3"):
            await pick(asking, wrong)


async def test_an_entry_of_another_kind_is_refused_by_name(context):
    ctx = context()
    await show(ctx, APPLICATIONS)

    with pytest.raises(ToolError, match="是投递“投递1”，不是提醒"):
        await pick(ctx, 1, "reminder")
    with pytest.raises(ToolError, match="没有它的详情"):
        await pick_job(ctx, 1)


async def test_lists_in_one_answer_are_numbered_as_one_even_when_made_again(context):
    ctx = context()
    await show(ctx, JOBS)

    assert await show(ctx, APPLICATIONS) == [4, 5]
    assert await show(ctx, JOBS) == [1, 2, 3]


async def test_a_new_list_of_other_things_does_not_hide_the_one_the_user_saw(context):
    first = context()
    await show(first, JOBS)
    ctx = later(first)
    await show(ctx, APPLICATIONS)

    assert await pick(ctx, 2, "job") == JOBS[1]
    assert await pick(later(ctx), 2) == APPLICATIONS[1]


async def test_this_one_is_the_entry_last_picked(context):
    ctx = context()
    await show(ctx, JOBS)
    with pytest.raises(ToolError, match="第几个"):
        await pick(ctx, None)

    await pick(ctx, 3)
    await show(later(ctx), [])

    assert await pick(later(ctx), None) == JOBS[2]


async def test_a_command_names_a_job_by_its_id_or_its_position(database, context):
    await publish(database, job("星澜"), job("西湖"))
    ctx = context()
    second = await job_named(ctx, "＃２")
    assert await job_named(ctx, "") == second
    await show(ctx, [Entry.of(second)])

    assert (await job_named(ctx, "1")).company == "西湖"
    assert (await job_named(ctx, "#1")).company == "星澜"
    for wrong in ("2", "#3", "#0", "#" + "9" * 30, "星澜"):
        with pytest.raises(ToolError):
            await job_named(ctx, wrong)


async def test_a_list_stays_in_its_own_conversation(context):
    await show(context("lin"), JOBS)

    assert "2. [岗位#72] 岗位2" in await describe_shown(context("lin"))
    assert await describe_shown(context("lin", group=True)) is None
    with pytest.raises(ToolError, match="还没有"):
        await pick(context("zhou"), 1)


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("第二个详细说说", [2]),
        ("我跟３号差在哪", [3]),
        ("第1个和第 10 个", [1, 10]),
        ("11月5号前答复", []),
        ("第二轮面试", []),
    ],
)
def test_positions_are_read_from_a_message(text, positions):
    assert positions_in(text) == positions
