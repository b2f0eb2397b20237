"""Whether a platform keeps refusing a channel's messages, though its connection is up."""

import time
from collections import Counter

from sqlalchemy import Connection, select

from gateway.channels.health import Refusals
from gateway.engine.outbox import NOTICE, outbox

LATEST = 20  # messages, of the last day
REPEATED = 3


def repeated(connection: Connection, channel: str) -> Refusals | None:
    """Judged by the latest messages alone, so it clears once they get through again."""
    recent = select(*outbox.c["status", "cause", "reason"]).where(
        outbox.c.channel == channel,
        outbox.c.created_at > time.time() - 86400,
        ~outbox.c.key.startswith(NOTICE),
    )
    # Failures are few and indexed, which spares a sound channel the walk through its day.
    if len(connection.execute(recent.filter_by(status="failed").limit(REPEATED)).all()) < REPEATED:
        return None
    tried = recent.where(outbox.c.status.concat("").in_(["sent", "failed"]))  # by time, not status
    latest = connection.execute(tried.order_by(outbox.c.created_at.desc()).limit(LATEST)).all()
    refused = [row for row in latest if row.status == "failed"]
    if len(refused) < REPEATED:
        return None
    ((cause, reason), _) = Counter((row.cause, row.reason) for row in refused).most_common(1)[0]
    return Refusals(len(refused), len(latest), cause or "refused", reason)
