"""An agent that is written in the configuration, with no Python."""

from pkgutil import resolve_name

from agents.agent import Agent
from gateway.config import BUILT_IN_TOOLS, AgentSettings
from tools import reminders


def agent_from(written: AgentSettings) -> Agent:
    named = (resolve_name(BUILT_IN_TOOLS[name]) for name in dict.fromkeys(written.tools))
    tools = [tool for each in named for tool in (each if isinstance(each, tuple) else [each])]
    agent = Agent(
        written.name,
        written.purpose,
        written.examples,
        written.instructions,
        tools,
        written.limits,
        actions=[reminders.remind] if "reminders" in written.tools else [],
        admins_only=written.admins_only,
    )
    if written.knowledge is None:
        return agent
    from agents.knowledge.toolset import with_documents  # loaded only by a bot that has some

    return with_documents(agent, written.knowledge)
