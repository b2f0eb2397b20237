"""The console's token, and the logins made with it."""

import time

from sqlalchemy import Connection, func, select

from gateway.engine.console_tables import failed_logins
from gateway.messages import digest
from gateway.people import codes
from tools.store.owned import Record, Rows
from tools.store.schema import insert_if_new

LOGIN_SECONDS = 30 * 86400
MAX_FAILURES = 10  # from one address
FAILURE_MINUTES = 10  # for which one counts

_TOKEN, _LOGIN = "console token", "console login"


class TooManyAttempts(Exception):
    pass


def own_rows(connection: Connection) -> Rows:
    """The console's codes belong to no user, so nobody's `/forget` deletes them."""
    return Rows(connection, "console")


def first_token(connection: Connection) -> str | None:
    """The token, if this is the first start. None if one exists already."""
    exists = own_rows(connection).first(codes.codes, codes.codes.c.purpose == _TOKEN)
    return None if exists else new_token(connection)


def new_token(connection: Connection) -> str:
    """It ends the old token and every login."""
    rows = own_rows(connection)
    codes.revoke(rows, _TOKEN)
    codes.revoke(rows, _LOGIN)
    connection.execute(failed_logins.delete())
    return codes.issue(rows, _TOKEN, seconds=None)


def login_link(url: str, token: str) -> str:
    """A browser keeps the fragment to itself, so the token is in no proxy's log."""
    return f"{url}/console/login#{token}"


def log_in(connection: Connection, token: str, source: str) -> str | None:
    """The secret for the cookie, or None for a wrong token."""
    # Attempts take turns, or those made at once on PostgreSQL would not count each other.
    connection.execute(select(codes.codes.c.id).filter_by(purpose=_TOKEN).with_for_update())
    past = failed_logins.c.at < time.time() - FAILURE_MINUTES * 60
    failures = select(func.count()).where(failed_logins.c.source == source, ~past)
    if connection.execute(failures).scalar_one() >= MAX_FAILURES:
        raise TooManyAttempts
    if codes.look_up(connection, _TOKEN, token):
        return codes.issue(own_rows(connection), _LOGIN, seconds=LOGIN_SECONDS)
    connection.execute(failed_logins.delete().where(past))
    connection.execute(failed_logins.insert(), {"source": source, "at": time.time()})
    return None


def is_first_use(connection: Connection, form: str) -> bool:
    """Whether a form's `once` value is new. Reloading the page after a post sends it again."""
    used = {"user_id": "console", "purpose": "form", "expires_at": time.time() + LOGIN_SECONDS}
    fresh = insert_if_new(connection, codes.codes)
    return not form or connection.scalar(fresh, used | {"hash": digest("form", form)}) is not None


def is_logged_in(connection: Connection, secret: str) -> bool:
    return codes.look_up(connection, _LOGIN, secret) is not None


def log_out(connection: Connection, secret: str) -> None:
    forget_code(connection, codes.look_up(connection, _LOGIN, secret))


def forget_code(connection: Connection, code: Record | None) -> None:
    if code:
        own_rows(connection).delete(codes.codes, codes.codes.c.id == code.id)
