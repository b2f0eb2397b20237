"""All that the first release let others use is still there, and asks no more of its callers.

`names.txt` is what `surface` gives for that release's code. No line of it is ever taken out.
"""

import importlib
import inspect
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, get_origin

import click
from pydantic import BaseModel

from gateway.channels import SETTINGS_OF_TYPE
from gateway.cli import main
from gateway.config import Config
from gateway.http.server import build_app
from tools.context import Chat
from tools.conversation import Attachment, ChannelInfo, Message, Session, User
from tools.store.owned import Rows
from tools.tool import Options

MODULES = ("agents", "agents.jobs", "tools", "tools.reminders")
HANDED_TO_A_TOOL = (Attachment, ChannelInfo, Chat, Message, Rows, Session, User)
NEEDS = " needs "  # in a line on what a caller must give


def python_names():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            yield (where := f"{module.__name__}:{name}")
            if inspect.isclass(found := getattr(module, name)):
                yield from members(where, found)
                yield from parameters(where, found.__init__)
            else:
                yield from parameters(where, found)
    for kind in HANDED_TO_A_TOOL:
        yield from members(kind.__name__, kind)
    yield from (f"tools:tool({option}=)" for option in Options.__dataclass_fields__)


def members(where, kind):
    ours = (base for base in kind.__mro__ if base.__module__.startswith(("agents", "tools")))
    for key in {key for base in ours for key in (*vars(base), *inspect.get_annotations(base))}:
        if key in ("_read", "_write") or not key.startswith("_"):
            yield f"{where}.{key}"
            yield from parameters(f"{where}.{key}", getattr(kind, key, None))


def parameters(where, function):
    """Each with its place, if it can be given by place."""
    if inspect.isfunction(function) or inspect.ismethod(function):
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) and each.name != "self":
                yield f"{where}({each.name}=)"
                if each.kind is each.POSITIONAL_OR_KEYWORD:
                    yield f"{where}({each.name} at {place})"
                if each.default is each.empty:
                    yield where + NEEDS + each.name


def keys(where, kind):
    if inspect.isclass(kind) and issubclass(kind, BaseModel):
        yield f"section {where}"
        for name, field in kind.model_fields.items():
            yield f"{where}.{name}"
            if field.is_required():
                yield f"section {where}{NEEDS}{name}"
            yield from keys(f"{where}.{name}", field.annotation)
    for inner in getattr(kind, "__args__", ()):
        yield from [f"{where}: {inner}"] if get_origin(kind) is Literal else keys(where, inner)


def flags(where, command):
    yield where
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for place, each in enumerate(arguments):
        yield f"{where} argument {place}"
        if each.required:
            yield f"{where}{NEEDS}argument {place}"
    for each in (each for each in command.params if isinstance(each, click.Option)):
        for flag in (*each.opts, *each.secondary_opts):
            yield f"{where} {flag}"
            yield from (f"{where} {flag} {value}" for value in getattr(each.type, "choices", ()))
        if each.required:
            yield where + NEEDS + each.opts[0]
    if isinstance(command, click.Group):
        with click.Context(command) as ctx:
            inner = {name: command.get_command(ctx, name) for name in command.list_commands(ctx)}
        for name, each in inner.items():
            yield from flags(f"{where} {name}", each)


def over_mcp(tool):
    yield (where := f"tool {tool.name}")
    yield from (where + NEEDS + name for name in tool.schema.get("required", ()))
    for name, schema in tool.schema.get("properties", {}).items():
        yield f"{where}({name})"
        for option in schema.get("anyOf", [schema]):
            taken = option.get("enum") or [option.get("type", "object")]
            taken = [*taken, "integer"] if "number" in taken else taken
            yield from (f"{where}({name}) takes {each}" for each in taken)


def surface(gateway):
    yield from python_names()
    yield from keys("configuration", Config)
    for kind, settings in SETTINGS_OF_TYPE.items():
        yield f"channel {kind}"
        yield from keys(f"channel {kind}", resolve_name(settings))
    yield from flags("jobgate", main)
    yield from (f"/{name}" for name in gateway.roster.commands)
    for name, action in gateway.roster.actions.items():
        yield f"action {name}"
        yield from parameters(f"action {name}", action)  # stored timers hold its arguments
    for route in build_app(gateway).router.routes():
        if route.method != "HEAD":
            yield f"{route.method} {route.resource.canonical}"
    for metric in gateway.metrics.registry.collect():
        if metric.name.startswith("jobgate_"):
            yield f"metric {metric.name}"
    for agent in gateway.roster.agents.values():
        yield f"agent {agent.name}"
        for tool in agent.toolbox:
            yield from over_mcp(tool)


def released():
    return set(Path(__file__).with_name("names.txt").read_text("utf-8").splitlines())


async def test_every_released_name_is_still_there(bot):
    gone = released() - {*surface(bot.gateway)}

    assert sorted(line for line in gone if NEEDS not in line) == []


async def test_nothing_released_has_gained_a_required_argument(bot):
    known = released()
    needs = (line for line in {*surface(bot.gateway)} - known if NEEDS in line)

    assert sorted(line for line in needs if line.partition(NEEDS)[0] in known) == []
