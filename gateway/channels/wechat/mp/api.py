"""The customer-service and media calls, of which an unverified account may use none."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import aiohttp

from gateway.channels.base import Cause, RetryLater, Undeliverable, Unreadable, WindowClosed
from gateway.channels.health import NeedsOperator
from gateway.channels.rest import (
    TRANSFER_SECONDS,
    AccessToken,
    Answer,
    TokenRejected,
    call,
    read_at_most,
    responding,
    upload_form,
)
from gateway.channels.wechat import texts
from gateway.channels.wechat.mp.settings import OfficialAccountSettings
from gateway.messages import Blob
from tools.text import Json, shortened


class NotPermitted(WindowClosed):
    """The account is not verified, or has lost the right to send."""

    cause: Cause = "permission"


_WRONG_SECRET = "app_id or app_secret is wrong; copy both from the account's developer settings"
_FIXES = {
    40013: _WRONG_SECRET,
    40125: _WRONG_SECRET,
    40164: "add this machine's public address to the account's IP allow-list",
}
_FAILURES: dict[object, Callable[[str], Exception]] = {
    -1: RetryLater,
    40001: TokenRejected,
    40014: TokenRejected,
    42001: TokenRejected,
    43004: partial(Undeliverable, cause="recipient"),  # they no longer follow
    45002: partial(Undeliverable, cause="format"),
    45009: partial(RetryLater, after=60, cause="quota"),  # the day's quota of calls
    45011: partial(RetryLater, after=1, cause="rate_limit"),  # the minute's
    45015: WindowClosed,
    45047: WindowClosed,
    48001: NotPermitted,
    48002: partial(Undeliverable, cause="recipient"),  # they have turned its messages off
    48004: NotPermitted,
    50002: NotPermitted,
    87014: partial(Undeliverable, cause="content"),
}


class Api:
    """Calls raise NeedsOperator, or what `Channel.send` may."""

    def __init__(self, http: aiohttp.ClientSession, settings: OfficialAccountSettings) -> None:
        self.token = AccessToken(self._fetch_token)
        self._http = http
        self._settings = settings
        self._url = f"{settings.base_url}/cgi-bin"

    async def post(self, path: str, body: Json) -> Json:
        return await self.token.used_for(lambda token: self._post(path, token, body=body))

    async def upload_image(self, image: Blob) -> str:
        async def upload(token: str) -> Json:
            options = {"data": upload_form({}, "media", image), "seconds": TRANSFER_SECONDS}
            return await self._post("media/upload?type=image", token, **options)

        return str((await self.token.used_for(upload))["media_id"])

    async def download(self, media_id: str, max_bytes: int) -> bytes:
        """Raises Unreadable or RetryLater."""
        try:
            return await self.token.used_for(partial(self._download, media_id, max_bytes))
        except (NeedsOperator, WindowClosed, Undeliverable):
            raise Unreadable(texts.NOT_DOWNLOADABLE) from None

    async def _download(self, media_id: str, max_bytes: int, token: str) -> bytes:
        url, query = f"{self._url}/media/get", {"access_token": token, "media_id": media_id}
        request = responding(self._http, "GET", url, seconds=TRANSFER_SECONDS, params=query)
        async with request as response:
            content = await read_at_most(response, max_bytes)
        is_refusal = content.startswith(b'{"errcode"')  # its content type does not say so
        _checked(Answer(response.status, {}, json.loads(content) if is_refusal else {"errcode": 0}))
        return content

    async def _post(self, path: str, token: str, **options: Any) -> Json:
        url, query = f"{self._url}/{path}", {"access_token": token}
        return _checked(await call(self._http, "POST", url, params=query, **options))

    async def _fetch_token(self) -> tuple[str, float]:
        """From `stable_token`, so that several nodes do not revoke each other's tokens."""
        asked = {
            "grant_type": "client_credential",
            "appid": self._settings.app_id,
            "secret": self._settings.app_secret.get_secret_value(),
        }
        try:
            given = _checked(await call(self._http, "POST", f"{self._url}/stable_token", asked))
        except (TokenRejected, Undeliverable, WindowClosed) as error:
            raise NeedsOperator(f"{error}; check app_id and app_secret") from None
        return given["access_token"], given["expires_in"]


def _checked(answer: Answer) -> Json:
    if answer.status != 200 or not answer.body:
        raise RetryLater(f"HTTP {answer.status}, with no answer of WeChat's")
    if not (code := answer.body.get("errcode")):
        return answer.body
    reason = f"WeChat refused with {code} {shortened(str(answer.body.get('errmsg', '')), 100)}"
    if code in _FIXES:
        raise NeedsOperator(f"{reason}; {_FIXES[code]}")
    raise _FAILURES.get(code, Undeliverable)(reason)
