"""Adding WeChat accounts by QR code: at the console, or by students who have a link."""

from dataclasses import dataclass
from functools import partial

from aiohttp import web
from sqlalchemy import Connection

from gateway.channels.base import RetryLater
from gateway.channels.wechat.ilink import login
from gateway.channels.wechat.ilink.accounts import Accounts
from gateway.console.request import PREFIX, Refusal, Request, not_found
from gateway.console.scans import Scan
from gateway.console.users import invited, made_once
from gateway.messages import Address
from gateway.people import codes
from gateway.people.access import INVITATION_DAYS, standing_of
from gateway.people.identity import open_session, update_user
from tools.store.owned import Record

LINK = "wechat link"  # a code whose data is `channel`, and the `places` and `tries` left
TRIES_PER_PLACE = 20  # each is a QR code asked of WeChat


def accounts_of(request: Request, name: str) -> Accounts | None:
    accounts = getattr(request.gateway.channels.get(name), "accounts", None)
    return accounts if isinstance(accounts, Accounts) else None


def named_accounts(request: Request) -> Accounts:
    if accounts := accounts_of(request, request.text("channel")):
        return accounts
    raise not_found()


async def add_account(request: Request) -> web.Response:
    scan = Scan(request, "wechat")
    step = await _advance(scan, named_accounts(request))
    return await _show(scan, step, needs_access=request.gateway.config.access != "open")


async def make_link(request: Request) -> str:
    channel, places = named_accounts(request).port.name, invited(request)
    data = {"channel": channel, "places": places, "tries": places * TRIES_PER_PLACE}
    code = await made_once(
        request, lambda rows: codes.issue(rows, LINK, seconds=INVITATION_DAYS * 86400, data=data)
    )
    site = request.gateway.config.server.public_url or request.http.url.origin()
    return f"{site}{PREFIX}/join/{code}"


async def welcome(request: Request) -> web.Response:
    """Opening the link costs nothing, since chat programs open links to preview them."""
    await _Link(request).accounts()
    return await Scan(request, "wechat").page("welcome")


async def join(request: Request) -> web.Response:
    """Someone who scans again, as they must when their login dies, takes no second place."""
    link, scan = _Link(request), Scan(request, "wechat")
    accounts = await link.accounts()
    if not scan.key and not await request.database.write(partial(link.spend, "tries")):
        raise link.spent()
    known = await accounts.all()
    step = await _advance(scan, accounts)
    if step and step.account:
        person, is_new = Address(accounts.port.name, step.account), step.account not in known
        if not await request.database.write(partial(link.admit, person, is_new=is_new)):
            if is_new:  # another has just taken the last place
                await accounts.remove(step.account)
            raise link.spent()
    return await _show(scan, step)


@dataclass(frozen=True)
class _Link:
    request: Request

    async def accounts(self) -> Accounts:
        link = await self.request.database.read(self._row)
        if (
            link
            and link.data["places"]
            and (found := accounts_of(self.request, link.data["channel"]))
        ):
            return found
        raise self.spent()

    def spend(self, what: str, connection: Connection) -> bool:
        link = self._row(connection, lock=True)
        if link is None or link.data[what] < 1:
            return False
        left = link.data | {what: link.data[what] - 1}
        connection.execute(codes.codes.update().filter_by(id=link.id), {"data": left})
        return True

    def admit(self, person: Address, connection: Connection, *, is_new: bool) -> bool:
        """The link is an invitation too, where one is needed."""
        config = self.request.gateway.config
        if config.access != "open":
            session = open_session(connection, person)
            if not standing_of(connection, config, session).admitted:
                if has_place := self.spend("places", connection):
                    update_user(connection, session.user_id, allowed=True)
                return has_place
        return not is_new or self.spend("places", connection)

    def spent(self) -> Refusal:
        return Refusal(404, "scan.link_spent")

    def _row(self, connection: Connection, *, lock: bool = False) -> Record | None:
        return codes.look_up(connection, LINK, self.request.text("code"), lock=lock)


async def _advance(scan: Scan, accounts: Accounts) -> login.Login | None:
    """None if the scan is no longer known."""
    try:
        if not scan.key:
            return await login.start(accounts)
        if stored := await scan.step():
            return await login.poll(accounts, login.Login(**stored), scan.request.text("digits"))
    except RetryLater as error:
        raise scan.unreachable(error) from None
    return None


async def _show(
    scan: Scan, step: login.Login | None, *, needs_access: bool = False
) -> web.Response:
    if step is None or step.status in ("done", "expired"):
        return await scan.end(step.status if step else "expired", needs_access=needs_access)
    return await scan.page(step.status, url=step.url, key=await scan.keep(step))
