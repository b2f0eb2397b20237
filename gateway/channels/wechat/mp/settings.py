"""The configuration of a `wechat_mp` channel."""

import re

from pydantic import SecretStr, field_validator

from gateway.channels.base import ChannelSettings
from tools.settings import HttpUrl


class OfficialAccountSettings(ChannelSettings):
    adapter = "gateway.channels.wechat.mp.channel:OfficialAccount"

    app_id: str = ""
    app_secret: SecretStr = SecretStr("")
    token: SecretStr = SecretStr("")
    aes_key: SecretStr = SecretStr("")  # with it, only safe mode is accepted
    buttons: bool = True
    base_url: HttpUrl = "https://api.weixin.qq.com"

    @field_validator("aes_key")
    @classmethod
    def _whole_key(cls, key: SecretStr) -> SecretStr:
        if key and not re.fullmatch(r"[A-Za-z0-9+/]{43}", key.get_secret_value()):
            raise ValueError("copy all 43 characters of the account's EncodingAESKey")
        return key

    def missing(self) -> list[str]:
        return [key for key in ("app_id", "app_secret", "token") if not getattr(self, key)]
