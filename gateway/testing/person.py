"""Someone who talks to a test's bot, and what came of each message."""

import itertools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from sqlalchemy import Table

from gateway.app import Gateway
from gateway.engine.inbox import inbox
from gateway.engine.intake import message_key
from gateway.engine.outbox import outbox
from gateway.messages import Address, Incoming, Media, Outgoing
from gateway.people.identity import open_session, update_session
from gateway.people.rows import SessionRow
from gateway.people.transcript import transcript
from gateway.testing.channel import Wire
from gateway.testing.model import Request, ScriptedModel
from gateway.testing.waiting import until
from tools.conversation import MediaKind
from tools.reply import Choice
from tools.store.database import Database
from tools.store.owned import Condition, Record
from tools.text import Json

_serial = itertools.count(1)


class Host(Protocol):
    """What a person needs of their `Bot`."""

    gateway: Gateway
    database: Database
    model: ScriptedModel
    tables: list[Table]

    def wire(self, channel: str) -> Wire: ...

    async def rows(self, table: Table, *where: Condition) -> Sequence[Record]: ...


@dataclass
class Person:
    bot: Host
    address: Address

    @property
    def received(self) -> list[Outgoing]:
        """All that reached this chat, pushes too."""
        sent = self.bot.wire(self.address.channel).sent
        return [each for each in sent if each.to.session_id == self.address.session_id]

    @property
    def texts(self) -> list[str]:
        return [each.text for each in self.received if not each.file]

    async def say(self, text: str = "", *, to: str | None = None, **options: Any) -> "Turn":
        """Send, and wait for the answer. `to` names the agent, in place of the router."""
        if to:
            await self._pin(to)
        turn = await self.turn(await self.send(text, **options))
        if to:
            await self._pin(None)
        return turn

    async def tap(self, label: str) -> "Turn":
        """The latest button with this label."""
        offered = {c.label: c.sends for each in self.received for c in each.choices}
        assert label in offered, f"no button is labelled {label}, only {list(offered)}"
        return await self.say(offered[label], tapped=True)

    async def send(
        self,
        text: str = "",
        *,
        files: Mapping[str, bytes | Exception] | None = None,
        kind: MediaKind = "file",
        message_id: str | None = None,
        **fields: Any,
    ) -> str:
        """Only hand the message over, and return its id. `files` maps names to contents."""
        uploads, media = self.bot.wire(self.address.channel).uploads, []
        for name, content in (files or {}).items():
            media.append(Media(kind, name, {"upload": len(uploads)}))
            uploads.append(content)
        message_id = message_id or f"m{next(_serial)}"
        message = Incoming(message_id, self.address, text, tuple(media), **fields)
        await self.bot.gateway.channels[self.address.channel].port.accept(message)
        return message_id

    async def turn(self, message_id: str, timeout: float = 30) -> "Turn":
        """Wait for the answer to a message that was sent."""
        key = message_key(self.address.channel, message_id)
        finished = inbox.c.key == key, inbox.c.lane.is_(None)
        (row,) = await until(lambda: self.bot.rows(inbox, *finished), timeout)

        async def delivered() -> Turn | None:
            replies = await self.bot.rows(outbox, outbox.c.turn_id == row.id)
            if any(reply.status == "pending" for reply in replies):
                return None
            kept = await self.bot.rows(transcript, transcript.c.session_id == row.session_id)
            history = [message for each in kept for message in each.messages]
            return Turn(self, row, replies, list(self.bot.model.requests), history)

        turn: Turn = await until(delivered)
        return turn

    async def session(self) -> SessionRow:
        return await self.bot.database.write(lambda c: open_session(c, self.address))

    async def _pin(self, agent: str | None) -> None:
        session = await self.session()
        await self.bot.database.write(lambda c: update_session(c, session.id, pinned_agent=agent))


@dataclass
class Turn:
    person: Person
    row: Record  # of the inbox: `agent`, `outcome`, `problem`, `trace`
    replies: Sequence[Record]  # of the outbox
    requests: list[Request]  # all that the model has had, up to the end of this turn
    history: list[Json]  # the session's, likewise

    @property
    def received(self) -> list[Outgoing]:
        keys = tuple(reply.key for reply in self.replies)
        return [each for each in self.person.received if each.key.startswith(keys)]

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.received)

    @property
    def choices(self) -> list[Choice]:
        return [choice for each in self.received for choice in each.choices]

    @property
    def files(self) -> dict[str, bytes]:
        return {each.file.name: each.file.content for each in self.received if each.file}

    @property
    def model_calls(self) -> int:
        """The router's too, if it asked a model."""
        return sum(step["kind"] == "model" for step in self.row.trace or ())

    def results_of(self, tool: str) -> list[Json]:
        """What each of this turn's calls to the tool gave, as the model is told it."""
        count = sum(step["kind"] == "tool" and step["name"] == tool for step in self.row.trace)
        assert count, f"the turn did not call {tool}"
        results: dict[str, Json] = {}
        for messages in (*(request["messages"] for request in self.requests), self.history):
            calls = [call for m in messages for call in m.get("tool_calls", [])]
            ids = {call["id"] for call in calls if call["function"]["name"] == tool}
            for answer in (m for m in messages if m.get("tool_call_id") in ids):
                results.setdefault(answer["tool_call_id"], json.loads(answer["content"]))
        return list(results.values())[-count:]

    def result_of(self, tool: str) -> Any:
        result = self.results_of(tool)[-1]
        assert result["success"], result["error"]
        return result["data"]

    def error_of(self, tool: str) -> str:
        result = self.results_of(tool)[-1]
        assert not result["success"], result["data"]
        return str(result["error"])
