"""How jobs are stored. A row with no `user_id` is everybody's."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Dialect,
    Index,
    Integer,
    Text,
    TypeDecorator,
    false,
)

from tools.jobs.job import Conditions, Job, Posting, Salary
from tools.store.owned import Record
from tools.store.schema import Moment, numbered_table
from tools.store.text_index import TextIndex


class Tags(TypeDecorator[tuple[Any, ...]]):
    """A few short values as `|北京|上海|`, which either database tests without a join."""

    impl = Text
    cache_ok = True

    def __init__(self, kind: type = str) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: Iterable[object] | None, dialect: Dialect) -> str:
        return f"|{'|'.join(map(str, value))}|" if value else ""

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[Any, ...]:
        return tuple(map(self.kind, value[1:-1].split("|"))) if value else ()


# What a search filters on comes first, and long text last, where SQLite need not read it.
jobs = numbered_table(
    "jobs",
    Column("user_id", Text),
    Column("status", Text, nullable=False),
    Column("deadline", Date, index=True),
    Column("cities", Tags(), nullable=False),
    Column("nationwide", Boolean, nullable=False),
    Column("job_types", Tags(), nullable=False),
    Column("graduation_years", Tags(int), nullable=False),
    Column("degree", Text),
    Column("company_type", Text),
    Column("monthly_min", Integer),
    Column("monthly_max", Integer),
    Column("headcount", Integer),
    Column("asks", Tags(), nullable=False, server_default=""),  # the facts of its requirements
    Column("listed_at", Moment, nullable=False, index=True),
    Column("batch", BigInteger, nullable=False, index=True),
    Column("key", Text, nullable=False, index=True),  # shared by rows that may be the same job
    Column("replaces", BigInteger),  # the public job that this draft would update
    Column("withdrawn", Boolean, nullable=False),
    Column("upcoming", Boolean, nullable=False, server_default=false()),
    Column("inferred_place", Boolean, nullable=False, server_default=false()),
    Column("corrected", Tags(), nullable=False, server_default=""),
    Column("identity", Text, nullable=False, server_default=""),
    Column("company", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("code", Text),
    Column("industry", Text, nullable=False),
    Column("experience", Text, nullable=False),
    Column("location", Text, nullable=False),
    Column("salary", JSON(none_as_null=True)),
    Column("salary_text", Text, nullable=False),
    Column("deadline_text", Text, nullable=False),
    Column("referral_code", Text),
    Column("url", Text),
    Column("links", JSON, nullable=False),
    Column("source", Text, nullable=False),
    Column("conditions", Text, nullable=False, server_default="{}"),  # JSON
    Column("description", Text, nullable=False),
    Column("original", Text, nullable=False),
)
Index(
    "ix_jobs_private",
    jobs.c.user_id,
    sqlite_where=jobs.c.user_id.is_not(None),
    postgresql_where=jobs.c.user_id.is_not(None),
)
job_text = TextIndex(jobs)

batches = numbered_table(
    "job_batches",
    Column("user_id", Text, index=True),
    Column("state", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("findings", JSON(none_as_null=True)),  # how its columns were read, and the warnings
)

# A job as it was before a batch changed it, so that the batch can be undone.
revisions = numbered_table(
    "job_revisions",
    Column("user_id", Text, index=True),
    Column("batch", BigInteger, nullable=False, index=True),
    Column("job_id", BigInteger, nullable=False, index=True),
    Column("posting", JSON, nullable=False),
)

blocks = numbered_table(
    "blocked_employers",
    Column("employer", Text, nullable=False, unique=True),  # the bare name
    Column("name", Text, nullable=False),
)

_STATED = [field.name for field in fields(Posting)]
_KEPT = [*_STATED, "id", "status", "source", "batch", "listed_at", "corrected"]
_COLUMNS = jobs.c.keys()
_CONDITIONS = TypeAdapter(Conditions)


def stored_conditions(stored: str) -> Conditions:
    return _CONDITIONS.validate_json(stored)


def job_of(row: Record) -> Job:
    """The job in a row that begins with all the columns of `jobs`."""
    stored = dict(zip(_COLUMNS, row, strict=False))
    values = {name: stored[name] for name in _KEPT}
    values.update(salary=row.salary and Salary(**row.salary), links=tuple(row.links))
    conditions = stored_conditions(stored["conditions"])
    return Job(**values, private=row.user_id is not None, conditions=conditions)


def columns_of(posting: Posting) -> dict[str, Any]:
    values = {name: getattr(posting, name) for name in _STATED}
    salary = posting.salary
    low, high = salary.monthly() if salary else (None, None)
    return values | {"salary": salary and vars(salary), "monthly_min": low, "monthly_max": high}


def columns_for(conditions: Conditions) -> dict[str, Any]:
    return {
        "conditions": _CONDITIONS.dump_json(conditions, exclude_defaults=True).decode(),
        "headcount": conditions.headcount,
        "asks": tuple(dict.fromkeys(each.fact for each in conditions.requirements)),
    }
