"""The questions that an agent's documents did not answer, for whoever writes them."""

import time

from tools.knowledge.tables import misses
from tools.store.owned import Owned, Rows
from tools.text import shortened

MAX_CHARS = 200
KEPT = 50  # of each user


class Misses(Owned):
    open_in_groups = True

    async def note(self, agent: str, message_id: str, question: str, query: str) -> None:
        """One for a message, however often it is searched for."""
        words = {"question": question.strip() or query, "query": query}
        words = {name: shortened(said, MAX_CHARS) for name, said in words.items()}

        def add(rows: Rows) -> None:
            rows.delete(misses, misses.c.agent == agent, misses.c.message_id == message_id)
            rows.insert(misses, agent=agent, message_id=message_id, asked_at=time.time(), **words)
            rows.keep_newest(misses, KEPT)

        await self.write(add)

    async def take_back(self, agent: str, message_id: str) -> None:
        """Other words have found the answer."""
        noted = misses.c.agent == agent, misses.c.message_id == message_id
        if await self.read(lambda rows: rows.count(misses, *noted)):
            await self.write(lambda rows: rows.delete(misses, *noted))
