"""`jobgate move`"""

from typing import TYPE_CHECKING

import click

from gateway.cli._options import configured, echo_json, json_option

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded


@click.command("move")
@click.argument("url")
@json_option
@configured
async def command(loaded: "Loaded", url: str, as_json: bool) -> None:
    """Copy the SQLite database, whole, into the empty PostgreSQL one at URL.

    Stop the gateway first. The SQLite file is left as it is.
    """
    from gateway.config import Config
    from gateway.setup.moving import move

    try:
        target = Config(database=url)
    except ValueError:
        example = "postgresql://user:password@host/name"
        raise click.BadParameter(f"write it as {example}", param_hint="URL") from None
    counts = await move(loaded.config, target)
    if as_json:
        echo_json(counts)
    else:
        click.echo(f"Copied {sum(counts.values())} rows of {len(counts)} tables.")
        click.echo(f"Now set `database` in {loaded.path} to that address, and start the gateway.")
