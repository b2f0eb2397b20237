"""The Chat page: the operator's own conversation with the agents."""

import asyncio
import secrets
import time
from dataclasses import dataclass

from aiohttp import web
from sqlalchemy import Connection, Table, select

from gateway.channels import WEB
from gateway.console.chat_channel import OPERATOR, OPERATOR_USER, TOPIC, submit
from gateway.console.downloads import as_download
from gateway.console.request import Refusal, Request, Route, Section, not_found
from gateway.engine.inbox import inbox
from gateway.engine.intake import MAX_ATTACHMENTS, MAX_TEXT_CHARS
from gateway.engine.outbox import outbox
from gateway.messages import digest
from tools.store.files import MAX_FILE_BYTES, files
from tools.store.owned import Condition, Record
from tools.tasks import set_within

TURNS_SHOWN = 40
WAIT_SECONDS = 25  # shorter than proxies wait
SWEEP_SECONDS = 1  # a tool's step comes with no notice


@dataclass(frozen=True)
class Exchange:
    id: int
    asked: Record | None  # a reminder or an alert answers no message
    replies: list[Record]


async def show(request: Request) -> web.Response:
    exchanges = await request.database.read(_exchanges)
    return await request.page(
        "chat",
        exchanges=exchanges,
        version=digest(exchanges),
        panels=await request.panels("chat"),
        max_bytes=MAX_FILE_BYTES,
    )


async def updates(request: Request) -> web.Response:
    """The conversation, once it differs from the version that the page has seen."""
    changed, deadline = asyncio.Event(), time.monotonic() + WAIT_SECONDS
    with request.database.listening(TOPIC, lambda _: changed.set()):
        while time.monotonic() < deadline:
            changed.clear()
            exchanges = await request.database.read(_exchanges)
            if (version := digest(exchanges)) != request.text("seen"):
                return await request.page("conversation", exchanges=exchanges, version=version)
            busy = any(each.asked and each.asked.lane for each in exchanges)
            await set_within(changed, SWEEP_SECONDS if busy else WAIT_SECONDS / 5)
    return web.Response(status=204)


async def send(request: Request) -> web.Response:
    """The page gives each message an id, so that trying again cannot send it twice."""
    text, uploads = request.text("text"), await request.uploads()
    if len(text) > MAX_TEXT_CHARS or len(uploads) > MAX_ATTACHMENTS:
        raise Refusal(413, "chat.too_much", characters=MAX_TEXT_CHARS, files=MAX_ATTACHMENTS)
    if text or uploads:
        message_id = digest(request.text("id") or secrets.token_hex())
        await submit(request.gateway.channels[WEB].port, message_id, text, uploads)
    return request.redirect("/chat")


async def download(request: Request) -> web.Response:
    theirs = files.c.user_id == OPERATOR_USER, files.c.id == request.number("file")
    if found := await request.rows(select(files).where(*theirs)):
        return as_download(found[0].name, found[0].content)
    raise not_found()


def _exchanges(connection: Connection) -> list[Exchange]:
    shown = inbox.c["id", "lane", "payload", "fetched", "live", "trace"]
    asked = select(*shown).where(_ours(inbox), inbox.c.kind == "message")
    said = select(*outbox.c["id", "turn_id", "text", "file"]).where(_ours(outbox))
    turns = connection.execute(asked.order_by(inbox.c.id.desc()).limit(TURNS_SHOWN))
    replies = connection.execute(said.order_by(outbox.c.id.desc()).limit(TURNS_SHOWN * 4))
    found = {turn.id: Exchange(turn.id, turn, []) for turn in turns if turn.payload}
    for reply in reversed(replies.all()):
        found.setdefault(reply.turn_id, Exchange(reply.turn_id, None, [])).replies.append(reply)
    return [found[turn_id] for turn_id in sorted(found)[-TURNS_SHOWN:]]


def _ours(table: Table) -> Condition:
    """The user is named because that column is indexed."""
    return (table.c.user_id == OPERATOR_USER) & (table.c.session_id == OPERATOR.session_id)


SECTION = Section(
    "chat",
    [
        Route("GET", "/chat", show),
        Route("POST", "/chat", send, uploads=True),
        Route("GET", "/chat/updates", updates),
        Route("GET", "/chat/files/{file}", download),
    ],
)
