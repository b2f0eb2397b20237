"""Small reads that share one trip to the database's threads, which costs more than a read."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import Any, cast

from tools.context import ToolContext
from tools.store.database import T, Transactions, Work


async def together(
    ctx: ToolContext, readings: Iterable[Callable[[ToolContext], Awaitable[T]]]
) -> list[T]:
    """Their results, in order. Reads that they begin at once run in one trip, and fail together."""
    shared = replace(ctx, _database=_SharedReads(ctx._database))
    return await asyncio.gather(*(reading(shared) for reading in readings))


class _SharedReads:
    _trip: asyncio.Task[list[Any]]

    def __init__(self, database: Transactions) -> None:
        self._database = database
        self._waiting: list[Work[Any]] = []

    async def read(self, work: Work[T], /) -> T:
        place = len(self._waiting)
        self._waiting.append(work)
        if not place:  # the task starts once the others have had their chance to join
            self._trip = asyncio.create_task(self._read_waiting())
        return cast(T, (await self._trip)[place])

    async def write(self, work: Work[T], /) -> T:
        return await self._database.write(work)

    async def _read_waiting(self) -> list[Any]:
        works, self._waiting = self._waiting, []
        return await self._database.read(lambda connection: [work(connection) for work in works])
