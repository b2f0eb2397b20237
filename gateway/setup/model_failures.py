"""Reporting a model's failure: in the turn's trace, and to the admins if only they can fix it."""

import time
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection, select

from agents.models.client import FailedRequest
from gateway.channels.port import channel_state
from gateway.config import Config
from gateway.engine.alerts import alert_admins
from gateway.setup import texts
from gateway.telemetry.logs import describe
from gateway.telemetry.trace import current_trace
from tools.store.database import Database, StoreUnavailable, serialise
from tools.store.schema import upsert

ALERT_SECONDS = 6 * 3600  # before the same alert is sent again


async def report(config: Config, database: Database, failed: FailedRequest) -> None:
    """The trace gets only the attempts that another followed. It has the last one already."""
    if not failed.is_last and (trace := current_trace.get()):
        detail = describe(failed.error)
        trace.add("model", failed.role, failed.began, False, detail, model=failed.model)
    if alert := texts.MODEL_ALERTS.get(failed.error.kind):
        with suppress(StoreUnavailable):
            await database.write(partial(_alert_once, config, alert.format(model=failed.model)))


def _alert_once(config: Config, alert: str, connection: Connection) -> None:
    serialise(connection, alert)
    key = {"channel": "", "name": alert}
    last = connection.scalar(select(channel_state.c.value).filter_by(**key)) or 0
    if abs(time.time() - last) > ALERT_SECONDS and alert_admins(connection, config, alert):
        connection.execute(upsert(connection, channel_state), key | {"value": time.time()})
