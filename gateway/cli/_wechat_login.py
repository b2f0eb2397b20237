"""The dialogue of `jobgate login wechat`."""

import asyncio

import aiohttp
import click

from gateway.channels.base import RetryLater
from gateway.channels.wechat.ilink import login
from gateway.channels.wechat.ilink.accounts import Accounts
from gateway.channels.wechat.ilink.settings import ILinkSettings
from gateway.cli._qr import draw_qr
from gateway.config import ConfigError
from gateway.engine.ports import port_for
from gateway.setup.config_file import Loaded
from gateway.setup.storage import open_database

MAX_CODES = 3
MAX_FAILURES = 3  # in a row
PAUSE_SECONDS = 0.5


async def log_in(loaded: Loaded, name: str | None) -> None:
    settings = _chosen(loaded, name)
    async with open_database(loaded.config, ()) as database, aiohttp.ClientSession() as http:
        port = port_for(settings, loaded.config, http, database, lambda *_: None)
        try:
            account = await _scanned(Accounts(port, settings))
        except RetryLater as error:
            raise click.ClickException(f"WeChat cannot be reached ({error}); try again") from None
    click.echo(f"Connected {account}." if account else "That account is connected already.")
    click.echo("With `jobgate serve` running, write to the bot's chat in WeChat.")
    if loaded.config.access != "open":
        click.echo("A scan gives no access: then allow this person under Users in the console.")


def _chosen(loaded: Loaded, name: str | None) -> ILinkSettings:
    channels = {s.name: s for s in loaded.config.channels if isinstance(s, ILinkSettings)}
    if not channels:
        raise ConfigError(f"add `- {{type: wechat, name: wechat}}` to channels in {loaded.path}")
    if name is None and len(channels) == 1:
        (name,) = channels
    if name not in channels:
        raise ConfigError(f"give --channel with one of {', '.join(channels)}")
    return channels[name]


async def _scanned(accounts: Accounts) -> str:
    for _ in range(MAX_CODES):
        step = await login.start(accounts)
        click.echo("Scan this with WeChat:")
        draw_qr(step.url)
        step = await _followed(accounts, step)
        if step.status == "done":
            return step.account
        click.echo("The QR code has expired.")
    raise click.ClickException("nobody logged in; run the command again")


async def _followed(accounts: Accounts, step: login.Login) -> login.Login:
    failures = 0
    while step.status not in ("done", "expired"):
        before, code = step.status, ""
        if before == "needs code":  # nothing else runs in this process, so the prompt may block
            code = click.prompt("The digits that the phone shows")
        try:
            step, failures = await login.poll(accounts, step, code), 0
        except RetryLater:
            if (failures := failures + 1) >= MAX_FAILURES:
                raise
        if step.status == before:
            await asyncio.sleep(PAUSE_SECONDS)
        elif step.status == "scanned":
            click.echo("Scanned. Confirm on the phone.")
    return step
