"""Whether a user gets the morning brief, and which jobs it has covered."""

from sqlalchemy import BigInteger, Column, Text

from tools.store.owned import Rows
from tools.store.schema import Moment, owned_table
from tools.store.timers import cancel, timers
from tools.undo_log import UndoableRows
from tools.undo_log.log import identified_by
from tools.when import When

# One row for a user, or more after linking two.
briefs = owned_table(
    "briefs",
    Column("timer_id", BigInteger, nullable=False),
    Column("covered_until", Moment, nullable=False),  # jobs listed by then have been considered
    Column("message_id", Text),  # of the latest brief
    Column("covered_before", Moment, nullable=False),  # `covered_until` before that brief
    info=identified_by(),
)


def schedule_of(rows: UndoableRows) -> When | None:
    timer = rows.first(timers, timers.c.id.in_(_timer_ids(rows)))
    return When(rows.local(timer.due_at), repeat=timer.repeat) if timer else None


def stop_brief(rows: Rows) -> bool:
    """Stop the morning brief. False if it was not on."""
    cancel(rows, *_timer_ids(rows))
    return bool(rows.delete(briefs))


def _timer_ids(rows: Rows) -> list[int]:
    return [row.timer_id for row in rows.select(briefs)]
