"""The fields that the operator gave to columns."""

from collections.abc import Mapping

from sqlalchemy import Connection

from tools.jobs.importing.report import Chosen
from tools.jobs.keeping import writing
from tools.jobs.keeping.tables import column_choices
from tools.store.database import Transactions


async def chosen_columns(database: Transactions) -> Chosen:
    rows = await database.read(lambda c: c.execute(column_choices.select()).all())
    return {row.layout: row.roles for row in rows}


def choose_columns(connection: Connection, chosen: Chosen) -> None:
    """For every table with these headers, from now on."""
    writing.take_turn(connection)
    for layout, roles in chosen.items():
        its = column_choices.delete().where(column_choices.c.layout == layout)
        before: Mapping[str, str] = connection.scalar(its.returning(column_choices.c.roles)) or {}
        # A role that goes to one column leaves the one that was given it before.
        kept = {
            at: role for at, role in before.items() if role == "note" or role not in roles.values()
        }
        connection.execute(column_choices.insert().values(layout=layout, roles=kept | {**roles}))
