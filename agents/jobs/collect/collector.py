"""From a link or a document to postings: by code if it can, then the browser, then the model."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from tools.jobs.batches import Batches
from tools.jobs.collecting import texts
from tools.jobs.importing.extract import extract, from_records
from tools.jobs.importing.report import ColumnUse, Extraction, Guidance
from tools.services import Services
from tools.web.download import Download
from tools.web.fetcher import Fetcher


class NoJobs(ToolError):
    """The source could be opened, and no job came of it."""

    def __init__(self, message: str, columns: Sequence[ColumnUse] = ()) -> None:
        super().__init__(message)
        self.columns = columns  # of its tables, for the operator to place


@dataclass(frozen=True)
class Harvest:
    extraction: Extraction
    prose: str = ""  # the text, if it was the model that read it
    complete: bool = True  # if not, a job that it lacks may still be open


@dataclass(frozen=True)
class Collector:
    """Its methods raise a ToolError that names the cause when they find no job at all."""

    reader: Reader
    fetcher: Fetcher
    browsers: Browsers
    batches: Batches  # of whoever it collects for
    company: str = ""  # for the jobs that name none

    @classmethod
    def of(cls, services: Services, batches: Batches, company: str = "") -> Self:
        """For the command line, where nothing is resumed."""
        return cls(
            Reader(services[Models]), services[Fetcher], services[Browsers], batches, company
        )

    async def from_content(self, content: bytes, name: str = "", url: str = "") -> Harvest:
        document = await read_document(content, name, url, user=self.batches.user.id)
        return await self.from_document(document)

    async def from_link(self, url: str) -> Harvest:
        download = await self.fetcher.fetch(url)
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
            rendered = await self._opened(await self.browsers.render(url))
        except ToolError as error:
            return await self._without_browser(page, structured, error)
        # Some sites show a browser less than they show a plain request.
        return await self.from_document(max(rendered, page, key=lambda each: len(each.text)))

    async def from_document(self, document: Document) -> Harvest:
        return await self._completed(document, await self._structured(document))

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
        ask = self.reader.columns if self.reader.models.has("chat") else None
        guidance = Guidance(self.company, await self.batches.chosen_columns())
        return await extract(document, self.batches.today(), ask, guidance, self.batches.user.id)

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
            structured = structured.followed_by(read) if structured.postings else read
        if not structured.rows:
            raise NoJobs(self._why_empty(document), structured.columns)
        caveat = self._caveat()
        warnings = [*structured.warnings, *filter(None, [caveat])]
        return Harvest(replace(structured, warnings=warnings), text, complete=not caveat)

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
