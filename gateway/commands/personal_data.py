"""All that is stored about a user, to hand over or to delete. A pack's tables count too."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from pydantic_core import to_json
from sqlalchemy import Connection, LargeBinary, Table, select

from gateway.engine import leaving
from gateway.engine.inbox import finished, inbox
from gateway.people.codes import codes
from gateway.people.identity import identities, sessions, update_user, users
from gateway.people.usage import usage
from tools.conversation import Attachment
from tools.store.files import MAX_FILE_BYTES, files
from tools.store.owned import Owned, Rows
from tools.store.schema import personal_tables

_CREDENTIALS = {"address", "reply_to", "route", "source", "live"}  # the platforms', not the user's
_KEPT = (inbox, identities, sessions, usage)
BATCH = 200  # rows at a time, so that nobody waits long for the database or the interpreter


@dataclass(frozen=True)
class Export:
    archive: bytes
    apart: list[Attachment]  # files for which the archive had no room


def export(connection: Connection, user_id: str, archive_name: str) -> Export:
    """A JSON file for each table, and the user's files other than earlier exports."""
    buffer, apart = io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for table in {users, *personal_tables(connection)} - {codes}:
            if pieces := [to_json(some, indent=2) for some in _records(connection, table, user_id)]:
                with archive.open(f"{table.name}.json", "w") as entry:
                    for place, piece in enumerate(pieces):  # as one list
                        entry.write((b"," if place else b"[") + piece[1:-2])
                    entry.write(b"\n]")
        listed = select(files.c.id, files.c.name, files.c.kind, files.c.size).order_by(files.c.id)
        own = listed.where(files.c.user_id == user_id, files.c.name != archive_name)
        for file in [Attachment(*row) for row in connection.execute(own)]:
            if buffer.tell() + file.size > MAX_FILE_BYTES * 0.9:
                apart.append(file)
            else:
                content = connection.execute(select(files.c.content).filter_by(id=file.id))
                archive.writestr(f"files/{file.id}-{file.name}", content.scalar_one())
    return Export(buffer.getvalue(), apart)


async def forget(account: Owned) -> None:
    """Empty the large tables in small writes. One last write deletes all that remains."""
    stored = await account.read(lambda rows: personal_tables(rows.connection))
    tables = [table for table in stored if table not in _KEPT]
    for table in await account.read(partial(_bulky, tables)):
        while await account.write(partial(_delete_a_batch, table)):
            pass
    await account.write(partial(_forget_the_rest, tables, account.session.id))


def _bulky(tables: list[Table], rows: Rows) -> list[Table]:
    """The tables with many of the user's rows, and any with a foreign key, which must go first."""
    numbered = [table for table in tables if "id" in table.c]
    return [t for t in numbered if t.foreign_keys or rows.count(t) > _batch_size(t)]


def _forget_the_rest(tables: list[Table], asked_in: str, rows: Rows) -> None:
    """Ids and counts stay, so that blocks and quotas hold and repeats are still recognised."""
    rows.update(inbox, inbox.c.lane != asked_in, **finished("stopped"))
    blank = dict.fromkeys(("payload", "fetched", "trace", "problem"))
    rows.update(inbox, inbox.c.lane.is_(None), **blank)
    for table in tables:
        rows.delete(table)
    state = ("pinned_agent", "last_agent", "held_by", "choices", "question")
    rows.update(sessions, **dict.fromkeys(state))
    update_user(rows.connection, rows.user_id, name="", timezone=None)
    leaving.note(rows.connection, rows.user_id)


def _delete_a_batch(table: Table, rows: Rows) -> bool:
    """Whether there may be more."""
    size = _batch_size(table)
    newest = rows.select(table, columns=[table.c.id], order_by=[table.c.id.desc()], limit=size)
    rows.delete(table, table.c.id.in_([row.id for row in newest]))
    return len(newest) == size


def _batch_size(table: Table) -> int:
    return 1 if any(isinstance(column.type, LargeBinary) for column in table.c) else BATCH


def _records(connection: Connection, table: Table, user_id: str) -> Iterator[list[object]]:
    owner = table.c.id if table is users else table.c.user_id
    columns = [column for column in table.c if not isinstance(column.type, LargeBinary)]
    query = select(*columns).where(owner == user_id).order_by(*table.primary_key)
    ours = table.name in ("inbox", "outbox", "sessions")
    for rows in connection.execute(query).partitions(BATCH):
        yield [_without_credentials(row._asdict()) if ours else row._asdict() for row in rows]


def _without_credentials(value: object) -> object:
    if isinstance(value, dict):
        return {k: _without_credentials(v) for k, v in value.items() if k not in _CREDENTIALS}
    return [_without_credentials(item) for item in value] if isinstance(value, list) else value
