"""The configuration of a channel of type `feishu`."""

from typing import Literal

from pydantic import SecretStr

from gateway.channels.base import ChannelSettings
from tools.settings import HttpUrl

FEISHU_URL = "https://open.feishu.cn"
LARK_URL = "https://open.larksuite.com"


class FeishuSettings(ChannelSettings):
    adapter = "gateway.channels.feishu.channel:Feishu"

    app_id: str = ""
    app_secret: SecretStr = SecretStr("")
    base_url: HttpUrl = FEISHU_URL
    mode: Literal["websocket", "webhook"] = "websocket"
    verification_token: SecretStr = SecretStr("")
    encrypt_key: SecretStr = SecretStr("")  # without one, Feishu does not sign its callbacks
    streaming: bool = True
    buttons: bool = True
    answer_at_all: bool = False

    def missing(self) -> list[str]:
        for_webhook = ("verification_token", "encrypt_key") if self.mode == "webhook" else ()
        return [key for key in ("app_id", "app_secret", *for_webhook) if not getattr(self, key)]
