"""One person on several channels: joining two users into one, and parting them again."""

from sqlalchemy import ColumnElement, Connection, select

from gateway.engine.dispatcher import Dispatcher
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox, wake_delivery
from gateway.people.identity import (
    direct_sessions,
    handle_of,
    identities,
    new_user,
    sessions,
    update_user,
    users,
)
from gateway.people.transcript import transcript
from gateway.people.usage import usage
from tools.store.notes import notes
from tools.store.schema import personal_tables
from tools.store.timers import timers


def merge(connection: Connection, dispatcher: Dispatcher, *, gone: str, kept: str) -> None:
    both = select(users).where(users.c.id.in_([gone, kept])).order_by(users.c.id).with_for_update()
    rows = connection.execute(both).all()
    _restart(connection, dispatcher, inbox.c.user_id == gone)
    for table in personal_tables(connection):
        connection.execute(table.update().where(table.c.user_id == gone).values(user_id=kept))
    merged = {
        name: next(filter(None, (getattr(row, name) for row in rows)), getattr(rows[0], name))
        for name in ("name", "timezone", "is_admin", "allowed", "blocked")
    }
    update_user(connection, kept, **merged)
    connection.execute(users.delete().filter_by(id=gone))


def split(
    connection: Connection, dispatcher: Dispatcher, user_id: str, channel: str, asked_in: str
) -> bool:
    """Give the user's identity on `channel` a new, empty user. False if it has no other."""
    query = select(sessions.c.id).filter_by(user_id=user_id, channel=channel)
    leaving = list(connection.scalars(query))
    home = next((s for s in direct_sessions(connection, user_id) if s.channel != channel), None)
    if not leaving or home is None:
        return False
    _restart(connection, dispatcher, inbox.c.session_id.in_(leaving), inbox.c.lane != asked_in)
    for table in (transcript, notes):
        connection.execute(table.delete().where(table.c.session_id.in_(leaving)))
    # What is yet to be sent belongs to the person, so it follows the data.
    rehomed = {"session_id": home.id, "channel": home.channel}
    unsent = outbox.c.session_id.in_(leaving), outbox.c.status.in_(["pending", "held"])
    anew = {"status": "pending", "parts_sent": 0, "reply_to": None, "live": None}
    connection.execute(outbox.update().where(*unsent), rehomed | anew)
    wake_delivery(connection, home.channel, home.id)
    fired = inbox.c.session_id.in_(leaving), inbox.c.kind == "action"
    connection.execute(inbox.update().where(*fired), rehomed)
    connection.execute(
        timers.update().where(timers.c.session_id.in_(leaving)), {"session_id": home.id}
    )

    owner = {"user_id": new_user(connection, "")}
    there = identities.c.handle.startswith(handle_of(channel, ""), autoescape=True)
    connection.execute(identities.update().where(identities.c.user_id == user_id, there), owner)
    connection.execute(sessions.update().where(sessions.c.id.in_(leaving)), owner)
    # What the channel has spent goes with it, or parting would be a way to a fresh quota.
    connection.execute(usage.update().where(usage.c.session_id.in_(leaving)), owner)
    unanswered = inbox.c.session_id.in_(leaving), inbox.c.lane.is_not(None)
    connection.execute(inbox.update().where(*unanswered), owner)
    return True


def _restart(connection: Connection, dispatcher: Dispatcher, *which: ColumnElement[bool]) -> None:
    """Turns under way hold the old user's id. Void their claims, and they resume with the new."""
    void = inbox.update().where(inbox.c.lane.is_not(None), *which)
    raised = void.values(attempt=inbox.c.attempt + 1, runner=None)
    for lane in set(connection.scalars(raised.returning(inbox.c.lane))):
        dispatcher.enqueue(connection, lane)
