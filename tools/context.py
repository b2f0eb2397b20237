"""What a tool knows of its call. The gateway fills it in; the model has no say in it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from tools.conversation import Attachment, ChannelInfo, Message, Session, User
from tools.errors import ToolError, Unconfirmed
from tools.text import storable

if TYPE_CHECKING:
    from tools.store.database import Transactions
    from tools.store.owned import Owned

T = TypeVar("T")
OwnedT = TypeVar("OwnedT", bound="Owned")

DIRECT_ONLY = "这涉及用户的私人数据，不能在群里处理。系统会转到私聊回答，请直接结束。"


class Chat(Protocol):
    """The conversation, as far as a tool may act on it."""

    def attach(self, file: Attachment) -> None:
        """Send this file with the answer, or a private link where the channel has no files."""

    def move_to_direct(self) -> None:
        """Answer this group message in the user's direct chat instead."""

    def alert_admins(self, text: str) -> None:
        """Push this to every admin's direct chat when the turn ends."""

    async def hold(self, command: str | None) -> None:
        """Give this chat's plain messages to a command as its argument, until None or `/reset`."""

    async def answered(self) -> None:
        """Wait until this session's earlier messages have their answers, so that a push follows."""

    async def reachable_until(self) -> datetime | None:
        """When the platforms stop taking pushes for this user; None if they never do."""


@dataclass(frozen=True)
class ToolContext:
    user: User
    session: Session
    channel: ChannelInfo
    message: Message
    chat: Chat = field(repr=False)
    _database: "Transactions" = field(repr=False)
    _services: Mapping[type, Any] = field(repr=False)
    _agreed: Collection[str] = field(default=(), repr=False)  # questions that got a yes

    def mine(self, store: type[OwnedT]) -> OwnedT:
        """A store bound to this user. Asking for a private one moves a group's turn away."""
        if self.session.is_group and not store.open_in_groups:
            self.chat.move_to_direct()
            raise ToolError(DIRECT_ONLY)
        return store(self._database, self.user, self.session)

    def shared(self, service: type[T]) -> T:
        """The gateway's one instance of a service, such as the models or the page cache."""
        return cast(T, self._services[service])

    def confirm(self, question: str) -> None:
        """Return if the user has said yes to these very words. Otherwise end the call, and ask.

        On a yes the tool or command runs again from its start, so change nothing before this.
        """
        if not question.strip():
            raise ValueError("confirm needs a question")
        if (question := storable(question)) not in self._agreed:
            raise Unconfirmed(question)

    def now(self) -> datetime:
        """The time on the user's clock."""
        return datetime.now(self.user.timezone)
