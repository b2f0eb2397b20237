"""Nodes with default settings, their database, and the platforms that they talk to."""

import asyncio
import json
import os
import re
import signal
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import aiohttp
from aiohttp import web
from aiohttp.test_utils import unused_port
from sqlalchemy import NullPool, create_engine, select, text, union_all

from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from tests.fakes.dingtalk import FakeDingTalk
from tests.fakes.feishu import FakeFeishu
from tests.fakes.ilink import FakeILink
from tests.program import start_jobgate
from tests.support import until

LATENCY_SECONDS = 0.05


class Chat(list):
    """Replies, with the moment that each arrived."""

    def append(self, reply):
        reply.at = time.monotonic()
        super().append(reply)


class Distant:
    """A platform whose answer to a call is on its way for a while, and can be lost there."""

    def __init__(self):
        super().__init__()
        self.replies = defaultdict(Chat)
        self._answering = set()

    def middlewares(self):
        @web.middleware
        async def delay(request, handler):
            response = await handler(request)
            self._answering.add(transport := request.transport)
            try:
                await asyncio.sleep(LATENCY_SECONDS)
            finally:
                self._answering.discard(transport)
            return response

        return [delay, *super().middlewares()]

    async def drop_connections(self):
        for transport in filter(None, list(self._answering)):
            transport.abort()
        await super().drop_connections()


class Feishu(Distant, FakeFeishu):
    pass


class DingTalk(Distant, FakeDingTalk):
    pass


class ILink(Distant, FakeILink):
    pass


class Node:
    def __init__(self, folder, config):
        folder.mkdir()
        self._folder, self._config = folder, config
        self.log = folder / "log"

    async def start(self):
        """On a new port, since a client's socket may have been given the last one."""
        port = unused_port()
        self.url = f"http://127.0.0.1:{port}"
        config = self._config | {"server": {"port": port}}
        (self._folder / "channels.yaml").write_text(json.dumps(config))
        with self.log.open("a") as log:
            self.process = await start_jobgate("serve", cwd=self._folder, stdout=log, stderr=log)

    async def readiness(self):
        """The body of a 200 from /readyz."""
        with suppress(aiohttp.ClientError, TimeoutError):
            patience = aiohttp.ClientTimeout(total=5)
            async with aiohttp.request("GET", f"{self.url}/readyz", timeout=patience) as response:
                return response.ok and await response.json()

    async def ready(self):
        """A node that starts while its database is away exits, and a supervisor starts it again."""

        async def answers():
            if self.process.returncode is not None:
                ending = self.log.read_text()[-2000:]
                assert re.search("^Error: (the )?database", ending, re.MULTILINE), ending
                await self.start()
            return await self.readiness()

        await until(answers, timeout=600)

    async def kill(self):
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()

    async def stop(self):
        """The exit code after a SIGTERM."""
        self.process.terminate()
        return await self.process.wait()

    @asynccontextmanager
    async def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                self.process.send_signal(signal.SIGCONT)


class Deployment:
    """With no `postgres` server, it is on SQLite."""

    def __init__(self, folder, model, postgres=None, *, nodes=1, **settings):
        self.folder, self.model, self.postgres = folder, model, postgres
        self.feishu, self.dingtalk, self.ilink = self.platforms = Feishu(), DingTalk(), ILink()
        self._size, self._settings = nodes, settings
        self.url = postgres.url(postgres.create()) if postgres else f"sqlite:///{folder}/jobgate.db"
        self._engine = create_engine(
            self.url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool
        )

    async def __aenter__(self):
        """All nodes start at once, on an empty database."""
        async with AsyncExitStack() as stack:
            for platform in self.platforms:
                await stack.enter_async_context(platform)
            config = {
                "database": self.url,
                "models": {"chat": self.model.settings},
                "agents": ["tests.chaos.plug_in:ledger"],
                "channels": [platform.settings for platform in self.platforms],
            } | self._settings
            self.nodes = [Node(self.folder / f"node{n}", config) for n in range(self._size)]
            for node in self.nodes:
                await node.start()
                stack.push_async_callback(node.kill)
            for node in self.nodes:
                await until(node.readiness, timeout=120)
            await until(
                lambda: len(self.feishu.sockets) == len(self.dingtalk.sockets) == self._size
            )
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def rows(self, query):
        def read():
            with self._engine.connect() as connection:
                return connection.execute(query).all()

        return await asyncio.to_thread(read)

    async def idle(self, timeout=20):
        busy = union_all(
            select(inbox.c.id).where(inbox.c.lane.is_not(None)),
            select(outbox.c.id).filter_by(status="pending"),
        )

        async def done():
            return not await self.rows(busy)

        await until(done, timeout)

    @asynccontextmanager
    async def database_frozen(self):
        """PostgreSQL keeps the nodes' connections open, and answers on none."""
        others = "datname = current_database() AND pid != pg_backend_pid()"
        backends = await self.rows(text(f"SELECT pid FROM pg_stat_activity WHERE {others}"))

        def send(number):
            for (pid,) in backends:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)

        send(signal.SIGSTOP)
        try:
            yield
        finally:
            send(signal.SIGCONT)

    @asynccontextmanager
    async def database_away(self):
        """PostgreSQL crashes and recovers. SQLite, which has no server, is locked by another."""
        if self.postgres:
            await asyncio.to_thread(self.postgres.stop)
            try:
                yield
            finally:
                await asyncio.to_thread(self.postgres.start)
        else:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout=120000")
                await asyncio.to_thread(connection.exec_driver_sql, "BEGIN IMMEDIATE")
                yield
