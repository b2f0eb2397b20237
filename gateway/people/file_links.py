"""Expiring private links to users' files, for channels that cannot carry them."""

from sqlalchemy import Connection

from gateway.people import codes
from tools.store.files import files
from tools.store.owned import Record, Rows

LIFETIME_SECONDS = 24 * 3600


def link_to(rows: Rows, file_id: int) -> str:
    """The path of a new link."""
    return f"/files/{codes.issue(rows, 'file', seconds=LIFETIME_SECONDS, data=file_id)}"


def linked_file(connection: Connection, code: str) -> Record | None:
    link = codes.look_up(connection, "file", code)
    return Rows(connection, link.user_id).get(files, link.data) if link else None
