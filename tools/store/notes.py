"""What a conversation has in mind, such as the list last shown. `/reset` clears it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, Text, UniqueConstraint, bindparam, select

from tools.store.owned import Owned, Rows
from tools.store.schema import owned_table

T = TypeVar("T")
R = TypeVar("R")

notes = owned_table(
    "notes",
    Column("session_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("value", JSON, nullable=False),
    UniqueConstraint("session_id", "name"),
)

# A turn reads several notes, and building a statement costs more than running it.
_IS_NOTE = (
    notes.c.user_id == bindparam("user"),
    notes.c.session_id == bindparam("session"),
    notes.c.name == bindparam("note"),
)
_GET = select(notes.c.value).where(*_IS_NOTE)
_ADD = notes.insert()
_REPLACE = notes.update().where(*_IS_NOTE)


class Note(Generic[T]):
    """The name and type of one note. All agents of a session see the same notes.

    sparse: leave out the fields that have their default, where those are many.
    """

    def __init__(self, name: str, kind: type[T], *, sparse: bool = False) -> None:
        self.name = name
        self.adapter = TypeAdapter(kind)
        self.sparse = sparse


@dataclass(frozen=True)
class Notepad:
    """One session's notes, within one transaction."""

    rows: Rows
    session_id: str

    def get(self, note: Note[T]) -> T | None:
        row = self.rows.connection.execute(_GET, self._key(note)).first()
        return note.adapter.validate_python(row.value) if row else None

    def put(self, note: Note[T], value: T) -> T:
        stored = note.adapter.dump_python(value, mode="json", exclude_defaults=note.sparse)
        if not self.rows.connection.execute(_REPLACE, self._key(note) | {"value": stored}).rowcount:
            place = {"user_id": self.rows.user_id, "session_id": self.session_id, "name": note.name}
            self.rows.connection.execute(_ADD, place | {"value": stored})
        return value

    def _key(self, note: Note[T]) -> dict[str, object]:
        return {"user": self.rows.user_id, "session": self.session_id, "note": note.name}


class Notes(Owned):
    open_in_groups = True

    async def get(self, note: Note[T]) -> T | None:
        return await self.consult(lambda pad: pad.get(note))

    async def put(self, note: Note[T], value: T) -> None:
        await self.edit(lambda pad: pad.put(note, value))

    async def change(self, note: Note[T], changed: Callable[[T | None], T]) -> T:
        """Read and replace it in one write. Returns the new value."""
        return await self.edit(lambda pad: pad.put(note, changed(pad.get(note))))

    async def consult(self, work: Callable[[Notepad], R]) -> R:
        """Read several notes in one trip to the database."""
        return await self.read(lambda rows: work(Notepad(rows, self.session.id)))

    async def edit(self, work: Callable[[Notepad], R]) -> R:
        """Change several notes in one write."""
        return await self.write(lambda rows: work(Notepad(rows, self.session.id)))

    async def clear(self) -> None:
        await self.write(lambda rows: rows.delete(notes, notes.c.session_id == self.session.id))


def drop_note(rows: Rows, note: Note[T], session_id: str | None = None) -> None:
    """From one of the user's sessions, or from all, together with other writes."""
    where = [notes.c.session_id == session_id] if session_id else []
    rows.delete(notes, notes.c.name == note.name, *where)


def copy_notes(rows: Rows, source: str, target: str) -> None:
    """From one of the user's sessions to another, over those of the same name."""
    for note in rows.select(notes, notes.c.session_id == source):
        rows.delete(notes, notes.c.session_id == target, notes.c.name == note.name)
        rows.insert(notes, session_id=target, name=note.name, value=note.value)
