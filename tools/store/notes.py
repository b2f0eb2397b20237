"""What a conversation has in mind, such as the list last shown. `/reset` clears it."""

from typing import Generic, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, Text, UniqueConstraint

from tools.store.owned import Condition, Owned, Rows
from tools.store.schema import owned_table

T = TypeVar("T")

notes = owned_table(
    "notes",
    Column("session_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("value", JSON, nullable=False),
    UniqueConstraint("session_id", "name"),
)


class Note(Generic[T]):
    """The name and type of one note. All agents of a session see the same notes."""

    def __init__(self, name: str, kind: type[T]) -> None:
        self.name = name
        self.adapter = TypeAdapter(kind)


class Notes(Owned):
    open_in_groups = True

    async def get(self, note: Note[T]) -> T | None:
        row = await self.read(lambda rows: rows.first(notes, *self._is(note)))
        return note.adapter.validate_python(row.value) if row else None

    async def put(self, note: Note[T], value: T) -> None:
        stored = note.adapter.dump_python(value, mode="json")

        def replace(rows: Rows) -> None:
            if not rows.update(notes, *self._is(note), value=stored):
                rows.insert(notes, session_id=self.session.id, name=note.name, value=stored)

        await self.write(replace)

    async def clear(self) -> None:
        await self.write(lambda rows: rows.delete(notes, notes.c.session_id == self.session.id))

    def _is(self, note: Note[T]) -> tuple[Condition, ...]:
        return notes.c.session_id == self.session.id, notes.c.name == note.name


def drop_note(rows: Rows, note: Note[T], session_id: str | None = None) -> None:
    """From one of the user's sessions, or from all, together with other writes."""
    where = [notes.c.session_id == session_id] if session_id else []
    rows.delete(notes, notes.c.name == note.name, *where)


def copy_notes(rows: Rows, source: str, target: str) -> None:
    """From one of the user's sessions to another, over those of the same name."""
    for note in rows.select(notes, notes.c.session_id == source):
        rows.delete(notes, notes.c.session_id == target, notes.c.name == note.name)
        rows.insert(notes, session_id=target, name=note.name, value=note.value)
