"""Finding turns among millions. User, time and outcome use indexes; a search for text scans."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, Select, false, or_, select

from gateway.console import verdicts
from gateway.console.request import PAGE_SIZE
from gateway.engine.console_tables import UNANSWERED
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.engine.rows import InboxRow
from gateway.people import labels
from gateway.people.identity import identities, users
from tools.store.owned import Condition
from tools.store.schema import MAX_ID

OUTCOMES = ("answered", "unfinished", "undelivered", "failed", "refused", "stopped", "parked")
TURNS_READ = 50_000  # by one search for text; the page offers to go on from there
UNSENT = outbox.c.status.in_(["pending", "held", "failed"])

TURNS = select(inbox, users.c.name).outerjoin(users, users.c.id == inbox.c.user_id)


@dataclass(frozen=True)
class Search:
    user: str = ""
    text: str = ""
    outcome: str = ""
    since: float | None = None
    until: float | None = None
    before: int = 0  # an id, for paging


@dataclass(frozen=True)
class Found:
    turns: list[tuple[InboxRow, verdicts.Verdict]]  # newest first
    before: int | None  # where to go on, unless this is all


def users_like(words: str) -> Select[str]:
    """By a part of the name, a tag, the start of the id, or a part of the id on a platform."""
    by_handle = select(identities.c.user_id).where(
        identities.c.handle.icontains(words, autoescape=True)
    )
    return select(users.c.id).where(
        users.c.name.icontains(words, autoescape=True)
        | users.c.id.startswith(words, autoescape=True)
        | users.c.id.in_(by_handle)
        | users.c.id.in_(labels.tagged(labels.tags_in(words)))
    )


def find_turns(connection: Connection, search: Search) -> Found:
    ids = select(inbox.c.id).where(*_indexed(connection, search)).order_by(inbox.c.id.desc())
    last_read = connection.scalar(ids.offset(TURNS_READ).limit(1)) if search.text else None
    if search.text:
        ids = ids.where(inbox.c.id >= (last_read or 0), _mentions(search.text))
    found = connection.scalars(ids.where(inbox.c.kind != "download").limit(PAGE_SIZE + 1)).all()
    page, replies = found[:PAGE_SIZE], defaultdict(list)
    their_replies = select(outbox).where(outbox.c.turn_id.in_(page)).order_by(outbox.c.id)
    for reply in connection.execute(their_replies):
        replies[reply.turn_id].append(reply)
    turns = connection.execute(TURNS.where(inbox.c.id.in_(page)).order_by(inbox.c.id.desc()))
    return Found(
        [(turn, verdicts.of_turn(turn, replies[turn.id])) for turn in turns],
        page[-1] if len(found) > PAGE_SIZE else last_read,
    )


def _indexed(connection: Connection, search: Search) -> list[Condition]:
    where = []
    if search.before:
        where.append(inbox.c.id < search.before)
    if search.user:
        where.append(inbox.c.user_id.in_(users_like(search.user)))
    if search.outcome:
        where.append(_with_outcome(search.outcome))
    if search.since is not None:
        where.append(inbox.c.id >= _first_from(connection, search.since))
    if search.until is not None:
        where.append(inbox.c.id < _first_from(connection, search.until))
    return where


def _with_outcome(outcome: str) -> Condition:
    if outcome == "unfinished":
        return inbox.c.id.in_(select(inbox.c.id).where(inbox.c.lane.is_not(None)))
    if outcome == "undelivered":
        return inbox.c.id.in_(select(outbox.c.turn_id).where(UNSENT))
    if outcome == "answered":
        return inbox.c.outcome == outcome
    return (inbox.c.outcome == outcome) & UNANSWERED if outcome in OUTCOMES else false()


def _first_from(connection: Connection, moment: float) -> int:
    """Ids rise with time, so a span of time is a span of ids, and nothing needs sorting."""
    later = select(inbox.c.id).where(inbox.c.received_at >= moment).order_by(inbox.c.received_at)
    return connection.scalar(later.limit(1)) or MAX_ID


def _mentions(text: str) -> Condition:
    in_reply = outbox.c.turn_id == inbox.c.id, outbox.c.text.icontains(text, autoescape=True)
    return or_(
        inbox.c.payload["text"].as_string().icontains(text, autoescape=True),
        select(outbox.c.id).where(*in_reply).exists(),
    )
