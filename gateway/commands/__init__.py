"""The commands that every bot has. An agent brings others of its own."""

from agents.agent import Command
from gateway import texts
from gateway.commands import account, conversation, operator

_RUN = {
    "help": conversation.show_help,
    "stop": conversation.stop,
    "reset": conversation.reset,
    "agents": conversation.list_agents,
    "agent": conversation.pin_agent,
    "current": conversation.current_agent,
    "timezone": account.timezone,
    "whoami": account.whoami,
    "link": account.link,
    "unlink": account.unlink,
    "token": account.token,
    "export": account.export,
    "forget": account.forget,
    "invite": account.invite,
}


def built_in() -> list[Command]:
    own = (
        Command(name, meaning, _RUN[name], argument, admins_only=name == "invite")
        for name, (argument, meaning) in texts.COMMANDS.items()
    )
    return [*own, *operator.commands()]
