"""From what a message refers to on its platform, to files of the user's and words for the model."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from agents import texts as agent_texts
from agents.document_tool import text_in
from agents.models.client import Models
from agents.models.wire import ModelError
from gateway import texts
from gateway.channels.base import Channel, RetryLater, Unreadable, refuse_over
from gateway.engine.bursts import MAX_ATTACHMENTS, MAX_TEXT_CHARS
from gateway.engine.inbox import inbox
from gateway.engine.intake import INCOMING
from gateway.engine.rows import InboxRow
from gateway.messages import Blob, Incoming, Media
from gateway.telemetry.logs import describe
from gateway.telemetry.trace import Trace, current_trace
from tools.backoff import back_off
from tools.context import ToolContext
from tools.conversation import Attachment
from tools.errors import ToolError
from tools.store.database import StoreUnavailable, Transactions
from tools.store.files import MAX_FILE_BYTES, Files, add_file, safe_name
from tools.store.owned import Rows
from tools.text import shortened

DOWNLOAD_SECONDS = 90
DOWNLOAD_TRIES = 3
LOOKUP_SECONDS = 20
MAX_QUOTE_CHARS = 4000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fetched:
    text: str
    quote: str = ""
    files: tuple[Attachment, ...] = ()
    notices: tuple[str, ...] = ()  # of what could not be had


@dataclass(frozen=True)
class Words:
    for_model: str
    for_router: str
    spoken: str  # the user's own words, typed or said
    notices: tuple[str, ...]


_FETCHED = TypeAdapter(Fetched)


async def fetch(store: Transactions, channel: Channel, row: InboxRow) -> Fetched:
    """Download and store a message's files once, whether its turn or an early download is first."""
    if row.fetched:
        return _FETCHED.validate_python(row.fetched)
    message = INCOMING.validate_python(row.payload)
    notices = [texts.UNSUPPORTED.format(kind=message.unsupported)] if message.unsupported else []
    if not (message.media or message.pending):
        return Fetched(message.text, message.quote, notices=tuple(notices))
    message = await _completed(channel, message, notices)
    blobs = [await _download(channel, media, notices) for media in message.media[:MAX_ATTACHMENTS]]
    text = shortened(message.text, MAX_TEXT_CHARS)
    fetched, had = Fetched(text, message.quote, notices=tuple(notices)), [*filter(None, blobs)]
    try:
        return await store.write(partial(_keep, row.id, fetched, had))
    except StoreUnavailable:  # if the files were the cause, trying them again would fail everyone
        lost = (_not_received(blob, texts.NOT_STORED) for blob in had)
        fetched = replace(fetched, notices=(*notices, *lost))
        return await store.write(partial(_keep, row.id, fetched, []))


def _keep(row_id: int, fetched: Fetched, blobs: list[Blob], connection: Connection) -> Fetched:
    query = select(inbox.c.fetched, inbox.c.user_id, inbox.c.session_id).filter_by(id=row_id)
    stored, user_id, session_id = connection.execute(query.with_for_update()).one()
    if stored:
        return _FETCHED.validate_python(stored)
    rows, files, notices = Rows(connection, user_id), [], list(fetched.notices)
    for blob in blobs:
        try:
            files.append(add_file(rows, session_id, blob.name, blob.content, blob.kind))
        except ToolError as error:
            notices.append(_not_received(blob, str(error)))
    fetched = replace(fetched, files=tuple(files), notices=tuple(notices))
    kept = {"fetched": _FETCHED.dump_python(fetched)}
    connection.execute(inbox.update().filter_by(id=row_id), kept)
    return fetched


async def fetch_all(store: Transactions, channel: Channel, rows: Sequence[InboxRow]) -> Fetched:
    """Fetch each message of a burst, and join them into one."""
    each = [await fetch(store, channel, row) for row in rows]
    return Fetched(
        "\n".join(part.text for part in each if part.text),
        "\n".join(dict.fromkeys(part.quote for part in each if part.quote)),
        tuple(file for part in each for file in part.files),
        tuple(notice for part in each for notice in part.notices),
    )


async def put_into_words(ctx: ToolContext, fetched: Fetched) -> Words:
    """The chat model reads only text, so other models read the pictures and hear the voice."""
    spoken, for_model, for_router, notices = [fetched.text], [], [], list(fetched.notices)
    for file in fetched.files:
        marker = texts.MARKERS[file.kind].format(name=file.name)
        try:
            content = await _content_of(ctx, file)
        except ToolError as error:
            notices.append(str(error))
            continue
        if file.kind == "audio":
            spoken.append(content)
        else:
            for_model.append(f"{marker}（file_id={file.id}）\n{content}".strip())
            for_router.append(f"{marker} {shortened(content, 300)}".strip())
    words = "\n".join(filter(None, spoken)).strip()
    if fetched.quote:
        for_model.insert(0, texts.QUOTE.format(text=shortened(fetched.quote, MAX_QUOTE_CHARS)))
    return Words(
        for_model="\n\n".join([*for_model, words]).strip(),
        for_router="\n".join([*for_router, words or fetched.quote]).strip(),
        spoken=words,
        notices=tuple(dict.fromkeys(notices)),
    )


async def _content_of(ctx: ToolContext, file: Attachment) -> str:
    """What a picture shows or a voice note says. A document is left for a tool to read."""
    models = ctx.shared(Models)
    if file.kind == "file":
        return ""
    if file.kind == "video":
        raise ToolError(texts.UNSUPPORTED.format(kind=texts.KINDS["video"]))
    if not models.has("vision" if file.kind == "image" else "speech"):
        raise ToolError(texts.NO_VISION if file.kind == "image" else texts.NO_SPEECH)
    _, content = await ctx.mine(Files).open(file.id)
    failure = texts.NOT_UNDERSTOOD.format(name=texts.KINDS[file.kind])
    try:
        if file.kind == "audio":
            (current_trace.get() or Trace()).check_quota()  # no middleware sees this call
            words = await models.transcribe(content)
        else:
            words = await text_in(content, models)
    except ModelError as error:
        raise ToolError(failure + agent_texts.MODEL_FAILURES[error.kind]) from None
    if not words:
        raise ToolError(failure)
    return shortened(words, MAX_TEXT_CHARS)


async def _completed(channel: Channel, message: Incoming, notices: list[str]) -> Incoming:
    try:
        async with asyncio.timeout(LOOKUP_SECONDS):
            return await channel.complete(message) if message.pending else message
    except Exception as error:
        log.warning("a quote or forward could not be looked up: %s", describe(error))
        notices.append(texts.NOT_LOOKED_UP)
        return replace(message, pending={})


async def _download(channel: Channel, media: Media, notices: list[str]) -> Blob | None:
    cause = texts.DOWNLOAD_FAILED
    for attempt in range(DOWNLOAD_TRIES):
        try:
            refuse_over(MAX_FILE_BYTES, media.size)
            async with asyncio.timeout(DOWNLOAD_SECONDS):
                blob = await channel.download(media, MAX_FILE_BYTES)
            refuse_over(MAX_FILE_BYTES, len(blob.content))
        except Unreadable as error:
            cause = str(error)
            break
        except Exception as error:
            log.warning("an attachment could not be downloaded: %s", describe(error))
            if not isinstance(error, RetryLater):
                break
            await asyncio.sleep(back_off(attempt))
        else:
            return blob
    notices.append(_not_received(media, cause))
    return None


def _not_received(file: Media | Blob, cause: str) -> str:
    name = texts.KINDS[file.kind].format(name=safe_name(file.name))
    return texts.NOT_RECEIVED.format(name=name, cause=cause)
