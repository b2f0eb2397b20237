"""A whole gateway in the test's own process, and the people who talk to it."""

import itertools
import json
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass

from sqlalchemy import select

from gateway.app import open_gateway
from gateway.config import Config
from gateway.engine.inbox import inbox
from gateway.engine.intake import message_key
from gateway.engine.outbox import outbox
from gateway.engine.scheduler import Scheduler
from gateway.http.server import listening
from gateway.messages import Address, Incoming, Media
from gateway.migrations import tables_of
from gateway.packs.roster import load_agents
from gateway.people.identity import open_session, update_session
from tests.fakes.channel import fake_channel
from tests.support import until
from tools.store.timers import timers

_serial = itertools.count(1)


class Bot:
    """`agents` are Agent objects; `channels` are entries of the configuration, or fake channels.

    With `models={}` it has no model.
    """

    def __init__(self, database_url, model, *, agents=None, channels=None, **settings):
        self.model = model
        self.agents = agents or load_agents(["agents.jobs"])
        defaults = {
            "server": {"port": 0},
            "database": database_url,
            "models": {"chat": model.settings, "router": model.settings | {"model": "router"}},
            "channels": [fake_channel()] if channels is None else channels,
        }
        limits = {"messages_per_minute": 0, "merge_seconds": 0} | settings.get("limits", {})
        self.config = Config.model_validate(defaults | settings | {"limits": limits})
        self._running = AsyncExitStack()

    async def start(self):
        """After a stop, it comes back on the same port."""
        enter = self._running.enter_async_context
        self.gateway = await enter(open_gateway(self.config, self.agents, self.config.channels))
        port = await enter(listening(self.gateway))
        await enter(self.gateway.at_work())
        self.database, self.url = self.gateway.database, f"http://127.0.0.1:{port}"
        self.tables = set(tables_of(self.gateway.packs))
        server = self.config.server.model_copy(update={"port": port})
        self.config = self.config.model_copy(update={"server": server})
        return self

    async def stop(self):
        await self._running.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    def user(self, name, channel="test", group=""):
        return Person(self, Address(channel, name, group))

    def wire(self, channel="test"):
        return next(each.wire for each in self.config.channels if each.name == channel)

    async def rows(self, table, *where):
        if table not in self.tables:  # of a pack that this bot lacks
            return []
        query = select(table).where(*where).order_by(*table.primary_key)
        return await self.database.read(lambda connection: connection.execute(query).all())

    async def idle(self):
        """Wait until due timers have fired, and all that can be done and sent has been."""
        scheduler = Scheduler(self.database, self.gateway.dispatcher, list(self.gateway.channels))

        def busy(connection):
            queries = (
                select(timers.c.id).where(timers.c.due_at <= time.time()),
                select(inbox.c.id).where(inbox.c.lane.is_not(None)),
                select(outbox.c.id).filter_by(status="pending"),
            )
            return any(connection.execute(query).first() for query in queries)

        async def settled():
            await scheduler.fire_due()
            return not await self.database.read(busy)

        await until(settled, timeout=60)


@dataclass
class Person:
    bot: Bot
    address: Address

    @property
    def received(self):
        """Every Outgoing that reached this chat."""
        sent = self.bot.wire(self.address.channel).sent
        return [each for each in sent if each.to.session_id == self.address.session_id]

    @property
    def texts(self):
        return [each.text for each in self.received if not each.file]

    async def session(self):
        """The session's row, with `user_id`."""
        return await self.bot.database.write(lambda c: open_session(c, self.address))

    async def send(self, text="", *, files=None, kind="file", message_id=None, **fields):
        """Only hand the message over. `files` maps names to contents."""
        uploads, media = self.bot.wire(self.address.channel).uploads, []
        for name, content in (files or {}).items():
            media.append(Media(kind, name, {"upload": len(uploads)}))
            uploads.append(content)
        message_id = message_id or f"m{next(_serial)}"
        message = Incoming(message_id, self.address, text, tuple(media), **fields)
        await self.bot.gateway.channels[self.address.channel].port.accept(message)
        return message_id

    async def say(self, text="", *, to=None, **options):
        """Send, and wait for the answer. `to` names the agent, in place of the router."""
        if to:
            await self._pin(to)
        turn = await self.turn(await self.send(text, **options))
        if to:
            await self._pin(None)
        return turn

    async def turn(self, message_id, timeout=30):
        key = message_key(self.address.channel, message_id)
        finished = inbox.c.key == key, inbox.c.lane.is_(None)
        (row,) = await until(lambda: self.bot.rows(inbox, *finished), timeout)

        async def delivered():
            replies = await self.bot.rows(outbox, outbox.c.turn_id == row.id)
            return all(reply.status != "pending" for reply in replies) and Turn(self, row, replies)

        return await until(delivered)

    async def _pin(self, agent):
        session = await self.session()
        await self.bot.database.write(lambda c: update_session(c, session.id, pinned_agent=agent))


@dataclass
class Turn:
    person: Person
    row: object  # of the inbox: `agent`, `outcome`, `problem`, `trace`
    replies: list  # rows of the outbox

    @property
    def received(self):
        keys = tuple(reply.key for reply in self.replies)
        return [each for each in self.person.received if each.key.startswith(keys)]

    @property
    def text(self):
        return "".join(each.text for each in self.received)

    @property
    def files(self):
        return {each.file.name: each.file.content for each in self.received if each.file}

    def results_of(self, tool):
        """What the model was given for each of this turn's calls to the tool."""
        count = sum(step["kind"] == "tool" and step["name"] == tool for step in self.row.trace)
        results = {}
        for request in self.requests:
            calls = [call for m in request["messages"] for call in m.get("tool_calls", [])]
            ids = {call["id"] for call in calls if call["function"]["name"] == tool}
            answers = (m for m in request["messages"] if m.get("tool_call_id") in ids)
            results |= {m["tool_call_id"]: json.loads(m["content"]) for m in answers}
        assert count, f"the turn did not call {tool}"
        return list(results.values())[-count:]

    def result_of(self, tool):
        result = self.results_of(tool)[-1]
        assert result["success"], result["error"]
        return result["data"]

    def error_of(self, tool):
        result = self.results_of(tool)[-1]
        assert not result["success"], result["data"]
        return result["error"]

    def __post_init__(self):
        self.requests = list(self.person.bot.model.requests)  # all, up to the end of this turn
