"""A channel for an imagined platform, Pager, which is polled for texts and takes plain ones."""

from pydantic import SecretStr

from gateway.channels import rest
from gateway.channels.base import Channel, ChannelSettings, RetryLater, Undeliverable
from gateway.channels.port import Port
from gateway.channels.rendering import Dialect, render
from gateway.messages import Address, Incoming, Outgoing
from tools.text import Json


class PagerSettings(ChannelSettings):
    adapter = "pager_channel:Pager"

    base_url: str
    key: SecretStr


class Pager(Channel):
    def __init__(self, port: Port, settings: PagerSettings) -> None:
        super().__init__(port)
        self._settings = settings

    async def run(self) -> None:
        """The cursor is stored with the messages, and asking with it acknowledges them."""
        cursor = (await self.port.state()).get("cursor", 0)
        self.port.health.report("up")
        while True:
            news = await self._call("poll", {"cursor": cursor})
            messages = [
                Incoming(each["id"], Address(self.port.name, each["from"]), each["text"])
                for each in news["messages"]
            ]
            cursor = news["cursor"]
            await self.port.accept(*messages, state={"cursor": cursor})

    def render(self, markdown: str) -> list[str]:
        return render(markdown, Dialect("plain", 2048))

    async def send(self, message: Outgoing) -> str:
        return str(
            (await self._call("send", {"to": message.to.sender, "text": message.text}))["id"]
        )

    async def _call(self, name: str, body: Json) -> Json:
        url, key = f"{self._settings.base_url}/{name}", self._settings.key.get_secret_value()
        answer = await rest.call(self.port.http, "POST", url, body | {"key": key})
        if answer.status == 429:
            raise RetryLater("Pager's rate limit", cause="rate_limit")
        if answer.status >= 500:
            raise RetryLater(f"Pager answered HTTP {answer.status}")
        if answer.status != 200:
            raise Undeliverable(f"Pager refused with HTTP {answer.status}")
        return answer.body
