"""A whole gateway in the test's own process."""

import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from sqlalchemy import Connection, Table, select

from agents.agent import Agent
from gateway.app import open_gateway
from gateway.config import Config, Origin
from gateway.console.chat_channel import WebSettings
from gateway.engine.inbox import inbox
from gateway.engine.outbox import outbox
from gateway.engine.scheduler import Scheduler
from gateway.http.server import listening
from gateway.messages import Address
from gateway.migrations import tables_of
from gateway.packs.loading import load_agents
from gateway.testing.channel import Wire, fake_channel
from gateway.testing.model import ScriptedModel
from gateway.testing.person import Person
from gateway.testing.waiting import until
from tools.store.owned import Condition, Record
from tools.store.timers import timers


class Bot:
    """Use it with `async with`. Its database is temporary, and its one channel is named "test".

    agents: Agent objects, or what `agents` in the configuration takes.
    now: where its clock starts.
    welcome: whether a first answer is followed by an agent's `welcome`.
    web_chat: whether the console's chat page works too.
    settings: any other keys of the configuration. With `models={}` it has no model.
    """

    def __init__(
        self,
        agents: Sequence[Any] = (),
        *,
        model: ScriptedModel | None = None,
        now: datetime | None = None,
        welcome: bool = False,
        web_chat: bool = False,
        **settings: Any,
    ) -> None:
        self.model, self._has_own_model = model or ScriptedModel(), model is None
        self.agents = [agent for agent in agents if isinstance(agent, Agent)]
        named = [agent for agent in agents if not isinstance(agent, Agent)]
        self._settings: dict[str, Any] = settings | ({"agents": named} if named else {})
        self._now, self._welcome = now, welcome
        self._web = [WebSettings()] if web_chat else []
        self._lasting, self._running = AsyncExitStack(), AsyncExitStack()

    async def __aenter__(self) -> Self:
        try:
            if self._now:
                self._set_clock(self._now.timestamp())
            if self._has_own_model:
                await self._lasting.enter_async_context(self.model)
            self._configure(Path(self._lasting.enter_context(TemporaryDirectory())))
            return await self.start()
        except BaseException:
            await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        await self.stop()
        await self._lasting.aclose()

    async def start(self) -> Self:
        """After a stop, it comes back on the same port."""
        enter = self._running.enter_async_context
        served = [*self.config.channels, *self._web]
        self.gateway = await enter(open_gateway(self.config, self.agents, served))
        port = await enter(listening(self.gateway))
        await enter(self.gateway.at_work())
        self.database, self.url = self.gateway.database, f"http://127.0.0.1:{port}"
        self.tables = tables_of(self.gateway.packs)
        server = self.config.server.model_copy(update={"port": port})
        self.config: Config = self.config.model_copy(update={"server": server})
        return self

    async def stop(self) -> None:
        await self._running.aclose()

    async def restart(self) -> None:
        await self.stop()
        await self.start()

    def user(self, name: str, channel: str = "test", group: str = "") -> Person:
        return Person(self, Address(channel, name, group))

    async def advance(self, **duration: float) -> None:
        """Move the clock on, by `days=`, `hours=` and so on, and let what is then due happen."""
        await self.idle()
        self._set_clock(time.time() + timedelta(**duration).total_seconds())
        await self.idle()

    async def idle(self) -> None:
        """Wait until due timers have fired, and all that can be done and sent has been."""
        scheduler = Scheduler(self.database, self.gateway.dispatcher, list(self.gateway.channels))

        async def settled() -> bool:
            await scheduler.fire_due()
            return not await self.database.read(has_work)

        await until(settled, timeout=60)

    async def rows(self, table: Table, *where: Condition) -> Sequence[Record]:
        """Every user's. A table of a pack that this bot lacks has none."""
        query = select(table).where(*where).order_by(*table.primary_key)
        if table not in self.tables:
            return []
        return await self.database.read(lambda connection: connection.execute(query).all())

    def wire(self, channel: str = "test") -> Wire:
        wire: Wire = next(vars(s)["wire"] for s in self.config.channels if s.name == channel)
        return wire

    def _configure(self, folder: Path) -> None:
        chat = self.model.settings
        defaults = {
            "server": {"port": 0},
            "database": f"sqlite:///{folder}/jobgate.db",
            "models": {"chat": chat, "router": chat | {"model": "router"}},
            "channels": [fake_channel()],
        }
        limits = {"messages_per_minute": 0, "merge_seconds": 0} | self._settings.get("limits", {})
        self.config = Config.written_in(Origin(), defaults | self._settings | {"limits": limits})
        if "agents" in self._settings or not self.agents:
            self.agents = [*load_agents(self.config.agents), *self.agents]
        if not self._welcome:
            self.agents = [replace(a, welcome=None) if a.welcome else a for a in self.agents]

    def _set_clock(self, moment: float) -> None:
        import time_machine  # of the `testing` extra, which nothing else here needs

        self._lasting.enter_context(time_machine.travel(moment))


def has_work(connection: Connection, **whose: str) -> bool:
    """Whether a timer is due, a message unanswered or a reply unsent. `user_id=` narrows it."""
    queries = (
        select(timers.c.id).where(timers.c.due_at <= time.time()),
        select(inbox.c.id).where(inbox.c.lane.is_not(None)),
        select(outbox.c.id).filter_by(status="pending"),
    )
    return any(connection.execute(query.filter_by(**whose)).first() for query in queries)
