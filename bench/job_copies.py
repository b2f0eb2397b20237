"""A catalogue too large to import in good time: its jobs are copied within the database."""

import time
from functools import partial

from sqlalchemy import Connection, literal, select, text

from tools.jobs.tables import jobs
from tools.store.database import Database
from tools.store.text_index import STRETCH_BITS

# The entry of the row `shift` ids further on. Only the labels of its stretches differ.
_OLD, _NEW = (
    [f"'__{bits}_' || ({row_id} >> {bits})" for bits in STRETCH_BITS]
    for row_id in ("rowid", "(rowid + :shift)")
)
_SPACED = " || ' ' || "
_TERMS = {
    "sqlite": f"replace(terms, {_SPACED.join(_OLD)}, {_SPACED.join(_NEW)})",
    "postgresql": f"ts_delete(terms, ARRAY[{', '.join(_OLD)}])"
    f" || array_to_tsvector(ARRAY[{', '.join(_NEW)}])",
}
# Building it once is much faster than adding to it.
_DROP_GIN = ("DROP INDEX ix_jobs_text_terms",)
_BUILD_GIN = (
    "SET LOCAL maintenance_work_mem = '256MB'",
    "CREATE INDEX ix_jobs_text_terms ON jobs_text USING gin (terms)",
    "ANALYZE jobs, jobs_text (rowid)",  # as an import does
    "CHECKPOINT",  # or the gigabytes just copied would be written while searches are timed
)


async def copy_jobs(database: Database, originals: int, total: int) -> None:
    """Repeat the jobs in their order, each with a new id, key and date, until there are `total`."""
    await database.write(partial(_on_postgres, statements=_DROP_GIN))
    for shift in range(originals, total, originals):
        await database.write(partial(_copy, shift=shift, last=min(originals, total - shift)))
    await database.write(partial(_on_postgres, statements=_BUILD_GIN))


def _copy(connection: Connection, shift: int, last: int) -> None:
    own = {"key": jobs.c.key + f"-{shift}", "listed_at": literal(time.time())}
    columns = {each.name: own.get(each.name, each) for each in jobs.c if each.name != "id"}
    rows = select(*columns.values()).where(jobs.c.id <= last).order_by(jobs.c.id)
    connection.execute(jobs.insert().from_select(list(columns), rows))
    entries = text(
        "INSERT INTO jobs_text (rowid, terms)"
        f" SELECT rowid + :shift, {_TERMS[connection.dialect.name]}"
        " FROM jobs_text WHERE rowid <= :last ORDER BY rowid"
    )
    connection.execute(entries, {"shift": shift, "last": last})


def _on_postgres(connection: Connection, statements: tuple[str, ...]) -> None:
    if connection.dialect.name == "postgresql":
        for statement in statements:
            connection.exec_driver_sql(statement)
