"""The Chat page: the operator's own conversation with the agents."""

import asyncio
import secrets
import time
from dataclasses import dataclass
from functools import partial

from aiohttp import web
from sqlalchemy import Connection, Table, desc, select, union

from gateway.channels import WEB
from gateway.console.chat_channel import OPERATOR, OPERATOR_USER, TOPIC, submit
from gateway.console.downloads import as_download
from gateway.console.request import Refusal, Request, Route, Section, not_found
from gateway.engine.bursts import MAX_ATTACHMENTS, MAX_TEXT_CHARS
from gateway.engine.inbox import inbox
from gateway.engine.outbox import choices_of, outbox
from gateway.engine.rows import InboxRow, OutboxRow
from gateway.messages import digest
from tools.store.files import MAX_FILE_BYTES, files
from tools.store.owned import Condition
from tools.store.schema import MAX_ID
from tools.tasks import set_within

TURNS_SHOWN = 40  # at a time
WAIT_SECONDS = 25  # shorter than proxies wait
SWEEP_SECONDS = 1  # between looks at a running turn, since its steps are not announced


@dataclass(frozen=True)
class Exchange:
    id: int
    asked: InboxRow | None  # a reminder or an alert answers no message
    replies: list[OutboxRow]


@dataclass(frozen=True)
class Conversation:
    exchanges: list[Exchange]
    has_earlier: bool = False

    @property
    def busy(self) -> bool:
        return any(each.asked and each.asked.lane for each in self.exchanges)

    @property
    def version(self) -> str:
        return digest(self.exchanges)

    @property
    def labels(self) -> dict[str, str]:
        """Each button's label by what it sends, so that a tap is shown as its label."""
        replies = (reply for each in self.exchanges for reply in each.replies)
        return {choice.sends: choice.label for reply in replies for choice in choices_of(reply)}


async def show(request: Request) -> web.Response:
    before = request.number("before") or MAX_ID
    return await request.page(
        "chat",
        conversation=await request.database.read(partial(_latest, before)),
        panels=await request.panels("chat"),
        max_bytes=MAX_FILE_BYTES,
    )


async def updates(request: Request) -> web.Response:
    """The conversation from the page's first exchange on, once it differs from what was seen."""
    changed, deadline = asyncio.Event(), time.monotonic() + WAIT_SECONDS
    read = partial(_exchanges, request.number("first"), MAX_ID)
    with request.database.listening(TOPIC, lambda _: changed.set()):
        while time.monotonic() < deadline:
            changed.clear()
            conversation = Conversation(await request.database.read(read))
            if conversation.version != request.text("seen"):
                return await request.page("conversation", conversation=conversation)
            await set_within(changed, SWEEP_SECONDS if conversation.busy else WAIT_SECONDS / 5)
    return web.Response(status=204)


async def send(request: Request) -> web.Response:
    """The page gives each message an id, so that trying again cannot send it twice."""
    text, uploads = request.text("text"), await request.uploads()
    if len(text) > MAX_TEXT_CHARS or len(uploads) > MAX_ATTACHMENTS:
        raise Refusal(413, "chat.too_much", characters=MAX_TEXT_CHARS, files=MAX_ATTACHMENTS)
    if text or uploads:
        message_id = digest(request.text("id") or secrets.token_hex())
        port, tapped = request.gateway.channels[WEB].port, bool(request.text("tapped"))
        await submit(port, message_id, text, uploads, tapped=tapped)
    return request.redirect("/chat")


async def download(request: Request) -> web.Response:
    theirs = files.c.user_id == OPERATOR_USER, files.c.id == request.number("file")
    if found := await request.rows(select(files).where(*theirs)):
        return as_download(found[0].name, found[0].content)
    raise not_found()


def _latest(before: int, connection: Connection) -> Conversation:
    turns = union(
        select(inbox.c.id).where(_ASKED, inbox.c.id < before),
        select(outbox.c.turn_id).where(_ours(outbox), outbox.c.turn_id < before),
    )
    ids = connection.scalars(turns.order_by(desc("id")).limit(TURNS_SHOWN + 1)).all()
    first = min(ids[:TURNS_SHOWN], default=0)
    return Conversation(_exchanges(first, before, connection), has_earlier=len(ids) > TURNS_SHOWN)


def _exchanges(first: int, before: int, connection: Connection) -> list[Exchange]:
    asked = select(*inbox.c["id", "lane", "payload", "fetched", "live", "trace"])
    said = select(*outbox.c["id", "turn_id", "text", "file", "choices", "secret"])
    turns = connection.execute(asked.where(_ASKED, inbox.c.id.between(first, before - 1)))
    found = {turn.id: Exchange(turn.id, turn, []) for turn in turns}
    said = said.where(_ours(outbox), outbox.c.turn_id.between(first, before - 1))
    for reply in connection.execute(said.order_by(outbox.c.id)):
        found.setdefault(reply.turn_id, Exchange(reply.turn_id, None, [])).replies.append(reply)
    return [found[turn_id] for turn_id in sorted(found)]


def _ours(table: Table) -> Condition:
    """The user is named because that column is indexed."""
    return (table.c.user_id == OPERATOR_USER) & (table.c.session_id == OPERATOR.session_id)


_ASKED = _ours(inbox) & (inbox.c.kind == "message") & inbox.c.payload.is_not(None)

SECTION = Section(
    "chat",
    [
        Route("GET", "/chat", show),
        Route("POST", "/chat", send, uploads=True),
        Route("GET", "/chat/updates", updates),
        Route("GET", "/chat/files/{file}", download),
    ],
)
