"""What a channel may ask of the gateway's record of its chats."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from gateway.messages import Address, Incoming
from tools.reply import Choice

AWAITED_UNTIL = "awaited_until"  # in a route: till then, a request is open to carry the reply
PAGE_JOINER = "\n\n"


class Renderer(Protocol):
    def render_choices(
        self, markdown: str, choices: Sequence[Choice], *, by_label: bool
    ) -> list[str]: ...


@dataclass(frozen=True)
class Pickup:
    """A platform's request that is open, and whose response can carry text to the user."""

    renderer: Renderer
    page_bytes: int
    until: float  # when to stop waiting for the answer
    turns_page: bool  # the message only asks for what is waiting, if anything is


@dataclass(frozen=True)
class Page:
    """The text that the response to a `Pickup` carries."""

    text: str
    settled: bool  # waiting would add nothing
    more: bool  # something is still unsent after it
    more_held: bool  # and will not come by itself
    first_at: float  # when the message first came, if this is a repeat
    mark_sent: Callable[[], Awaitable[None]]


class Records(Protocol):
    """Only the session of the address or message is ever searched."""

    async def received(self, address: Address, message_id: str) -> Incoming | None: ...

    async def before(self, message: Incoming) -> list[Incoming]:
        """The messages that came shortly before it."""

    async def sent(self, address: Address, receipt: str) -> str | None:
        """The text of the message for which `Channel.send` returned that id."""

    async def pick_up(self, message: Incoming, pickup: Pickup) -> Page:
        """Store a message, and wait for text to answer its request with.

        Its route must hold AWAITED_UNTIL, and the message's id under "message".
        """
