"""Users' questions for a person. While one is in hand, its chat is held and no agent answers."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import JSON, BigInteger, Boolean, Column, Connection, Text, case, select

from gateway.engine import choices, outbox
from gateway.messages import digest
from gateway.people import texts
from gateway.people.identity import direct_sessions, session_of, sessions, update_session, users
from gateway.people.rows import ChatRow
from tools.conversation import Attachment
from tools.reply import Choice
from tools.store.database import serialise
from tools.store.owned import Record, Rows
from tools.store.schema import Moment, owned_table

State = Literal["waiting", "answered", "closed"]
HOLD = "to-a-person"  # the command that a held chat's messages go to
LEAVE = "bot"
QUIET_HOURS = 24  # after which the chat goes back to the agents

human_requests = owned_table(
    "human_requests",
    Column("session_id", Text, nullable=False),
    Column("turn_id", BigInteger, nullable=False),  # of the user's latest message
    Column("state", Text, nullable=False),
    Column("changed_at", Moment, nullable=False),
)
human_lines = owned_table(
    "human_lines",
    Column("request_id", BigInteger, nullable=False),
    Column("key", Text, nullable=False),  # of an answer, also its key in the outbox
    Column("is_answer", Boolean, nullable=False),
    Column("text", Text, nullable=False),
    Column("files", JSON, nullable=False),  # Attachments
    Column("at", Moment, nullable=False),
)

IS_OPEN = human_requests.c.state != "closed"
REQUESTS = select(human_requests, users.c.name, users.c.blocked).join(
    users, users.c.id == human_requests.c.user_id
)
# Those who wait come first, the longest waiting at the top. The others are newest first.
QUEUE = REQUESTS.order_by(
    case({"waiting": 0, "answered": 1}, value=human_requests.c.state, else_=2),
    case((human_requests.c.state == "waiting", human_requests.c.id), else_=-human_requests.c.id),
)


@dataclass(frozen=True)
class Line:
    key: str  # the same if it is given again, as after a crash or a reload
    text: str
    files: Sequence[Attachment] = ()


def open_in(rows: Rows, session_id: str) -> Record | None:
    return rows.first(human_requests, human_requests.c.session_id == session_id, IS_OPEN)


def find(connection: Connection, number: int) -> Record | None:
    return connection.execute(REQUESTS.where(human_requests.c.id == number)).first()


def lines_of(connection: Connection, request: Record) -> Sequence[Record]:
    theirs = Rows(connection, request.user_id)
    return theirs.select(human_lines, human_lines.c.request_id == request.id)


def ask(rows: Rows, session_id: str, turn_id: int, line: Line) -> int:
    """Add to the chat's open request, or open one. Gives its number."""
    waiting = {"turn_id": turn_id, "state": "waiting", "changed_at": time.time()}
    if request := open_in(rows, session_id):
        rows.update(human_requests, human_requests.c.id == request.id, **waiting)
    number = (
        request.id if request else rows.insert(human_requests, session_id=session_id, **waiting)
    )
    _add(rows, number, line, is_answer=False)
    update_session(rows.connection, session_id, held_by=HOLD)
    return int(number)


def answer(connection: Connection, request: Record, line: Line) -> None:
    """The chat is held again, so that what the user says next reaches whoever answered."""
    serialise(connection, request.user_id)
    rows, chat = Rows(connection, request.user_id), _chat_of(connection, request)
    if _add(rows, request.id, Line(digest(line.key, chat.id, 0), line.text), is_answer=True):
        answered = {"state": "answered", "session_id": chat.id, "changed_at": time.time()}
        rows.update(human_requests, human_requests.c.id == request.id, **answered)
        update_session(connection, chat.id, held_by=HOLD)
        text, turn = texts.ANSWER.format(text=line.text), (request.turn_id, line.key)
        outbox.post(connection, chat, turn, text, choices=[way_back()], rank=outbox.REPLY)
        choices.add(connection, chat.id, [way_back()])


def close(connection: Connection, request: Record) -> None:
    """The user is told, unless they have gone back to the agents already."""
    serialise(connection, request.user_id)
    Rows(connection, request.user_id).update(
        human_requests, human_requests.c.id == request.id, state="closed", changed_at=time.time()
    )
    chat = _chat_of(connection, request)
    if chat.held_by == HOLD and not open_in(Rows(connection, request.user_id), chat.id):
        update_session(connection, chat.id, held_by=None)
        if not request.blocked:
            turn = request.turn_id, f"closed/{request.id}/{request.changed_at}"
            outbox.post(connection, chat, turn, texts.CLOSED)


def release_quiet_chats(connection: Connection) -> None:
    """Give quiet chats back to the agents. A question with no answer stays in the queue."""
    is_recent = human_requests.c.changed_at > time.time() - QUIET_HOURS * 3600
    in_hand = select(human_requests.c.session_id).where(IS_OPEN, is_recent)
    left = sessions.update().where(sessions.c.held_by == HOLD, sessions.c.id.not_in(in_hand))
    connection.execute(left.values(held_by=None))
    done = human_requests.update().where(human_requests.c.state == "answered", ~is_recent)
    connection.execute(done.values(state="closed"))


def way_back() -> Choice:
    return Choice(texts.BACK, f"/{LEAVE}")


def _chat_of(connection: Connection, request: Record) -> ChatRow:
    """After `/unlink`, the chat that it was asked in is no longer its user's."""
    chat = session_of(connection, request.session_id)
    if chat.user_id == request.user_id:
        return chat
    return session_of(connection, direct_sessions(connection, request.user_id)[0].id)


def _add(rows: Rows, number: int, line: Line, *, is_answer: bool) -> bool:
    if not (line.text or line.files) or rows.first(human_lines, human_lines.c.key == line.key):
        return False
    fields = asdict(line) | {"request_id": number, "is_answer": is_answer, "at": time.time()}
    return bool(rows.insert(human_lines, **fields))
