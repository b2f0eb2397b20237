"""The Turns pages: what happened to each message, and what has not been delivered."""

from datetime import datetime
from functools import partial

from aiohttp import web
from sqlalchemy import select

from gateway.console import verdicts
from gateway.console.request import Refusal, Request, Route, Section, not_found
from gateway.console.turn_search import OUTCOMES, TURNS, UNSENT, Search, find_turns, users_like
from gateway.engine.inbox import inbox
from gateway.engine.outbox import MAY_BE_SENT_AGAIN, outbox, send_again
from gateway.people.identity import users

_REPLIES = select(outbox, users.c.name, MAY_BE_SENT_AGAIN.label("may_be_sent_again")).outerjoin(
    users, users.c.id == outbox.c.user_id
)


async def listing(request: Request) -> web.Response:
    until = _moment(request, "until")
    search = Search(
        user=request.text("user"),
        text=request.text("text"),
        outcome=request.text("outcome"),
        since=_moment(request, "since"),
        until=until and until + 60,  # the minute that is named is included
        before=request.number("before"),
    )
    found = await request.database.read(partial(find_turns, search=search))
    is_nobody = search.user and not (
        found.turns or await request.rows(users_like(search.user).limit(1))
    )
    return await request.page("turns", found=found, outcomes=OUTCOMES, is_nobody=is_nobody)


async def timeline(request: Request) -> web.Response:
    turn_id = request.number("turn")
    turns = await request.rows(TURNS.where(inbox.c.id == turn_id))
    if not turns:
        raise not_found()
    replies = await request.rows(_REPLIES.where(outbox.c.turn_id == turn_id).order_by(outbox.c.id))
    return await request.page(
        "turn", turn=turns[0], replies=replies, verdict=verdicts.of_turn(turns[0], replies)
    )


async def undelivered(request: Request) -> web.Response:
    """A held message outlives its turn's trace, so this list comes from the outbox alone."""
    ids = select(outbox.c.id).where(UNSENT).order_by(outbox.c.id.desc())
    if user := request.text("user"):
        ids = ids.where(outbox.c.user_id.in_(users_like(user)))
    if announcement := request.number("announcement"):
        ids = ids.where(outbox.c.announcement_id == announcement)
    page = _REPLIES.where(outbox.c.id.in_(request.paged(ids))).order_by(outbox.c.id.desc())
    replies = [(reply, verdicts.of_delivery(reply)) for reply in await request.rows(page)]
    return await request.page("undelivered", replies=replies)


async def retry(request: Request) -> web.Response:
    queued = await request.database.write(partial(send_again, message_id=request.number("reply")))
    back = f"/turns/{request.number('turn') or 'undelivered'}"
    return request.redirect(back, "done.sent_again" if queued else "done.not_waiting")


def _moment(request: Request, name: str) -> float | None:
    if not (text := request.text(name)):
        return None
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or request.gateway.config.timezone).timestamp()
    except ValueError:
        raise Refusal(400, "turns.bad_time") from None


SECTION = Section(
    "turns",
    [
        Route("GET", "/turns", listing),
        Route("GET", "/turns/undelivered", undelivered),
        Route("POST", "/turns/send-again", retry),
        Route("GET", "/turns/{turn}", timeline),
    ],
)
