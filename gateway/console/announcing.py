"""The Announcements page: writing one, seeing who will get it, and how far each has got."""

import time
from functools import partial

from aiohttp import web
from sqlalchemy import select

from gateway.console.request import Refusal, Request, Route
from gateway.engine import outbox
from gateway.engine.announcements import MAX_CHARS, Announcer, announcements, counts
from gateway.engine.windows import open_until
from gateway.messages import digest
from gateway.people import labels, texts
from tools.text import storable

STATUSES = ("sent", "pending", "held", "failed", "dropped")

_PATH = "/users/announcements"


async def listing(request: Request) -> web.Response:
    """It also takes a POST, by which the preview comes back here with the text kept."""
    sent = await request.rows(
        request.paged(select(announcements).order_by(announcements.c.id.desc()))
    )
    counted = await request.database.read(partial(counts, numbers=[each.id for each in sent]))
    return await request.page(
        "announcements",
        sent=sent,
        counts=counted,
        statuses=STATUSES,
        is_sending=any(status == "pending" for _, status in counted),
        tags=await request.database.read(labels.all_tags),
        ticked=ticked_in(request, "tag"),
        most=MAX_CHARS,
    )


async def preview(request: Request) -> web.Response:
    text, tags = _written(request)
    audience = await request.database.read(partial(request.shared(Announcer).audience, tags=tags))
    channels, now = request.gateway.channels, time.time()
    return await request.page(
        "announcement",
        shown=texts.ANNOUNCEMENT.format(text=text),
        tags=tags,
        audience=audience,
        later=sum(open_until(chat, channels) < now for chat in audience.chats),
        days=outbox.HELD_DAYS,
    )


async def send(request: Request) -> web.Response:
    text, tags = _written(request)
    if not request.text("once"):
        raise Refusal(400, "error.bad_form")
    key, announcer = digest("console", request.text("once")), request.shared(Announcer)
    count = await request.database.write(lambda c: announcer.send(c, key, text, tags))
    return request.redirect(_PATH, "done.announced", count)


async def withdraw(request: Request) -> web.Response:
    copies = outbox.outbox.c.announcement_id == request.number("announcement")
    await request.database.write(lambda connection: outbox.withdraw(connection, copies))
    return request.redirect(_PATH, "done.withdrawn")


def ticked_in(request: Request, group: str) -> list[str]:
    """The VALUE of each ticked checkbox that is named `GROUP:VALUE`."""
    names = (name.partition(":") for name in request.form)
    return [storable(value) for start, _, value in names if start == group and value]


def _written(request: Request) -> tuple[str, list[str]]:
    if not 0 < len(text := request.text("text")) <= MAX_CHARS:
        raise Refusal(400, "announcements.bad_text", most=MAX_CHARS)
    return text, ticked_in(request, "tag")


ROUTES = [
    Route("GET", _PATH, listing),
    Route("POST", _PATH, listing),
    Route("POST", f"{_PATH}/preview", preview),
    Route("POST", f"{_PATH}/send", send),
    Route("POST", f"{_PATH}/withdraw", withdraw),
]
