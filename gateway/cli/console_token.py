"""`jobgate console-token`"""

from typing import TYPE_CHECKING

import click

from gateway.cli._options import configured

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded


@click.command("console-token")
@configured
async def command(loaded: "Loaded") -> None:
    """Print a new link that logs in to the console.

    The old token stops working, and everybody is logged out. The gateway may be running.
    """
    from gateway.console.access import login_link, new_token
    from gateway.setup.storage import open_database

    async with open_database(loaded.config, packs=()) as database:
        click.echo(login_link(loaded.config.server.url, await database.write(new_token)))
