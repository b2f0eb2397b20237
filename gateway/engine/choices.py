"""The choices that are on offer in a session, so that typing a label is the same as tapping it.

A message is read against what was on offer when it arrived. So a yes that was typed before the
question, or a second one, can never answer it.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from gateway.engine.confirmation import CANCEL, CONFIRM, as_answer
from gateway.messages import Incoming
from gateway.people.identity import session_of, update_session
from gateway.people.rows import SessionRow
from tools.reply import MAX_CHOICES, MAX_SENDS_CHARS, Choice
from tools.text import NO_WORDS, YES_WORDS

MAX_ON_OFFER = 40  # words

_WORDS = {CONFIRM: YES_WORDS, CANCEL: NO_WORDS}


def as_tap(message: Incoming, session: SessionRow) -> Incoming:
    """A message that is nothing but a choice on offer becomes that choice."""
    offered: dict[str, str] = session.choices or {}
    if message.tapped or not (offered and message.is_bare) or len(message.text) > MAX_SENDS_CHARS:
        return message
    if message.text.strip() in offered.values():  # where a tap arrives as the user's own text
        return replace(message, tapped=True)
    sends = offered.get(_as_typed(message.text))
    return replace(message, text=sends, tapped=True) if sends else message


def to_show(choices: Sequence[Choice]) -> list[Choice]:
    """As many as fit. Of choices whose labels would be typed alike, only the first is kept."""
    distinct: dict[str, Choice] = {}
    for choice in choices:
        distinct.setdefault(_as_typed(choice.label), choice)
    return [*distinct.values()][:MAX_CHOICES]


def renew(
    connection: Connection, session: SessionRow, shown: Sequence[Choice], *, after_tap: bool
) -> None:
    """An answer's choices replace those before it, but a tap on a list leaves the rest of it."""
    earlier = (session.choices or {}) if after_tap and shown else {}
    kept = {word: sends for word, sends in earlier.items() if not any(as_answer(sends))}
    _offer(connection, session.id, kept, shown)


def add(connection: Connection, session_id: str, shown: Sequence[Choice]) -> None:
    """Offer a push's choices. It comes unasked, so the earlier ones stay on offer."""
    if shown:
        _offer(connection, session_id, session_of(connection, session_id).choices or {}, shown)


def _offer(
    connection: Connection, session_id: str, earlier: dict[str, str], shown: Sequence[Choice]
) -> None:
    words = {word: c.sends for c in shown for word in _WORDS.get(as_answer(c.sends)[0], ())}
    fresh = words | {_as_typed(choice.label): choice.sends for choice in shown}
    older = [(word, sends) for word, sends in earlier.items() if word not in fresh]
    offered = dict([*older, *fresh.items()][-MAX_ON_OFFER:])
    update_session(connection, session_id, choices=offered or None)


def _as_typed(label: str) -> str:
    return "".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip("。.!")
