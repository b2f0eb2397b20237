"""The subcommands that packs bring. Which there are depends on the configuration."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gateway.cli._options import LENT_PACKS

if TYPE_CHECKING:
    from tools.pack import Pack

_CONFIG = "jobgate.config"


def note_config(ctx: click.Context, args: list[str]) -> None:
    """Find `--config` before click does, since it decides which subcommands exist."""
    for word, following in zip(args, [*args[1:], ""], strict=False):
        option, _, value = word.partition("=")
        if option == "--config" and (value or following):
            ctx.meta[_CONFIG] = Path(value or following)


def names(ctx: click.Context) -> list[str]:
    try:
        return [name for pack in _configured(ctx) for name in pack.subcommands]
    except click.ClickException:  # help is most needed when the configuration is wrong
        return []


def command(ctx: click.Context, name: str) -> click.Command | None:
    from gateway.config import ConfigError
    from gateway.packs.loading import resolve

    bringing = [
        pack for pack in _configured(ctx) if name in pack.subcommands
    ] or _default_packs_with(ctx, name)
    try:
        return resolve(bringing[0].subcommands[name]) if bringing else None
    except ConfigError as error:
        raise click.ClickException(str(error)) from None


def _configured(ctx: click.Context) -> list["Pack"]:
    from gateway.config import ConfigError
    from gateway.packs.loading import load_packs
    from gateway.setup.config_file import load_config
    from gateway.telemetry.logs import redacted

    try:
        return load_packs(load_config(ctx.meta.get(_CONFIG)).config)
    except ConfigError as error:
        raise click.ClickException(redacted(str(error))) from None


def _default_packs_with(ctx: click.Context, name: str) -> list["Pack"]:
    """The job pack's subcommands work even for a bot that lacks it, as in the first release."""
    from gateway.config import Config
    from gateway.packs.loading import load_packs

    default = Config()
    lent = ctx.meta[LENT_PACKS] = [pack for pack in load_packs(default) if name in pack.subcommands]
    if lent:
        missing = ", ".join(map(str, default.agents))
        click.echo(f"Note: the bot uses none of this until `agents` lists {missing}.", err=True)
    return lent
