"""From a link or a document to postings: by code if it can, then the browser, then the model."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from agents import texts as model_texts
from agents.document_tool import NO_VISION
from agents.jobs.collect.reader import Reader
from agents.models.client import Models
from agents.models.wire import ModelError
from tools.browser.chromium import NoBrowser
from tools.browser.pool import Browsers
from tools.documents.document import Document, Unreadable
from tools.documents.read import read_document
from tools.errors import ToolError
from tools.jobs.collecting import texts
from tools.jobs.importing.extract import extract, from_records
from tools.jobs.importing.report import Extraction
from tools.services import Services
from tools.web.download import Download
from tools.web.fetcher import Fetcher


class NoJobs(ToolError):
    """The source could be opened, and no job came of it."""


@dataclass(frozen=True)
class Harvest:
    extraction: Extraction
    prose: str = ""  # the text, if it was the model that read it
    caveat: str = ""  # why the result is partial


@dataclass(frozen=True)
class Collector:
    """Its methods raise a ToolError that names the cause when they find no job at all."""

    reader: Reader
    fetcher: Fetcher
    browsers: Browsers
    today: date

    @classmethod
    def of(cls, services: Services, today: date) -> Self:
        """For the command line and the console, where nothing is resumed."""
        return cls(Reader(services[Models]), services[Fetcher], services[Browsers], today)

    async def from_link(self, url: str) -> Harvest:
        download = await self.fetcher.fetch(url)
        if not _has_scripts(download):
            return await self.from_document(await _opened(download))
        try:
            page = await _opened(download)
        except Unreadable as error:
            if error.cause != "empty":
                raise
            page = Document(url=download.url)
        structured = await self._structured(page)
        if structured.postings:
            return Harvest(structured)
        try:
            rendered = await _opened(await self.browsers.render(url))
        except ToolError as error:
            return await self._without_browser(page, structured, error)
        # Some sites show a browser less than they show a plain request.
        return await self.from_document(max(rendered, page, key=lambda each: len(each.text)))

    async def from_document(self, document: Document) -> Harvest:
        return await self._completed(document, await self._structured(document))

    async def _without_browser(
        self, page: Document, structured: Extraction, failure: ToolError
    ) -> Harvest:
        if not isinstance(failure, NoBrowser):
            self.reader.shortfalls.add("unrendered")
        try:
            return await self._completed(page, structured)
        except NoJobs as error:
            raise NoJobs(f"{error}\n{texts.NOT_RENDERED.format(cause=failure)}") from None

    async def _structured(self, document: Document) -> Extraction:
        ask = self.reader.columns if self.reader.models.has("chat") else None
        return await extract(document, self.today, ask)

    async def _completed(self, document: Document, structured: Extraction) -> Harvest:
        """Add what only the model can read: pictures, and the text if it has no table of jobs."""
        models = self.reader.models
        wanted = not structured.postings and (document.text or not structured.rows)
        text = await asyncio.to_thread(document.markdown) if wanted and models.has("chat") else ""
        images = document.images if models.has("vision") else ()
        if document.images and not images:
            self.reader.shortfalls.add("unseen")
        read = await self._read(document, text, images, alone=not structured.postings)
        if read.rows:
            rejected = (
                [*structured.rejected, *read.rejected] if structured.postings else read.rejected
            )
            structured = Extraction([*structured.postings, *read.postings], rejected)
        if not structured.rows:
            raise NoJobs(self._why_empty(document))
        return Harvest(structured, text, self._caveat())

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
        read = await asyncio.to_thread(from_records, records, self.today)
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


async def _opened(download: Download) -> Document:
    return await read_document(download.content, download.name, download.url)
