"""Calls to iLink, which reports its failures inside HTTP 200."""

import base64
import secrets

import aiohttp

from gateway.channels.base import RetryLater
from gateway.channels.rest import CALL_SECONDS, Answer, call
from gateway.channels.wechat.ilink.accounts import Account
from tools.text import Json, shortened

DEAD_TOKEN = -14
NOT_NOW = -2  # the sends are used up, the window is closed, or they came too fast

# Without these, a valid token is refused as a dead one.
APP_HEADERS = {"iLink-App-Id": "bot", "iLink-App-ClientVersion": "132105"}
_BASE_INFO = {"channel_version": "2.4.9", "bot_agent": "jobgate"}


class Refused(Exception):
    def __init__(self, code: object, message: str) -> None:
        super().__init__(f"iLink refused with {code} {shortened(message, 100)}".strip())
        self.code = code


async def post(
    http: aiohttp.ClientSession,
    account: Account,
    name: str,
    body: Json,
    seconds: float = CALL_SECONDS,
) -> Json:
    """Raises Refused or RetryLater."""
    url, body = f"{account.base_url}/ilink/bot/{name}", body | {"base_info": _BASE_INFO}
    headers = post_headers() | {"Authorization": f"Bearer {account.token}"}
    return checked(await call(http, "POST", url, body, seconds=seconds, headers=headers))


def post_headers() -> dict[str, str]:
    uin = base64.b64encode(str(secrets.randbits(32)).encode()).decode()
    return APP_HEADERS | {"AuthorizationType": "ilink_bot_token", "X-WECHAT-UIN": uin}


def checked(answer: Answer) -> Json:
    codes = [code for key in ("ret", "errcode") if (code := answer.body.get(key))]
    if DEAD_TOKEN in codes or answer.status == 401:
        raise Refused(DEAD_TOKEN, "the token is dead")
    if answer.status != 200:
        wait, is_limit = answer.wait_named("Retry-After", 300), answer.status == 429
        raise RetryLater(f"HTTP {answer.status}", wait, cause="rate_limit" if is_limit else None)
    if not answer.body and "html" in answer.headers.get("Content-Type", ""):
        raise RetryLater("a web page came in place of iLink's answer")  # success may be just {}
    if codes:
        raise Refused(codes[0], str(answer.body.get("errmsg") or ""))
    return answer.body


def timed_out(error: RetryLater) -> bool:
    """A long poll that was connected and ran out of time, which means that nothing is new."""
    cause = error.__cause__
    return isinstance(cause, TimeoutError) and not isinstance(cause, aiohttp.ConnectionTimeoutError)
