"""Which of a channel's chats sends next: replies first, then reminders, then digests."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gateway.engine.outbox import BULK, REPLY

SENDS_AT_ONCE = 24  # and so the most that one crash can double where the platform takes no key
_ROOM = (SENDS_AT_ONCE, 20, 16)  # sends by rank, so slow pushes always leave room for a reply


class SendingOrder:
    """A chat's messages keep their order, so it has the rank of the most urgent of them."""

    def __init__(self) -> None:
        self._ranks: dict[str, int] = {}
        self._waiting: list[dict[str, asyncio.Future[None]]] = [{} for _ in _ROOM]
        self._sending = 0
        self._pause: asyncio.TimerHandle | None = None

    def note(self, session_id: str, rank: int) -> None:
        known = self._ranks.setdefault(session_id, rank)
        if rank < known:
            self._ranks[session_id] = rank
            if waiter := self._waiting[known].pop(session_id, None):
                self._waiting[rank][session_id] = waiter
                self._admit()

    def forget(self, session_id: str) -> None:
        self._ranks.pop(session_id, None)

    def pause_bulk(self, seconds: float) -> None:
        """After a rate limit, leave the platform's allowance to replies and reminders."""
        self._pause = self._pause or asyncio.get_running_loop().call_later(seconds, self._resume)

    @asynccontextmanager
    async def turn_of(self, session_id: str) -> AsyncIterator[None]:
        waiter = asyncio.get_running_loop().create_future()
        self._waiting[self._ranks.setdefault(session_id, REPLY)][session_id] = waiter
        self._admit()
        try:
            await waiter
            yield
        finally:
            if not waiter.cancelled():
                self._sending -= 1
                self._admit()

    def _resume(self) -> None:
        self._pause = None
        self._admit()

    def _admit(self) -> None:
        for rank, waiting in enumerate(self._waiting):
            while waiting and self._sending < _ROOM[rank] and not (rank == BULK and self._pause):
                waiter = waiting.pop(next(iter(waiting)))
                if not waiter.cancelled():
                    self._sending += 1
                    waiter.set_result(None)
