"""How the tracker's records are stored. `job_id` is no foreign key, as a job may be deleted."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, Text

from tools.store.schema import Moment, owned_table
from tools.undo_log.log import identified_by

applications = owned_table(
    "applications",
    Column("job_id", BigInteger),
    Column("company", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("closes_on", Text),  # an ISO date, used if the catalogue gives no deadline
    info=identified_by("company", "title"),
)

# An application's stage is that of its last step.
steps = owned_table(
    "application_steps",
    Column("application_id", BigInteger, nullable=False),
    Column("stage", Text, nullable=False),
    Column("round", Integer),
    Column("note", Text, nullable=False),
    Column("taken_at", Moment, nullable=False),
)

events = owned_table(
    "events",
    Column("application_id", BigInteger),
    Column("name", Text, nullable=False),
    Column("starts_at", Moment, nullable=False),
    Column("ends_at", Moment),
    Column("all_day", Boolean, nullable=False),
    Column("deadline", Boolean, nullable=False),
    Column("link", Text, nullable=False),
    Column("place", Text, nullable=False),
    Column("leads", JSON, nullable=False),  # how many minutes ahead each reminder comes
)

interview_notes = owned_table(
    "interview_notes",
    Column("application_id", BigInteger, nullable=False),
    Column("heading", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("written_at", Moment, nullable=False),
)

# In yuan, before tax. The date to answer by is an event.
offers = owned_table(
    "offers",
    Column("application_id", BigInteger, nullable=False),
    Column("monthly", Integer),
    Column("months", Double),
    Column("yearly", Integer),
    Column("bonus", Integer),
    Column("allowance", Integer),
    Column("signing_bonus", Integer),
    Column("city", Text, nullable=False),
    Column("hukou", Boolean),
    Column("perks", Text, nullable=False),
)

OF_AN_APPLICATION = (steps, events, interview_notes, offers)
