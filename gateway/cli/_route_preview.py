"""`jobgate route`: the router alone, on lines of standard input. Nothing is answered or stored."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

import anyio.to_thread
import click
from pydantic import BaseModel, ValidationError

from agents.classifier import ends
from agents.models.client import Models
from agents.router import Route, Router
from gateway.cli._options import echo_json
from gateway.config import Config
from gateway.packs.loading import load_agents
from gateway.packs.roster import Roster

SHOWN_CHARS = 40


class _Line(BaseModel):
    text: str
    previous: str | None = None


async def preview(config: Config, *, as_json: bool, admin: bool) -> None:
    """A bad line gets an error in its place, so that the output still lines up with the input."""
    agents = Roster(load_agents(config.agents)).agents
    allowed = [agent for agent in agents.values() if admin or not agent.admins_only]
    if not allowed:
        raise click.ClickException("every agent is for admins only; add --admin")
    previous, failed = None, False
    async with AsyncExitStack() as stack:
        models = Models(config.models)
        stack.push_async_callback(models.close)
        router = Router(list(agents.values()), models)
        async for number, typed in _numbered_lines():
            try:
                line = _parsed(typed, previous, as_json)
            except ValidationError as error:
                failed = True
                _show_mistake(number, error, as_json)
                continue
            if line.previous and line.previous not in agents:
                click.echo(f"line {number}: no agent is named {line.previous}; ignored", err=True)
            route = await router.route(line.text, allowed, line.previous, [])
            previous = route.agent.name
            _show(line, route, as_json)
    if failed:
        raise click.exceptions.Exit(1)


async def _numbered_lines() -> AsyncIterator[tuple[int, str]]:
    stdin, number = click.open_file("-", encoding="utf-8-sig", errors="replace"), 0
    while line := await anyio.to_thread.run_sync(stdin.readline, abandon_on_cancel=True):
        number += 1
        if line.strip():
            yield number, line.strip()


def _parsed(typed: str, previous: str | None, as_json: bool) -> _Line:
    if as_json or typed.startswith("{"):
        return _Line.model_validate_json(typed)
    return _Line(text=typed, previous=previous)


def _show(line: _Line, route: Route, as_json: bool) -> None:
    if as_json:
        echo_json({"agent": route.agent.name, "by": route.by})
    else:
        text = ends(" ".join(line.text.split()), SHOWN_CHARS)
        click.echo(f"{route.agent.name:<10} {route.by:<8}  {text}  ({route.reason})")


def _show_mistake(number: int, error: ValidationError, as_json: bool) -> None:
    first = error.errors()[0]
    cause = ": ".join([*map(str, first["loc"]), first["msg"]])
    mistake = f'line {number}: {cause}; expected {{"text": "...", "previous": null}}'
    click.echo(mistake, err=True)
    if as_json:
        echo_json({"error": mistake})
