"""A WebSocket whose messages are acknowledged once stored, while the next ones are read."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp
from yarl import URL

from gateway.channels.base import RetryLater
from gateway.channels.port import Port
from gateway.channels.rest import CALL_SECONDS, network_fault
from gateway.messages import Incoming
from tools.tasks import running, set_within
from tools.web.proxy import proxy_for

HEARTBEAT_SECONDS = 25  # a dead link is noticed by its missing pong
CLOSE_SECONDS = 1
MAX_WAITING = 1000

Socket = aiohttp.ClientWebSocketResponse

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Arrival:
    message: Incoming | None  # None needs only its acknowledgement
    acknowledge: Callable[[], Awaitable[None]]
    due_in: float | None = None  # seconds after which it is acknowledged, stored or not

    async def take(self, port: Port) -> None:
        if self.message and self.due_in:
            # Stored in this task, since in another the session's next message could overtake it.
            stored = asyncio.Event()
            async with running(self._acknowledge(set_within(stored, self.due_in))) as acknowledged:
                await port.accept_patiently(self.message)
                stored.set()
                await acknowledged
        else:
            await self._acknowledge(port.accept_patiently(self.message) if self.message else None)

    async def _acknowledge(self, after: Awaitable[object] | None) -> None:
        if after:
            await after
        with suppress(ConnectionError):
            await self.acknowledge()


@asynccontextmanager
async def connected(http: aiohttp.ClientSession, url: str) -> AsyncIterator[Socket]:
    """A refused handshake is the `__cause__` of the RetryLater."""
    closing = aiohttp.ClientWSTimeout(ws_close=CLOSE_SECONDS)
    proxy = proxy_for(URL(url).scheme, URL(url).host or "")
    try:
        async with asyncio.timeout(CALL_SECONDS):
            socket = await http.ws_connect(
                url, heartbeat=HEARTBEAT_SECONDS, timeout=closing, proxy=proxy
            )
    except (aiohttp.ClientError, TimeoutError) as error:
        raise RetryLater(network_fault(error)) from error
    async with socket:
        yield socket


class Arrivals:
    """Each is stored as soon as it is put, so that a burst shares its commits."""

    def __init__(self, port: Port) -> None:
        self._port = port
        self._room = asyncio.Semaphore(MAX_WAITING)
        self.storing: set[asyncio.Task[None]] = set()

    async def put(self, arrival: Arrival) -> None:
        await self._room.acquire()
        self.storing.add(task := asyncio.create_task(self._take(arrival)))
        task.add_done_callback(self.storing.discard)

    async def _take(self, arrival: Arrival) -> None:
        try:
            await arrival.take(self._port)
        except Exception:
            log.exception("channel %s could not take a message", self._port.name)
        finally:
            self._room.release()


@asynccontextmanager
async def acknowledging(port: Port) -> AsyncIterator[Arrivals]:
    """Arrivals are stored even if the socket closes. When the gateway stops, they get a moment."""
    arrivals, patience = Arrivals(port), None
    try:
        yield arrivals
    except asyncio.CancelledError:
        patience = CLOSE_SECONDS
        raise
    finally:
        try:
            if arrivals.storing:
                await asyncio.wait(arrivals.storing, timeout=patience)
        finally:
            for task in arrivals.storing:
                task.cancel()
