"""The digests that a user was sent. They are kept, so that no job is sent twice or lost."""

from collections.abc import Collection

from pydantic import TypeAdapter
from sqlalchemy import bindparam, select

from tools.jobs.subscriptions.news import Part
from tools.jobs.subscriptions.store import digests, subscriptions
from tools.store.owned import Rows

KEPT_DIGESTS = 60

_PARTS = TypeAdapter(list[Part])
# Building a statement costs more than running it.
_COVER = subscriptions.update().where(
    subscriptions.c.user_id == bindparam("user"), subscriptions.c.id == bindparam("subscription")
)
_ADD = digests.insert()
_OLDEST_KEPT = (
    select(digests.c.id)
    .where(digests.c.user_id == bindparam("user"))
    .order_by(digests.c.id.desc())
    .offset(KEPT_DIGESTS - 1)
    .limit(1)
    .correlate(None)
)
_DROP_OLD = digests.delete().where(
    digests.c.user_id == bindparam("user"), digests.c.id < _OLDEST_KEPT.scalar_subquery()
)


def sent_to(rows: Rows, message_id: str) -> tuple[set[int], list[Part] | None]:
    """The jobs of her digests, and the digest of this firing if it has been recorded."""
    made = {row.message_id: row.parts for row in rows.select(digests)}
    job_ids = {job_id for parts in made.values() for part in parts for job_id in part["job_ids"]}
    return job_ids, _PARTS.validate_python(made[message_id]) if message_id in made else None


def record(
    rows: Rows, message_id: str, parts: list[Part], covered: Collection[int], until: float
) -> None:
    """The digest is stored as its jobs stop being news to the `covered` subscriptions."""
    execute, hers = rows.connection.execute, {"user": rows.user_id}
    execute(_COVER, [hers | {"subscription": each, "covered_until": until} for each in covered])
    if parts:
        stored = _PARTS.dump_python(parts, mode="json")
        execute(_ADD, {"user_id": rows.user_id, "message_id": message_id, "parts": stored})
        execute(_DROP_OLD, hers)
