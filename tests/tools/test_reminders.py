"""Reminders in a bot that knows nothing of jobs."""

from datetime import timedelta

import pytest

from agents import Agent
from gateway.testing.model import calls, says
from tools import ToolError, reminders
from tools.reminders import store
from tools.reminders.tools import change_reminder, list_reminders, set_reminder

pytestmark = pytest.mark.usefixtures("clock")


async def test_any_agent_can_list_the_reminder_tools(make_bot, model, clock):
    agent = Agent(name="home", tools=reminders.TOOLS, actions=[reminders.remind])
    bot = await make_bot(agents=[agent])
    model.script(calls("set_reminder", text="关火", when="半小时后"), says("好"))
    await bot.user("lin").say("半小时后叫我关火")

    clock.shift(timedelta(minutes=30))
    await bot.idle()

    assert bot.user("lin").texts == ["好", "⏰ 关火"]


async def test_a_reminder_is_set_once_moved_and_cancelled(context):
    ctx = context()
    for _ in range(2):
        await set_reminder(ctx, "刷题", "每周一三五晚上八点")
    (listed,) = await list_reminders(ctx)

    moved = await change_reminder(ctx, listed["id"], when="九点半")
    assert moved == ["提醒已改为：每周一、三、五 21:30，下一次是10月14日（周三）21:30 刷题"]

    await change_reminder(ctx, listed["id"], cancel=True)
    assert await list_reminders(ctx) == []


async def test_a_reminder_for_a_day_comes_that_morning_if_the_morning_is_still_to_come(context):
    assert await set_reminder(context(), "问结果", "三天后") == [
        "已设好提醒：10月17日（周六）09:00 问结果"
    ]
    with pytest.raises(ToolError, match="几点"):
        await set_reminder(context(), "问结果", "今天")


async def test_the_reminder_of_another_user_is_not_found(context):
    await set_reminder(context("lin"), "刷题", "今晚八点")
    (listed,) = await list_reminders(context("lin"))

    with pytest.raises(ToolError, match="没有这条提醒"):
        await change_reminder(context("zhou"), listed["id"], cancel=True)
    assert await list_reminders(context("lin")) == [listed]


async def test_reminders_past_the_limit_are_refused(context, monkeypatch):
    monkeypatch.setattr(store, "MAX_PENDING", 1)
    await set_reminder(context(), "刷题", "今晚八点")

    with pytest.raises(ToolError, match="上限"):
        await set_reminder(context(), "复盘", "今晚九点")
