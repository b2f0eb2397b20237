"""The configuration of a `wecom` channel."""

import re

from pydantic import SecretStr, field_validator

from gateway.channels.base import ChannelSettings
from tools.settings import HttpUrl


class WeComSettings(ChannelSettings):
    adapter = "gateway.channels.wechat.wecom.channel:WeCom"

    bot_id: str = ""
    secret: SecretStr = SecretStr("")
    bot_name: str = ""  # needed if it has a space, since a mention does not say where it ends
    buttons: bool = True
    base_url: HttpUrl = "https://openws.work.weixin.qq.com"

    @field_validator("base_url", mode="before")
    @classmethod
    def _as_http(cls, url: object) -> object:
        """WeCom's documents write the same address with wss://."""
        return re.sub(r"^ws", "http", url) if isinstance(url, str) else url

    def missing(self) -> list[str]:
        return [key for key in ("bot_id", "secret") if not getattr(self, key)]
