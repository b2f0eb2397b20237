"""The talks that are still to come. Everybody sees them, unless their employer is blocked."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import date

from sqlalchemy import Column, Connection, Date, Text, Time, or_, select

from tools.jobs.normalise.names import bare_employer
from tools.jobs.tables import blocks
from tools.jobs.talks.talk import Talk
from tools.store.database import serialise
from tools.store.owned import Condition, Owned
from tools.store.schema import numbered_table

talks = numbered_table(
    "campus_talks",
    Column("identity", Text, nullable=False, unique=True),
    Column("source", Text, nullable=False),
    Column("day", Date, nullable=False, index=True),
    Column("begins", Time),
    Column("ends", Time),
    *(Column(name, Text, nullable=False) for name in ("kind", "title", "place", "majors", "url")),
)


def keep(connection: Connection, source: str, listed: Sequence[Talk], today: date) -> int:
    """Make these the source's talks, and count them. One that it no longer lists is deleted."""
    serialise(connection, "talks")
    coming = {talk.identity: talk for talk in listed if talk.day >= today}
    dropped = (talks.c.source == source) & talks.c.identity.not_in(coming)
    connection.execute(talks.delete().where(dropped | (talks.c.day < today)))
    for identity, talk in coming.items():
        values = vars(talk) | {"source": source}
        if not connection.execute(talks.update().filter_by(identity=identity), values).rowcount:
            connection.execute(talks.insert(), values)
    return len(coming)


class Talks(Owned):
    open_in_groups = True

    async def between(self, first: date, last: date, words: Sequence[str]) -> dict[int, Talk]:
        """By their ids, soonest first. Each has all of the words."""
        searched = talks.c["kind", "title", "place", "majors"]
        having = (or_(*(c.icontains(w, autoescape=True) for c in searched)) for w in words)
        return await self._found(talks.c.day.between(first, last), *having)

    async def get(self, talk_id: int) -> Talk | None:
        return (await self._found(talks.c.id == talk_id)).get(talk_id)

    async def _found(self, *where: Condition) -> dict[int, Talk]:
        query = select(talks.c.id, *(talks.c[field.name] for field in fields(Talk))).where(*where)
        query = query.order_by(talks.c.day, talks.c.begins, talks.c.id)

        def read(connection: Connection) -> dict[int, Talk]:
            blocked = connection.scalars(select(blocks.c.employer)).all()
            rows = connection.execute(query).all()
            return {row.id: Talk(*row[1:]) for row in rows if not _names_any(row.title, blocked)}

        return await self._database.read(read)


def _names_any(title: str, employers: Sequence[str]) -> bool:
    return any(employer in bare_employer(title) for employer in employers)
