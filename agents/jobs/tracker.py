"""The agent that keeps applications, events and reminders."""

from agents.agent import Agent, Command
from agents.jobs.relaying import Relay
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from agents.limits import Limits
from tools.jobs.last_list import describe_shown
from tools.jobs.offline.tracker import answer_plainly
from tools.jobs.tracker import texts
from tools.jobs.tracker.export import export_applications
from tools.jobs.tracker.planning import add_event, change_plan
from tools.jobs.tracker.recording import (
    correct_application,
    track_application,
    undo,
    update_application,
)
from tools.jobs.tracker.reviewing import describe_applications, list_applications, list_plans, today
from tools.reminders import remind
from tools.reminders.tools import set_reminder

tracker_agent = Agent(
    name="tracker",
    purpose="记录投递、收藏和进度，笔试面试通知，日程和提醒，今天的安排，撤销，导出投递记录",
    examples=examples("tracker"),
    instructions=prompt("tracker"),
    tools=[
        track_application,
        update_application,
        correct_application,
        list_applications,
        add_event,
        set_reminder,
        change_plan,
        list_plans,
        today,
        export_applications,
        undo,
    ],
    limits=Limits(tool_calls=24),  # an evening's applications arrive in one message
    commands=[Command("today", texts.TODAY_HELP, lambda ctx, _: today(ctx))],
    actions=[remind],
    middleware=[Relay("add_event", "change_plan", "set_reminder", "update_application")],
    briefing=briefing_from(describe_applications, describe_shown),
    offline=plain_answer(answer_plainly),
)
