"""The agent that keeps applications, events and reminders."""

from agents.agent import Agent, Command
from agents.jobs.collect.commands import UNDO
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from agents.limits import Limits
from tools.jobs.offline.tracker import answer_plainly
from tools.jobs.toolsets.profile import update_profile
from tools.jobs.tracker import commands
from tools.jobs.tracker.agenda import list_plans, today
from tools.jobs.tracker.debriefing import interview_notes
from tools.jobs.tracker.events import remind_of_event
from tools.jobs.tracker.export import export_applications
from tools.jobs.tracker.planning import add_event, change_plan, set_reminder
from tools.jobs.tracker.recording import correct_application, track_application, update_application
from tools.jobs.tracker.reviewing import list_applications
from tools.reminders import remind
from tools.undo_log import undo

tracker_agent = Agent(
    name="tracker",
    purpose="记录投递、收藏和进度，笔试面试通知，面经，日程和提醒，今天的安排，撤销，导出投递记录",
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
        interview_notes,
        export_applications,
        update_profile,
        undo,
    ],
    limits=Limits(tool_calls=24),  # an evening's applications arrive in one message
    commands=[
        Command("save", "收藏岗位，截止前提醒", commands.save_command, "序号|公司 岗位"),
        Command("applied", "记下投递", commands.applied_command, "序号|公司 岗位"),
        Command("applications", "投递记录", commands.applications_command, "[公司|阶段|导出]"),
        Command("progress", "记下进展、改正或删除", commands.progress_command, "公司 [阶段]"),
        Command("notes", "记面经或看面经", commands.notes_command, "公司 [内容]"),
        Command("today", "今天的安排、快截止的收藏和没动静的投递", commands.today_command),
        Command("event", "记下笔试、面试等日程", commands.event_command, "时间 公司 环节"),
        Command("remind", "设提醒", commands.remind_command, "时间 内容"),
        Command("plans", "查看日程和提醒", commands.plans_command, "[日子]"),
        Command("plan", "改动或取消日程、提醒", commands.plan_command, "序号 改到|提醒|取消"),
        UNDO,
    ],
    actions=[remind, remind_of_event],
    briefing=briefing_from(),
    offline=plain_answer(answer_plainly),
)
