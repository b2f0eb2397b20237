"""Who may use the bot, and who is an admin."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from gateway.config import Config
from gateway.people import codes
from gateway.people.identity import handles_of, update_user
from tools.conversation import User
from tools.store.owned import Record, Rows

INVITATION_DAYS = 7
MAX_INVITED = 5000


@dataclass(frozen=True)
class Standing:
    user: User
    admitted: bool
    blocked: bool


def standing_of(connection: Connection, config: Config, session: Record) -> Standing:
    """What the configuration grants to any linked identity, it grants to the person."""
    listed = config.admins or config.allowlist
    handles = set(handles_of(connection, session.user_id) if listed else ())
    is_admin = session.is_admin or not handles.isdisjoint(config.admins)
    allowed = session.allowed or not handles.isdisjoint(config.allowlist)
    timezone = ZoneInfo(session.timezone) if session.timezone else config.timezone
    user = User(session.user_id, session.name, is_admin, timezone)
    return Standing(user, config.access == "open" or is_admin or allowed, session.blocked)


def invite(rows: Rows, uses: int) -> str:
    seconds = INVITATION_DAYS * 86400
    return codes.issue(rows, "invitation", seconds=seconds, length=codes.TYPED, data=uses)


def accept_invitation(connection: Connection, user_id: str, code: str) -> bool:
    """An invitation's `data` is the number of uses that it has left."""
    invitation = codes.look_up(connection, "invitation", code, lock=True)
    if invitation is None or invitation.data < 1:
        return False
    connection.execute(
        codes.codes.update().filter_by(id=invitation.id), {"data": invitation.data - 1}
    )
    update_user(connection, user_id, allowed=True)
    return True
