"""An agent is data. The controller runs it."""

import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from agents.limits import Limits
from agents.middleware import Middleware
from tools.context import ToolContext
from tools.conversation import User
from tools.errors import DefinitionError, ToolError
from tools.reply import Reply, as_reply
from tools.store.database import Interruption
from tools.store.timers import Action
from tools.tool import VALID_NAME, Tool, collect_tools

Responder = Callable[[ToolContext], Awaitable[Reply | str | None]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Command:
    """`/name ARGUMENT`, answered by `run(ctx, argument)` without a model.

    The text of a `ToolError` that it raises is the answer.
    """

    name: str
    help: str
    run: Callable[[ToolContext, str], Awaitable[Reply | str]]
    argument: str = ""  # how `/help` spells it
    admins_only: bool = False
    listed: bool = True  # in `/help`; False for one that only choices send

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", self.name):
            raise DefinitionError(
                f"command {self.name!r} needs a name of lower-case ASCII letters, digits or _"
            )


@dataclass(frozen=True, eq=False)
class Agent:
    """
    purpose, examples: what the router chooses it by.
    tools: `@tool` functions, and objects with `@tool` methods. They are fixed here.
    limits: those that differ from the configuration's.
    actions: the functions that its timers name.
    briefing: facts to put before the model in each turn, such as what the user said earlier.
    covers: whether it knows the answer to a message, which counts for it in routing.
    offline: its answer when there is no model, or the model is down.
    welcome: what follows a new user's first answer. Of several agents, the first that has one.
    """

    name: str
    purpose: str = ""
    examples: Sequence[str] = ()
    instructions: str = ""
    tools: Sequence[object] = ()
    limits: Limits = field(default_factory=Limits)
    commands: Sequence[Command] = ()
    actions: Sequence[Action] = ()
    middleware: Sequence[Middleware] = ()
    briefing: Responder | None = None
    offline: Responder | None = None
    admins_only: bool = False
    welcome: Reply | None = None
    covers: Callable[[ToolContext, str], Awaitable[bool]] | None = None
    toolbox: tuple[Tool, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if not VALID_NAME.fullmatch(self.name) or self.name == "auto":
            raise DefinitionError(
                f"agent {self.name!r} needs a name of ASCII letters, digits or _, other than auto"
            )
        if isinstance(self.examples, str):
            raise DefinitionError(f"the examples of agent {self.name} must be a list of messages")
        if not isinstance(self.limits, Limits):
            raise DefinitionError(f"write the limits of agent {self.name} as Limits(steps=5)")
        object.__setattr__(self, "toolbox", collect_tools(self.tools))

    def tools_for(self, user: User) -> list[Tool]:
        return [tool for tool in self.toolbox if user.is_admin or not tool.options.admins_only]


async def ask(responder: Responder | None, ctx: ToolContext) -> Reply:
    """A turn can do without its briefing or its offline answer."""
    try:
        return as_reply(await responder(ctx) if responder else None)
    except ToolError:
        return Reply("")
    except Interruption:
        raise
    except Exception:
        log.exception("%r failed", responder)
        return Reply("")
