"""A catalogue too large to import in good time: its jobs are copied within the database."""

import time

from sqlalchemy import Connection, func, literal, select, text

from tools.jobs.tables import jobs
from tools.store.text_index import STRETCH_BITS

_STRETCHES = ", ".join(f"'__{bits}_' || ({{id}} >> {bits})" for bits in STRETCH_BITS)
_TERMS = {
    "sqlite": "terms",
    "postgresql": f"ts_delete(terms, ARRAY[{_STRETCHES.format(id='rowid')}])"
    f" || array_to_tsvector(ARRAY[{_STRETCHES.format(id='(rowid + :shift)')}])",
}
# Building it once is much faster than adding to it.
_DROP_GIN = ("DROP INDEX ix_jobs_text_terms",)
_BUILD_GIN = (
    "SET LOCAL maintenance_work_mem = '256MB'",
    "CREATE INDEX ix_jobs_text_terms ON jobs_text USING gin (terms)",
    "ANALYZE jobs, jobs_text (rowid)",  # as an import does
)


def copy_jobs(connection: Connection, total: int) -> None:
    """Repeat the jobs in their order, each with a new id, key and date, until there are `total`."""
    dialect = connection.dialect.name
    originals = connection.execute(select(func.count()).select_from(jobs)).scalar_one()
    entries = text(
        f"INSERT INTO jobs_text (rowid, terms) SELECT rowid + :shift, {_TERMS[dialect]}"
        " FROM jobs_text WHERE rowid <= :last ORDER BY rowid"
    )
    for statement in _DROP_GIN * (dialect == "postgresql"):
        connection.exec_driver_sql(statement)
    for shift in range(originals, total, originals):
        last = min(originals, total - shift)
        own = {"key": jobs.c.key + f"-{shift}", "listed_at": literal(time.time())}
        columns = {each.name: own.get(each.name, each) for each in jobs.c if each.name != "id"}
        rows = select(*columns.values()).where(jobs.c.id <= last).order_by(jobs.c.id)
        connection.execute(jobs.insert().from_select(list(columns), rows))
        connection.execute(entries, {"shift": shift, "last": last})
    for statement in _BUILD_GIN * (dialect == "postgresql"):
        connection.exec_driver_sql(statement)
