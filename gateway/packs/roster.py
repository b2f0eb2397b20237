"""The configured agents, with the commands and actions that they bring."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from agents.agent import Agent, Command
from gateway.config import ConfigError
from gateway.packs.loading import load_agents as load_agents
from tools.conversation import User
from tools.mcp.settings import McpServerSettings
from tools.settings import suggestion

T = TypeVar("T")


class Roster:
    def __init__(self, agents: Sequence[Agent], built_in: Sequence[Command] = ()) -> None:
        self.agents = _by_name("agents", ((agent.name, agent) for agent in agents))
        self.owners = {c.name: agent for agent in reversed(agents) for c in agent.commands}
        commands = [*(command for agent in agents for command in agent.commands), *built_in]
        self.commands = _by_name("commands", ((c.name, c) for c in commands))
        actions = (action for agent in agents for action in agent.actions)
        self.actions = _by_name("actions", ((action.__name__, action) for action in actions))

    def check(self, servers: Iterable[McpServerSettings]) -> None:
        """A misspelt name would otherwise do nothing, in silence."""
        tools = dict.fromkeys(tool.name for agent in self.agents.values() for tool in agent.toolbox)
        for index, server in enumerate(servers):
            for key, known in (("agents", self.agents), ("replaces", tools)):
                for name in set(getattr(server, key) or ()) - known.keys():
                    advice = suggestion(name, known)
                    raise ConfigError(f"mcp_servers[{index}].{key}: there is no {name}; {advice}")

    def agents_for(self, user: User) -> dict[str, Agent]:
        return {
            n: agent for n, agent in self.agents.items() if user.is_admin or not agent.admins_only
        }

    def commands_for(self, user: User) -> dict[str, Command]:
        def restricted(command: Command) -> bool:
            owner = self.owners.get(command.name)
            return command.admins_only or bool(owner and owner.admins_only)

        return {n: c for n, c in self.commands.items() if user.is_admin or not restricted(c)}


def _by_name(what: str, named: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Several agents may bring the same one."""
    found: dict[str, T] = {}
    for name, item in named:
        if found.setdefault(name, item) != item:
            raise ConfigError(f"agents: two {what} are named {name}; rename one")
    return found
