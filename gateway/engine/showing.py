"""Letting a channel show that an answer is coming, or the answer as it is written."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agents.models.wire import Watcher
from gateway.channels.base import Channel
from gateway.channels.draft import Draft
from gateway.engine import outbox
from gateway.engine.claimed import Turn
from gateway.engine.stopper import Restart
from gateway.telemetry.logs import describe
from tools.store.database import Transactions
from tools.tasks import running
from tools.text import Json

GRACE_SECONDS = 10  # for a card that is being opened as the answer completes

log = logging.getLogger(__name__)


@asynccontextmanager
async def showing(
    turn: Turn, channel: Channel, database: Transactions
) -> AsyncIterator[Watcher | None]:
    address = turn.reply_to
    if not (address and (channel.capabilities.streaming or channel.capabilities.typing)):
        yield None
        return

    async def store(live: Json) -> None:
        turn.live = live
        await database.write(lambda connection: turn.claim.save(connection, live=live))

    async def may_begin() -> bool:
        if await database.read(lambda c: outbox.has_unsent(c, turn.session.id)):
            return False
        turn.chat.stopper.forbid_restart()
        return True

    async def show() -> None:
        try:
            await channel.show_progress(address, draft)
        except Restart:
            pass
        except Exception as error:
            log.warning("progress could not be shown: %s", describe(error))

    draft = Draft(turn.live, store, may_begin)
    async with running(show()) as shown:
        yield draft.watch if channel.capabilities.streaming else None
        draft.end()
        await asyncio.wait([shown], timeout=GRACE_SECONDS)
    turn.shown = draft.shown
