"""`jobgate login`"""

from typing import TYPE_CHECKING

import click

from gateway.cli._options import configured

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded


@click.group("login")
def command() -> None:
    """Connect a platform by scanning a QR code."""


@command.command("wechat")
@click.option("--channel", metavar="NAME", help="Which one, if several have the type wechat.")
@configured
async def wechat(loaded: "Loaded", channel: str | None) -> None:
    """Add a personal WeChat account. A gateway that is running picks it up."""
    from gateway.cli._wechat_login import log_in

    await log_in(loaded, channel)


@command.command("feishu")
@configured
async def feishu(loaded: "Loaded") -> None:
    """Make a Feishu or Lark app, and put its credentials in .env."""
    from gateway.cli._feishu_login import log_in

    await log_in(loaded)
