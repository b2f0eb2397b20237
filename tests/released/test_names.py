"""All that the first release let others use is still there.

`names.txt` is what `surface` gave for that release. It never changes.
"""

import importlib
import inspect
from pathlib import Path
from pkgutil import resolve_name

import click
from pydantic import BaseModel

from gateway.channels import SETTINGS_OF_TYPE
from gateway.cli import main
from gateway.config import Config
from gateway.http.server import build_app


def python_names():
    for module in map(
        importlib.import_module, ("agents", "agents.jobs", "tools", "tools.reminders")
    ):
        for name in module.__all__:
            yield (where := f"{module.__name__}:{name}")
            if inspect.isclass(found := getattr(module, name)):
                own = {key for base in found.__mro__ if _is_ours(base) for key in vars(base)}
                for key in own & {"_read", "_write"} | {k for k in own if not k.startswith("_")}:
                    yield f"{where}.{key}"
                    yield from _parameters(f"{where}.{key}", getattr(found, key))
            yield from _parameters(
                where, getattr(found, "__init__", None) if inspect.isclass(found) else found
            )


def _is_ours(kind):
    return kind.__module__.startswith(("agents", "tools"))


def _parameters(where, function):
    """Each with its place, if it can be given by place."""
    if inspect.isfunction(function):
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) and each.name != "self":
                yield f"{where}({each.name}=)"
                if each.kind is each.POSITIONAL_OR_KEYWORD:
                    yield f"{where}({each.name} at {place})"


def keys(where, kind):
    if inspect.isclass(kind) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield f"{where}.{name}"
            yield from keys(f"{where}.{name}", field.annotation)
    for inner in getattr(kind, "__args__", ()):
        yield from keys(where, inner)


def flags(where, command):
    yield where
    options = (each for each in command.params if isinstance(each, click.Option))
    yield from (
        f"{where} {flag}" for each in options for flag in (*each.opts, *each.secondary_opts)
    )
    if isinstance(command, click.Group):
        with click.Context(command) as ctx:
            inner = {name: command.get_command(ctx, name) for name in command.list_commands(ctx)}
        for name, each in inner.items():
            yield from flags(f"{where} {name}", each)


def surface(gateway):
    yield from python_names()
    yield from keys("configuration", Config)
    for kind, settings in SETTINGS_OF_TYPE.items():
        yield from keys(f"channel {kind}", resolve_name(settings))
    yield from flags("jobgate", main)
    yield from (f"/{name}" for name in gateway.roster.commands)
    yield from (f"action {name}" for name in gateway.roster.actions)
    for route in build_app(gateway).router.routes():
        if route.method != "HEAD":
            yield f"{route.method} {route.resource.canonical}"
    for agent in gateway.roster.agents.values():
        yield f"agent {agent.name}"
        for tool in agent.toolbox:
            yield f"tool {tool.name}"
            parameters = tool.definition["function"]["parameters"].get("properties", {})
            yield from (f"tool {tool.name}({name})" for name in parameters)


async def test_every_released_name_is_still_there(bot):
    released = Path(__file__).with_name("names.txt").read_text().splitlines()

    assert sorted({*released} - {*surface(bot.gateway)}) == []
