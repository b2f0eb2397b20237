"""Private rows whose changes can be taken back, all that one message did at a time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Column, Table, Text

from tools.context import ToolContext
from tools.conversation import Message
from tools.store.database import T
from tools.store.owned import Condition, Owned, Record, Rows
from tools.store.schema import Moment, metadata, owned_table
from tools.text import shortened

KEPT_SECONDS = 7 * 24 * 3600

changes = owned_table(
    "changes",
    Column("message_id", Text, nullable=False),
    Column("said", Text, nullable=False),
    Column("made_at", Moment, nullable=False),
    Column("table_name", Text, nullable=False),
    Column("row_id", BigInteger, nullable=False),
    Column("before", JSON(none_as_null=True)),  # null for a row that the message added
)


@dataclass(frozen=True)
class UndoableRows(Rows):
    """Rows that note what each write replaces, so their columns must hold plain JSON values."""

    session_id: str
    message: Message
    now: datetime  # on the user's clock

    def insert(self, table: Table, /, **values: object) -> int:
        row_id = super().insert(table, **values)
        self._note(table, row_id, None)
        return row_id

    def update(self, table: Table, /, *where: Condition, **values: object) -> int:
        for row in self.select(table, *where):
            if any(row._mapping[name] != value for name, value in values.items()):
                self._note(table, row.id, _content(row))
        return super().update(table, *where, **values)

    def delete(self, table: Table, *where: Condition) -> int:
        for row in self.select(table, *where):
            self._note(table, row.id, _content(row))
        return super().delete(table, *where)

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, self.now.tzinfo)

    def unrecorded(self) -> Rows:
        return Rows(self.connection, self.user_id)

    def last_changes(self) -> Sequence[Record]:
        """What the last message to change anything did, latest first."""
        latest_first = [changes.c.id.desc()]
        recent = changes.c.made_at > time.time() - KEPT_SECONDS
        for last in self.select(changes, recent, order_by=latest_first, limit=1):
            same = changes.c.message_id == last.message_id
            return self.select(changes, same, order_by=latest_first)
        return []

    def take_back(self) -> Sequence[Record]:
        """Undo the last changes, and return them. Doing it again goes one message further back."""
        undone = self.last_changes()
        for change in undone:
            table = metadata.tables[change.table_name]
            super().delete(table, table.c.id == change.row_id)
            if change.before:
                super().insert(table, **change.before)
            super().delete(changes, changes.c.id == change.id)
        return undone

    def _note(self, table: Table, row_id: int, before: dict[str, Any] | None) -> None:
        now = time.time()
        super().delete(changes, changes.c.made_at <= now - KEPT_SECONDS)
        cause = {"message_id": self.message.id, "said": shortened(self.message.text, 60)}
        row = {"table_name": table.name, "row_id": row_id, "before": before}
        super().insert(changes, **cause, **row, made_at=now)


async def read_rows(ctx: ToolContext, work: Callable[[UndoableRows], T]) -> T:
    """Read the private rows of the user who is speaking."""
    return await ctx.mine(_Access).read(lambda rows: work(_undoable(rows, ctx)))


async def change_rows(ctx: ToolContext, work: Callable[[UndoableRows], T]) -> T:
    """Change them, in one transaction."""
    return await ctx.mine(_Access).write(lambda rows: work(_undoable(rows, ctx)))


class _Access(Owned):
    """These rows are private, so a group's turn moves to the direct chat."""


def _undoable(rows: Rows, ctx: ToolContext) -> UndoableRows:
    return UndoableRows(rows.connection, rows.user_id, ctx.session.id, ctx.message, ctx.now())


def _content(row: Record) -> dict[str, Any]:
    """Without the owner, who changes when two users are linked."""
    return {name: value for name, value in row._asdict().items() if name != "user_id"}
