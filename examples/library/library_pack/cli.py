"""`jobgate loans`"""

import click

from gateway.cli import configured, open_services
from library_pack.loans import all_loans
from tools import Database


@click.command("loans")
@configured
async def command(loaded) -> None:
    """List the books that are on loan."""
    async with open_services(loaded.config) as services:
        for loan in await all_loans(services[Database]):
            click.echo(loan.title)
