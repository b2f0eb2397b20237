"""The agents for job seekers."""

from agents.jobs.chat import chat_agent
from agents.jobs.coach import coach_agent
from agents.jobs.collect.agent import collect_agent
from agents.jobs.jobs import jobs_agent
from agents.jobs.profile import profile_agent
from agents.jobs.tracker import tracker_agent
from tools.jobs import pack as pack  # the gateway finds a module's pack among its names

__all__ = [
    "chat_agent",
    "coach_agent",
    "collect_agent",
    "jobs_agent",
    "profile_agent",
    "tracker_agent",
]
