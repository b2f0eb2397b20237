"""A pack's background work, which belongs to no user."""

import secrets
from collections.abc import Awaitable, Callable

from sqlalchemy import Connection

from gateway.config import Config
from gateway.engine import outbox
from gateway.people.identity import admin_sessions
from tools.services import Services
from tools.store.database import Database

Chore = Callable[[Services], Awaitable[str | None]]


async def do(chore: Chore, services: Services) -> None:
    """What it returns is pushed to every admin."""

    def tell(connection: Connection) -> None:
        for admin in admin_sessions(connection, services[Config].admins):
            outbox.post(connection, admin, (0, secrets.token_hex(8)), said)

    if said := await chore(services) or "":
        await services[Database].write(tell)
