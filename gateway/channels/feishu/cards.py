"""Streaming an answer into a CardKit card. The user sees it once, even after a crash.

A card is stored before it is sent, and is sent under a uuid of its own, so whoever finishes it
can send it again. The finishing calls have fixed sequence numbers above every update: when one
is refused as not rising, it has been made already. Giving a card up is stored first, too, so
that no retry finishes it after the answer has gone as a message.
"""

import logging
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial

from gateway.channels import texts
from gateway.channels.base import RetryLater, Undeliverable
from gateway.channels.draft import Draft
from gateway.channels.feishu import formats, sending
from gateway.channels.feishu.api import Api, Refused
from gateway.channels.port import Port
from gateway.channels.rendering import render_draft
from gateway.channels.rest import persistently
from gateway.messages import Address
from gateway.telemetry.logs import describe
from tools.text import Json, compact_json

UPDATE_SECONDS = 0.5
HESITATE_SECONDS = 0.3  # an answer that ends this soon after it is first seen needs no card
LIFE_SECONDS = 570  # Feishu ends the streaming after ten minutes
ANSWERED, GIVEN_UP = 2_000_000_000, 2_000_000_010  # sequence numbers
NOT_RISING = 300317

_GIVEN_UP = "card given up:"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Card:
    id: str
    made_at: float
    message_id: str | None = None  # once it is known to be in the chat
    broken: bool = False  # Feishu has refused an update

    @property
    def usable(self) -> bool:
        return not self.broken and time.time() - self.made_at < LIFE_SECONDS

    @property
    def path(self) -> str:
        return f"cardkit/v1/cards/{self.id}"


@dataclass(frozen=True)
class Cards:
    port: Port
    api: Api
    sender: sending.Sender

    async def stream(self, to: Address, draft: Draft) -> None:
        card = Card(**draft.live) if draft.live else None
        async for text in draft.updates(every=UPDATE_SECONDS):
            if card and not card.usable:
                return
            if not (part := await render_draft(text, formats.MARKDOWN)):
                continue
            if card is None:
                if await draft.ends_within(HESITATE_SECONDS):
                    return
                card = await self._make(part)
                await draft.shown_in(asdict(card))
            elif not await self._update(card, part, draft):
                await draft.shown_in(asdict(replace(card, broken=True)))
                return
            if card.message_id is None:
                card = replace(card, message_id=await self._send(card, to))
                await draft.shown_in(asdict(card))

    async def finish(self, live: Json, to: Address, answer: Json) -> str | None:
        """The id of the card's message, or None if the answer must go as an ordinary one."""
        card = Card(**live)
        if card.usable and not await self.port.state(_GIVEN_UP + card.id):
            try:
                await persistently(partial(self._close, card, answer, ANSWERED))
                return card.message_id or await persistently(partial(self._send, card, to))
            except (Undeliverable, RetryLater) as error:
                log.warning("a card could not be finished: %s", describe(error))
                await self._give_up(card)
        with suppress(Undeliverable, RetryLater):
            await self._close(card, formats.card(texts.ANSWER_BELOW), GIVEN_UP)
        return None

    async def _make(self, text: str) -> Card:
        opening = formats.for_cardkit(formats.card(text, streaming=True))
        made = await self.api.call("POST", "cardkit/v1/cards", opening)
        return Card(made["data"]["card_id"], time.time())

    async def _send(self, card: Card, to: Address) -> str:
        envelope = sending.Envelope(to, f"card-{card.id}", is_reply=True)
        content = {"type": "card", "data": {"card_id": card.id}}
        return await self.sender.send(envelope, "interactive", content)

    async def _update(self, card: Card, text: str, draft: Draft) -> bool:
        """Whether to go on. Its age is its sequence number, which thus rises across restarts."""
        body = {"content": text, "sequence": max(round((time.time() - card.made_at) * 1000), 1)}
        try:
            await self.api.call("PUT", f"{card.path}/elements/{formats.ELEMENT}/content", body)
        except RetryLater as error:
            await draft.ends_within(max(error.after, UPDATE_SECONDS))
        except Refused as refusal:
            return refusal.code == NOT_RISING
        return True

    async def _close(self, card: Card, content: Json, sequence: int) -> None:
        whole = {"card": formats.for_cardkit(content), "sequence": sequence}
        try:
            await self.api.call("PUT", card.path, whole)
        except Refused as refusal:
            if refusal.code != NOT_RISING:
                raise
        settings = compact_json({"config": {"streaming_mode": False}})
        with suppress(Undeliverable, RetryLater):  # the text is there, whatever becomes of this
            ending = {"settings": settings, "sequence": sequence + 1}
            await self.api.call("PATCH", f"{card.path}/settings", ending)

    async def _give_up(self, card: Card) -> None:
        """Note it, and drop the notes of cards that are too old to be used anyway."""
        notes = await self.port.state(_GIVEN_UP)
        old = (name for name, made_at in notes.items() if made_at < time.time() - 2 * LIFE_SECONDS)
        await self.port.keep({**dict.fromkeys(old), _GIVEN_UP + card.id: card.made_at})
