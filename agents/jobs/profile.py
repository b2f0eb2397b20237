"""The agent that knows the user: their résumé, what suits them, and what they lack."""

from agents.agent import Agent
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from tools.jobs.advice import tools
from tools.jobs.last_list import describe_shown
from tools.jobs.offline.profile import answer_from_profile
from tools.jobs.profile.describing import describe_profile, describe_resume
from tools.jobs.toolsets.profile import update_profile
from tools.undo_log import undo

profile_agent = Agent(
    name="profile",
    purpose="读简历、维护个人资料和求职意向、按背景推荐岗位、分析与岗位的差距、改写简历",
    examples=examples("profile"),
    instructions=prompt("profile"),
    tools=[
        tools.read_resume,
        update_profile,
        tools.show_resume,
        tools.recommend_jobs,
        tools.compare_with_job,
        tools.save_rewrite,
        tools.erase_resume,
        undo,
    ],
    # In a group, asking after the résumé moves the turn to the direct chat, as it should.
    briefing=briefing_from(describe_resume, describe_profile, describe_shown),
    offline=plain_answer(answer_from_profile),
)
