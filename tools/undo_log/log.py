"""Writing private rows, with a note of what each write replaces."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Self

from sqlalchemy import JSON, BigInteger, Column, Table, Text, select

from tools.context import ToolContext
from tools.conversation import Message
from tools.reply import Choice
from tools.store.database import T
from tools.store.owned import Condition, Owned, Record, Rows
from tools.store.schema import Moment, owned_table
from tools.text import shortened, storable

KEPT_SECONDS = 7 * 24 * 3600
MAX_NAME_CHARS = 80

# In place of a table's name: a change that the log cannot take back, and an undoing.
_FINAL, _UNDOING = "(final)", "(undoing)"

changes = owned_table(
    "changes",
    Column("message_id", Text, nullable=False),
    Column("said", Text, nullable=False),  # the change's name, or else the message's text
    Column("made_at", Moment, nullable=False),
    Column("table_name", Text, nullable=False),
    Column("row_id", BigInteger, nullable=False),
    Column("before", JSON(none_as_null=True)),  # null for a row that the message added
)


@dataclass(frozen=True)
class Write:
    table: str
    row_id: int
    before: dict[str, Any] | None
    name: str


@dataclass(frozen=True)
class Change:
    """All that one message did."""

    message_id: str
    writes: list[Write]  # latest first

    @property
    def token(self) -> str:
        return token_of(self.message_id)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(write.name for write in reversed(self.writes)))

    @property
    def is_final(self) -> bool:
        return any(write.table == _FINAL for write in self.writes)

    @property
    def undone_by(self) -> list[Choice]:
        """The buttons that take a final change back in a way of its own."""
        return [Choice(**w.before) for w in self.writes if w.table == _FINAL and w.before]

    def ids_in(self, table: Table) -> set[int]:
        return {write.row_id for write in self.writes if write.table == table.name}


@dataclass(frozen=True)
class UndoableRows(Rows):
    """Rows that note what each write replaces, so their columns must hold plain JSON values."""

    session_id: str
    message: Message
    now: datetime  # on the user's clock
    is_recording: bool = True

    def insert(self, table: Table, /, **values: object) -> int:
        row_id = super().insert(table, **values)
        self._note(table.name, row_id)
        return row_id

    def update(self, table: Table, /, *where: Condition, **values: object) -> int:
        for row in self.select(table, *where):
            if any(row._mapping[name] != value for name, value in values.items()):
                self._note(table.name, row.id, _content(row))
        return super().update(table, *where, **values)

    def delete(self, table: Table, *where: Condition) -> int:
        for row in self.select(table, *where):
            self._note(table.name, row.id, _content(row))
        return super().delete(table, *where)

    def erase(self, *tables: Table, name: str) -> None:
        """Empty these tables for good: the log keeps no copy of what they ever held."""
        for table in tables:
            super().delete(table)
        held = changes.c.table_name.in_([table.name for table in tables])
        causes = select(changes.c.message_id).where(self._owns(changes), held).correlate(None)
        super().delete(changes, changes.c.message_id.in_(causes))
        self.note_final(name)

    def note_final(self, name: str, undone_by: Choice | None = None) -> None:
        """Note a change that the log cannot undo, so that `/undo` does not skip to an older one."""
        self._note(_FINAL, 0, asdict(undone_by) if undone_by else None, name)

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, self.now.tzinfo)

    def unrecorded(self) -> Self:
        return replace(self, is_recording=False)

    def recent_changes(self, *where: Condition) -> list[Change]:
        """The changes that can still be taken back, latest first."""
        standing = changes.c.made_at > time.time() - KEPT_SECONDS, changes.c.table_name != _UNDOING
        found: dict[str, Change] = {}
        for row in self.select(changes, *standing, *where, order_by=[changes.c.id.desc()]):
            change = found.setdefault(row.message_id, Change(row.message_id, []))
            change.writes.append(Write(row.table_name, row.row_id, row.before, row.said))
        return list(found.values())

    def changes_within(self, span: timedelta) -> list[Change]:
        return self.recent_changes(changes.c.made_at > time.time() - span.total_seconds())

    def own_change(self) -> Change:
        """What this message has done so far."""
        return next(iter(self.recent_changes(self._is_mine)), Change(self.message.id, []))

    def has_changed(self) -> bool:
        """Whether this message has changed anything."""
        return bool(self.count(changes, self._is_mine, changes.c.table_name != _UNDOING))

    def name_change(self, name: str) -> None:
        """Give this message's unnamed writes the name by which undoing will call them."""
        unnamed = self._is_mine, changes.c.said == self._quote
        super().update(changes, *unnamed, said=shortened(storable(name), MAX_NAME_CHARS))

    def note_undone(self, change: Change, answer: str) -> None:
        super().delete(changes, changes.c.message_id == change.message_id)
        self._note(_UNDOING, 0, {"answer": answer})

    def answer_to_undo(self) -> str | None:
        """The answer given, if this message already undid something before a crash."""
        row = self.first(changes, self._is_mine, changes.c.table_name == _UNDOING)
        return row.before["answer"] if row else None

    @property
    def _is_mine(self) -> Condition:
        return changes.c.message_id == self.message.id

    @property
    def _quote(self) -> str:
        return shortened(self.message.text, 60)

    def _note(
        self, table: str, row_id: int, before: dict[str, Any] | None = None, name: str = ""
    ) -> None:
        if not self.is_recording:
            return
        now = time.time()
        super().delete(changes, changes.c.made_at <= now - KEPT_SECONDS)
        said = shortened(storable(name), MAX_NAME_CHARS) or self._quote
        row = {"table_name": table, "row_id": row_id, "before": before}
        super().insert(changes, message_id=self.message.id, said=said, made_at=now, **row)


async def read_rows(ctx: ToolContext, work: Callable[[UndoableRows], T]) -> T:
    """Read the private rows of the user who is speaking."""
    return await ctx.mine(_Access).read(lambda rows: work(_undoable(rows, ctx)))


async def change_rows(ctx: ToolContext, work: Callable[[UndoableRows], T]) -> T:
    """Change them, in one transaction."""
    return await ctx.mine(_Access).write(lambda rows: work(_undoable(rows, ctx)))


def identified_by(*columns: str) -> dict[str, tuple[str, ...]]:
    """A table's `info`: undoing brings no row back beside a newer one equal in these columns.

    With none, a user has a single row.
    """
    return {"identified_by": columns}


def token_of(message_id: str) -> str:
    """What a button calls the change that this message made. It never reads as a number."""
    return f"c{hashlib.sha256(message_id.encode()).hexdigest()[:8]}"


class _Access(Owned):
    """These rows are private, so a group's turn moves to the direct chat."""


def _undoable(rows: Rows, ctx: ToolContext) -> UndoableRows:
    return UndoableRows(rows.connection, rows.user_id, ctx.session.id, ctx.message, ctx.now())


def _content(row: Record) -> dict[str, Any]:
    """A row's values without its owner, who changes when two users are linked."""
    return {name: value for name, value in row._asdict().items() if name != "user_id"}
