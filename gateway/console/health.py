"""Each channel's health. Only the node that runs a channel knows it, so nodes write it down."""

import time
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from gateway.app import Gateway
from gateway.channels.health import Health, State
from gateway.console.verdicts import Tone
from gateway.engine.console_tables import health_reports
from tools.store.schema import upsert

REPORT_SECONDS = 5
STALE_SECONDS = 4 * REPORT_SECONDS  # after which a node counts as gone

TONES: dict[State, Tone] = {  # the most telling first
    "up": "good",
    "needs operator": "bad",
    "login needed": "bad",
    "down": "bad",
    "connecting": "warn",
    "standby": "",
}


def in_trouble(health: Health) -> bool:
    is_bad = TONES[health.state] == "bad" or health.refusals is not None
    return is_bad or any(map(in_trouble, health.accounts.values()))


async def report_health(gateway: Gateway) -> None:
    channels = _codec().dump_python({name: c.port.health for name, c in gateway.channels.items()})
    report = {"node": gateway.worker.name, "at": time.time(), "channels": channels}

    def store(connection: Connection) -> None:
        gone = health_reports.c.at < time.time() - STALE_SECONDS
        connection.execute(health_reports.delete().where(gone))
        connection.execute(upsert(connection, health_reports), report)

    await gateway.database.write(store)


async def health_of_channels(gateway: Gateway) -> dict[str, Health]:
    query = select(health_reports.c.channels).where(
        health_reports.c.node != gateway.worker.name,
        health_reports.c.at >= time.time() - STALE_SECONDS,
    )
    stored = await gateway.database.read(lambda connection: connection.scalars(query).all())
    others = [_codec().validate_python(report) for report in stored]
    return {
        name: min(
            [channel.port.health, *(node[name] for node in others if name in node)],
            key=lambda health: (list(TONES).index(health.state), not health.refusals),
        )
        for name, channel in gateway.channels.items()
    }


@cache
def _codec() -> TypeAdapter[dict[str, Health]]:
    return TypeAdapter(dict[str, Health])
