"""Going through the pages of a feed's lists."""

import asyncio
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tools.errors import ToolError
from tools.jobs.feeds import texts
from tools.jobs.feeds.feed import Call, Feed, Values, at
from tools.jobs.feeds.records import Record, records_in
from tools.text import compact_json, shortened, storable
from tools.web.polite import PoliteFetcher

MAX_PAGES = 300  # of one list


@dataclass(frozen=True)
class Client:
    web: PoliteFetcher
    vendor: str

    async def ask(self, call: Call, values: Values) -> Any:
        """The answer's JSON, whatever type it is served as, or else its text."""
        download = await self.web.fetch(*call.made(values), vendor=self.vendor)
        return await asyncio.to_thread(_decoded, download.content)


@dataclass
class Pages:
    """The rows of all lists, each once."""

    client: Client
    feed: Feed
    is_last: Callable[[Sequence[Record]], bool] = lambda _: False
    records: dict[str, Record] = field(default_factory=dict)
    gaps: list[str] = field(default_factory=list)  # why it is not all that the feed has

    async def read(self, lists: Sequence[Values]) -> None:
        """Raises ToolError only if no row at all was read."""
        found = False
        for values in lists:
            try:
                found |= await self._list(values)
            except ToolError as error:
                if not self.records:
                    raise
                self.gaps.append(texts.BROKE_OFF.format(count=len(self.records), cause=error))
                return  # a refusal is not to be tried again in other ways
        if not found:
            raise ToolError(texts.NO_SUCH_LIST.format(feed=self.feed.name))

    async def _list(self, values: Values) -> bool:
        """Read one list to its end. False if the site has no such list."""
        feed, ids = self.feed, set[str]()
        size, offset, total = feed.size, 0, None
        is_paged = any(name in repr(feed.call) for name in ("{page}", "{offset}"))
        for turn in range(MAX_PAGES if is_paged else 1):
            paging = {"page": feed.first_page + turn, "offset": offset, "size": size}
            answer = await self.client.ask(feed.call, {**values, **paging})
            if not turn and at(feed.absent, answer):
                return False
            records = await asyncio.to_thread(records_in, feed, self._rows(answer), values)
            if not turn:  # some give the total only here
                total = _count(at(feed.total, answer))
                size = _count(at(feed.given_size, answer)) or size
            # A paging parameter that is ignored brings the first page again.
            new = {each.id: each for each in records if each.id and each.id not in ids}
            ids |= new.keys()
            self.records |= {each: new[each] for each in new if each not in self.records}
            offset += len(records)
            if not new or (total is not None and len(ids) >= total) or self.is_last(records):
                break
        if not feed.window and (gap := self._gap(len(ids), total, records, is_paged)):
            self.gaps.append(gap)
        return True

    def _gap(self, count: int, total: int | None, last: list[Record], is_paged: bool) -> str:
        if total is None:  # then only an empty page shows the end
            unknown = (is_paged and last) or not all(each.id for each in last)
            return texts.CAPPED.format(count=count) if unknown else ""
        if count < total:
            return texts.SHORT.format(count=count, total=total)
        return texts.CAPPED.format(count=total) if 0 < self.feed.most <= total else ""

    def _rows(self, answer: object) -> list[object]:
        """Raises ToolError for a failure, which usually comes as HTTP 200."""
        rows = at(self.feed.rows, answer)
        if isinstance(rows, list) and (not self.feed.ok or at(self.feed.ok, answer)):
            return rows
        said = storable(answer[:200] if isinstance(answer, str) else compact_json(answer)[:200])
        raise ToolError(
            texts.NOT_A_LIST.format(feed=self.feed.name, said=shortened(" ".join(said.split()), 80))
        )


def _decoded(content: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(content)
    return content.decode(errors="replace")


def _count(value: object) -> int | None:
    return int(str(value)) if str(value).isdecimal() and len(str(value)) < 10 else None
