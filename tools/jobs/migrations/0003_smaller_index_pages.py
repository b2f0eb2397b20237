"""The text index is written anew in smaller pages, which a search skips through faster."""

from sqlalchemy import Connection

from tools.jobs.tables import job_text


def fill(connection: Connection) -> None:
    job_text.tune(connection)
