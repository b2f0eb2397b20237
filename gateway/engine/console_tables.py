"""What is stored only for the console's sake."""

from sqlalchemy import JSON, Column, Index, Table, Text, text

from gateway.engine.inbox import inbox
from tools.store.schema import Moment, metadata, numbered_table

failed_logins = numbered_table(
    "failed_logins",
    Column("source", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Index(None, "source", "at"),
)
health_reports = Table(
    "health_reports",
    metadata,
    Column("node", Text, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("channels", JSON, nullable=False),
)

# Nearly every turn is answered, so this index costs an ordinary turn nothing.
UNANSWERED = text("outcome <> 'answered'")
Index(None, inbox.c.outcome, inbox.c.id, sqlite_where=UNANSWERED, postgresql_where=UNANSWERED)
