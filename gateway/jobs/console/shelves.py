"""One table of all drafts, and one of all discarded jobs. A selection lasts across their pages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from aiohttp import web

from gateway.console import PAGE_SIZE, Request
from gateway.jobs.console.stores import back_to, filters, public
from tools.jobs.batches import Batches
from tools.jobs.keeping.decisions import Decisions
from tools.jobs.keeping.shelves import Shelf
from tools.jobs.normalise.written import written

_DONE = {"publish": "done.published", "discard": "done.discarded", "restore": "done.restored"}


@dataclass(frozen=True)
class Table:
    status: Literal["draft", "discarded"]
    path: str

    async def show(self, request: Request) -> web.Response:
        return await self._page(request, request.offset, set())

    async def submit(self, request: Request) -> web.Response:
        """Paging posts the form too, which is how ticks on other pages are kept with no script."""
        ticked = (name.removeprefix("job_") for name in request.form if name.startswith("job_"))
        chosen = _numbers(" ".join([request.text("elsewhere"), *ticked]))
        matching = await request.database.read(self._shelf(request).ids)
        match request.text("do").split("_"):
            case [verb] if verb in _DONE:
                return await self._decide(request, verb, [at for at in matching if at in chosen])
            case [verb, "all"] if verb in _DONE:  # but none that came after the page was shown
                seen = [at for at in matching if at <= request.number("newest")]
                return await self._decide(request, verb, seen)
            case ["page"]:
                chosen |= _numbers(request.text("shown"))
            case ["none"]:
                chosen = set()
        offset = request.number("go", 10**9) if "go" in request.form else request.offset
        return await self._page(request, offset, chosen)

    async def _decide(self, request: Request, verb: str, ids: Sequence[int]) -> web.Response:
        if not ids:
            return await self._page(request, request.offset, set(), "drafts.nothing_chosen")
        decisions, batch = public(request, Decisions), request.number("batch")
        publish = partial(public(request, Batches).publish, batch) if batch else decisions.publish
        decide = {"discard": decisions.discard, "restore": decisions.restore}.get(verb, publish)
        return back_to(request, self.path, _DONE[verb], await decide(ids))

    async def _page(
        self, request: Request, offset: int, chosen: set[int], problem: str = ""
    ) -> web.Response:
        shelf, read = self._shelf(request), request.database.read
        ids = await read(shelf.ids)
        offset = min(offset, max(len(ids) - 1, 0) // PAGE_SIZE * PAGE_SIZE)  # the last page
        shown = ids[offset : offset + PAGE_SIZE]
        chosen &= set(ids)
        return await request.page(
            "jobs/shelf",
            400 if problem else 200,
            problem=problem,
            table=self,
            filters=filters(request),
            counts=await read(shelf.counts),
            items=await read(partial(shelf.items, ids=shown)),
            total=len(ids),
            written=written,
            newest=max(ids, default=0),
            offset=offset,
            chosen=chosen,
            elsewhere=sorted(chosen - set(shown)),
            blocks=await public(request, Decisions).blocked(),
        )

    def _shelf(self, request: Request) -> Shelf:
        words, kind = request.text("q")[:200], request.text("kind")
        return Shelf(self.status, request.today, words, kind, request.number("batch"))


DRAFTS, DISCARDED = Table("draft", "/jobs/drafts"), Table("discarded", "/jobs/discarded")


async def block(request: Request) -> web.Response:
    count = await public(request, Decisions).block(request.text("employer")[:300])
    return request.redirect(DISCARDED.path, "done.blocked", count)


async def unblock(request: Request) -> web.Response:
    count = await public(request, Decisions).unblock(request.number("block"))
    return request.redirect(DISCARDED.path, "done.restored", count)


def _numbers(text: str) -> set[int]:
    return set(map(int, re.findall(r"[0-9]{1,18}", text)))
