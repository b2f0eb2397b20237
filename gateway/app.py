"""The wiring: which parts there are, and the order in which they start and stop."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import aiohttp

from agents.agent import Agent
from agents.controller import Controller
from agents.middleware import StepLog
from agents.models.client import Models
from agents.router import Router
from gateway.channels.base import Channel, ChannelSettings
from gateway.channels.health import keep_connected
from gateway.commands import built_in
from gateway.config import Config
from gateway.engine import backlog, pruning
from gateway.engine.alerts import alert_admins
from gateway.engine.announcements import Announcer
from gateway.engine.delivery import Delivery
from gateway.engine.dispatcher import Dispatcher
from gateway.engine.intake import Intake
from gateway.engine.ports import port_for
from gateway.engine.scheduler import Scheduler
from gateway.engine.worker import Worker
from gateway.languages import speaking
from gateway.packs.loading import load_packs, resolve
from gateway.packs.roster import Roster
from gateway.setup.services import open_services
from gateway.setup.storage import dispatcher_for
from gateway.telemetry.metrics import Metrics
from gateway.telemetry.trace import Tracer
from gateway.turn import Turns
from tools.mcp.servers import McpServers
from tools.pack import Pack
from tools.services import Services
from tools.store.database import Database, StoreUnavailable
from tools.tasks import every, running

MCP_PATIENCE_SECONDS = 8  # how long the first turns wait for the MCP servers to connect


@dataclass(frozen=True)
class Gateway:
    config: Config
    database: Database
    dispatcher: Dispatcher
    channels: dict[str, Channel]
    packs: Sequence[Pack]
    roster: Roster
    services: Services
    metrics: Metrics
    mcp_servers: McpServers
    controller: Controller
    worker: Worker

    @asynccontextmanager
    async def at_work(self) -> AsyncIterator[None]:
        """Parts stop in reverse: turns end before deliveries, and those before the sockets."""
        async with AsyncExitStack() as parts:
            parts.push_async_callback(self._release)
            await parts.enter_async_context(running(self._keep_channels()))
            await parts.enter_async_context(self.mcp_servers.connected(MCP_PATIENCE_SECONDS))
            for chore in self._chores():
                await parts.enter_async_context(running(chore))
            # Also before the turns end, or a node that takes one over at once would count a crash.
            parts.push_async_callback(self._release)
            yield

    def _chores(self) -> Iterator[Coroutine[Any, Any, None]]:
        database, served = self.database, list(self.channels)
        yield self.dispatcher.run(self.worker.step)
        yield Scheduler(database, self.dispatcher, served).run()
        yield every(backlog.INTERVAL_SECONDS, partial(backlog.tell_the_waiting, database, served))
        yield every(
            pruning.INTERVAL_SECONDS, partial(pruning.prune, database, self.config.retention_days)
        )
        for pack in self.packs:
            for name, seconds in pack.chores.items():
                yield every(seconds, partial(self._do_for_a_pack, resolve(name)))

    async def _do_for_a_pack(self, chore: Callable[[Services], Awaitable[str | None]]) -> None:
        if said := await chore(self.services):
            await self.database.write(lambda c: alert_admins(c, self.config, said))

    async def _keep_channels(self) -> None:
        async with asyncio.TaskGroup() as channels:
            for channel in self.channels.values():
                channels.create_task(self._keep_channel(channel))

    async def _keep_channel(self, channel: Channel) -> None:
        duty = f"channel:{channel.port.name}"
        alone, holds = partial(self.dispatcher.alone, duty), partial(self.dispatcher.holds, duty)
        delivery = Delivery(channel, self.channels, self.database, self.config, self.metrics, holds)

        async def connected(sending: Callable[[], Awaitable[None]]) -> None:
            async with running(keep_connected(channel.run, channel.port.health)):
                await sending()

        if channel.capabilities.single_connection:
            await alone(partial(connected, delivery.run))
        else:
            await connected(partial(alone, delivery.run))

    async def _release(self) -> None:
        with suppress(StoreUnavailable):
            await self.worker.release()


@asynccontextmanager
async def open_gateway(
    config: Config, agents: Sequence[Agent], served: Sequence[ChannelSettings]
) -> AsyncIterator[Gateway]:
    with speaking(config.language):
        async with _assembled(config, agents, served) as gateway:
            yield gateway


@asynccontextmanager
async def _assembled(
    config: Config, agents: Sequence[Agent], served: Sequence[ChannelSettings]
) -> AsyncIterator[Gateway]:
    packs = load_packs(config, agents)
    roster, metrics = Roster(agents, built_in()), Metrics()
    roster.check(config.mcp_servers)
    async with open_services(config, packs, metrics) as services, _http_session() as http:
        database, models = services[Database], services[Models]
        dispatcher = await dispatcher_for(database, [settings.name for settings in served])
        intake = Intake(dispatcher, config)
        services.update({Roster: roster, Intake: intake})
        channels = {
            s.name: s.build(port_for(s, config, http, database, intake.receive)) for s in served
        }
        services[Announcer] = Announcer(config, channels)
        mcp = McpServers(config.mcp_servers)
        controller = Controller(models, config.limits, [Tracer(metrics), StepLog()], mcp.overlay)
        turns = Turns(
            config, database, channels, roster, Router(agents, models), controller, services
        )
        worker = Worker(turns.handle, database, dispatcher, channels, config, metrics)
        yield Gateway(
            config,
            database,
            dispatcher,
            channels,
            packs,
            roster,
            services,
            metrics,
            mcp,
            controller,
            worker,
        )


def _http_session() -> aiohttp.ClientSession:
    """Connections are not capped here: each WeChat account holds one, and delivery caps its own."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=60, sock_connect=10),
    )
