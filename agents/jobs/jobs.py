"""The agent that finds jobs, now or by subscription."""

from agents.agent import Agent, Command
from agents.jobs.relaying import Relay
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from tools.jobs.last_list import describe_shown
from tools.jobs.offline.search import jobs_command
from tools.jobs.offline.subscriptions import subscribe_command, subscribe_plainly
from tools.jobs.profile.describing import describe_profile
from tools.jobs.search.dialogue import describe_search
from tools.jobs.search.tools import job_details, search_jobs
from tools.jobs.subscriptions.digest import send_digest
from tools.jobs.subscriptions.tools import manage_subscriptions, subscribe
from tools.jobs.tracker.recording import undo

jobs_agent = Agent(
    name="jobs",
    purpose="搜索和筛选岗位、看岗位详情、订阅新岗位",
    examples=examples("jobs"),
    instructions=prompt("jobs"),
    tools=[search_jobs, job_details, subscribe, manage_subscriptions, undo],
    commands=[
        Command("jobs", "搜索岗位，如 /jobs 上海 后端", jobs_command, "关键词"),
        Command("subscribe", "订阅新岗位；不带条件时列出订阅", subscribe_command, "[条件 时间]"),
    ],
    actions=[send_digest],
    middleware=[Relay("subscribe", "manage_subscriptions")],
    briefing=briefing_from(describe_profile, describe_search, describe_shown),
    offline=plain_answer(subscribe_plainly),
)
