"""The HTTP server: health, metrics, the console, the channels' callbacks and links to files."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import Connection, func, select

from gateway.app import Gateway
from gateway.config import ConfigError
from gateway.console import health
from gateway.console.site import console_routes
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.http.files import file_route
from gateway.http.mcp_endpoint import mcp_route
from gateway.packs.loading import resolve
from gateway.setup.storage import probe, sqlite_path
from gateway.telemetry.logs import describe
from tools.store.database import StoreUnavailable
from tools.tasks import every, running

MAX_BODY_BYTES = 1 << 20
PROBE_SECONDS = 3


def build_app(gateway: Gateway) -> web.Application:
    async def alive(_: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def ready(_: web.Request) -> web.Response:
        """A channel that is down does not make the others unready, so it is only reported."""
        channels = {name: channel.port.health.state for name, channel in gateway.channels.items()}
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                await probe(gateway.database)
        except (StoreUnavailable, TimeoutError):
            return web.json_response({"status": "database unavailable"}, status=503)
        return web.json_response({"status": "ok", "channels": channels})

    async def metrics(_: web.Request) -> web.Response:
        for name, channel in gateway.channels.items():
            gateway.metrics.channel_up.labels(name).set(channel.port.health.state == "up")
        with suppress(StoreUnavailable):
            for state, count in (await gateway.database.read(_backlog)).items():
                gateway.metrics.backlog.labels(state).set(count)
        body = generate_latest(gateway.metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def reporting(_: web.Application) -> AsyncIterator[None]:
        async with running(every(health.REPORT_SECONDS, partial(health.report_health, gateway))):
            yield

    app = web.Application(client_max_size=MAX_BODY_BYTES)
    if sqlite_path(gateway.config) is None:  # there may be other nodes, with consoles of their own
        app.cleanup_ctx.append(reporting)
    app.add_routes(
        [web.get("/healthz", alive), web.get("/readyz", ready), web.get("/metrics", metrics)]
    )
    app.add_routes([file_route(gateway.database), mcp_route(gateway)])
    app.add_routes(console_routes(gateway))
    for channel in gateway.channels.values():
        app.add_routes(channel.routes())
    brought = (resolve(name) for pack in gateway.packs for name in pack.routes)
    app.add_routes(route for routes in brought for route in routes(gateway.services))
    return app


@asynccontextmanager
async def listening(gateway: Gateway) -> AsyncIterator[int]:
    """Yields the port."""
    server = gateway.config.server
    runner = web.AppRunner(build_app(gateway), access_log=None, shutdown_timeout=0.25)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, server.host, server.port, backlog=1024).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else describe(error)
            where = f"{server.host}:{server.port}"
            raise ConfigError(
                f"server: cannot listen on {where}: {cause}; set server.port"
            ) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


def _backlog(connection: Connection) -> dict[str, int]:
    count = select(func.count())
    queries = {
        "unanswered": count.where(inbox.c.lane.is_not(None)),
        **{s: count.where(outbox.c.status == s) for s in ("pending", "held", "failed")},
    }
    return {state: connection.scalar(query) or 0 for state, query in queries.items()}
