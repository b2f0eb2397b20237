"""DingTalk's two REST APIs: the token, and what their error codes mean at any HTTP status."""

import re

from gateway.channels import rest
from gateway.channels.base import Cause, RetryLater, Undeliverable
from gateway.channels.dingtalk.settings import DingTalkSettings
from gateway.channels.health import NeedsOperator
from gateway.channels.port import Port
from gateway.messages import Blob
from tools.text import Json

_BAD_TOKEN = re.compile(r"InvalidAuthentication|token\.?invalid|^(40014|42001)$", re.IGNORECASE)
_RATE_LIMITED = re.compile(
    r"QpsLimit|Throttling|too\.?fast|too\.many\.(group|people)"
    r"|^(130101|410100|4104[78]|9000[256]|90018)$",
    re.IGNORECASE,
)
_PASSING = re.compile(r"^-1$|system\.?(busy|error)|ServiceUnavailable|InternalError", re.IGNORECASE)
_NO_PERMISSION = "Forbidden.AccessDenied.AccessTokenPermissionDenied"
_REFUSALS: list[tuple[str, Cause, str]] = [
    (_NO_PERMISSION, "permission", "the app lacks a permission; docs/dingtalk.md lists them"),
    (r"IpNotInWhiteList|ip\.not\.match", "permission", "this machine's address is not allowed"),
    (r"forbidden|notAllow\.sendOTO|^400102$", "permission", "the robot is off or may not write"),
    (r"^43010[1-4]$|^contain\.", "content", "it blocks this text, or a link in it"),
    (r"staffId\.notExisted|^400013$", "recipient", "the user or the group is gone"),
    (r"^460101$|msgParam|msgKey|^miss\.param", "format", "it does not take this form or size"),
    (r"^20001$", "quota", "the organisation's monthly quota is used up"),
]


class Refused(Undeliverable):
    """Its text leaves out DingTalk's own wording, which may quote the message."""

    def __init__(self, code: str) -> None:
        known = ((cause, why) for codes, cause, why in _REFUSALS if re.search(codes, code))
        cause, why = next(known, (None, "see its manual"))
        super().__init__(f"DingTalk refused: {why} (code {code})", cause=cause)
        self.code = code


def checked(answer: rest.Answer) -> Json:
    body = answer.body
    code = str(body.get("sub_code") or body.get("errcode") or body.get("code") or "")
    if _BAD_TOKEN.search(code):
        raise rest.TokenRejected(f"DingTalk rejected the token (code {code})")
    if answer.status == 429 or _RATE_LIMITED.search(code):
        raise RetryLater(f"DingTalk's rate limit (code {code})", after=1, cause="rate_limit")
    if _PASSING.search(code) or answer.is_passing(has_code=bool(body)):
        raise RetryLater(f"DingTalk answered HTTP {answer.status}, code {code or None}")
    if code or answer.status != 200 or body.get("success") is False:
        raise Refused(code or str(answer.status))
    return body


class Api:
    def __init__(self, port: Port, settings: DingTalkSettings) -> None:
        self._port = port
        self._settings = settings
        self.token = rest.AccessToken(self._new_token)

    async def call(self, method: str, path: str, body: Json) -> Json:
        async def request(token: str) -> Json:
            headers = {"x-acs-dingtalk-access-token": token}
            url, health = self._url(path), self._port.health
            answer = await rest.call(self._port.http, method, url, body, headers=headers)
            if answer.body.get("code") == _NO_PERMISSION:
                health.report(health.state, f"{Refused(_NO_PERMISSION)}, at {path}")
            return checked(answer)

        return await self.token.used_for(request)

    async def upload(self, kind: str, file: Blob) -> str:
        async def request(token: str) -> Json:
            answer = await rest.call(
                self._port.http,
                "POST",
                f"{self._settings.legacy_url}/media/upload",
                seconds=rest.TRANSFER_SECONDS,
                params={"access_token": token, "type": kind},
                data=rest.upload_form({"type": kind}, "media", file),
            )
            return checked(answer)

        return str((await self.token.used_for(request))["media_id"])

    async def with_credentials(
        self, path: str, id_key: str, secret_key: str, **more: object
    ) -> Json:
        secret = self._settings.client_secret.get_secret_value()
        body = {id_key: self._settings.client_id, secret_key: secret, **more}
        try:
            return checked(await rest.call(self._port.http, "POST", self._url(path), body))
        except Refused as refusal:
            raise NeedsOperator(
                f"DingTalk refuses the credentials (code {refusal.code}); "
                "check client_id and client_secret, and that the robot is in Stream mode"
            ) from None

    async def _new_token(self) -> tuple[str, float]:
        issued = await self.with_credentials("oauth2/accessToken", "appKey", "appSecret")
        return issued["accessToken"], issued["expireIn"]

    def _url(self, path: str) -> str:
        return f"{self._settings.base_url}/v1.0/{path}"
