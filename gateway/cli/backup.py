"""`jobgate backup`"""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gateway.cli._options import configured, echo_json, json_option

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded


@click.command("backup")
@click.argument("destination", type=click.Path(path_type=Path), default="backups")
@json_option
@configured
async def command(loaded: "Loaded", destination: Path, as_json: bool) -> None:
    """Copy the database and the users' files, also while the gateway runs.

    DESTINATION is a file, or a folder for a dated one. [default: backups]
    """
    from gateway.setup.backup import back_up

    written = await asyncio.to_thread(back_up, loaded.config, destination)
    if as_json:
        echo_json({"path": str(written)})
    else:
        click.echo(written)
