"""Reading documents onto agents' shelves: those that are uploaded, and those in their folders."""

import asyncio
import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, select

from agents.document_tool import NO_VISION, text_in
from agents.knowledge import texts
from agents.models.client import Models
from agents.models.wire import ModelError
from agents.texts import MODEL_FAILURES
from tools.documents import limits
from tools.documents.litter import is_litter
from tools.documents.read import LIGHT_BYTES, read_document
from tools.documents.worker_process import in_worker_process
from tools.errors import ToolError
from tools.knowledge.search import Found, Postings, search
from tools.knowledge.shelf import Shelf
from tools.knowledge.splitting import Passage, passages_of
from tools.knowledge.tables import documents, seen_files
from tools.services import Service, Services
from tools.store.database import Database, serialise
from tools.text import storable

Listing = dict[str, tuple[Path, int, float]]  # by name: the file, its size and its time

log = logging.getLogger(__name__)


class Library(Service):
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        self._postings = Postings()
        self._followed: dict[str, Listing] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @classmethod
    def build(cls, services: Services) -> Self:
        return cls(services[Database], services[Models])

    async def search(self, agent: str, question: str) -> Found:
        return await self._database.read(lambda c: search(c, agent, question, self._postings))

    async def add(self, agent: str, name: str, content: bytes, *, uploaded: bool) -> None:
        """Raises ToolError, and changes nothing, if it cannot be read."""
        cut = await self._passages(name, content)
        await Shelf(self._database, agent).put(name, cut, uploaded=uploaded)

    async def ready(self, agent: str, paths: Sequence[Path]) -> None:
        """Wait until the folders have been read once."""
        if agent not in self._followed:
            await self.follow(agent, paths)

    async def follow(self, agent: str, paths: Sequence[Path]) -> None:
        """Read new and changed files, and drop removed ones.

        A node acts only on changes that it sees itself, so nodes do not undo each other's work.
        """
        async with self._locks[agent]:
            listing, before = await asyncio.to_thread(_listing, paths), self._followed.get(agent)
            if listing == before:
                return
            query = select(seen_files.c.name, seen_files.c.digest).filter_by(agent=agent)
            seen = dict(await self._database.read(lambda c: c.execute(query).all()))
            for name, file in listing.items():
                if before is None or before.get(name) != file:
                    await self._read(agent, name, file[0], seen.get(name))
            shelf = Shelf(self._database, agent)
            for name in (before or seen).keys() - listing.keys():
                await shelf.remove((documents.c.name == name) & ~documents.c.uploaded)
                await self._database.write(partial(_note_file, agent, name, None))
            await shelf.sweep()
            self._followed[agent] = listing

    async def _read(self, agent: str, name: str, path: Path, known: str | None) -> None:
        try:
            content, digest = await asyncio.to_thread(_content, path)
            if digest == known:
                return
            await self.add(agent, name, content, uploaded=False)
            outcome = {"digest": digest, "problem": ""}
        except (ToolError, OSError) as error:
            log.warning("agent %s cannot read %s: %s", agent, path, error)
            outcome = {"digest": "", "problem": storable(str(error))}
        await self._database.write(partial(_note_file, agent, name, outcome))

    async def _passages(self, name: str, content: bytes) -> list[Passage]:
        document = await read_document(content, name)
        # A logo on a page of its own is no reason to refuse the text.
        if document.images and (self._models.has("vision") or not document.markdown().strip()):
            try:
                scans = [await text_in(image, self._models) for image in document.images]
            except ModelError as error:
                cause = NO_VISION if error.kind == "unset" else MODEL_FAILURES[error.kind]
                raise ToolError(cause) from None
            document = replace(document, text="\n\n".join([document.text, *scans]), images=())
        light = not document.tables and len(document.text) + len(content) <= 2 * LIGHT_BYTES
        if not (cut := await in_worker_process(passages_of, document, light=light)):
            raise ToolError(texts.NO_TEXT)
        return cut


def _note_file(
    agent: str, name: str, outcome: dict[str, str] | None, connection: Connection
) -> None:
    serialise(connection, f"knowledge {agent}")
    connection.execute(seen_files.delete().filter_by(agent=agent, name=name))
    if outcome:
        connection.execute(seen_files.insert().values(agent=agent, name=name, **outcome))


def _content(path: Path) -> tuple[bytes, str]:
    limits.check_size(path.stat().st_size, limits.MAX_BYTES)
    content = path.read_bytes()
    return content, hashlib.sha256(content).hexdigest()


def _listing(paths: Sequence[Path]) -> Listing:
    """A file is named by its path within its folder, and by the folder too if that is taken."""
    listing: Listing = {}
    for path in paths:
        for name, file in _files_in(path):
            while name in listing and listing[name][0] != file:
                name = f"{file.parent.name}/{name}"
            status = file.stat()
            listing[name] = file, status.st_size, status.st_mtime
    return listing


def _files_in(path: Path) -> Iterator[tuple[str, Path]]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        within = file.relative_to(path if file != path else path.parent)
        if file.is_file() and not is_litter(within):
            yield storable(within.as_posix()), file
