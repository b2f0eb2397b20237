"""Making an app by QR code. Nothing is held between calls, so any process can go on with it."""

import base64
import gzip
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import aiohttp
from yarl import URL

from gateway.channels.base import RetryLater
from gateway.channels.feishu.settings import FEISHU_URL, LARK_URL
from gateway.channels.rest import call
from gateway.setup.config_file import set_variables
from tools.text import Json, compact_json

ID_VARIABLE, SECRET_VARIABLE = "FEISHU_APP_ID", "FEISHU_APP_SECRET"
SLOW_DOWN_SECONDS = 5

_ACCOUNTS_OF = {
    FEISHU_URL: "https://accounts.feishu.cn",
    LARK_URL: "https://accounts.larksuite.com",
}
_FROM_THE_SDK = {"from": "sdk", "tp": "sdk", "source": "python-sdk/jobgate"}
_TAPS = {"callbacks": {"items": ["card.action.trigger"]}}  # without it, buttons show an error

Status = Literal["waiting", "denied", "expired", "done"]
_STATUS_OF_ERROR: dict[str, Status] = {
    "authorization_pending": "waiting",
    "slow_down": "waiting",
    "access_denied": "denied",
    "expired_token": "expired",
}


@dataclass(frozen=True)
class Login:
    url: str  # to be drawn as a QR code
    ticket: str = field(repr=False)
    base_url: str  # the channel's; it turns to Lark's if a user of Lark scans
    interval: float  # seconds to leave between polls
    status: Status = "waiting"
    app_id: str = ""
    app_secret: str = field(default="", repr=False)
    owner: str = ""  # the open_id of whoever scanned


async def start(http: aiohttp.ClientSession, base_url: str = FEISHU_URL) -> Login:
    """Raises RetryLater."""
    await _ask(http, base_url, action="init")
    wish = {"archetype": "PersonalAgent", "auth_method": "client_secret"}
    begun = await _ask(http, base_url, action="begin", request_user_info="open_id", **wish)
    if not (begun.get("device_code") and begun.get("verification_uri_complete")):
        raise RetryLater("Feishu gave no QR code")
    asked = _FROM_THE_SDK | {"addons": _packed(_TAPS)}
    url = URL(begun["verification_uri_complete"]).update_query(asked)
    return Login(str(url), begun["device_code"], base_url, begun.get("interval", SLOW_DOWN_SECONDS))


async def poll(http: aiohttp.ClientSession, login: Login) -> Login:
    """Ask once. Raises RetryLater."""
    news = await _ask(http, login.base_url, action="poll", device_code=login.ticket)
    user, error = news.get("user_info") or {}, str(news.get("error"))
    if user.get("tenant_brand") == "lark" and login.base_url == FEISHU_URL:
        login, error = replace(login, base_url=LARK_URL), "authorization_pending"
    if news.get("client_id") and news.get("client_secret"):
        app = {"app_id": news["client_id"], "app_secret": news["client_secret"]}
        return replace(login, status="done", owner=user.get("open_id", ""), **app)
    if error not in _STATUS_OF_ERROR:
        raise RetryLater(f"Feishu answered {error}")
    interval = login.interval + SLOW_DOWN_SECONDS * (error == "slow_down")
    return replace(login, status=_STATUS_OF_ERROR[error], interval=interval)


def save(login: Login, env_file: Path) -> None:
    """Put the credentials where `channels.yaml` reads them."""
    set_variables(env_file, {ID_VARIABLE: login.app_id, SECRET_VARIABLE: login.app_secret})


def _packed(addons: Json) -> str:
    zipped = gzip.compress(compact_json(addons).encode(), mtime=0)
    return base64.urlsafe_b64encode(zipped).decode().rstrip("=")


async def _ask(http: aiohttp.ClientSession, base_url: str, **form: str) -> Json:
    url = f"{_ACCOUNTS_OF.get(base_url, base_url)}/oauth/v1/app/registration"
    answer = await call(http, "POST", url, data=form)
    if answer.status >= 500 or not answer.body:
        raise RetryLater(f"Feishu answered HTTP {answer.status}")
    return answer.body
