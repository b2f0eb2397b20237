"""What a channel is: `run`, `render` and `send`, and whatever else its platform can do."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from gateway import texts
from gateway.channels.choices import choices_line
from gateway.channels.draft import Draft
from gateway.channels.port import Port
from gateway.messages import Address, Blob, Incoming, Media, Outgoing
from tools.conversation import Attachment
from tools.reply import Choice
from tools.settings import Settings

if TYPE_CHECKING:
    from aiohttp import web


# Why a call to a platform failed. The class of the failure says what to do about it.
Cause = Literal[
    "unreachable",  # the network, or a fault of the platform's own
    "rate_limit",
    "credentials",
    "permission",
    "quota",
    "window",  # the user must write first
    "recipient",  # they have left, blocked the bot or are outside its reach
    "address",  # this way to the chat is closed, and another may be open
    "content",  # the platform's or the organisation's audit
    "format",
    "refused",  # for a reason that is not known
    "fault",  # of the adapter
    "deleted",  # the file to be sent
]


class Failure(Exception):
    """Its text is for the operator, and never quotes the message."""

    cause: Cause

    def __init__(self, reason: str, *, cause: Cause | None = None) -> None:
        super().__init__(reason)
        self.cause = cause or self.cause


class RetryLater(Failure):
    """It may work later: a network fault, an error of the platform's own, a rate limit."""

    cause: Cause = "unreachable"

    def __init__(self, reason: str, after: float = 0, *, cause: Cause | None = None) -> None:
        super().__init__(reason, cause=cause)
        self.after = after


class WindowClosed(Failure):
    """The platform takes nothing more for this user until they write again."""

    cause: Cause = "window"


class Undeliverable(Failure):
    """The platform refused, and would refuse again."""

    cause: Cause = "refused"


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
    names: bool = False  # `name_of` can look up a name that messages do not carry
    buttons: bool = False  # `send` shows `Outgoing.choices`, so the text need not list them


class ChannelSettings(Settings):
    adapter: ClassVar[str]  # "module:Class", imported only for a channel that is configured

    type: str
    name: Annotated[str, Field(pattern=r"^[\w-]{1,40}$")]

    def build(self, port: Port) -> "Channel":
        channel: Channel = resolve_name(self.adapter)(port, self)
        return channel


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
        if not choices:
            return self.render(markdown)
        if not self.shows(choices):
            return self.render(f"{markdown}\n\n{choices_line(choices, by_label=by_label)}")
        return self.with_room_for(choices, self.render(markdown))

    def shows(self, choices: Sequence[Choice]) -> bool:
        """Whether `send` gets these to show as buttons."""
        return self.capabilities.buttons

    def with_room_for(self, choices: Sequence[Choice], parts: list[str]) -> list[str]:
        """Adjust the parts so that the last one can carry the buttons."""
        return parts

    def listed(self, message: Outgoing) -> str:
        """Its text with a line for its choices, for when the platform refuses the buttons."""
        if not message.choices:
            return message.text
        line = choices_line(message.choices, by_label=message.by_label)
        return "\n\n".join([message.text, *self.render(line)])

    def routes(self) -> list["web.RouteDef"]:
        """Public routes, at `port.callback_path`."""
        return []

    def takes(self, file: Attachment) -> bool:
        """A file that the platform would not take goes as a link."""
        return 0 < file.size <= self.capabilities.max_file_bytes

    def direct(self, address: Address) -> Address:
        """The direct chat of someone who has so far written only in a group."""
        return replace(address, group="")

    def without_credentials(self, address: Address) -> Address:
        """What is kept of the address of someone who has had their data deleted."""
        return address

    async def complete(self, message: Incoming) -> Incoming:
        """Look up what `message.pending` names, such as a quote that came as an id."""
        return message

    async def name_of(self, address: Address) -> str:
        return ""

    async def download(self, media: Media, max_bytes: int) -> Blob:
        """Raises Unreadable or RetryLater."""
        raise Unreadable(texts.NO_DOWNLOADS)

    async def show_progress(self, to: Address, draft: Draft) -> None:  # noqa: B027
        """Runs beside a turn, until the draft ends. If it fails, the answer is still sent."""

    async def check(self) -> None:  # noqa: B027
        """Try the credentials without taking messages from a running gateway.

        Raises NeedsOperator with the fix, or RetryLater.
        """
