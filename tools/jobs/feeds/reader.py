"""The one reader of all feeds."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from tools.documents.worker_process import in_worker_process
from tools.errors import ToolError
from tools.jobs.feeds import starter, texts
from tools.jobs.feeds.feed import Detail, Feed, Values, at
from tools.jobs.feeds.known import Site
from tools.jobs.feeds.pages import Client, Pages
from tools.jobs.feeds.records import Record, postings_of, records_in, texts_in, without_contacts
from tools.jobs.importing import doubts
from tools.jobs.importing.report import Extraction, Rejection
from tools.jobs.job import Posting
from tools.jobs.talks.talk import Talk
from tools.web.polite import Barred, PoliteFetcher

MAX_DETAILS = 500  # in one reading, where each takes a second
MAX_FAILED_DETAILS = 3  # in a row

Stored = Mapping[str, bool]  # the identities that are stored, and whether each lacks its detail
Known = Callable[[Collection[str]], Awaitable[Stored]]

_LIGHT_RECORDS = 100


@dataclass
class FeedReader:
    """Reads one source."""

    today: date
    company: str = ""
    user: str = ""
    complete: bool = field(default=True, init=False)  # so a job that it lacks has closed
    _warnings: list[str] = field(default_factory=list, init=False)

    async def read(
        self, site: Site, web: PoliteFetcher, known: Known, experienced: bool | None = None
    ) -> Extraction:
        """Raises ToolError if nothing could be read. With no `experienced`, the link decides."""
        feed, client = site.feed, Client(web, site.feed.vendor)
        experienced = site.is_for_the_experienced if experienced is None else experienced
        await _respect_the_page(site, web)
        pages = Pages(client, feed)
        await pages.read(await _lists(site, client, experienced))
        self._warnings += pages.gaps
        self.complete = not (pages.gaps or feed.window)
        records = [each for each in pages.records.values() if each.is_open]
        if not experienced:
            kept = [each for each in records if not each.is_for_the_experienced]
            self._left_out(len(records) - len(kept), texts.EXPERIENCED_LEFT)
            records = kept
        listed = len(records)
        records = await asyncio.to_thread(_in_china, records) if feed.worldwide else records
        abroad = listed - len(records)
        if feed.detail:
            stored = await known([each.identity for each in records])
            records = await self._detailed(records, stored, client, feed.detail)
            # Of a job in several places, only the detail names them.
            records = await asyncio.to_thread(_in_china, records) if feed.worldwide else records
        self._left_out(abroad, texts.ABROAD_LEFT)
        postings = await self._postings([each for each in records if "title" in each.texts], site)
        talks = await self._talks(site, client)
        return Extraction(postings, warnings=self._warnings, talks=talks)

    async def read_saved(self, feed: Feed, answers: Sequence[object], of_talks: bool) -> Extraction:
        """Answers that were saved to a file. A row that is left out is reported, with why."""
        rows = [row for answer in answers for row in at(feed.rows, answer)]
        records = records_in(feed, rows, {"tenant": self.company})
        if of_talks:
            talks = _talks_in(records)
            self._left_out(sum(talk.day < self.today for talk in talks), texts.TALKS_OVER)
            return Extraction(talks=talks, warnings=self._warnings)
        faults = {place: _fault(each) for place, each in enumerate(records, 1)}
        sound = [each for each in records if not _fault(each)]
        postings = await self._postings(sound, Site(feed, {}))
        rejected = [Rejection(place, fault) for place, fault in faults.items() if fault]
        return Extraction(
            postings, rejected, warnings=list(doubts.of_postings(postings, self.today))
        )

    def _left_out(self, count: int, warning: str) -> None:
        if count:
            self._warnings.append(warning.format(count=count))

    async def _detailed(
        self, records: list[Record], stored: Stored, client: Client, detail: Detail
    ) -> list[Record]:
        """New jobs come first, and then those whose detail an earlier reading could not get."""
        done = {r.identity: replace(r, in_part=True) for r in records if r.identity in stored}
        new = [each for each in records if each.identity not in stored]
        again = [each for each in records if stored.get(each.identity)]
        failed = in_a_row = 0
        for record in [*new, *again][:MAX_DETAILS]:
            answer = None
            if in_a_row < MAX_FAILED_DETAILS:
                with suppress(ToolError):
                    answer = await client.ask(detail.call, record.values)
            if at(detail.closed, answer):
                done.pop(record.identity, None)
            elif more := texts_in(detail.fields, answer):
                done[record.identity], in_a_row = record.with_texts(more), 0
            else:
                done.setdefault(record.identity, record.with_texts({texts.DETAIL: texts.NO_DETAIL}))
                failed, in_a_row = failed + 1, in_a_row + 1
        self._left_out(failed, texts.DETAILS_FAILED)
        self._left_out(len(new[MAX_DETAILS:]), texts.DETAILS_LATER)
        return list(done.values())

    async def _postings(self, records: list[Record], site: Site) -> list[Posting]:
        link = site.values.get("link", "")
        company = self.company or site.feed.company or starter.employer_at(link)
        nameless = any(not each.texts.keys() & {"company", "unit"} for each in records)
        if site.tenant and nameless and not company:
            self._warnings.append(texts.NAMED_BY_LINK.format(name=site.tenant))
        bare = [replace(each, values={}) for each in records]
        light = len(records) <= _LIGHT_RECORDS
        arguments = bare, company, site.tenant, self.today
        return await in_worker_process(postings_of, *arguments, light=light, user=self.user)

    async def _talks(self, site: Site, client: Client) -> list[Talk] | None:
        """None if the feed has none, or they could not all be read."""
        talks: list[Talk] = []
        for feed in site.feed.talks:
            pages = Pages(
                client, feed, lambda page: all(t.day < self.today for t in _talks_in(page))
            )
            try:
                await pages.read([site.values])
            except ToolError as error:
                pages.gaps.append(str(error))
            if pages.gaps:
                self._warnings.append(texts.TALKS_FAILED.format(cause=pages.gaps[0]))
                return None
            talks += _talks_in(list(pages.records.values()))
        return talks if site.feed.talks else None


async def _respect_the_page(site: Site, web: PoliteFetcher) -> None:
    """Where the list is on another host, the rules of the page's own host still count."""
    try:
        await web.check(site.values["link"], site.feed.vendor)
    except ToolError as error:
        if isinstance(error, Barred) or "{origin}" in site.feed.call.url:
            raise


async def _lists(site: Site, client: Client, experienced: bool) -> list[Values]:
    lists = site.feed.lists
    if callable(lists):
        lists = await lists(site.values, partial(client.ask, values=site.values))
    return [{**site.values, **each} for each in lists if experienced or not each.get("experienced")]


def _in_china(records: list[Record]) -> list[Record]:
    return [each for each in records if not each.is_abroad]


def _fault(record: Record) -> str:
    if not (record.id and "title" in record.texts):
        return texts.BAD_ROW
    return "" if record.is_open else texts.CLOSED_ROW


def _talks_in(records: Sequence[Record]) -> list[Talk]:
    talks = (
        Talk.of(each.identity, without_contacts(each.texts)) for each in records if each.is_open
    )
    return [talk for talk in talks if talk]
