"""Entries of the text index are labelled with their stretches of ids on SQLite too."""

from sqlalchemy import Connection

from tools.jobs.tables import job_text


def fill(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(
            "UPDATE jobs_text SET terms = terms || ' __11_' || (rowid >> 11)"
            " || ' __14_' || (rowid >> 14) || ' __17_' || (rowid >> 17)"
            " WHERE instr(terms, ' __11_') = 0"
        )
        job_text.tune(connection)
