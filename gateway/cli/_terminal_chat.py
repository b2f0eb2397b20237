"""`jobgate chat`: a whole gateway whose one channel is the terminal. It works beside `serve`."""

import asyncio
import logging
import os
import secrets
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path

import click
from sqlalchemy import Connection, exists, select

from gateway import texts
from gateway.app import Gateway, open_gateway
from gateway.channels import TERMINAL
from gateway.channels.terminal import TerminalSettings
from gateway.config import Config
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.messages import Address, Incoming, Media, kind_of
from gateway.packs.loading import load_agents
from gateway.setup.storage import only_one
from tools.store.timers import timers
from tools.tasks import in_own_thread

POLL_SECONDS = 0.02


async def chat(config: Config, user: str) -> None:
    """Whoever has the terminal has the database too, so access and rate are not checked.

    Each line is answered before the next is read, so there is nothing to wait for or to merge.
    """
    unlimited = config.limits.model_copy(update={"messages_per_minute": 0, "merge_seconds": 0})
    config = config.model_copy(update={"access": "open", "limits": unlimited})
    if config.logs.level == "info":
        logging.getLogger("gateway").setLevel(logging.WARNING)
    agents, address = load_agents(config.agents), Address(TERMINAL, user)
    with only_one(config, "chat"):
        async with open_gateway(config, agents, [TerminalSettings()]) as gateway, gateway.at_work():
            if sys.stdin.isatty():
                click.echo(texts.TERMINAL_HINT, err=True)
            async for line in _lines():
                if line.strip():
                    await gateway.channels[TERMINAL].port.accept(_message(address, line.strip()))
                    await _settled(gateway, address, background=not sys.stdin.isatty())


def _message(address: Address, line: str) -> Incoming:
    if line.startswith("@"):
        path = Path(line[1:].strip(" '\"").replace("~/", f"{Path.home()}/", 1))
        if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for a long line
            return Incoming(secrets.token_hex(12), address, media=(_media(path),))
        click.echo(texts.NO_SUCH_FILE, err=True)
    return Incoming(secrets.token_hex(12), address, line)


def _media(path: Path) -> Media:
    return Media(kind_of(path), path.name, {"path": str(path.resolve())}, path.stat().st_size)


async def _settled(gateway: Gateway, address: Address, *, background: bool) -> None:
    """Wait for the answer. Piped input is about to end, so it waits for `background` tasks too."""
    session = address.session_id

    def busy(connection: Connection) -> bool:
        lanes = inbox.c.lane.is_not(None) if background else inbox.c.lane == session
        running = exists().where(inbox.c.session_id == session, lanes)
        unsent = exists().where(outbox.c.session_id == session, outbox.c.status == "pending")
        due = exists().where(timers.c.session_id == session, timers.c.due_at <= time.time())
        return bool(connection.scalar(select(running | unsent | due)))

    while await gateway.database.read(busy):  # noqa: ASYNC110
        await asyncio.sleep(POLL_SECONDS)


async def _lines() -> AsyncIterator[str]:
    stdin = click.open_file("-", encoding="utf-8-sig", errors="replace")
    while True:
        if stdin.isatty():
            click.echo("\n> ", nl=False, err=True)
        if not (line := await in_own_thread(stdin.readline)):
            return
        yield line
