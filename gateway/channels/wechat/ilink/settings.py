"""The configuration of a `wechat` channel."""

from pydantic import SecretStr

from gateway.channels.base import ChannelSettings
from tools.settings import HttpUrl

BASE_URL = "https://ilinkai.weixin.qq.com"
CDN_URL = "https://novac2c.cdn.weixin.qq.com/c2c"


class ILinkSettings(ChannelSettings):
    """The token is optional, since accounts also come from QR login."""

    adapter = "gateway.channels.wechat.ilink.channel:ILink"

    token: SecretStr | None = None
    base_url: HttpUrl = BASE_URL

    @property
    def cdn_url(self) -> str:
        """Another `base_url`, such as a test's, serves the files too."""
        return CDN_URL if self.base_url == BASE_URL else f"{self.base_url}/c2c"
