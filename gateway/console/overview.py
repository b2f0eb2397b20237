"""The Overview page: use, speed and cost by day and by agent, and what needs attention."""

from datetime import date, timedelta
from functools import partial
from typing import Any

from aiohttp import web
from sqlalchemy import Connection, func, select

from gateway.console.charts import Chart, stacked
from gateway.console.figures import Figures, figures, figures_by
from gateway.console.health import health_of_channels, in_trouble
from gateway.console.questions import WAITING
from gateway.console.request import SPANS, Request, Route, Section
from gateway.engine.outbox import outbox
from gateway.people.usage import usage

MEASURES = ("messages", "users", "latency", "failures", "tokens", "cost")
_NOT_ADDITIVE = ("users", "latency")

_STUCK = select(func.count()).where(outbox.c.status.in_(["held", "failed"]))


async def show(request: Request) -> web.Response:
    days = [request.today - timedelta(back) for back in reversed(range(request.days))]
    health = await health_of_channels(request.gateway)
    return await request.page(
        "overview",
        **await request.database.read(partial(_summary, days)),
        days=days,
        spans=SPANS,
        stuck=await request.database.read(lambda connection: connection.scalar(_STUCK)),
        waiting=await request.database.read(lambda connection: connection.scalar(WAITING)),
        down=[name for name, each in health.items() if in_trouble(each)],
        panels=await request.panels("overview"),
    )


def _summary(days: list[date], connection: Connection) -> dict[str, Any]:
    shown = usage.c.day.between(days[0], days[-1])
    by_agent = figures_by(connection, usage.c.agent, shown)
    by_day = figures_by(connection, usage.c.day, shown)
    within = {day: figures_by(connection, usage.c.agent, usage.c.day == day) for day in days}

    def chart(measure: str) -> Chart:
        if measure in _NOT_ADDITIVE:
            return stacked(days, {None: [getattr(by_day.get(d, Figures()), measure) for d in days]})
        return stacked(
            days,
            {
                agent: [getattr(within[day].get(agent, Figures()), measure) for day in days]
                for agent in by_agent
            },
        )

    return {
        "total": figures(connection, shown),
        "by_agent": by_agent,
        "charts": {measure: chart(measure) for measure in MEASURES},
    }


SECTION = Section("overview", [Route("GET", "/overview", show)])
