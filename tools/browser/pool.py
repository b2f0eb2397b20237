"""One browser for all, with a context for each user. It runs only while someone has a page open."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit
from uuid import uuid4

from tools.browser import texts
from tools.browser.chromium import cause_of, launched
from tools.errors import ToolError, TransientError
from tools.services import Service, Services
from tools.store.files import MAX_FILE_BYTES
from tools.web.download import Download, check_size, host_of, refusal_of
from tools.web.guard import Guard

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext, Page

MAX_CONTEXTS = 4
IDLE_SECONDS = 300
WAIT_SECONDS = 15  # for a page to load or an element to appear
FROZEN_SECONDS = 45

_SETTLE_SECONDS = 5
_UNTIL_STILL = """new Promise(done => {
    let still = setTimeout(done, 500);
    const changed = () => { clearTimeout(still); still = setTimeout(done, 500); };
    new MutationObserver(changed).observe(document, {childList: true, subtree: true});
    setTimeout(done, 3000);
})"""


@dataclass
class _Window:
    context: "BrowserContext"
    used_at: float = field(default_factory=time.monotonic)
    in_use: asyncio.Lock = field(default_factory=asyncio.Lock)


class Browsers(Service):
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._windows: dict[str, _Window] = {}
        self._changing = asyncio.Lock()
        self._browser: Browser | None = None
        self._running = AsyncExitStack()
        self._sweeper: asyncio.Task[None] | None = None

    @classmethod
    def build(cls, services: Services) -> Self:
        return cls(services[Guard])

    async def close(self) -> None:
        async with self._changing:
            if self._sweeper:
                self._sweeper.cancel()
            await self._stop()

    @asynccontextmanager
    async def page(self, owner: str, url: str | None = None) -> AsyncIterator["Page"]:
        """The owner's page, taken to `url` if there is one. Failures become ToolErrors."""
        if url is not None:
            host = host_of(url)
            await self._guard.route(urlsplit(url).scheme, host)  # the proxy could not say why
            window = await self._open(owner)
        elif owner in self._windows:
            window = self._windows[owner]
        else:
            raise ToolError(texts.NOTHING_OPEN)
        try:
            async with window.in_use, asyncio.timeout(FROZEN_SECONDS):
                with _explained():
                    page = await _newest_page(window.context)
                    if url is not None:
                        await _visit(page, url)
                    yield page
        except TimeoutError:
            await self.dismiss(owner)
            raise ToolError(texts.FROZEN) from None
        finally:
            window.used_at = time.monotonic()

    async def render(self, url: str) -> Download:
        """A page as it stands after its scripts have run, in a context that nobody else sees."""
        owner = uuid4().hex
        try:
            async with self.page(owner, url) as page:
                return await snapshot(page)
        finally:
            await self.dismiss(owner)

    async def dismiss(self, owner: str) -> None:
        if window := self._windows.pop(owner, None):
            with suppress(ToolError), _explained():
                await window.context.close()

    async def _open(self, owner: str) -> _Window:
        async with self._changing:
            if self._browser is None or not self._browser.is_connected():
                await self._stop()
                self._browser = await self._running.enter_async_context(launched(self._guard))
                self._sweeper = self._sweeper or asyncio.create_task(self._sweep())
            if owner not in self._windows:
                await self._make_room()
                with _explained():
                    context = await self._browser.new_context(accept_downloads=False)
                context.set_default_timeout(WAIT_SECONDS * 1000)
                self._windows[owner] = _Window(context)
            return self._windows[owner]

    async def _make_room(self) -> None:
        if len(self._windows) >= MAX_CONTEXTS:
            idle = self._idle_for(IDLE_SECONDS / 5)
            if not idle:
                raise TransientError(texts.BUSY)
            await self.dismiss(idle[0])

    def _idle_for(self, seconds: float) -> list[str]:
        since = time.monotonic() - seconds
        windows = sorted(self._windows.items(), key=lambda item: item[1].used_at)
        return [owner for owner, w in windows if w.used_at < since and not w.in_use.locked()]

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(IDLE_SECONDS / 5)
            async with self._changing:
                for owner in self._idle_for(IDLE_SECONDS):
                    await self.dismiss(owner)
                if not self._windows:
                    await self._stop()

    async def _stop(self) -> None:
        self._browser = None
        self._windows.clear()
        await self._running.aclose()


async def settle(page: "Page") -> None:
    """Give scripts a moment to fetch their data. Some pages never fall quiet."""
    from playwright.async_api import Error

    with suppress(Error):
        await page.wait_for_load_state("networkidle", timeout=_SETTLE_SECONDS * 1000)
        await page.evaluate(_UNTIL_STILL)  # the network counts as idle only once for each load


async def snapshot(page: "Page") -> Download:
    html = await page.locator("html").evaluate(f"e => e.outerHTML.slice(0, {MAX_FILE_BYTES + 1})")
    content = str(html).encode(errors="replace")
    check_size(len(content))
    return Download(page.url, "page.html", "text/html", content)


async def _visit(page: "Page", url: str) -> None:
    response = await page.goto(url, wait_until="domcontentloaded")
    if response and response.status >= 400:
        raise refusal_of(response.status)
    await settle(page)


async def _newest_page(context: "BrowserContext") -> "Page":
    """A click often opens a tab, which then takes the place of the old one."""
    *older, newest = context.pages or [await context.new_page()]
    for page in older:
        await page.close()
    return newest


@contextmanager
def _explained() -> Iterator[None]:
    from playwright.async_api import Error
    from playwright.async_api import TimeoutError as NotInTime

    try:
        yield
    except NotInTime:
        raise ToolError(texts.NOT_IN_TIME.format(seconds=WAIT_SECONDS)) from None
    except Error as error:
        if "ERR_SOCKS" in error.message:
            raise ToolError(texts.NOT_REACHED) from None
        raise ToolError(texts.FAILED.format(cause=cause_of(error))) from None
