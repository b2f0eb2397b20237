"""The room that a running bot's SQLite database takes."""

import sqlite3
from contextlib import closing

_BYTES = """SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name)
WHERE aggregate = TRUE GROUP BY tbl_name"""
_RECORDS = ("inbox", "outbox")


def bytes_on_disk(url: str) -> dict[str, int]:
    """Of all tables with their indexes, and of those that grow until `retention_days` is past."""
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
        tables: dict[str, int] = dict(database.execute(_BYTES))
    return {"disk": sum(tables.values()), "records": sum(tables[name] for name in _RECORDS)}
