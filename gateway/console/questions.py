"""The Questions pages: users who have asked for a person, and answering them."""

import secrets
from functools import partial

from aiohttp import web
from sqlalchemy import func, select

from gateway.console import verdicts
from gateway.console.downloads import as_download
from gateway.console.request import Refusal, Request, Route, not_found
from gateway.engine import help_desk
from gateway.engine.bursts import MAX_TEXT_CHARS
from gateway.engine.help_desk import Line, human_requests
from gateway.engine.outbox import outbox
from tools.store.files import files
from tools.store.owned import Record

WAITING = select(func.count()).where(human_requests.c.state == "waiting")

_PATH = "/users/questions"


async def listing(request: Request) -> web.Response:
    queue = await request.rows(request.paged(help_desk.QUEUE))
    lines = await request.database.read(lambda c: [help_desk.lines_of(c, each) for each in queue])
    return await request.page("questions", queue=list(zip(queue, lines, strict=True)))


async def one(request: Request) -> web.Response:
    asked = await _asked(request)
    lines = await request.database.read(partial(help_desk.lines_of, request=asked))
    theirs = outbox.c.user_id == asked.user_id, outbox.c.key.in_([line.key for line in lines])
    sent = {
        row.key: verdicts.of_delivery(row)
        for row in await request.rows(select(outbox).where(*theirs))
    }
    return await request.page(
        "question", asked=asked, lines=lines, sent=sent, hours=help_desk.QUIET_HOURS
    )


async def answer(request: Request) -> web.Response:
    asked, text = await _asked(request), request.text("text")
    if asked.blocked:
        raise Refusal(400, "advice.blocked")
    if not 0 < len(text) <= MAX_TEXT_CHARS:
        raise Refusal(400, "questions.bad_text", most=MAX_TEXT_CHARS)
    line = Line(f"console/{request.text('once') or secrets.token_hex()}", text)
    await request.database.write(lambda connection: help_desk.answer(connection, asked, line))
    return request.redirect(f"{_PATH}/{asked.id}")


async def close(request: Request) -> web.Response:
    await request.database.write(partial(help_desk.close, request=await _asked(request)))
    return request.redirect(_PATH, "done.closed")


async def download(request: Request) -> web.Response:
    """Only a file that the user has sent to be passed on."""
    asked, wanted = await _asked(request), request.number("file")
    lines = await request.database.read(partial(help_desk.lines_of, request=asked))
    is_passed_on = any(file["id"] == wanted for line in lines for file in line.files)
    theirs = select(files).filter_by(id=wanted, user_id=asked.user_id)
    if is_passed_on and (found := await request.rows(theirs)):
        return as_download(found[0].name, found[0].content)
    raise not_found()


async def _asked(request: Request) -> Record:
    if found := await request.database.read(
        partial(help_desk.find, number=request.number("number"))
    ):
        return found
    raise not_found()


ROUTES = [
    Route("GET", _PATH, listing),
    Route("GET", _PATH + "/{number}", one),
    Route("POST", _PATH + "/{number}", answer),
    Route("POST", _PATH + "/{number}/close", close),
    Route("GET", _PATH + "/{number}/files/{file}", download),
]
