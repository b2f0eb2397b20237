"""The agent that knows the user: their résumé, what suits them, and what they lack."""

from itertools import starmap

from agents.agent import Agent, Command
from agents.jobs import interviewer
from agents.jobs.quoting import compare_with_job, read_resume
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from agents.limits import Limits
from tools import Choice, Reply
from tools.jobs.advice import texts as advice_texts
from tools.jobs.advice.gaps import gaps_command
from tools.jobs.offline.profile import answer_from_profile
from tools.jobs.profile import texts as profile_texts
from tools.jobs.profile.command import profile_command
from tools.jobs.resume import texts as resume_texts
from tools.jobs.resume.tools import (
    describe_resume,
    erase_resume,
    export_resume,
    resume_command,
    save_rewrite,
    show_resume,
)
from tools.jobs.toolsets.profile import recommend_command, recommend_jobs, update_profile
from tools.undo_log import undo

profile_agent = Agent(
    name="profile",
    purpose="读简历、记个人资料和意向、按背景推荐岗位、分析差距、改写简历、模拟面试",
    examples=examples("profile"),
    instructions=prompt("profile"),
    tools=[
        read_resume,
        update_profile,
        show_resume,
        recommend_jobs,
        compare_with_job,
        save_rewrite,
        export_resume,
        erase_resume,
        interviewer.start_interview,
        undo,
    ],
    limits=Limits(tool_calls=12),  # a résumé is rewritten passage by passage
    commands=[
        Command("profile", profile_texts.HELP, profile_command, profile_texts.ARGUMENT),
        Command("resume", resume_texts.HELP, resume_command, resume_texts.ARGUMENT),
        Command(
            "recommend",
            advice_texts.RECOMMEND_HELP,
            recommend_command,
            advice_texts.RECOMMEND_ARGUMENT,
        ),
        Command("gaps", advice_texts.GAPS_HELP, gaps_command, advice_texts.GAPS_ARGUMENT),
        *interviewer.COMMANDS,
    ],
    # Reading the résumé moves a group's turn to the direct chat, which is intended.
    briefing=briefing_from(describe_resume),
    offline=plain_answer(answer_from_profile),
    welcome=Reply(profile_texts.WELCOME, [*starmap(Choice, profile_texts.FIRST_STEPS.items())]),
)
