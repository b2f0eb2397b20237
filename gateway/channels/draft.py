"""An answer while it is being written."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

from tools.tasks import set_within
from tools.text import Json


async def _always() -> bool:
    return True


class Draft:
    def __init__(
        self,
        live: Json | None,
        store: Callable[[Json], Awaitable[None]],
        is_next: Callable[[], Awaitable[bool]] = _always,
    ) -> None:
        self.live = live  # the platform's message that shows it; set already after a crash
        self.shown = ""  # the text, as far as the channel has been given it
        self._store = store
        self._is_next = is_next  # a draft must not appear above an earlier answer that is unsent
        self._text: Callable[[], str] = str
        self._ended = asyncio.Event()

    def watch(self, text: Callable[[], str]) -> None:
        self._text = text

    def end(self) -> None:
        self._ended.set()

    async def ends_within(self, seconds: float) -> bool:
        return await set_within(self._ended, seconds)

    async def updates(self, every: float) -> AsyncIterator[str]:
        """The whole text so far, at intervals. An answer that is done sooner gives none."""
        while not await self.ends_within(every):
            text = self._text()
            if text and text != self.shown and (self.shown or await self._is_next()):
                self.shown = text
                yield text

    async def shown_in(self, live: Json) -> None:
        """Store which message shows the draft. It comes back as `Outgoing.live`."""
        self.live = live
        await self._store(live)
