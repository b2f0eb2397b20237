"""What happens to a message in the transaction that stores it, before it is acknowledged."""

import time
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import Connection

from agents.models.wire import Usage
from gateway import texts
from gateway.config import Config
from gateway.engine import bursts, choices, inbox, outbox
from gateway.engine.bursts import MAX_ATTACHMENTS, MAX_TEXT_CHARS
from gateway.engine.dispatcher import Dispatcher
from gateway.messages import Address, Incoming, as_command
from gateway.people import rate
from gateway.people.identity import open_session, update_session, update_user
from gateway.people.rows import SessionRow
from gateway.people.usage import record_usage
from tools.store.database import publish
from tools.text import storable

INCOMING = TypeAdapter(Incoming)


@dataclass(frozen=True)
class _Refusal:
    cause: inbox.Cause
    problem: str  # for the operator
    notice: str  # for the sender, if they have not just had it


@dataclass(frozen=True)
class Intake:
    dispatcher: Dispatcher
    config: Config

    def receive(self, connection: Connection, message: Incoming) -> None:
        address = message.address
        session = open_session(connection, address, message.sender_name, message.aliases)
        message = choices.as_tap(message, session)
        key = message_key(address.channel, message.id)
        stops = (as_command(message.text) or [""])[0] == "stop"
        refusal = _too_large(message) or self._too_fast(session)
        if refusal:
            values = inbox.finished("refused") | {
                "problem": refusal.problem,
                "cause": refusal.cause,
            }
        else:
            payload = INCOMING.dump_python(message, exclude={"sender_name", "aliases"})
            values = {"lane": session.id, "payload": payload}
        added = inbox.add(connection, session, key, "message", **values)
        if added is None:
            return
        reopen_window(connection, session, address)
        if stops:
            _stop_earlier(connection, session.id, added)
        if not refusal:
            self._admit(connection, session, added, message)
            return
        record_usage(connection, self.config, session, "", Usage(), waits=[0])
        if refusal.notice and not session.blocked:
            update_user(connection, session.user_id, warned_at=time.time())
            outbox.post(connection, session, (added, key), refusal.notice, reply_to=address)

    def _admit(
        self, connection: Connection, session: SessionRow, added: int, message: Incoming
    ) -> None:
        rate.count_message(connection, session, self.config.limits.messages_per_minute)
        self.dispatcher.enqueue(connection, session.id)
        if session.choices and not message.tapped:
            update_session(connection, session.id, choices=None)
        if inbox.oldest_in(connection, session.id) == added:
            return
        lane = inbox.front_of(connection, session.id)
        if self.config.limits.merge_seconds and bursts.first_of(lane)[-1].id == added:
            publish(connection, burst_topic(session.id), str(added))
        if message.media:
            # Its turn must wait, and some platforms' download links last only minutes.
            key = f"download:{added}"
            inbox.add(connection, session, key, "download", lane=key, payload={"of": added})
            self.dispatcher.enqueue(connection, key)

    def _too_fast(self, session: SessionRow) -> _Refusal | None:
        limit = self.config.limits.messages_per_minute
        if rate.within_rate(session, limit):
            return None
        warned = session.warned_at > time.time() - rate.WINDOW_SECONDS
        notice = "" if warned else texts.TOO_FAST.format(limit=limit)
        return _Refusal("too_fast", "over limits.messages_per_minute", notice)


def reopen_window(connection: Connection, session: SessionRow, address: Address) -> None:
    """The user has written, so sends are counted afresh and what was held may go."""
    heard = {"address": vars(address), "heard_at": time.time(), "sends": 0, "shut": False}
    update_session(connection, session.id, **heard)
    outbox.release_held(connection, session)


def message_key(channel: str, message_id: str) -> str:
    return storable(f"{channel}/{message_id}")


def stop_topic(lane: str) -> str:
    return f"stop:{lane}"


def burst_topic(lane: str) -> str:
    return f"burst:{lane}"


def _stop_earlier(connection: Connection, lane: str, before: int) -> None:
    """`/stop` cannot wait in the lane behind the turn that it is to end."""
    earlier = inbox.inbox.c.lane == lane, inbox.inbox.c.id < before
    connection.execute(inbox.inbox.update().where(*earlier).values(stop=True))
    publish(connection, stop_topic(lane), str(before))


def _too_large(message: Incoming) -> _Refusal | None:
    if len(message.text) > MAX_TEXT_CHARS:
        return _Refusal("too_large", "too long", texts.TOO_LONG.format(limit=MAX_TEXT_CHARS))
    if len(message.media) > MAX_ATTACHMENTS:
        return _Refusal(
            "too_large", "too many attachments", texts.TOO_MANY.format(limit=MAX_ATTACHMENTS)
        )
    return None
