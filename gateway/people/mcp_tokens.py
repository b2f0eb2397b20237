"""The tokens with which another MCP client acts as a user."""

from dataclasses import dataclass

from sqlalchemy import Connection

from gateway.config import Config
from gateway.people import codes
from gateway.people.access import Standing, standing_of
from gateway.people.identity import session_of
from gateway.people.rows import SessionRow

PATH = "/mcp"
TOKEN = "mcp"  # the purpose of its codes, whose data is the session that pushes go to


@dataclass(frozen=True)
class Bearer:
    session: SessionRow
    standing: Standing


def bearer_of(connection: Connection, config: Config, token: str) -> Bearer | None:
    code = codes.look_up(connection, TOKEN, token)
    session = session_of(connection, code.data) if code else None
    if not (code and session and session.user_id == code.user_id):  # or since unlinked
        return None
    return Bearer(session, standing_of(connection, config, session))
