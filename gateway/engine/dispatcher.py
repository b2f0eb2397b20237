"""Who runs the inbox's lanes: this process alone, or whichever node of a cluster is free."""

from collections.abc import Awaitable, Callable, Collection
from typing import Protocol

from sqlalchemy import Connection

from gateway.engine.inbox import unfinished_lanes
from gateway.engine.lanes import Lanes, Step
from tools.store.database import Database, publish

TURNS_AT_ONCE = 2000
GRACE_SECONDS = 2.5  # for turns under way at a stop; the rest resume at the next start


class Dispatcher(Protocol):
    def enqueue(self, connection: Connection, lane: str) -> None:
        """Have the lane run once this write has committed."""

    async def run(self, step: Step) -> None:
        """Run lanes until cancelled, never one twice at a time."""

    async def alone(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        """Run `work` until cancelled, on one node at a time."""

    def holds(self, name: str) -> bool:
        """Whether that work is still this node's. After a freeze, it is false at once."""


class LocalDispatcher:
    """For the one process that serves these channels."""

    def __init__(self, database: Database, channels: Collection[str]) -> None:
        self._database = database
        self._channels = channels

    def enqueue(self, connection: Connection, lane: str) -> None:
        publish(connection, "inbox", lane)

    async def run(self, step: Step) -> None:
        lanes = Lanes(step, at_once=TURNS_AT_ONCE)
        with self._database.listening("inbox", lanes.wake):
            await lanes.run(self._unfinished, GRACE_SECONDS)

    async def alone(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        await work()

    def holds(self, name: str) -> bool:
        return True

    async def _unfinished(self) -> list[str]:
        return await self._database.read(lambda c: unfinished_lanes(c, self._channels))
