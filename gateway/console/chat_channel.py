"""The channel of the console's chat page. The page reads the inbox and the outbox themselves."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection, select

from gateway.channels import WEB
from gateway.channels.base import Capabilities, Channel, ChannelSettings
from gateway.channels.draft import Draft
from gateway.channels.port import Port
from gateway.engine.attachments import Fetched
from gateway.engine.inbox import inbox
from gateway.engine.intake import message_key
from gateway.messages import Address, Blob, Incoming, Media, Outgoing, kind_of
from gateway.people.identity import open_session, sessions, update_user
from gateway.people.rows import SessionRow
from tools.store.database import publish
from tools.store.files import MAX_FILE_BYTES, add_file, safe_name
from tools.store.owned import Rows

OPERATOR = Address(WEB, "operator")
OPERATOR_USER = select(sessions.c.user_id).filter_by(id=OPERATOR.session_id).scalar_subquery()
TOPIC = "web chat"
DRAFT_SECONDS = 0.15


class WebSettings(ChannelSettings):
    type: str = WEB
    name: str = WEB

    def build(self, port: Port) -> Channel:
        return WebChat(port)


class WebChat(Channel):
    capabilities = Capabilities(streaming=True, max_file_bytes=MAX_FILE_BYTES, buttons=True)

    def render(self, markdown: str) -> list[str]:
        return [markdown]

    async def send(self, message: Outgoing) -> str:
        await self.port.database.announce(TOPIC)
        return ""

    async def show_progress(self, to: Address, draft: Draft) -> None:
        """The draft is stored, so a page that is reloaded or served by another node has it too."""
        async for text in draft.updates(every=DRAFT_SECONDS):
            await draft.shown_in({"text": text})
            await self.port.database.announce(TOPIC)


def open_operator(connection: Connection) -> SessionRow:
    """The operator's session. Its user is made an admin each time, since `/unlink` replaces it."""
    session = open_session(connection, OPERATOR, OPERATOR.sender)
    update_user(connection, session.user_id, is_admin=True, blocked=False)
    return session


async def submit(
    port: Port, message_id: str, text: str, uploads: Sequence[Blob], *, tapped: bool = False
) -> None:
    """Store the operator's message with its files, which leaves nothing to download."""
    media = tuple(Media(kind_of(b.content), safe_name(b.name), {}, len(b.content)) for b in uploads)
    waiting = select(inbox.c.id).where(
        inbox.c.key == message_key(WEB, message_id),
        inbox.c.lane.is_not(None),
        inbox.c.fetched.is_(None),
    )

    def store(connection: Connection) -> None:
        session = open_operator(connection)
        port.receive(connection, Incoming(message_id, OPERATOR, text, media, tapped=tapped))
        if uploads and (turn := connection.scalar(waiting)):
            rows = Rows(connection, session.user_id)
            files = tuple(
                add_file(rows, session.id, each.name, blob.content, each.kind)
                for each, blob in zip(media, uploads, strict=True)
            )
            fetched = asdict(Fetched(text, files=files))
            connection.execute(inbox.update().filter_by(id=turn), {"fetched": fetched})
        publish(connection, TOPIC)

    await port.database.write(store)
