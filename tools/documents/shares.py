"""Fair shares of the worker processes.

A file's size says little of how long it takes to read, so all but the largest get a short first
try. A reading that outlasts it needs one of the places for long readings. A user holds at most one
place of each kind, so a quick file never waits behind slow ones, not even its own sender's.
"""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from functools import lru_cache
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

SHORT_SECONDS = 5
SHORT_BYTES = 8 << 20
LONG_PLACES = max(2, os.cpu_count() or 1)
SHORT_PLACES = LONG_PLACES + 1


class _Places:
    """Users take them in turn, since each has at most one claim in the queue."""

    def __init__(self, count: int) -> None:
        self._free = asyncio.Semaphore(count)
        self._users: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def are_open_to(self, user: str) -> bool:
        return not (self._free.locked() or self._lock_of(user).locked())

    @asynccontextmanager
    async def held_by(self, user: str) -> AsyncIterator[None]:
        async with self._lock_of(user), self._free:
            yield

    def _lock_of(self, user: str) -> asyncio.Lock:
        return self._users.setdefault(user, asyncio.Lock())


async def in_fair_turn(work: Callable[[], Coroutine[None, None, T]], user: str, size: int) -> T:
    """`work` is cancelled, and later begun again, if it turns out long and has to wait."""
    short, long = _places(asyncio.get_running_loop())
    if size <= SHORT_BYTES:
        async with AsyncExitStack() as first_place:
            await first_place.enter_async_context(short.held_by(user))
            attempt = asyncio.create_task(work())
            try:
                await asyncio.wait([attempt], timeout=SHORT_SECONDS)
                if attempt.done():
                    return attempt.result()
                if long.are_open_to(user):
                    async with long.held_by(user):
                        await first_place.aclose()
                        return await attempt
            finally:
                if attempt.cancel():
                    await asyncio.wait([attempt])
    async with long.held_by(user):
        return await work()


@lru_cache(maxsize=1)
def _places(_: asyncio.AbstractEventLoop) -> tuple[_Places, _Places]:
    return _Places(SHORT_PLACES), _Places(LONG_PLACES)
