"""The history that a session's agents share: a row for each turn, deleted once it is trimmed."""

from dataclasses import dataclass

from sqlalchemy import JSON, Column, Connection, Text, bindparam, select

from agents.history import turns_to_drop
from gateway.people.rows import SessionRow
from tools.store.owned import Record
from tools.store.schema import owned_table
from tools.text import Json

transcript = owned_table(
    "transcript",
    Column("session_id", Text, nullable=False, index=True),
    Column("messages", JSON, nullable=False),
)

_OF_SESSION = transcript.c.session_id == bindparam("session")
_TURNS = select(transcript.c.id, transcript.c.messages).where(_OF_SESSION).order_by(transcript.c.id)
_INSERT = transcript.insert()
_TRIM = transcript.delete().where(_OF_SESSION, transcript.c.id <= bindparam("last"))


@dataclass(frozen=True)
class History:
    session: SessionRow
    turns: list[Record]

    @classmethod
    def of(cls, connection: Connection, session: SessionRow) -> "History":
        return cls(session, list(connection.execute(_TURNS, {"session": session.id})))

    @property
    def messages(self) -> list[Json]:
        return [message for turn in self.turns for message in turn.messages]

    def add(self, connection: Connection, messages: list[Json]) -> None:
        owner = {"user_id": self.session.user_id, "session_id": self.session.id}
        connection.execute(_INSERT, owner | {"messages": messages})
        sizes = [*(_size(turn.messages) for turn in self.turns), _size(messages)]
        if dropped := turns_to_drop(sizes):
            last = self.turns[dropped - 1].id
            connection.execute(_TRIM, {"session": self.session.id, "last": last})

    def note_refusal(self, connection: Connection) -> None:
        """Note a provider's refusal as an empty turn. A second in a row clears the history.

        The history is then the likely cause: it can hold text that no model has accepted yet, such
        as a list that a command printed.
        """
        if self.turns and not self.turns[-1].messages:
            connection.execute(_TRIM, {"session": self.session.id, "last": self.turns[-1].id})
        else:
            self.add(connection, [])


def _size(messages: list[Json]) -> int:
    return sum(len(str(value)) for message in messages for value in message.values())
