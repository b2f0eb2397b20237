"""The configured agents, with the commands and actions that they bring."""

import traceback
from collections.abc import Iterable, Sequence
from pkgutil import resolve_name
from types import ModuleType
from typing import TypeVar

from agents.agent import Agent, Command
from gateway.config import ConfigError
from gateway.telemetry.logs import describe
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


def load_agents(names: Iterable[str]) -> list[Agent]:
    """Each name is a module, for all of its agents, or `module:name`."""
    return list(dict.fromkeys(agent for name in names for agent in _agents_in(name)))


def _agents_in(name: str) -> list[Agent]:
    try:
        found = resolve_name(name if ":" in name else f"{name}:")
    except (Exception, SystemExit) as error:
        raise ConfigError(f"agents: cannot load {name}: {_import_failure(error)}") from None
    candidates = vars(found).values() if isinstance(found, ModuleType) else [found]
    agents = [candidate for candidate in candidates if isinstance(candidate, Agent)]
    if not agents:
        raise ConfigError(f"agents: {name} is not an Agent and holds none")
    return agents


def _import_failure(error: BaseException) -> str:
    lines = [line for line in traceback.extract_tb(error.__traceback__) if line.name == "<module>"]
    if lines:
        return f"{lines[-1].filename}:{lines[-1].lineno}: {describe(error)}"
    if isinstance(error, SyntaxError):  # it names its own line
        return describe(error)
    return f"{error}; name a module that is installed or lies beside the configuration"


def _by_name(what: str, named: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Several agents may bring the same one."""
    found: dict[str, T] = {}
    for name, item in named:
        if found.setdefault(name, item) != item:
            raise ConfigError(f"agents: two {what} are named {name}; rename one")
    return found
