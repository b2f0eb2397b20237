"""Who may use the bot, and who is an admin."""

import re
import unicodedata
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, select, true

from gateway.config import Config
from gateway.people import codes
from gateway.people.identity import handles_of, identities, update_user, users
from gateway.people.rows import SessionRow
from tools.conversation import User
from tools.store.owned import Condition, Rows

INVITATION_DAYS = 7
MAX_INVITED = 5000

_CODE = re.compile(rf"(?<![A-Za-z0-9])[A-Za-z2-9]{{{codes.TYPED}}}(?![A-Za-z0-9])")
_CODES_TRIED = 3  # of one message, which must not be a way to try thousands


@dataclass(frozen=True)
class Standing:
    user: User
    admitted: bool
    blocked: bool


def standing_of(connection: Connection, config: Config, session: SessionRow) -> Standing:
    """What the configuration grants to any linked identity, it grants to the person."""
    listed = config.admins or config.allowlist
    handles = set(handles_of(connection, session.user_id) if listed else ())
    is_admin = session.is_admin or not handles.isdisjoint(config.admins)
    allowed = session.allowed or not handles.isdisjoint(config.allowlist)
    timezone = ZoneInfo(session.timezone) if session.timezone else config.timezone
    user = User(session.user_id, session.name, is_admin, timezone)
    return Standing(user, config.access == "open" or is_admin or allowed, session.blocked)


def admitted(config: Config) -> Condition:
    """The rule of `standing_of` as a condition on `users`: admitted, and not blocked."""
    listed = identities.c.handle.in_([*config.admins, *config.allowlist])
    is_let_in = users.c.is_admin | users.c.allowed
    is_listed = users.c.id.in_(select(identities.c.user_id).where(listed))
    return ~users.c.blocked & (true() if config.access == "open" else is_let_in | is_listed)


def invite(rows: Rows, uses: int) -> str:
    seconds = INVITATION_DAYS * 86400
    return codes.issue(rows, "invitation", seconds=seconds, length=codes.TYPED, data=uses)


def accept_invitation(connection: Connection, user_id: str, text: str) -> bool:
    """An invitation's `data` is the number of uses that it has left.

    The code may stand among other words, since people paste the whole message that brought it.
    """
    tried = [text, *_CODE.findall(unicodedata.normalize("NFKC", text))[:_CODES_TRIED]]
    found = (codes.look_up(connection, "invitation", code, lock=True) for code in tried)
    invitation = next(filter(None, found), None)
    if invitation is None or invitation.data < 1:
        return False
    connection.execute(
        codes.codes.update().filter_by(id=invitation.id), {"data": invitation.data - 1}
    )
    update_user(connection, user_id, allowed=True)
    return True
