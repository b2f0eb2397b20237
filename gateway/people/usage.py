"""What each user and the site have spent, by day, and the daily quotas."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Date,
    Double,
    Index,
    Table,
    Text,
    bindparam,
    func,
    select,
)

from agents.models.wire import Usage
from gateway.config import Config
from gateway.people.rows import SessionRow
from tools.store.schema import metadata, upsert

_COUNTS = ("messages", "answered", "failures", "prompt_tokens", "cached_tokens", "output_tokens")
_SUMMED = (*_COUNTS, "cost", "seconds")

usage = Table(
    "usage",
    metadata,
    Column("day", Date, primary_key=True),  # in the site's time zone
    Column("session_id", Text, primary_key=True),
    Column("agent", Text, primary_key=True),  # empty for the gateway's own commands
    Column("user_id", Text, nullable=False),
    *(Column(name, BigInteger, nullable=False) for name in _COUNTS),  # `answered`: with a model
    Column("cost", Double, nullable=False),
    Column("seconds", Double, nullable=False),  # from receipt to answer, over all `messages`
    Index(None, "user_id", "day"),
)
# The sum of `usage.cost`, so that checking the cap costs the same however many users there are.
site_cost = Table(
    "site_cost",
    metadata,
    Column("day", Date, primary_key=True),
    Column("cost", Double, nullable=False),
)

_OF_USER = select(
    func.coalesce(func.sum(usage.c.answered), 0),
    func.coalesce(func.sum(usage.c.prompt_tokens + usage.c.output_tokens), 0),
).where(usage.c.user_id == bindparam("user"), usage.c.day == bindparam("today"))
_OF_SITE = select(site_cost.c.cost).where(site_cost.c.day == bindparam("today"))


def record_usage(
    connection: Connection,
    config: Config,
    session: SessionRow,
    agent: str,
    spent: Usage,
    *,
    waits: Sequence[float] = (),
    failed: bool = False,
) -> None:
    """`waits` has the seconds that each message waited for its answer. Background work has none."""
    day = datetime.now(config.timezone).date()
    row = {
        "day": day,
        "session_id": session.id,
        "agent": agent,
        "user_id": session.user_id,
        "messages": len(waits),
        "answered": int(bool(waits) and spent.total > 0),
        "failures": int(failed),
        "prompt_tokens": spent.prompt,
        "cached_tokens": spent.cached,
        "output_tokens": spent.completion,
        "cost": spent.cost,
        "seconds": sum(waits),
    }
    connection.execute(upsert(connection, usage, adding=_SUMMED), row)
    if spent.cost:
        total = {"day": day, "cost": spent.cost}
        connection.execute(upsert(connection, site_cost, adding=("cost",)), total)


def quota_reached(connection: Connection, config: Config, user_id: str) -> str | None:
    """The name of a daily limit that keeps this user from the models."""
    limits, key = config.limits, {"user": user_id, "today": datetime.now(config.timezone).date()}
    if limits.cost_per_day and (connection.scalar(_OF_SITE, key) or 0) >= limits.cost_per_day:
        return "limits.cost_per_day"
    if limits.messages_per_day or limits.tokens_per_day:
        messages, tokens = connection.execute(_OF_USER, key).one()
        if 0 < limits.messages_per_day <= messages:
            return "limits.messages_per_day"
        if 0 < limits.tokens_per_day <= tokens:
            return "limits.tokens_per_day"
    return None
