"""The `collect` agent."""

from agents.agent import Agent
from agents.document_tool import read_document
from agents.jobs.collect.actions import check_watched_source, run_collect_task
from agents.jobs.collect.commands import COMMANDS
from agents.jobs.collect.offline import collect_without_model
from agents.jobs.collect.toolset import cancel_task, collect_jobs, show_task
from agents.jobs.collect.watching import WATCH_TOOLS
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from tools.browser.toolset import BrowserTools
from tools.context import ToolContext
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.review import REVIEW_TOOLS
from tools.jobs.collecting.tasks import Tasks
from tools.jobs.toolsets.profile import update_profile
from tools.reminders import remind
from tools.store.recent_files import RecentFiles
from tools.undo_log import undo
from tools.web.toolset import fetch_page, fetch_table


async def _briefing(ctx: ToolContext) -> str:
    """Results are pushed outside any turn, and a file may have gone to another agent."""
    lines = [texts.SPEAKER_IS_ADMIN] if ctx.user.is_admin else []
    for file in (await ctx.mine(RecentFiles).about(ctx.message))[:3]:
        lines.append(texts.FILE_AT_HAND.format(file=file))
    for task in [] if ctx.session.is_group else await ctx.mine(Tasks).recent(3):
        lines.append(wording.task_line(task) + wording.in_batch(task))
    return "\n".join(lines)


collect_agent = Agent(
    name="collect",
    purpose="从链接、文件、图片或粘贴的招聘文字里收集岗位；导入任务的进度，草稿的发布和撤销，监控招聘页",
    examples=examples("collect"),
    instructions=prompt("collect"),
    tools=[
        *(collect_jobs, show_task, cancel_task),
        *(fetch_page, fetch_table, read_document, BrowserTools()),
        *REVIEW_TOOLS,
        *WATCH_TOOLS,
        *(update_profile, undo),
    ],
    commands=COMMANDS,
    actions=[run_collect_task, check_watched_source, remind],
    briefing=briefing_from(_briefing),
    offline=plain_answer(collect_without_model),
)
