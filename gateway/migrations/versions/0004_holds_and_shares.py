"""A turn's cause, a held session, a new user, and timers that can wait or have skipped."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_CAUSE_BY_START_OF_PROBLEM = {
    "the user is blocked": "blocked",
    "the user has no access": "no_access",
    "not on the allowlist": "no_access",
    "not invited": "no_access",
    "over limits.messages_per_minute": "too_fast",
    "too long": "too_large",
    "too many attachments": "too_large",
    "model: over limits.": "quota",
    "model: models.chat is not configured": "no_model",
    "model: ": "model_failed",
    "the model gave no answer": "gave_up",
    "not done in": "gave_up",
}


def upgrade() -> None:
    op.add_column("users", sa.Column("is_new", sa.Boolean()))
    op.add_column("sessions", sa.Column("held_by", sa.Text()))

    op.add_column("inbox", sa.Column("cause", sa.Text()))
    inbox = sa.table("inbox", sa.column("problem", sa.Text()), sa.column("cause"))
    known = _CAUSE_BY_START_OF_PROBLEM.items()
    cause = sa.case(*((inbox.c.problem.startswith(start), word) for start, word in known))
    op.execute(inbox.update().where(inbox.c.problem.is_not(None)).values(cause=cause))

    op.add_column(
        "timers", sa.Column("can_wait", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("timers", sa.Column("skipped_at", sa.Double()))
    op.add_column("timers", sa.Column("skipped_from", sa.Double()))
    op.create_index("ix_timers_can_wait_due_at", "timers", ["can_wait", "due_at"])
    op.execute(
        "UPDATE timers SET can_wait = TRUE"
        " WHERE action IN ('send_digest', 'run_collect_task', 'check_watched_source')"
    )
