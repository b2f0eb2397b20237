"""Users' files. They live in the database, so every node reads them and a backup holds them."""

import re
import shutil
import time
from typing import Any

from sqlalchemy import Column, Connection, Integer, LargeBinary, Text, func

from tools.conversation import Attachment, MediaKind
from tools.errors import ToolError
from tools.store.owned import Condition, Owned, Rows
from tools.store.schema import Moment, owned_table

MAX_FILE_BYTES = 20 << 20
MAX_USER_BYTES = 200 << 20
MAX_NAME_CHARS = 120
SPARE_BYTES = 2 << 20  # of the disk, left for everyone's messages
NO_ROOM = "服务器的磁盘快满了，存不下这个文件，请联系管理员"

files = owned_table(
    "files",
    Column("session_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
_DESCRIPTION = (files.c.id, files.c.name, files.c.kind, files.c.size)


class Files(Owned):
    """A group sees only the files that were sent in it.

    It keeps to `_read` and `_write`, since a subclass may well have a `read` of its own.
    """

    open_in_groups = True

    async def save(self, name: str, content: bytes, kind: MediaKind = "file") -> Attachment:
        return await self._write(lambda rows: add_file(rows, self.session.id, name, content, kind))

    async def recent(self, limit: int = 10) -> list[Attachment]:
        """Newest first."""
        found = await self._read(
            lambda rows: rows.select(
                files,
                *self._visible(),
                columns=_DESCRIPTION,
                order_by=[files.c.id.desc()],
                limit=limit,
            )
        )
        return [Attachment(*row) for row in found]

    async def open(self, file_id: int) -> tuple[Attachment, bytes]:
        row = await self._read(lambda rows: rows.get(files, file_id))
        if row is None or (self.session.is_group and row.session_id != self.session.id):
            raise ToolError(f"没有编号为 {file_id} 的文件，请让用户重新发送。")
        return Attachment(row.id, row.name, row.kind, row.size), row.content

    def _visible(self) -> list[Condition]:
        return [files.c.session_id == self.session.id] if self.session.is_group else []


def add_file(rows: Rows, session_id: str, name: str, content: bytes, kind: MediaKind) -> Attachment:
    """Store a file, dropping the user's oldest ones when their space is full."""
    if len(content) > MAX_FILE_BYTES:
        raise ToolError(f"文件超过了 {MAX_FILE_BYTES >> 20} MB 的上限。")
    if not _fits_on_disk(rows.connection, len(content)):
        raise ToolError(NO_ROOM)
    _make_room(rows, len(content))
    fields: dict[str, Any] = {"name": safe_name(name), "kind": kind, "size": len(content)}
    origin = {"session_id": session_id, "created_at": time.time()}
    return Attachment(rows.insert(files, **fields, **origin, content=content), **fields)


def safe_name(name: str) -> str:
    """A name that is harmless in a path or a header, with its extension kept."""
    base = re.split(r"[/\\]", name)[-1]
    printable = "".join(char for char in base if char.isprintable())
    return re.sub(r'[<>:"|?*]', "_", printable)[-MAX_NAME_CHARS:].strip(" .") or "file"


def _fits_on_disk(connection: Connection, size: int) -> bool:
    """SQLite writes it twice, to its log and to its file. A server's disk cannot be seen."""
    if connection.dialect.name != "sqlite":
        return True
    return shutil.disk_usage(str(connection.engine.url.database)).free >= 2 * size + SPARE_BYTES


def _make_room(rows: Rows, size: int) -> None:
    kept = func.sum(files.c.size).over(order_by=files.c.id.desc())
    for file_id, total in rows.select(files, columns=[files.c.id, kept]):
        if total + size > MAX_USER_BYTES:
            rows.delete(files, files.c.id == file_id)
