"""From a link or a document to postings: a feed, else code, the browser or the model."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any

from agents import texts as model_texts
from agents.document_tool import NO_VISION
from agents.jobs.collect.reader import Reader
from agents.models.wire import ModelError
from tools.browser.chromium import NoBrowser
from tools.browser.pool import Browsers
from tools.documents.document import Document, Unreadable
from tools.documents.read import LIGHT_BYTES, read_document
from tools.documents.worker_process import in_worker_process
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.collecting import texts
from tools.jobs.collecting.following import Coverage, Harvest
from tools.jobs.collecting.paging import next_page
from tools.jobs.feeds.known import Feeds, Site
from tools.jobs.feeds.reader import FeedReader
from tools.jobs.importing.extract import extract, from_records
from tools.jobs.importing.repeats import key_of
from tools.jobs.importing.report import ColumnUse, Extraction, Guidance
from tools.jobs.keeping.columns import chosen_columns
from tools.pack import Offers
from tools.store.database import Database
from tools.web.download import Download, Refused
from tools.web.polite import PoliteFetcher

Shared = Callable[[type], Any]  # gives a service, as `ctx.shared` does

MAX_PAGES, MAX_PROSE_PAGES = 100, 5  # of a list that code reads, and of one that the model does


class NoJobs(ToolError):
    """The source could be opened, and no job came of it."""

    def __init__(self, message: str, columns: Sequence[ColumnUse] = ()) -> None:
        super().__init__(message)
        self.columns = columns  # of its tables, for the operator to place


@dataclass(frozen=True)
class Collector:
    """Its methods raise a ToolError that names the cause when they find no job at all."""

    reader: Reader
    shared: Shared
    batches: Batches  # of whoever it collects for
    company: str = ""  # for the jobs that name none
    experienced: bool | None = None  # whether a feed's 社招 is taken; None leaves it to the link

    async def from_content(self, content: bytes, name: str = "", url: str = "") -> Harvest:
        document = await read_document(content, name, url, user=self.batches.user.id)
        return await self.from_document(document)

    async def from_document(self, document: Document) -> Harvest:
        return await self._completed(document, await self._structured(document))

    async def from_link(self, url: str) -> Harvest:
        """An empty feed is no failure here, since a watched employer may have no jobs."""
        site = self._feeds.at_link(url)
        if site and (harvest := await self._from_feed(site)):
            return harvest
        download = await self.shared(PoliteFetcher).fetch(url)
        behind = self._feeds.behind(download.url, download.content)
        if behind and not site and (harvest := await self._from_feed(behind)):
            return harvest
        return await self._with_next_pages(download, await self._from_page(download))

    async def once_from_link(self, url: str) -> Harvest:
        """As `from_link`, but for a single import, where an empty feed is a failure."""
        found = (harvest := await self.from_link(url)).extraction
        if not (found.rows or found.talks):
            raise NoJobs("".join([texts.NO_JOBS, *found.warnings]))
        return harvest

    @property
    def _feeds(self) -> Feeds:
        return Feeds(self.shared(Offers))

    def _feed_reader(self) -> FeedReader:
        return FeedReader(self.batches.today(), self.company, self.batches.user.id)

    async def _from_feed(self, site: Site) -> Harvest | None:
        """None if the site has no such feed, as with Beisen's old portals, which are pages."""
        reader, web = self._feed_reader(), self.shared(PoliteFetcher)
        try:
            extraction = await reader.read(site, web, self.batches.known, self.experienced)
        except Refused as refusal:
            if refusal.status == HTTPStatus.NOT_FOUND and "{origin}" in site.feed.call.url:
                return None
            raise
        whole: Coverage = "counted" if reader.complete else "partial"
        return Harvest(extraction, "window" if site.feed.window else whole)

    async def _with_next_pages(self, download: Download, harvest: Harvest) -> Harvest:
        extraction, prose, visited = harvest.extraction, harvest.prose, {download.url}
        keys = await asyncio.to_thread(_keys, extraction)
        while (url := await self._next_page(download)) is not None and url not in visited:
            if len(visited) >= (MAX_PROSE_PAGES if prose else MAX_PAGES):
                self.reader.shortfalls.add("more_pages")
                break
            visited.add(url)
            try:
                download = await self.shared(PoliteFetcher).fetch(url)
                more = await self.from_document(await self._opened(download))
            except ToolError:
                self.reader.shortfalls.add("next_page")
                break
            if (found := await asyncio.to_thread(_keys, more.extraction)) <= keys:
                break
            keys |= found
            extraction, prose = extraction.followed_by(more.extraction), prose + more.prose
        return self._harvest(extraction, prose)

    async def _next_page(self, page: Download) -> str | None:
        light = len(page.content) <= LIGHT_BYTES or "html" not in page.media_type
        return await in_worker_process(next_page, page, light=light, user=self.batches.user.id)

    async def _from_page(self, download: Download) -> Harvest:
        if not _has_scripts(download):
            return await self.from_document(await self._opened(download))
        try:
            page = await self._opened(download)
        except Unreadable as error:
            if error.cause != "empty":
                raise
            page = Document(url=download.url)
        structured = await self._structured(page)
        if structured.postings:
            return Harvest(structured)
        try:
            rendered = await self._opened(await self.shared(Browsers).render(download.url))
        except ToolError as error:
            return await self._without_browser(page, structured, error)
        # Some sites show a browser less than they show a plain request.
        return await self.from_document(max(rendered, page, key=lambda each: len(each.text)))

    async def _opened(self, download: Download) -> Document:
        user = self.batches.user.id
        return await read_document(download.content, download.name, download.url, user=user)

    async def _without_browser(
        self, page: Document, structured: Extraction, failure: ToolError
    ) -> Harvest:
        if not isinstance(failure, NoBrowser):
            self.reader.shortfalls.add("unrendered")
        try:
            return await self._completed(page, structured)
        except NoJobs as error:
            raise NoJobs(
                f"{error}\n{texts.NOT_RENDERED.format(cause=failure)}", error.columns
            ) from None

    async def _structured(self, document: Document) -> Extraction:
        saved = {self._feeds.of_answer(answer) for answer in document.data}
        if len(saved) == 1 and (feed := saved.pop()) and not document.tables:
            return await self._feed_reader().read_saved(feed[0], document.data, feed[1])
        ask = self.reader.columns if self.reader.models.has("chat") else None
        guidance = Guidance(self.company, await chosen_columns(self.shared(Database)))
        return await extract(document, self.batches.today(), ask, guidance, self.batches.user.id)

    async def _completed(self, document: Document, structured: Extraction) -> Harvest:
        """Add what only the model can read: pictures, and the text if it has no table of jobs."""
        if structured.talks is not None:
            return Harvest(structured)
        models = self.reader.models
        wanted = not structured.postings and (document.text or not structured.rows)
        text = await asyncio.to_thread(document.markdown) if wanted and models.has("chat") else ""
        images = document.images if models.has("vision") else ()
        if document.images and not images:
            self.reader.shortfalls.add("unseen")
        read = await self._read(document, text, images, alone=not structured.postings)
        if read.rows:
            structured = structured.followed_by(read) if structured.postings else read
        if not structured.rows:
            raise NoJobs(self._why_empty(document), structured.columns)
        return self._harvest(structured, text)

    def _harvest(self, extraction: Extraction, prose: str) -> Harvest:
        sound = [each for each in extraction.warnings if texts.INCOMPLETE not in each]
        warnings = [*sound, caveat] if (caveat := self._caveat()) else sound
        return Harvest(
            replace(extraction, warnings=warnings), "partial" if caveat else "whole", prose
        )

    async def _read(
        self, document: Document, text: str, images: Sequence[bytes], *, alone: bool
    ) -> Extraction:
        try:
            records = await self.reader.records(text, images)
        except ModelError as error:
            if alone:
                cause = model_texts.MODEL_FAILURES[error.kind]
                raise NoJobs(texts.MODEL_FAILED.format(cause=cause)) from None
            self.reader.shortfalls.add("error")
            records = []
        read = await asyncio.to_thread(from_records, records, self.batches.today(), self.company)
        # With no link of its own, a job is applied for from the page that told of it.
        linked = [replace(each, url=each.url or document.url or None) for each in read.postings]
        return replace(read, postings=linked)

    def _why_empty(self, document: Document) -> str:
        if "unseen" in self.reader.shortfalls:
            return NO_VISION
        if document.text.strip() and not self.reader.models.has("chat"):
            return texts.NEEDS_MODEL
        return texts.NO_JOBS + self._caveat()

    def _caveat(self) -> str:
        causes = [text for name, text in texts.ENDINGS.items() if name in self.reader.shortfalls]
        return texts.PARTIAL.format(causes="；".join(causes)) if causes else ""


def _has_scripts(download: Download) -> bool:
    return "html" in download.media_type and b"<script" in download.content.lower()


def _keys(extraction: Extraction) -> set[tuple[str, str]]:
    return {(key_of(each), each.original) for each in extraction.postings}
