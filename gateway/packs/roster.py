"""The configured agents, with the commands and actions that they bring."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from agents.agent import Agent, Command
from gateway.config import ConfigError
from gateway.messages import as_command
from tools.conversation import User
from tools.mcp.settings import McpServerSettings
from tools.reply import Choice
from tools.settings import suggestion

T = TypeVar("T")

DISPLACED = "jobgate-"  # the prefix that a command of ours gets when a bot's own takes its name
# No bot may take these names: the gateway itself acts on some, and users' rights depend on others.
RESERVED = {"help", "stop", "reset", "agents", "agent", "current", "timezone", "whoami", "link"}
RESERVED |= {"unlink", "token", "export", "forget", "invite"}


class Roster:
    def __init__(self, agents: Sequence[Agent], built_in: Sequence[Command] = ()) -> None:
        self.agents = _by_name("agents", ((agent.name, agent) for agent in agents))
        brought = [(command, agent) for agent in agents for command in agent.commands]
        commands = [*(command for command, _ in brought), *built_in]
        taken = {command.name for command in commands if not _is_ours(command)} - RESERVED
        self._displaced = {c.name for c in commands if _is_ours(c) and c.name in taken}
        self.owners = {self._name(command): agent for command, agent in reversed(brought)}
        self.commands = _by_name("commands", ((self._name(c), c) for c in commands))
        actions = (action for agent in agents for action in agent.actions)
        self.actions = _by_name("actions", ((action.__name__, action) for action in actions))

    def check(self, servers: Iterable[McpServerSettings]) -> None:
        """Refuse an MCP server that names an agent or a tool which does not exist."""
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
        def restricted(name: str, command: Command) -> bool:
            owner = self.owners.get(name)
            return command.admins_only or bool(owner and owner.admins_only)

        return {n: c for n, c in self.commands.items() if user.is_admin or not restricted(n, c)}

    def respelled(self, choice: Choice, offered_by: str | None) -> Choice:
        """Point a button of jobgate's at `/jobgate-NAME` if a bot's own command took `/NAME`.

        `offered_by` names an agent or an action.
        """
        name, argument = as_command(choice.sends) or ("", "")
        taker = self.owners[name] if name in self._displaced else None
        if not taker or offered_by in (taker.name, *(each.__name__ for each in taker.actions)):
            return choice
        return replace(choice, sends=f"/{DISPLACED}{name} {argument}")

    def _name(self, command: Command) -> str:
        displaced = command.name in self._displaced and _is_ours(command)
        return DISPLACED + command.name if displaced else command.name


def _is_ours(command: Command) -> bool:
    """Whether it comes with jobgate. Ours gives way in a clash, so that no upgrade stops a bot."""
    module = getattr(getattr(command.run, "func", command.run), "__module__", "")
    return str(module).partition(".")[0] in ("gateway", "agents", "tools")


def _by_name(what: str, named: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Refuse two different things of one name. Several agents may bring the same one."""
    found: dict[str, T] = {}
    for name, item in named:
        if found.setdefault(name, item) != item:
            raise ConfigError(f"agents: two {what} are named {name}; rename one")
    return found
