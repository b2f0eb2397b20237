"""The agent that finds jobs, now or by subscription."""

from agents.agent import Agent, Command
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from tools.jobs.collecting.complaining import report_job
from tools.jobs.offline.search import job_command, jobs_command, more_command, sheet_command
from tools.jobs.offline.subscriptions import subscribe_command
from tools.jobs.search.trail import describe_search
from tools.jobs.subscriptions.digest import send_digest
from tools.jobs.subscriptions.managing import describe_subscriptions
from tools.jobs.talks.tools import campus_talks
from tools.jobs.toolsets.profile import update_profile
from tools.jobs.toolsets.search import export_jobs, job_details, search_jobs
from tools.jobs.toolsets.subscriptions import manage_subscriptions, subscribe
from tools.reminders import remind
from tools.undo_log import undo

jobs_agent = Agent(
    name="jobs",
    purpose="搜索和筛选岗位、能不能报、岗位详情、导出岗位表、订阅新岗位、宣讲会和双选会、举报岗位",
    examples=examples("jobs"),
    instructions=prompt("jobs"),
    tools=[
        *(search_jobs, job_details, export_jobs),
        *(subscribe, manage_subscriptions),
        *(campus_talks, report_job),
        *(update_profile, undo),
    ],
    commands=[
        Command("jobs", "搜索岗位，如 /jobs 上海 后端", jobs_command, "关键词"),
        Command("job", "看一个岗位的详情", job_command, "序号"),
        Command("more", "换一批", more_command),
        Command("sheet", "把能报的岗位导成表格", sheet_command, "[条件]"),
        Command("subscribe", "订阅新岗位；不带条件时列出订阅", subscribe_command, "[条件 时间]"),
    ],
    actions=[send_digest, remind],
    briefing=briefing_from(describe_search, describe_subscriptions),
    offline=plain_answer(),
)
