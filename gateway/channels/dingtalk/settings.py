"""The configuration of a channel of type `dingtalk`."""

from pydantic import SecretStr

from gateway.channels.base import ChannelSettings
from tools.settings import HttpUrl

API_URL = "https://api.dingtalk.com"
LEGACY_URL = "https://oapi.dingtalk.com"


class DingTalkSettings(ChannelSettings):
    adapter = "gateway.channels.dingtalk.channel:DingTalk"

    client_id: str = ""
    client_secret: SecretStr = SecretStr("")
    base_url: HttpUrl = API_URL
    streaming: bool = False  # each streamed answer spends a dozen of the month's metered calls
    buttons: bool = True
    card_template_id: str = "382e4302-551d-4880-bf29-a30acfab2e71.schema"  # the SDK's shared one
    card_content_key: str = "msgContent"

    @property
    def legacy_url(self) -> str:
        """The host of uploads and session webhooks. Another `base_url` stands for both hosts."""
        return LEGACY_URL if self.base_url == API_URL else self.base_url

    def missing(self) -> list[str]:
        return [key for key in ("client_id", "client_secret") if not getattr(self, key)]
