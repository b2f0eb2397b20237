"""`@tool`, and the `Tool` that an agent makes of a decorated function."""

import inspect
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, overload

from tools.context import ToolContext
from tools.errors import DefinitionError
from tools.signature import Arguments, Signature
from tools.tasks import in_own_thread

F = TypeVar("F", bound=Callable[..., Any])

VALID_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")  # what providers accept
_MARK = "__tool_options__"


@dataclass(frozen=True)
class Options:
    idempotent: bool = False
    writes: bool = True
    timeout: float | None = None
    max_calls: int | None = None
    max_items: int = 10
    max_chars: int = 8000
    admins_only: bool = False
    listed: bool = True


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]
    parse: Callable[[Arguments], Arguments]  # raises ToolError, saying what to fix
    invoke: Callable[[ToolContext, Arguments], Awaitable[object]]
    options: Options
    replies: bool = False  # it is declared to return a `Reply`

    @property
    def definition(self) -> dict[str, Any]:
        function = {"name": self.name, "description": self.description, "parameters": self.schema}
        return {"type": "function", "function": function}


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(
    *,
    idempotent: bool = ...,
    writes: bool | None = ...,
    timeout: float | None = ...,
    max_calls: int | None = ...,
    max_items: int = ...,
    max_chars: int = ...,
    admins_only: bool = ...,
    listed: bool = ...,
) -> Callable[[F], F]: ...
def tool(function: F | None = None, /, **options: Any) -> F | Callable[[F], F]:
    """Mark a function or a method as a tool. It stays callable as it was.

    idempotent: running it twice does no harm, so it is retried and resumed after a crash.
    writes: it changes something, so it runs alone. By default, whatever is not idempotent does.
    timeout, max_calls: its own seconds per call and calls per turn.
    max_items, max_chars: where the lists in its result, and the whole result, are cut.
    admins_only: nobody else is offered it, or can call it.
    listed: with False the model is not told of it, and `/mcp` keeps it for older clients.
    """
    if options.get("writes") is None:
        options["writes"] = not options.get("idempotent")

    def mark(function: F) -> F:
        _check(_plain(function))
        setattr(_plain(function), _MARK, Options(**options))
        return function

    return mark(function) if function else mark


def collect_tools(sources: Iterable[object]) -> tuple[Tool, ...]:
    """The tools of decorated functions and of toolsets: objects with decorated methods."""
    tools = tuple(found for source in sources for found in _tools_in(source))
    for name, count in Counter(each.name for each in tools).items():
        if count > 1:
            raise DefinitionError(f"{count} tools are named {name}; rename one")
    return tools


def _plain(member: Any) -> Any:
    return member.__func__ if isinstance(member, staticmethod | classmethod) else member


def _check(function: Callable[..., Any]) -> None:
    name = function.__name__
    if not VALID_NAME.fullmatch(name):
        raise DefinitionError(f"tool {name} needs a name of at most 64 ASCII letters, digits or _")
    if not inspect.getdoc(function):
        raise DefinitionError(f"tool {name} has no description; give it a docstring")
    if "user_id" in inspect.signature(function).parameters:
        raise DefinitionError(
            f"tool {name} takes user_id, which the model could forge; use ctx.user.id"
        )


def _tools_in(source: object) -> list[Tool]:
    if isinstance(source, Tool):
        return [source]
    if callable(source) and hasattr(source, _MARK):
        return [_tool_of(source)]
    members = inspect.getmembers_static(type(source), lambda each: hasattr(_plain(each), _MARK))
    if not members:
        raise DefinitionError(
            f"{source!r} is neither a @tool function nor an instance with @tool methods"
        )
    return [_tool_of(getattr(source, name)) for name, _ in members]


def _tool_of(function: Callable[..., Any]) -> Tool:
    signature = Signature(function)

    async def invoke(ctx: ToolContext, arguments: Arguments) -> object:
        call = partial(function, **arguments, **dict.fromkeys(signature.context_names, ctx))
        if inspect.iscoroutinefunction(function):
            return await call()
        value = await in_own_thread(call)
        return await value if inspect.isawaitable(value) else value  # from a plain decorator

    return Tool(
        name=function.__name__,
        description=inspect.getdoc(function) or "",
        schema=signature.schema,
        parse=signature.parse,
        invoke=invoke,
        options=getattr(function, _MARK),
        replies=signature.returns_reply,
    )
