"""The Users pages: who they are, what they may do, what they have used, and invitations."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from aiohttp import web
from sqlalchemy import Connection, func, select

from gateway.config import Config
from gateway.console.access import own_rows
from gateway.console.chat_channel import OPERATOR
from gateway.console.figures import Figures, figures_by
from gateway.console.request import Refusal, Request, Route, Section, not_found
from gateway.console.turn_search import users_like
from gateway.engine.windows import open_until
from gateway.people import access
from gateway.people.codes import codes
from gateway.people.identity import handle_of, identities, sessions, update_user, users
from gateway.people.usage import quota_reached, usage
from tools.store.owned import Condition, Record

USAGE_DAYS = 30
_FLAGS = ("is_admin", "allowed", "blocked")
_INVITATION = codes.c.purpose == "invitation"


@dataclass(frozen=True)
class Person:
    user: Record
    handles: list[str]
    heard_at: float | None
    used: Figures
    config: Config

    @property
    def is_operator(self) -> bool:
        return handle_of(OPERATOR.channel, OPERATOR.sender) in self.handles

    @property
    def configured_admin(self) -> bool:
        return any(handle in self.config.admins for handle in self.handles)

    @property
    def configured_allowed(self) -> bool:
        return any(handle in self.config.allowlist for handle in self.handles)

    @property
    def role(self) -> str:
        if self.user.blocked:
            return "blocked"
        if self.user.is_admin or self.configured_admin:
            return "admin"
        admitted = self.config.access == "open" or self.user.allowed or self.configured_allowed
        return "member" if admitted else "outside"


async def listing(request: Request) -> web.Response:
    query = select(users).order_by(users.c.created_at.desc(), users.c.id)
    if words := request.text("user"):
        query = query.where(users.c.id.in_(users_like(words)))
    found = await request.rows(request.paged(query))
    people = await request.database.read(partial(_people, request, found))
    return await request.page("users", people=people, days=USAGE_DAYS)


async def one(request: Request) -> web.Response:
    person = await _person(request)
    user_id, read = person.user.id, request.database.read
    chats = select(sessions).filter_by(user_id=user_id).order_by(sessions.c.heard_at.desc())
    theirs = usage.c.user_id == user_id, usage.c.day >= _first_day(request)
    return await request.page(
        "user",
        person=person,
        chats=[
            (row, open_until(row, request.gateway.channels)) for row in await request.rows(chats)
        ],
        now=time.time(),
        quota=await read(lambda connection: quota_reached(connection, person.config, user_id)),
        by_day=await read(lambda connection: figures_by(connection, usage.c.day, *theirs)),
        days=USAGE_DAYS,
    )


async def change(request: Request) -> web.Response:
    person = await _person(request)
    if person.is_operator:
        raise Refusal(400, "users.yourself")
    if flags := {flag: request.text(flag) == "1" for flag in _FLAGS if request.text(flag)}:
        await request.database.write(lambda c: update_user(c, person.user.id, **flags))
    return request.redirect(f"/users/{person.user.id}", "done.saved")


async def invitations(request: Request, code: str = "") -> web.Response:
    current = select(codes).where(_INVITATION, codes.c.expires_at > time.time())
    return await request.page(
        "invitations",
        invitations=await request.rows(request.paged(current.order_by(codes.c.id.desc()))),
        code=code,
        most=access.MAX_INVITED,
        days=access.INVITATION_DAYS,
    )


async def invite(request: Request) -> web.Response:
    """Only its hash is stored, so the code is shown in this answer and never again."""
    uses = invited(request)
    code = await request.database.write(lambda c: access.invite(own_rows(c), uses))
    return await invitations(request, code)


async def revoke(request: Request) -> web.Response:
    return await revoke_invitation(request, _INVITATION, back="/users/invitations")


async def revoke_invitation(request: Request, kind: Condition, *, back: str) -> web.Response:
    delete = codes.delete().where(kind, codes.c.id == request.number("invitation"))
    await request.database.write(lambda connection: connection.execute(delete).rowcount)
    return request.redirect(back, "done.revoked")


def invited(request: Request) -> int:
    """How many people an invitation is for."""
    if uses := request.number("uses", most=access.MAX_INVITED):
        return uses
    raise Refusal(400, "invitations.bad_uses", most=access.MAX_INVITED)


async def _person(request: Request) -> Person:
    if found := await request.rows(select(users).filter_by(id=request.text("user"))):
        return (await request.database.read(partial(_people, request, found)))[0]
    raise not_found()


def _people(request: Request, found: Sequence[Record], connection: Connection) -> list[Person]:
    ids, handles = [user.id for user in found], defaultdict(list)
    for identity in connection.execute(select(identities).where(identities.c.user_id.in_(ids))):
        handles[identity.user_id].append(identity.handle)
    latest = select(sessions.c.user_id, func.max(sessions.c.heard_at)).group_by(sessions.c.user_id)
    heard = {
        row[0]: row[1] for row in connection.execute(latest.where(sessions.c.user_id.in_(ids)))
    }
    theirs = usage.c.user_id.in_(ids), usage.c.day >= _first_day(request)
    used, config = figures_by(connection, usage.c.user_id, *theirs), request.gateway.config
    return [
        Person(user, handles[user.id], heard.get(user.id), used.get(user.id, Figures()), config)
        for user in found
    ]


def _first_day(request: Request) -> date:
    return request.today - timedelta(USAGE_DAYS - 1)


SECTION = Section(
    "users",
    [
        Route("GET", "/users", listing),
        Route("GET", "/users/invitations", invitations),
        Route("POST", "/users/invitations", invite),
        Route("POST", "/users/invitations/revoke", revoke),
        Route("GET", "/users/{user}", one),
        Route("POST", "/users/{user}", change),
    ],
)
