"""From a verified sender to a user and a session."""

import secrets
import time
from collections.abc import Collection
from dataclasses import asdict

from sqlalchemy import JSON, Boolean, Column, Connection, Integer, Table, Text, bindparam, select

from gateway.messages import Address
from gateway.people.rows import ChatRow, SessionRow
from tools.store.schema import Moment, insert_if_new, metadata
from tools.text import shortened, storable

MAX_NAME_CHARS = 60

users = Table(
    "users",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("timezone", Text),
    Column("is_admin", Boolean, nullable=False, default=False),  # besides `admins`
    Column("allowed", Boolean, nullable=False, default=False),  # besides `allowlist`
    Column("blocked", Boolean, nullable=False, default=False),
    Column("created_at", Moment, nullable=False),
    Column("is_new", Boolean, default=True),  # not yet welcomed
    Column("recent", JSON, nullable=False, default=list),  # times of the last minute's messages
    Column("warned_at", Moment, nullable=False, default=0),  # of the rate limit
)
identities = Table(
    "identities",
    metadata,
    Column("handle", Text, primary_key=True),  # channel:sender
    Column("user_id", Text, nullable=False, index=True),
)
sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", Text, nullable=False, index=True),
    Column("channel", Text, nullable=False),
    Column("is_group", Boolean, nullable=False),
    Column("address", JSON, nullable=False),  # of the newest message
    Column("heard_at", Moment, nullable=False),
    Column("sends", Integer, nullable=False, default=0),  # since then
    Column("shut", Boolean, nullable=False, default=False),  # by the platform, since then
    Column("pinned_agent", Text),
    Column("last_agent", Text),
    Column("name_asked_at", Moment),  # when the platform was asked for a missing name
    Column("forgotten_at", Moment),  # nothing is looked up or sent until they write again
    Column("held_by", Text),  # a command that takes its plain messages
    Column("choices", JSON(none_as_null=True)),  # those that can be typed now, by label
    Column("question", JSON(none_as_null=True)),  # the calls that wait for a yes
)

_SESSION = (
    select(sessions, *(column for column in users.c if column.name != "id"))
    .join_from(sessions, users, users.c.id == sessions.c.user_id)
    .where(sessions.c.id == bindparam("session"))
)
_LOCKED_SESSION = _SESSION.with_for_update()
_DIRECT = (
    select(sessions)
    .where(sessions.c.user_id == bindparam("user"), ~sessions.c.is_group)
    .order_by(sessions.c.heard_at.desc())
)
_UPDATE_SESSION = sessions.update().where(sessions.c.id == bindparam("session"))
_UPDATE_USER = users.update().where(users.c.id == bindparam("user"))
_OWNER = select(identities.c.user_id).where(identities.c.handle.in_(bindparam("handles")))
_HANDLES = select(identities.c.handle).where(identities.c.user_id == bindparam("user"))


def handle_of(channel: str, sender: str) -> str:
    return storable(f"{channel}:{sender}")


def session_of(connection: Connection, session_id: str) -> SessionRow:
    """The session's columns and its user's. Sessions are never deleted."""
    return connection.execute(_SESSION, {"session": session_id}).one()


def open_session(
    connection: Connection, address: Address, name: str = "", aliases: Collection[str] = ()
) -> SessionRow:
    """Find or create the session and its user. It is locked, which keeps its messages in order."""
    key = {"session": address.session_id}
    if found := connection.execute(_LOCKED_SESSION, key).first():
        if name and not found.name:
            rename(connection, found.user_id, name)
        return found
    handles = [handle_of(address.channel, each) for each in (address.sender, *aliases)]
    session = {
        "id": address.session_id,
        "user_id": _user_known_as(connection, handles, name),
        "channel": address.channel,
        "is_group": bool(address.group),
        "address": asdict(address),
        "heard_at": time.time(),
    }
    connection.execute(insert_if_new(connection, sessions), session)
    return connection.execute(_LOCKED_SESSION, key).one()


def update_session(connection: Connection, session_id: str, **values: object) -> None:
    connection.execute(_UPDATE_SESSION, {"session": session_id, **values})


def update_user(connection: Connection, user_id: str, **values: object) -> None:
    connection.execute(_UPDATE_USER, {"user": user_id, **values})


def rename(connection: Connection, user_id: str, name: str) -> None:
    update_user(connection, user_id, name=_as_name(name))


def handles_of(connection: Connection, user_id: str) -> list[str]:
    return sorted(connection.scalars(_HANDLES, {"user": user_id}))


def direct_sessions(connection: Connection, user_id: str) -> list[ChatRow]:
    """The one last written in comes first."""
    return list(connection.execute(_DIRECT, {"user": user_id}))


def admin_sessions(connection: Connection, configured: Collection[str]) -> list[ChatRow]:
    """For each admin who has written to the bot, the direct chat that they last used."""
    listed = select(identities.c.user_id).where(identities.c.handle.in_(configured))
    admins = connection.scalars(listed.union(select(users.c.id).where(users.c.is_admin))).all()
    return [session for admin in admins for session in direct_sessions(connection, admin)[:1]]


def new_user(connection: Connection, name: str, user_id: str | None = None) -> str:
    user_id = user_id or secrets.token_hex(12)
    user = {"id": user_id, "name": _as_name(name), "created_at": time.time()}
    connection.execute(users.insert(), user)
    return user_id


def _as_name(name: str) -> str:
    return shortened(" ".join(storable(name).split()), MAX_NAME_CHARS)


def _user_known_as(connection: Connection, handles: list[str], name: str) -> str:
    known: str | None = connection.scalar(_OWNER, {"handles": handles})
    user_id = known or secrets.token_hex(12)
    claims = [{"handle": handle, "user_id": user_id} for handle in handles]
    claimed = [connection.scalar(insert_if_new(connection, identities), each) for each in claims]
    if not claimed[0]:  # it was known, or another node has just stored it
        return str(connection.scalar(_OWNER, {"handles": handles[:1]}))
    return known or new_user(connection, name, user_id)
