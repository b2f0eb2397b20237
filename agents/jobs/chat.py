"""The agent for everything else: small talk, advice on looking for work, and links to read."""

from agents.agent import Agent
from agents.jobs.resources import examples, prompt
from agents.jobs.responders import briefing_from, plain_answer
from tools.jobs.toolsets.profile import update_profile
from tools.undo_log import undo
from tools.web.toolset import fetch_page

chat_agent = Agent(
    name="chat",
    purpose="闲聊、倾诉、求职建议、面试准备、名词解释、解读文章链接，以及其他一切话题",
    examples=examples("chat"),
    instructions=prompt("chat"),
    tools=[fetch_page, update_profile, undo],
    briefing=briefing_from(),
    offline=plain_answer(),
)
