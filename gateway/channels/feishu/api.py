"""Feishu's REST API: the token, and what its error codes mean."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

import aiohttp

from gateway.channels import rest
from gateway.channels.base import Cause, RetryLater, Undeliverable
from gateway.channels.feishu.settings import FeishuSettings
from gateway.channels.health import NeedsOperator
from gateway.channels.port import Port
from tools.text import Json

WRONG_CREDENTIALS = (
    "Feishu refuses the credentials (code {code}); check app_id and app_secret, "
    "and for Lark set base_url to https://open.larksuite.com"
)

_BAD_TOKEN = {99991661, 99991663, 99991664, 99991665, 99991666, 99991668}
_RATE_LIMITED = {
    *(11020, 11021, 11232, 11233, 11247, 90217, 190005, 230020),
    *(1000004, 1000005, 99991400, 99991402),
}
# Its own faults. 18121 and 230049 say that the message is still being sent.
_PASSING = {1, 1500, 2200, 5000, 10101, 18121, 90235, 230049, 1000040343, *range(50000, 60000)}
_CARD_IS_BUSY = 200810  # while a tap on it awaits its answer
_NO_PERMISSION = {230027, 99991672}
_REFUSALS: list[tuple[set[int], Cause, str]] = [
    (_NO_PERMISSION, "permission", "the app lacks a permission; docs/feishu.md lists them"),
    ({230006}, "permission", "the app's Bot feature is off"),
    ({230018, 230035}, "permission", "the group or the tenant does not let the bot write"),
    ({230002, 232009}, "recipient", "the bot is not in the group"),
    ({230013}, "recipient", "the user is outside the app's availability"),
    ({230029}, "recipient", "the user has left"),
    ({230053}, "recipient", "the user has blocked the bot"),
    ({230101}, "address", "an app on a personal account cannot write to a user by id"),
    ({230034, 230038, 99992361, 99992364}, "address", "it does not take this id for the chat"),
    ({230011, 230019, 230071, 231003}, "address", "the message to reply to is gone"),
    ({230022}, "content", "the text holds something sensitive"),
    ({230028}, "content", "the tenant's audit forbids the text, such as for an e-mail address"),
    ({230001, 230025, 230099, 200570, 200860}, "format", "it does not take this form or size"),
    ({99991403}, "quota", "the tenant's monthly quota of calls is used up"),
]
_EXPLAINED = {code: (cause, why) for codes, cause, why in _REFUSALS for code in codes}


class Refused(Undeliverable):
    """Its text leaves out Feishu's own wording, which may quote the message."""

    def __init__(self, code: int) -> None:
        cause, why = _EXPLAINED.get(code, (None, "see its manual"))
        super().__init__(f"Feishu refused: {why} (code {code})", cause=cause)
        self.code = code


def checked(answer: rest.Answer) -> Json:
    code = answer.body.get("code")
    if code == 0:
        return answer.body
    if code in _BAD_TOKEN:
        raise rest.TokenRejected(f"Feishu rejected the token (code {code})")
    if code in _RATE_LIMITED or answer.status == 429:
        wait = answer.wait_named("x-ogw-ratelimit-reset", 60)
        raise RetryLater(f"Feishu's rate limit (code {code})", wait, cause="rate_limit")
    if code in _PASSING or code == _CARD_IS_BUSY or answer.is_passing(has_code=code is not None):
        raise RetryLater(f"Feishu answered HTTP {answer.status}, code {code}")
    raise Refused(code or answer.status)


def message_path(message_id: str, *more: str) -> str:
    return "/".join(["im/v1/messages", *(quote(step, safe="") for step in (message_id, *more))])


class Api:
    def __init__(self, port: Port, settings: FeishuSettings) -> None:
        self._port = port
        self._settings = settings
        self._token = rest.AccessToken(self._new_token)

    async def call(self, method: str, path: str, body: Json | None = None, **query: str) -> Json:
        """The whole answer; most of what matters is under `data`."""
        return await self._token.used_for(partial(self._call, method, path, body, params=query))

    async def upload(self, path: str, form: Callable[[], aiohttp.FormData]) -> Json:
        send = partial(self._call, "POST", path, None, seconds=rest.TRANSFER_SECONDS)
        return await self._token.used_for(lambda token: send(token, data=form()))

    async def download(self, path: str, max_bytes: int, **query: str) -> bytes:
        async def fetch(token: str) -> bytes:
            options = {"headers": _bearer(token), "params": query}
            async with rest.responding(
                self._port.http, "GET", self._url(path), seconds=rest.TRANSFER_SECONDS, **options
            ) as response:
                if response.status != 200:
                    checked(await rest.answer_of(response))
                return await rest.read_at_most(response, max_bytes)

        return await self._token.used_for(fetch)

    async def with_credentials(self, path: str, id_key: str, secret_key: str) -> Json:
        settings = self._settings
        body = {id_key: settings.app_id, secret_key: settings.app_secret.get_secret_value()}
        try:
            return checked(await rest.call(self._port.http, "POST", settings.base_url + path, body))
        except Refused as refusal:
            raise NeedsOperator(WRONG_CREDENTIALS.format(code=refusal.code)) from None

    async def _new_token(self) -> tuple[str, float]:
        path = "/open-apis/auth/v3/tenant_access_token/internal"
        issued = await self.with_credentials(path, "app_id", "app_secret")
        return issued["tenant_access_token"], issued["expire"]

    async def _call(
        self, method: str, path: str, body: Json | None, token: str, **options: Any
    ) -> Json:
        url, health = self._url(path), self._port.health
        answer = await rest.call(
            self._port.http, method, url, body, headers=_bearer(token), **options
        )
        if (code := answer.body.get("code")) in _NO_PERMISSION:
            health.report(health.state, f"{Refused(code)}, at {path.partition('/')[0]}")
        return checked(answer)

    def _url(self, path: str) -> str:
        return f"{self._settings.base_url}/open-apis/{path}"


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}
