"""Newer phones quote by id alone, so the quoted message is found among our own records."""

from dataclasses import replace

from sqlalchemy import Connection, select

from gateway import texts
from gateway.channels.wechat.ilink.inbound import message_id
from gateway.engine.inbox import inbox
from gateway.engine.intake import INCOMING, message_key
from gateway.engine.outbox import outbox
from gateway.messages import Incoming
from gateway.people.identity import session_of

SENT_SEARCHED = 500  # of the session's latest


def with_quote(message: Incoming, connection: Connection) -> Incoming:
    """Only the sender's own session is searched. Raises LookupError."""
    address, wanted = message.address, message.pending["quote"]
    key = message_key(address.channel, message_id(address.sender, wanted))
    session = session_of(connection, address.session_id)
    own = {"user_id": session.user_id, "session_id": session.id}
    if payload := connection.scalar(select(inbox.c.payload).filter_by(key=key, **own)):
        quoted = INCOMING.validate_python(payload)
        return replace(message, quote=quoted.text, media=(*quoted.media, *message.media))
    latest = select(outbox.c.text, outbox.c.file, outbox.c.attempts).filter_by(**own)
    for sent in connection.execute(latest.order_by(outbox.c.id.desc()).limit(SENT_SEARCHED)).all():
        if any(attempt["detail"] == wanted for attempt in sent.attempts):
            return replace(message, quote=sent.text or texts.MARKERS["file"].format(**sent.file))
    if message.quote:  # the summary that came with it
        return message
    raise LookupError("the quoted message is not on record")
