"""QR login. Nothing is held between calls, so any process can take the next step."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from yarl import URL

from gateway.channels.base import RetryLater
from gateway.channels.rest import call
from gateway.channels.wechat.ilink import api
from gateway.channels.wechat.ilink.accounts import Account, Accounts
from tools.text import Json

POLL_SECONDS = 40

Status = Literal["waiting", "scanned", "needs code", "expired", "done"]
_STATUSES: dict[str, Status] = {
    "wait": "waiting",
    "scaned": "scanned",
    "scaned_but_redirect": "scanned",
    "need_verifycode": "needs code",
    "expired": "expired",
    "verify_code_blocked": "expired",
    "binded_redirect": "done",  # the account is connected here already
    "confirmed": "done",
}


@dataclass(frozen=True)
class Login:
    url: str  # to be drawn as a QR code
    ticket: str
    base_url: str
    status: Status = "waiting"
    account: str = ""  # the id of the one that was stored


async def start(accounts: Accounts) -> Login:
    """Raises RetryLater."""
    base_url = accounts.settings.base_url
    url = f"{base_url}/ilink/bot/get_bot_qrcode?bot_type=3"
    body = await _ask(accounts, "POST", url, {"local_token_list": []}, headers=api.post_headers())
    if not (body.get("qrcode") and body.get("qrcode_img_content")):
        raise RetryLater("iLink gave no QR code")
    return Login(body["qrcode_img_content"], body["qrcode"], base_url)


async def poll(accounts: Accounts, login: Login, code: str = "") -> Login:
    """Wait for news, and store the account once it is confirmed. Raises RetryLater.

    `code` is the digits that the phone shows when the status is "needs code".
    """
    url = f"{login.base_url}/ilink/bot/get_qrcode_status"
    query = {"qrcode": login.ticket} | ({"verify_code": code.strip()} if code else {})
    try:
        body = await _ask(
            accounts, "GET", url, params=query, headers=api.APP_HEADERS, seconds=POLL_SECONDS
        )
    except RetryLater as error:
        if api.timed_out(error):
            return login
        raise
    login = replace(login, status=_STATUSES.get(str(body.get("status")), login.status))
    if host := body.get("redirect_host"):
        login = replace(login, base_url=f"{URL(login.base_url).scheme}://{host}")
    if body.get("status") != "confirmed":
        return login
    owner, token = body.get("ilink_user_id") or body.get("ilink_bot_id"), body.get("bot_token")
    if not (owner and token):
        raise RetryLater("iLink confirmed the login, but gave no token")
    await accounts.add(Account(owner, (body.get("baseurl") or login.base_url).rstrip("/"), token))
    return replace(login, account=owner)


async def _ask(
    accounts: Accounts, method: str, url: str, body: Json | None = None, **options: Any
) -> Json:
    try:
        return api.checked(await call(accounts.port.http, method, url, body, **options))
    except api.Refused as error:
        raise RetryLater(str(error)) from None
