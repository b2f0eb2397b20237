"""Putting an agent's documents in and taking them out, in writes that keep no chat waiting."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from sqlalchemy import Connection, select

from tools.knowledge.splitting import WITHIN, Passage
from tools.knowledge.tables import documents, passage_text, passages
from tools.store.database import Database, serialise
from tools.store.owned import Condition
from tools.store.text_index import Entry

BATCH = 25
ABANDONED_SECONDS = 3600  # after which a document that never went live is taken to have crashed


def label_of(agent: str) -> str:
    """The name in hex, since the index ignores case and punctuation, by which names may differ."""
    return f"agent{agent.encode().hex()}"


@dataclass(frozen=True)
class Shelf:
    database: Database
    agent: str

    async def put(self, name: str, cut: Sequence[Passage], *, uploaded: bool) -> None:
        """Add a document. Readers see any older one of that name until this one is complete."""
        row = {"agent": self.agent, "name": name, "uploaded": uploaded, "passages": len(cut)}
        insert = documents.insert().values(**row, live=False, added_at=time.time())
        new = await self.database.write(
            lambda c: c.execute(insert.returning(documents.c.id)).scalar_one()
        )
        for start in range(0, len(cut), BATCH):
            await self.database.write(partial(self._add, new, name, cut[start : start + BATCH]))

        def swap(connection: Connection) -> None:
            self._retire(documents.c.name == name, connection)
            connection.execute(documents.update().filter_by(id=new).values(live=True))

        await self.database.write(swap)
        await self.sweep()

    async def remove(self, which: Condition) -> None:
        await self.database.write(partial(self._retire, which))
        await self.sweep()

    async def sweep(self) -> None:
        """Delete what is no longer searched."""
        dead = ~documents.c.live, documents.c.added_at < time.time() - ABANDONED_SECONDS
        query = select(documents.c.id).where(documents.c.agent == self.agent, *dead)
        for document in await self.database.read(lambda c: c.scalars(query).all()):
            while await self.database.write(partial(_delete_some, document)):
                pass

    def _retire(self, which: Condition, connection: Connection) -> None:
        serialise(connection, f"knowledge {self.agent}")
        live = documents.update().where(documents.c.agent == self.agent, documents.c.live, which)
        connection.execute(live.values(live=False, added_at=0))

    def _add(
        self, document: int, name: str, some: Sequence[Passage], connection: Connection
    ) -> None:
        insert = passages.insert().returning(passages.c.id, sort_by_parameter_order=True)
        ids = connection.scalars(insert, [{"document": document, **vars(each)} for each in some])
        title, labels = PurePosixPath(name).stem, [label_of(self.agent)]
        entries = (Entry(f"{title}{WITHIN}{each.section}", each.text, labels) for each in some)
        passage_text.put(connection, dict(zip(ids, entries, strict=True)))


def _delete_some(document: int, connection: Connection) -> bool:
    """Whether there may be more."""
    some = select(passages.c.id).filter_by(document=document).limit(4 * BATCH).correlate(None)
    if connection.execute(passages.delete().where(passages.c.id.in_(some))).rowcount:
        return True
    connection.execute(documents.delete().filter_by(id=document))
    return False
