"""`limits.messages_per_minute`, counted for each person across their channels."""

import time

from sqlalchemy import Connection

from gateway.people.identity import update_user
from gateway.people.rows import SessionRow

WINDOW_SECONDS = 60


def within_rate(session: SessionRow, limit: int) -> bool:
    return not limit or len(_recent(session)) < limit


def count_message(connection: Connection, session: SessionRow, limit: int) -> None:
    if limit:
        update_user(connection, session.user_id, recent=[*_recent(session), time.time()])


def _recent(session: SessionRow) -> list[float]:
    return [moment for moment in session.recent if moment > time.time() - WINDOW_SECONDS]
