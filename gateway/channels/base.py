"""What a channel is: `run`, `render` and `send`, and whatever else its platform can do."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from gateway import texts
from gateway.channels.choices import with_line
from gateway.channels.draft import Draft
from gateway.channels.port import Port
from gateway.messages import Address, Blob, Incoming, Media, Outgoing
from tools.conversation import Attachment
from tools.reply import Choice
from tools.settings import Settings

if TYPE_CHECKING:
    from aiohttp import web


class RetryLater(Exception):
    """It may work later: a network fault, an error of the platform's own, a rate limit."""

    def __init__(self, reason: str, after: float = 0) -> None:
        super().__init__(reason)
        self.after = after


class WindowClosed(Exception):
    """The platform takes nothing more for this user until they write again."""


class Undeliverable(Exception):
    """The platform refused, and would refuse again."""


class Unreadable(Exception):
    """An attachment cannot be had. The text is shown to its sender."""


def refuse_over(max_bytes: int, size: int) -> None:
    if size > max_bytes:
        raise Unreadable(texts.TOO_BIG.format(megabytes=max_bytes >> 20))


@dataclass(frozen=True)
class Window:
    """How many sends the platform allows after a user's message, and for how long."""

    sends: int
    seconds: float
    reserve: int  # of the sends, kept for reminders


@dataclass(frozen=True)
class Capabilities:
    streaming: bool = False  # `show_progress` shows the answer as it is written
    typing: bool = False  # `show_progress` shows only that one is coming
    max_file_bytes: int = 0
    window: Window | None = None
    single_connection: bool = False  # one node at a time may run it, and only that node can send
    buttons: bool = False  # `send` shows `Outgoing.choices`, so the text need not list them


class ChannelSettings(Settings, ABC):
    type: str
    name: Annotated[str, Field(pattern=r"^[\w-]{1,40}$")]

    @abstractmethod
    def build(self, port: Port) -> "Channel":
        """Import the adapter here, so that reading the configuration stays cheap."""


class Channel(ABC):
    capabilities = Capabilities()

    def __init__(self, port: Port) -> None:
        self.port = port

    async def run(self) -> None:
        """Receive over one connection. Acknowledge only after `port.accept` returns.

        When it returns or raises, it is called again after a back-off. A channel that only has
        `routes` keeps this one.
        """
        self.port.health.report("up")
        await asyncio.Event().wait()

    @abstractmethod
    def render(self, markdown: str) -> list[str]:
        """The parts to send, always the same for the same text."""

    @abstractmethod
    async def send(self, message: Outgoing) -> str:
        """Try once, and return the platform's id for the message if it gives one.

        Raises RetryLater, WindowClosed or Undeliverable. The outbox owns retries.
        """

    def render_choices(
        self, markdown: str, choices: Sequence[Choice], *, by_label: bool
    ) -> list[str]:
        """`render`, for a text with choices. Without buttons, it ends in a line that lists them."""
        if self.capabilities.buttons:
            return self.render(markdown)
        return self.render(with_line(markdown, choices, by_label=by_label))

    def routes(self) -> list["web.RouteDef"]:
        """Public routes, at `port.callback_path`."""
        return []

    def takes(self, file: Attachment) -> bool:
        """A file that the platform would not take goes as a link."""
        return 0 < file.size <= self.capabilities.max_file_bytes

    def direct(self, address: Address) -> Address:
        """The direct chat of someone who has so far written only in a group."""
        return replace(address, group="")

    async def complete(self, message: Incoming) -> Incoming:
        """Look up what `message.pending` names, such as a quote that came as an id."""
        return message

    async def download(self, media: Media, max_bytes: int) -> Blob:
        """Raises Unreadable or RetryLater."""
        raise Unreadable(texts.NO_DOWNLOADS)

    async def show_progress(self, to: Address, draft: Draft) -> None:  # noqa: B027
        """Runs beside a turn, until the draft ends. If it fails, the answer is still sent."""

    async def check(self) -> None:  # noqa: B027
        """Try the credentials without taking messages from a running gateway.

        Raises NeedsOperator with the fix, or RetryLater.
        """
