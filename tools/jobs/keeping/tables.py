"""What is kept beside the jobs. As there, a row with no `user_id` is the site's."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Text

from tools.store.schema import Moment, numbered_table

# A batch lists the jobs that it created, and these.
listings = numbered_table(
    "job_listings",
    Column("user_id", Text, index=True),
    Column("batch", BigInteger, nullable=False, index=True),
    Column("job_id", BigInteger, nullable=False, index=True),
)

# Each source that has listed a public job.
sightings = numbered_table(
    "job_sightings",
    Column("source", Text, nullable=False, index=True),
    Column("job_id", BigInteger, nullable=False, index=True),
    Column("key", Text, nullable=False, index=True),  # under which this source lists it
    Column("likeness", Text, nullable=False, index=True),  # shared with other sources' wordings
    Column("seen_at", Moment, nullable=False),
    Column("gone", Boolean, nullable=False, default=False),
)

# How to restore a job whose status is `discarded`.
discards = numbered_table(
    "job_discards",
    Column("job_id", BigInteger, nullable=False, index=True),
    Column("was_draft", Boolean, nullable=False),
    Column("employer", Text, nullable=False, default=""),  # the bare name, if a block did it
)

column_choices = numbered_table(
    "job_column_choices",
    Column("layout", Text, nullable=False, unique=True),
    Column("roles", JSON, nullable=False),  # by label
)

# What a student says is wrong with a job, or what the job's own text gives away.
complaints = numbered_table(
    "job_complaints",
    Column("user_id", Text, index=True),
    Column("job_id", BigInteger, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("made_at", Moment, nullable=False),
    Column("settled", Boolean, nullable=False, default=False),
)
