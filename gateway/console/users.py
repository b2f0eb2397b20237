"""The Users pages: who they are, what they may do, what they have used, and invitations."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from aiohttp import web
from sqlalchemy import Connection, func, select

from gateway.config import Config
from gateway.console import announcing, questions
from gateway.console.access import is_first_use, own_rows
from gateway.console.announcing import ticked_in
from gateway.console.chat_channel import OPERATOR
from gateway.console.figures import Figures, figures_by
from gateway.console.request import PAGE_SIZE, Refusal, Request, Route, Section, not_found
from gateway.console.turn_search import users_like
from gateway.engine.announcements import opt_outs
from gateway.engine.windows import open_until
from gateway.people import access, labels
from gateway.people.codes import codes
from gateway.people.identity import (
    MAX_NAME_CHARS,
    handle_of,
    identities,
    rename,
    sessions,
    update_user,
    users,
)
from gateway.people.usage import quota_reached, usage
from tools.store.owned import Condition, Record, Rows

USAGE_DAYS = 30
_FLAGS = ("is_admin", "allowed", "blocked")
_INVITATION = codes.c.purpose == "invitation"


@dataclass(frozen=True)
class Person:
    user: Record
    handles: list[str]
    tags: list[str]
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
        notes = labels.operator_notes
        noted = select(notes.c.user_id).where(notes.c.text.icontains(words, autoescape=True))
        query = query.where(users.c.id.in_(users_like(words)) | users.c.id.in_(noted))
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
        note=await read(lambda connection: labels.note_of(Rows(connection, user_id))),
        opted_out=bool(await request.rows(select(opt_outs).filter_by(user_id=user_id))),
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


async def describe(request: Request) -> web.Response:
    user_id, tags = (await _person(request)).user.id, _tags(request)
    name, note = request.text("name"), request.text("note")
    if len(name) > MAX_NAME_CHARS or len(note) > labels.MAX_NOTE_CHARS:
        raise Refusal(400, "users.too_long", name=MAX_NAME_CHARS, note=labels.MAX_NOTE_CHARS)

    def store(connection: Connection) -> None:
        rename(connection, user_id, name)
        labels.set_note(Rows(connection, user_id), note)
        labels.set_tags(Rows(connection, user_id), tags)

    await request.database.write(store)
    return request.redirect(f"/users/{user_id}", "done.saved")


async def tag_many(request: Request) -> web.Response:
    tags, ticked = _tags(request), ticked_in(request, "user")[:PAGE_SIZE]
    if not (tags and ticked):
        raise Refusal(400, "users.tick_and_tag")

    def store(connection: Connection) -> int:
        known = connection.scalars(select(users.c.id).where(users.c.id.in_(ticked))).all()
        for user_id in known:
            labels.add_tags(Rows(connection, user_id), tags)
        return len(known)

    count = await request.database.write(store)
    return request.redirect("/users", "done.tagged", count, offset=request.offset)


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
    return await invitations(request, await made_once(request, partial(access.invite, uses=uses)))


async def made_once(request: Request, make: Callable[[Rows], str]) -> str:
    """The code that `make` issues. A form that is sent again issues none."""
    form = request.text("once")
    if code := await request.database.write(lambda c: is_first_use(c, form) and make(own_rows(c))):
        return code
    raise Refusal(409, "invitations.made_already")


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


def _tags(request: Request) -> list[str]:
    tags = labels.tags_in(request.text("tags"))
    if len(tags) > labels.MAX_TAGS or any(len(tag) > labels.MAX_TAG_CHARS for tag in tags):
        raise Refusal(400, "users.bad_tags", most=labels.MAX_TAGS, length=labels.MAX_TAG_CHARS)
    return tags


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
    tags = labels.tags_of(connection, ids)
    return [
        Person(
            user,
            handles[user.id],
            tags[user.id],
            heard.get(user.id),
            used.get(user.id, Figures()),
            config,
        )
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
        Route("POST", "/users/tags", tag_many),
        *announcing.ROUTES,
        *questions.ROUTES,
        Route("GET", "/users/{user}", one),
        Route("POST", "/users/{user}/labels", describe),
        Route("POST", "/users/{user}", change),
    ],
)
