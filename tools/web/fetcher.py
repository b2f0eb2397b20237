"""Downloading a link, behind the address guard and within limits of size, time and redirects."""

import asyncio
from typing import Self

from tools.backoff import back_off
from tools.errors import ToolError
from tools.services import Service, Services
from tools.web import texts
from tools.web.cache import Cache
from tools.web.download import Asking, Download
from tools.web.guard import Guard

MAX_SECONDS = 30  # for a whole fetch, retries included
RETRIES = 2
CACHE_SECONDS = 15 * 60
CACHE_BYTES = 32 << 20

_AT_ONCE = 16


class Fetcher(Service):
    def __init__(self, guard: Guard) -> None:
        from tools.web.transport import GuardedTransport  # `httpx` is slow to import

        self._transport = GuardedTransport(guard)
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._cache = Cache[Download](seconds=CACHE_SECONDS, max_entries=256, max_size=CACHE_BYTES)

    @classmethod
    def build(cls, services: Services) -> Self:
        return cls(services[Guard])

    async def close(self) -> None:
        self._cache.clear()
        await self._transport.aclose()

    async def fetch(self, url: str, asking: Asking | None = None) -> Download:
        """Raises a ToolError that names the cause."""
        from tools.web.transport import Passing, attempt

        asking = asking or Asking()
        try:
            async with asyncio.timeout(MAX_SECONDS), self._slots:
                for failures in range(RETRIES):
                    try:
                        return await attempt(self._transport, url.strip(), asking)
                    except Passing as error:
                        if error.retry_after > MAX_SECONDS / 3:
                            raise
                        await asyncio.sleep(max(error.retry_after, back_off(failures)))
                return await attempt(self._transport, url.strip(), asking)
        except TimeoutError:
            raise ToolError(texts.TOO_SLOW.format(seconds=MAX_SECONDS)) from None

    async def cached(self, url: str, reader: str) -> Download:
        """The same, or what this reader fetched in the last 15 minutes."""
        download = self._cache.get((reader, url))
        if download is None:
            download = await self.fetch(url)
            self._cache.put((reader, url), download, len(download.content))
        return download
