"""Who has which book."""

import time

from sqlalchemy import Column, Double, Text

from tools import Database, Owned, Services, Settings, ToolError, owned_table

loans = owned_table(
    "library_loans",
    Column("title", Text, nullable=False),
    Column("due_at", Double, nullable=False),
)


class LibrarySettings(Settings):
    loan_days: int = 14


class Loans(Owned):
    """The speaker's own."""


async def all_loans(database: Database):
    query = loans.select().order_by(loans.c.due_at)
    return await database.read(lambda connection: connection.execute(query).all())


async def check_overdue(services: Services) -> str:
    lent = await all_loans(services[Database])
    if lost := [loan.title for loan in lent if loan.due_at < time.time() - 365 * 86400]:
        raise ToolError(f"overdue by a year: {', '.join(lost)}; write to the borrowers")
    return f"{len(lent)} on loan"
