"""Telling the admins something that no turn has led to."""

import secrets

from sqlalchemy import Connection

from gateway.config import Config
from gateway.engine import outbox
from gateway.people.identity import admin_sessions


def alert_admins(connection: Connection, config: Config, text: str) -> bool:
    """Post the text to each admin's chat. False if no admin has a chat with the bot."""
    admins = admin_sessions(connection, config.admins)
    for admin in admins:
        outbox.post(connection, admin, (0, secrets.token_hex(8)), text)
    return bool(admins)
