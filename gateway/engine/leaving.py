"""After `/forget`: dropping a user's credentials, once they have carried the farewell."""

import asyncio
import time
from functools import partial

from sqlalchemy import Connection, select

from gateway.channels.base import Channel
from gateway.channels.port import channel_state, forget_state
from gateway.engine.inbox import inbox, oldest_in
from gateway.engine.outbox import has_unsent, outbox
from gateway.messages import Address
from gateway.people.identity import session_of, sessions, update_session
from tools.store.database import publish
from tools.store.schema import upsert
from tools.tasks import log_setback, set_within

_NOTE = "leaving:"  # in a channel's state, before a session's id
_SOON_SECONDS, _IDLE_SECONDS = 0.2, 60


def note(connection: Connection, user_id: str) -> None:
    """Mark the user's sessions for `see_off`.

    Where no farewell is to come, the channel's state is deleted at once: it may not be running.
    """
    for session in connection.execute(select(sessions).filter_by(user_id=user_id)).all():
        if not (session.is_group or oldest_in(connection, session.id)):
            forget_state(connection, session.channel, session.address["sender"])
        update_session(connection, session.id, forgotten_at=time.time())
        noted = {"channel": session.channel, "name": _NOTE + session.id, "value": time.time()}
        connection.execute(upsert(connection, channel_state), noted)
        publish(connection, _NOTE + session.channel)


async def see_off(channel: Channel) -> None:
    """Drop the credentials of each marked session, once it has nothing left to answer or send."""
    port, noted = channel.port, asyncio.Event()
    with port.database.listening(_NOTE + port.name, lambda _: noted.set()):
        while True:
            noted.clear()
            notes = {}
            try:
                notes = await port.state(_NOTE)
                for name, since in notes.items():
                    await port.database.write(partial(_drop_credentials, channel, name, since))
            except Exception as error:
                log_setback(error)
            waited = time.time() - max(notes.values(), default=0)
            await set_within(noted, min(max(waited, _SOON_SECONDS), _IDLE_SECONDS))


def _drop_credentials(channel: Channel, name: str, since: float, connection: Connection) -> None:
    session = session_of(connection, name.removeprefix(_NOTE))
    if oldest_in(connection, session.id) or has_unsent(connection, session.id):
        return
    address = Address(**session.address)
    forget_state(connection, address.channel, address.sender)
    if session.heard_at <= since:  # or they have come back, and must be answered
        update_session(connection, session.id, address=vars(channel.without_credentials(address)))
    here = {"user_id": session.user_id, "session_id": session.id}
    asked = inbox.update().filter_by(**here).where(inbox.c.received_at <= since)
    connection.execute(asked.values(payload=None))
    connection.execute(outbox.update().filter_by(**here, status="sent").values(reply_to=None))
    connection.execute(channel_state.delete().filter_by(channel=address.channel, name=name))
