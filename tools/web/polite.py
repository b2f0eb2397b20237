"""Reading sites as a robot should: only what robots.txt allows, and one request a second."""

import asyncio
import time
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from tools.errors import ToolError
from tools.services import Service, Services
from tools.web.cache import Cache
from tools.web.download import Asking, Download, Refused, host_of
from tools.web.fetcher import Fetcher
from tools.web.guard import Guard

if TYPE_CHECKING:
    from protego import Protego

NAME = "jobgate"  # as in the User-Agent
SECONDS_APART = 1.0
LONGEST_DELAY = 10.0  # of those that a robots.txt asks for
BARRED = "{host} 的 robots.txt 不允许程序读取这个地址，没有读取。可以改发导出的文件、截图或文字。"

_RULES_SECONDS = 3600
_RULES_BYTES = 512 << 10  # as much as RFC 9309 asks a robot to read
_SECOND_LEVELS = ("com", "edu", "gov", "org", "net", "ac", "co")


class Barred(ToolError):
    """The site's robots.txt does not allow it."""


def vendor_of(url: str) -> str:
    """The domain under which a vendor has its tenants."""
    labels = host_of(url).split(".")
    if labels[-1].isdecimal():
        return ".".join(labels)
    return ".".join(labels[-3 if len(labels) > 2 and labels[-2] in _SECOND_LEVELS else -2 :])


class PoliteFetcher(Service):
    def __init__(self, fetcher: Fetcher, guard: Guard, apart: float = SECONDS_APART) -> None:
        self._fetcher, self._guard, self._apart = fetcher, guard, apart
        self._rules: Cache[Protego] = Cache(
            seconds=_RULES_SECONDS, max_entries=256, max_size=4 << 20
        )
        self._last = Cache[float](seconds=LONGEST_DELAY, max_entries=4096, max_size=0)
        self._locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    @classmethod
    def build(cls, services: Services) -> Self:
        return cls(services[Fetcher], services[Guard])

    async def close(self) -> None:
        self._rules.clear()
        self._last.clear()

    async def fetch(
        self,
        url: str,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        vendor: str = "",
    ) -> Download:
        """`vendor` is whose servers answer, if the address does not show it."""

        async def before(address: str) -> None:
            await self._wait(vendor, await self.check(address, vendor), address)

        await self.check(url, vendor)  # so that reading the rules takes none of the fetch's time
        return await self._paced(url, Asking(body, headers or {}, before), vendor)

    async def check(self, url: str, vendor: str = "") -> float:
        """The delay that the site asks for. Raises Barred, or why its rules cannot be read."""
        host, parts = host_of(url), urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc}"
        async with self._locks.setdefault(("rules", origin), asyncio.Lock()):
            if (rules := self._rules.get(origin)) is None:
                await self._guard.route(parts.scheme, host)  # a dead name need not wait its turn
                text = await self._robots_txt(origin, vendor)
                rules = await asyncio.to_thread(_parsed, text)
                self._rules.put(origin, rules, len(text))
        if not rules.can_fetch(url, NAME):
            raise Barred(BARRED.format(host=host))
        return min(rules.crawl_delay(NAME) or 0, LONGEST_DELAY)

    async def _robots_txt(self, origin: str, vendor: str) -> str:
        """A site that refuses the file has no rules. One that fails to answer may have any."""
        asking = Asking(before=partial(self._wait, vendor, 0))
        try:
            download = await self._paced(f"{origin}/robots.txt", asking, vendor)
        except Refused:
            return ""
        return download.content[:_RULES_BYTES].decode("utf-8-sig", "replace")

    async def _paced(self, url: str, asking: Asking, vendor: str) -> Download:
        try:
            return await self._fetcher.fetch(url, asking)
        finally:  # a request that was slow to connect reached the server later than it set out
            self._last.put(vendor or vendor_of(url), time.monotonic(), 0)

    async def _wait(self, vendor: str, delay: float, url: str) -> None:
        vendor = vendor or vendor_of(url)
        async with self._locks.setdefault(("turn", vendor), asyncio.Lock()):
            gap = max(self._apart, delay)
            for _ in range(2):  # the last request may end while this one waits
                if last := self._last.get(vendor):
                    await asyncio.sleep(last + gap - time.monotonic())
            self._last.put(vendor, time.monotonic(), 0)


def _parsed(text: str) -> "Protego":
    from protego import Protego

    return Protego.parse(text)
