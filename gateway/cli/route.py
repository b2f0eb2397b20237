"""`jobgate route`"""

from typing import TYPE_CHECKING

import click

from gateway.cli._options import configured, json_option

if TYPE_CHECKING:
    from gateway.setup.config_file import Loaded


@click.command("route")
@json_option
@click.option("--admin", is_flag=True, help="Route as for an admin, who may use every agent.")
@configured
async def command(loaded: "Loaded", as_json: bool, admin: bool) -> None:
    """Show which agent each line of standard input would go to.

    A line is {"text": "...", "previous": "AGENT"}, where previous may be left out. Without --json
    it may also be a bare message, which follows on from the line before.
    """
    from gateway.cli._route_preview import preview

    await preview(loaded.config, as_json=as_json, admin=admin)
