"""All that is stored about a user, to hand over or to delete. A plug-in's tables count too."""

import io
import zipfile
from dataclasses import dataclass

from pydantic_core import to_json
from sqlalchemy import Connection, LargeBinary, Table, select

from gateway.engine.inbox import finished, inbox
from gateway.people.codes import codes
from gateway.people.identity import identities, sessions, update_user, users
from gateway.people.usage import usage
from tools.conversation import Attachment
from tools.store.files import MAX_FILE_BYTES, files
from tools.store.schema import metadata

_CREDENTIALS = {"address", "reply_to", "route", "source", "live"}  # the platforms', not the user's


def private_tables() -> list[Table]:
    """Those that refer to others come first."""
    return [table for table in reversed(metadata.sorted_tables) if "user_id" in table.c]


@dataclass(frozen=True)
class Export:
    archive: bytes
    apart: list[Attachment]  # files for which the archive had no room


def export(connection: Connection, user_id: str, archive_name: str) -> Export:
    """A JSON file for each table, and the user's files other than earlier exports."""
    buffer, apart = io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for table in {users, *private_tables()} - {codes}:
            if records := _records(connection, table, user_id):
                archive.writestr(f"{table.name}.json", to_json(records, indent=2))
        listed = select(files.c.id, files.c.name, files.c.kind, files.c.size).order_by(files.c.id)
        own = listed.where(files.c.user_id == user_id, files.c.name != archive_name)
        for file in [Attachment(*row) for row in connection.execute(own)]:
            if buffer.tell() + file.size > MAX_FILE_BYTES * 0.9:
                apart.append(file)
            else:
                content = connection.execute(select(files.c.content).filter_by(id=file.id))
                archive.writestr(f"files/{file.id}-{file.name}", content.scalar_one())
    return Export(buffer.getvalue(), apart)


def forget(connection: Connection, user_id: str, asked_in: str) -> None:
    """Ids and counts stay, or forgetting would lift a block or a quota, and repeats be answered."""
    theirs = inbox.update().where(inbox.c.user_id == user_id)
    elsewhere = theirs.where(inbox.c.lane != asked_in)
    connection.execute(elsewhere.values(finished("stopped")))
    blank = dict.fromkeys(("payload", "fetched", "trace", "problem"))
    connection.execute(theirs.where(inbox.c.lane.is_(None)).values(blank))
    for table in private_tables():
        if table not in (inbox, identities, sessions, usage):
            connection.execute(table.delete().where(table.c.user_id == user_id))
    unpinned = {"pinned_agent": None, "last_agent": None}
    connection.execute(sessions.update().filter_by(user_id=user_id).values(unpinned))
    update_user(connection, user_id, name="", timezone=None)


def _records(connection: Connection, table: Table, user_id: str) -> list[object]:
    owner = table.c.id if table is users else table.c.user_id
    columns = [column for column in table.c if not isinstance(column.type, LargeBinary)]
    rows = connection.execute(select(*columns).where(owner == user_id).order_by(*table.primary_key))
    records: list[object] = [row._asdict() for row in rows]
    ours = table.name in ("inbox", "outbox", "sessions")
    return [_without_credentials(record) for record in records] if ours else records


def _without_credentials(value: object) -> object:
    if isinstance(value, dict):
        return {k: _without_credentials(v) for k, v in value.items() if k not in _CREDENTIALS}
    return [_without_credentials(item) for item in value] if isinstance(value, list) else value
