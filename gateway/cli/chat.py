"""`jobgate chat`"""

from typing import TYPE_CHECKING

import click

from gateway.cli._options import configured

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded


@click.command("chat")
@click.option("--user", default="me", show_default=True, help="Whom to chat as.")
@configured
async def command(loaded: "Loaded", user: str) -> None:
    """Chat in the terminal, or answer piped lines.

    A line of the form @PATH sends that file. Files that the bot sends are saved in the working
    folder.
    """
    from gateway.cli._terminal_chat import chat

    await chat(loaded.config, user)
