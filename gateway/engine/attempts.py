"""What an attempt to send comes to, and what follows from that."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from gateway.channels import WEB, texts
from gateway.channels.base import Cause, Channel, Failure, RetryLater, Undeliverable, WindowClosed
from gateway.channels.records import AWAITED_UNTIL
from gateway.engine import outbox
from gateway.engine.rows import SendingRow, Status
from gateway.engine.windows import open_until
from gateway.people.identity import direct_sessions, sessions, update_session
from gateway.telemetry.logs import describe
from tools.backoff import back_off
from tools.store.database import Interruption, Transactions, Work
from tools.text import Json

MAX_FAILURES = 1500  # in a row, which is about a day; then the message is held
MAX_FAULTS = 5  # of the adapter itself; then the message has failed

# After these, a short and plain text may still get through.
_OF_THE_MESSAGE = ("format", "refused", "fault")
_OF_A_FILE = (*_OF_THE_MESSAGE, "permission")

_COUNT_SEND = (
    sessions.update()
    .where(sessions.c.id == bindparam("session"), sessions.c.heard_at == bindparam("heard"))
    .values(sends=sessions.c.sends + 1, shut=False)
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Attempt:
    status: Status
    detail: str  # the reason, or the platform's id for what was sent
    cause: Cause | None = None  # None if a part of the message was taken
    shut: bool = False  # the platform itself stopped taking sends, whatever we had counted
    wait: float = 0

    @property
    def went(self) -> bool:
        return self.cause is None

    @property
    def outcome(self) -> Status:
        """What became of this part. `status` stays pending while the message has more."""
        return "sent" if self.went else self.status


def after_error(error: Exception, failures: int) -> Attempt:
    """What becomes of a message whose send raised `error`."""
    reason = describe(error)
    if isinstance(error, WindowClosed):
        return Attempt("held", reason, error.cause, shut=True)
    if isinstance(error, Undeliverable):
        return Attempt("failed", reason, error.cause)
    cause: Cause = error.cause if isinstance(error, Failure) else "unreachable"
    if not isinstance(error, RetryLater | TimeoutError):
        log.error("a channel failed to send", exc_info=error)
        cause = "fault"
        if failures >= MAX_FAULTS:
            return Attempt("failed", reason, cause)
    elif failures >= MAX_FAILURES:
        return Attempt("held", reason, cause, shut=True)
    return Attempt(
        "pending", reason, cause, wait=max(getattr(error, "after", 0), back_off(failures))
    )


def store(
    channels: Mapping[str, Channel],
    row: SendingRow,
    text: str,
    attempt: Attempt,
    connection: Connection,
) -> None:
    values: Json = {
        "status": attempt.status,
        "reason": "" if attempt.went else attempt.detail,
        "cause": attempt.cause,
        "parts_sent": row.parts_sent + attempt.went,
        "failures": 0 if attempt.went else row.failures + 1,
        "attempts": outbox.attempts_with(row, attempt.outcome, attempt.detail, attempt.cause),
    }
    if text != row.text:
        values |= {"text": text, "secret": True} if row.file else {"text": text}  # a file's link
    if attempt.went and channels[row.channel].capabilities.window:
        connection.execute(_COUNT_SEND, {"session": row.session_id, "heard": row.heard_at})
    if row.timer_id and (missed := outbox.drop_repeats(connection, row)):
        values["missed"] = missed + (row.missed or 0)
    if attempt.status == "held":
        values |= _instead_of_holding(connection, channels, row, attempt)
    elif attempt.status == "failed" and row.file and not text and attempt.cause in _OF_A_FILE:
        outbox.wake_delivery(connection, row.channel, row.session_id)
        values |= {"status": "pending", "failures": 0}  # to go as a link
    elif attempt.status == "failed":
        values |= _instead_of_silence(connection, row, attempt)
    outbox.update(connection, row, **values)
    if AWAITED_UNTIL in row.address["route"]:  # an open request may be waiting for this
        outbox.wake_delivery(connection, row.channel, row.session_id)


def file_was_refused(row: SendingRow) -> bool:
    here = (each for each in row.attempts if each["channel"] == row.channel)
    return any(each["status"] == "failed" and each.get("cause") in _OF_A_FILE for each in here)


async def write_until_stored(database: Transactions, work: Work[None]) -> None:
    """Wait out a database that is away, since a send that is not recorded is made again."""
    failures = 0
    while True:
        try:
            return await database.write(work)
        except Interruption:
            await asyncio.sleep(back_off(failures, longest=2))
            failures += 1


def _instead_of_holding(
    connection: Connection, channels: Mapping[str, Channel], row: SendingRow, attempt: Attempt
) -> Json:
    """Try again if the user has just written, else on another of their channels."""
    heard = select(sessions.c.heard_at).filter_by(id=row.session_id).with_for_update()
    if connection.scalar(heard) != row.heard_at:
        outbox.wake_delivery(connection, row.channel, row.session_id)
        return {"status": "pending"}
    if attempt.shut:
        update_session(connection, row.session_id, shut=True)
    if row.is_group or (row.reply_to and row.parts_sent):  # they are reading it here
        return {}
    tried = {row.channel, WEB, *(earlier["channel"] for earlier in row.attempts)}
    for other in direct_sessions(connection, row.user_id):
        if other.channel not in tried and open_until(other, channels):
            outbox.wake_delivery(connection, other.channel, other.id, row.rank or outbox.REPLY)
            return outbox.moved_to(other)
    return {}


def _instead_of_silence(connection: Connection, row: SendingRow, attempt: Attempt) -> Json:
    """Tell the user of a refusal. If it was on a second channel, hold it again for the first."""
    latest = {earlier["channel"]: earlier["status"] for earlier in row.attempts}
    if any(status == "held" for channel, status in latest.items() if channel != row.channel):
        return {"status": "held"}
    if row.key.startswith(outbox.NOTICE):
        return {"status": "dropped"}
    if row.announcement_id:  # nobody is waiting for it
        return {}
    if attempt.cause == "content":
        outbox.post_notice(connection, row, texts.CONTENT_REFUSED)
    elif attempt.cause in _OF_THE_MESSAGE:
        outbox.post_notice(connection, row, texts.NOT_SENT)
    return {}
