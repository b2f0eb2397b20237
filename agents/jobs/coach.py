"""The agent that compares offers, shows the funnel, and keeps the brief and the calendar going."""

from agents.agent import Agent, Command
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from tools.jobs.coach import commands
from tools.jobs.coach.brief import morning_brief, send_brief
from tools.jobs.coach.calendar import calendar_address
from tools.jobs.coach.funnel import funnel
from tools.jobs.coach.offers import compare_offers, describe_offers
from tools.jobs.offline.tracker import answer_plainly
from tools.jobs.toolsets.profile import update_profile
from tools.jobs.tracker.events import remind_of_event
from tools.jobs.tracker.recording import update_application
from tools.undo_log import undo

coach_agent = Agent(
    name="coach",
    purpose="记下和比较 offer 待遇，投递漏斗，每日早报，同步手机日历",
    examples=examples("coach"),
    instructions=prompt("coach"),
    tools=[
        *(compare_offers, funnel, morning_brief, calendar_address),
        *(update_application, update_profile, undo),
    ],
    commands=[
        Command("brief", "每天早上发当天的安排", commands.brief_command, "[时间|停]"),
        Command("offers", "记下和比较 offer", commands.offers_command, "[公司 待遇]"),
        Command("funnel", "投递漏斗", commands.funnel_command),
        Command("calendar", "同步到手机日历", commands.calendar_command, "[换地址|停用]"),
    ],
    actions=[send_brief, remind_of_event],
    briefing=briefing_from(describe_offers),
    offline=plain_answer(answer_plainly),
)
