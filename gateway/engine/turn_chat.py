"""The conversation as a turn's tools may act on it."""

import asyncio
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from gateway import texts
from gateway.channels import WEB
from gateway.channels.base import Channel
from gateway.engine.inbox import has_earlier
from gateway.engine.rows import InboxRow
from gateway.engine.stopper import Stopper
from gateway.engine.windows import open_until
from gateway.people.identity import direct_sessions, update_session
from tools.conversation import Attachment, User
from tools.errors import ToolError
from tools.store.database import Transactions

ANSWERED_POLL_SECONDS = 0.1


@dataclass
class TurnChat:
    """What tools ask for here is carried out in the transaction that finishes the turn."""

    database: Transactions
    channels: Mapping[str, Channel]
    user: User
    channel: str
    stopper: Stopper = field(default_factory=Stopper)
    row: InboxRow | None = None  # a call over MCP has none
    attached: list[Attachment] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)
    moved: bool = False

    def attach(self, file: Attachment) -> None:
        if file not in self.attached:
            self.attached.append(file)

    def alert_admins(self, text: str) -> None:
        self.alerts.append(text)

    def move_to_direct(self) -> None:
        self.moved = True
        self.stopper.stop()

    async def hold(self, command: str | None) -> None:
        if not (row := self.row):
            raise ToolError(texts.CHAT_ONLY)
        await self.database.write(lambda c: update_session(c, row.session_id, held_by=command))

    async def answered(self) -> None:
        """Wait until earlier messages are answered. It polls, as they may run on another node."""
        while self.row:
            if not await self.database.read(partial(has_earlier, row=self.row)):
                return
            await asyncio.sleep(ANSWERED_POLL_SECONDS)

    async def reachable_until(self) -> datetime | None:
        """A page that nobody has open reaches nobody, so the web chat counts only from itself."""
        direct = await self.database.read(lambda c: direct_sessions(c, self.user.id))
        usable = (s for s in direct if s.channel != WEB or self.channel == WEB)
        latest = max((open_until(session, self.channels) for session in usable), default=0)
        if latest == math.inf:
            return None
        return max(
            datetime.fromtimestamp(latest, self.user.timezone), datetime.now(self.user.timezone)
        )
