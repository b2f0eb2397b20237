"""The `wechat` channel: sending, and the sign that an answer is being typed."""

import asyncio
import logging
import time
from functools import partial

from gateway.channels.base import (
    Capabilities,
    Channel,
    RetryLater,
    Undeliverable,
    Window,
    WindowClosed,
)
from gateway.channels.draft import Draft
from gateway.channels.health import NeedsOperator
from gateway.channels.port import Port
from gateway.channels.rendering import Dialect, render
from gateway.channels.wechat.ilink import api
from gateway.channels.wechat.ilink.accounts import Account, Accounts
from gateway.channels.wechat.ilink.files import Cdn
from gateway.channels.wechat.ilink.inbound import with_quote
from gateway.channels.wechat.ilink.polling import Polls, logins_needed
from gateway.channels.wechat.ilink.settings import ILinkSettings
from gateway.messages import Address, Blob, Incoming, Media, Outgoing
from tools.store.files import MAX_FILE_BYTES
from tools.text import Json

DIALECT = Dialect("markdown", 3900, size=len, tables=100)  # 4,000, less delivery's notes
BURST_SECONDS = 1.0  # sends closer together than this may be refused for that alone
TYPING_AFTER_SECONDS = 0.7
TYPING_EVERY_SECONDS = 5
TYPING_CALL_SECONDS = 2  # the answer waits for the last such call
CHECKS_AT_ONCE = 20

_TYPING, _DONE_TYPING = 1, 2
_BUSY = -1

log = logging.getLogger(__name__)


class ILink(Channel):
    capabilities = Capabilities(
        typing=True,
        max_file_bytes=MAX_FILE_BYTES,
        window=Window(sends=10, seconds=24 * 3600, reserve=2),
        single_connection=True,
    )

    def __init__(self, port: Port, settings: ILinkSettings) -> None:
        super().__init__(port)
        self.accounts = Accounts(port, settings)
        self._polls = Polls(self.accounts)
        self._cdn = Cdn(port.http, settings, port.guard)
        self._last_sent: dict[str, float] = {}  # by account

    async def run(self) -> None:
        await self._polls.run()

    def render(self, markdown: str) -> list[str]:
        return render(markdown, DIALECT)

    async def send(self, message: Outgoing) -> str:
        account = await self._account_of(message.to)
        try:
            answer = await self._send(account, message)
        except api.Refused as error:
            raise self._failure(account, error) from None
        self._last_sent[account.id] = time.monotonic()
        if receipt := answer.get("message_id"):
            return str(receipt)
        log.info("channel %s: iLink accepted a message but gave it no id", self.port.name)
        return "accepted, with no message id"

    def without_credentials(self, address: Address) -> Address:
        return Address(address.channel, address.sender)

    async def complete(self, message: Incoming) -> Incoming:
        return await with_quote(message, self.port.records)

    async def download(self, media: Media, max_bytes: int) -> Blob:
        return await self._cdn.download(media, max_bytes)

    async def show_progress(self, to: Address, draft: Draft) -> None:
        if await draft.ends_within(TYPING_AFTER_SECONDS):
            return
        account = await self._account_of(to)
        tell = partial(api.post, self.port.http, account, seconds=TYPING_CALL_SECONDS)
        user: Json = {"ilink_user_id": to.sender}
        config = await tell("getconfig", user | {"context_token": to.route["context_token"]})
        user["typing_ticket"] = config.get("typing_ticket")
        while not await draft.ends_within(0):
            await tell("sendtyping", user | {"status": _TYPING})
            await draft.ends_within(TYPING_EVERY_SECONDS)
        await tell("sendtyping", user | {"status": _DONE_TYPING})

    async def check(self) -> None:
        accounts, at_once = await self.accounts.all(), asyncio.Semaphore(CHECKS_AT_ONCE)

        async def is_dead(account: Account) -> bool:
            try:
                async with at_once:
                    await api.post(self.port.http, account, "msg/notifystart", {})
            except api.Refused as error:
                return error.code == api.DEAD_TOKEN
            return False

        results = await asyncio.gather(*map(is_dead, accounts.values()), return_exceptions=True)
        if fix := logins_needed(results.count(True), len(accounts)):
            raise NeedsOperator(fix, state="login needed")
        if failure := next((each for each in results if isinstance(each, BaseException)), None):
            raise failure

    async def _account_of(self, address: Address) -> Account:
        name = address.route.get("account", "")
        if account := self._polls.accounts.get(name) or await self.accounts.find(name):
            return account
        raise WindowClosed("the user's account has been removed", cause="credentials")

    async def _send(self, account: Account, message: Outgoing) -> Json:
        item = {"type": 1, "text_item": {"text": message.text}}
        if message.file:
            item = await self._cdn.upload(account, message.to.sender, message.file)
        body = {
            "from_user_id": "",
            "to_user_id": message.to.sender,
            "client_id": message.key,
            "message_type": 2,
            "message_state": 2,
            "context_token": message.to.route["context_token"],
            "item_list": [item],
        }
        return await api.post(self.port.http, account, "sendmessage", {"msg": body})

    def _failure(self, account: Account, error: api.Refused) -> Exception:
        if error.code == api.DEAD_TOKEN:
            return WindowClosed("login needed: the account's token is dead", cause="credentials")
        if error.code != api.NOT_NOW:
            return (RetryLater if error.code == _BUSY else Undeliverable)(str(error))
        if time.monotonic() - self._last_sent.get(account.id, -BURST_SECONDS) < BURST_SECONDS:
            return RetryLater(str(error), after=BURST_SECONDS, cause="rate_limit")
        return WindowClosed(str(error))
