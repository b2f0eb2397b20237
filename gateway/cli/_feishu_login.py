"""The dialogue of `jobgate login feishu`."""

import asyncio
import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import aiohttp
import click
from dotenv import dotenv_values

from gateway.channels.base import ChannelSettings, RetryLater
from gateway.channels.feishu.settings import FEISHU_URL, FeishuSettings
from gateway.channels.rest import persistently
from gateway.cli._qr import draw_qr
from gateway.setup import feishu_login
from gateway.setup.config_file import Loaded, load_config
from gateway.setup.feishu_login import ID_VARIABLE, SECRET_VARIABLE, Login

WAIT_SECONDS = 600

_ENDINGS = {"denied": "the request was declined on the phone", "expired": "the QR code expired"}


async def log_in(loaded: Loaded) -> None:
    env_file = loaded.path.parent / ".env"
    if app_id := dotenv_values(env_file, encoding="utf-8-sig").get(ID_VARIABLE):
        click.confirm(f"{env_file} has the credentials of {app_id}. Replace them?", abort=True)
    channels = _feishu_among([*loaded.off, *loaded.config.channels])
    try:
        done = await _scanned(channels[0].base_url if channels else FEISHU_URL)
    except RetryLater as error:
        raise click.ClickException(f"Feishu cannot be reached ({error}); try again") from None
    try:
        feishu_login.save(done, env_file)
    except OSError as error:
        raise click.ClickException(
            f"cannot write {env_file}: {error.strerror}; "
            f"the secret of the new app {done.app_id} is in Feishu's developer console"
        ) from None
    click.echo(f"Made the app {done.app_id}, and put its credentials in {env_file}.")
    click.echo("\n".join(_next_steps(done, loaded.path)))


async def _scanned(base_url: str) -> Login:
    async with aiohttp.ClientSession() as http:
        step = await persistently(partial(feishu_login.start, http, base_url))
        click.echo("Scan this with Feishu or Lark:")
        draw_qr(step.url)
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                while step.status == "waiting":
                    await asyncio.sleep(step.interval)
                    step = await persistently(partial(feishu_login.poll, http, step))
        except TimeoutError:
            raise click.ClickException("nobody scanned; run the command again") from None
    if step.status != "done":
        raise click.ClickException(f"{_ENDINGS[step.status]}; run the command again")
    return step


def _next_steps(done: Login, path: Path) -> Iterator[str]:
    config = load_config(path if path.exists() else None).config
    channel = next((c for c in _feishu_among(config.channels) if c.app_id == done.app_id), None)
    if hiding := [name for name in (ID_VARIABLE, SECRET_VARIABLE) if name in os.environ]:
        yield f"Unset {' and '.join(hiding)} in the environment, which overrides .env."
    if channel is None:
        yield f"Make sure that {path} has this under `channels:`"
        yield "  - type: feishu"
        yield f"    app_id: ${{{ID_VARIABLE}}}"
        yield f"    app_secret: ${{{SECRET_VARIABLE}}}"
        if done.base_url != FEISHU_URL:
            yield f"    base_url: {done.base_url}"
    elif channel.base_url != done.base_url:
        yield f"Add `base_url: {done.base_url}` to the channel {channel.name} in {path}."
    yield "Start `jobgate serve` (again), and write to the bot."
    if done.owner:
        handle = f"{channel.name if channel else 'feishu'}:{done.owner}"
        yield f'To be its admin, add "{handle}" to `admins`.'


def _feishu_among(channels: Iterable[ChannelSettings]) -> list[FeishuSettings]:
    return [channel for channel in channels if isinstance(channel, FeishuSettings)]
