"""The console's page of loans."""

from gateway.console import Request, Route, Section
from library_pack.loans import all_loans


async def listing(request: Request):
    lent = await all_loans(request.database)
    names = await request.names(loan.user_id for loan in lent)
    return await request.page("loans", loans=lent, names=names)


SECTION = Section("library", [Route("GET", "/library", listing)], package=__package__)
