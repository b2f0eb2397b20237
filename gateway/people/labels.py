"""What the operator writes down about a user: a note, and tags."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Column, Connection, Select, Text, func, select

from tools.store.owned import Rows
from tools.store.schema import owned_table

MAX_NOTE_CHARS = 2000
MAX_TAG_CHARS = 30
MAX_TAGS = 20  # typed at once

# After `/link`, one user has the rows of two, so each is read as possibly several.
operator_notes = owned_table("operator_notes", Column("text", Text, nullable=False))
operator_tags = owned_table("operator_tags", Column("tag", Text, nullable=False))


def tags_in(typed: str) -> list[str]:
    """Separated by spaces or any comma, with or without a #, in either width and case."""
    return list(
        dict.fromkeys(re.findall(r"[^\s,、;#]+", unicodedata.normalize("NFKC", typed).lower()))
    )


def note_of(rows: Rows) -> str:
    return "\n".join(row.text for row in rows.select(operator_notes))


def set_note(rows: Rows, text: str) -> None:
    rows.delete(operator_notes)
    if text:
        rows.insert(operator_notes, text=text)


def add_tags(rows: Rows, tags: Collection[str]) -> None:
    had = {row.tag for row in rows.select(operator_tags)}
    for tag in (each for each in tags if each not in had):
        rows.insert(operator_tags, tag=tag)


def set_tags(rows: Rows, tags: Collection[str]) -> None:
    rows.delete(operator_tags)
    add_tags(rows, tags)


def tags_of(connection: Connection, user_ids: Collection[str]) -> dict[str, list[str]]:
    query = select(*operator_tags.c["user_id", "tag"]).where(operator_tags.c.user_id.in_(user_ids))
    found = defaultdict(list)
    for user_id, tag in connection.execute(query.distinct().order_by(operator_tags.c.tag)):
        found[user_id].append(tag)
    return found


def all_tags(connection: Connection) -> dict[str, int]:
    """With how many users have each."""
    counted = select(operator_tags.c.tag, func.count(operator_tags.c.user_id.distinct()))
    by_tag = counted.group_by(operator_tags.c.tag).order_by(operator_tags.c.tag)
    return dict(connection.execute(by_tag).all())


def tagged(tags: Collection[str]) -> Select[str]:
    """The users who have any of them."""
    return select(operator_tags.c.user_id).where(operator_tags.c.tag.in_(tags))
