"""One long poll for each account, and the channel's health as the sum of theirs."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from gateway.channels.base import RetryLater
from gateway.channels.health import Health, NeedsOperator, State, keep_connected
from gateway.channels.wechat.ilink import api
from gateway.channels.wechat.ilink.accounts import Account, Accounts, cursor_state
from gateway.channels.wechat.ilink.inbound import messages_in
from tools.tasks import every, running

LOOK_SECONDS = 2  # between looks for accounts that another process has added or removed
POLL_SECONDS = 45  # the platform answers within 35
SETTLE_SECONDS = 0.3  # a poll that is to be refused has been by then
DEAD_SECONDS = 3600  # before a dead token is tried again

_HOW_TO_LOG_IN = "run `jobgate login wechat` and scan the QR code"
_BEST_FIRST: tuple[State, ...] = ("up", "connecting", "down", "login needed")


def logins_needed(dead: int, accounts: int) -> str:
    if not accounts:
        return f"it has no account; {_HOW_TO_LOG_IN}"
    return f"{dead} of {accounts} accounts must log in again; {_HOW_TO_LOG_IN}" if dead else ""


class _AccountHealth(Health):
    def __init__(self, name: str, changed: Callable[[], None]) -> None:
        super().__init__(name, "connecting")
        self._changed = changed

    def report(self, state: State, error: str = "") -> None:
        before = self.state
        super().report(state, error)
        if state not in (before, "standby"):
            self._changed()


class Polls:
    def __init__(self, accounts: Accounts) -> None:
        self.accounts: dict[str, Account] = {}  # those being polled
        self._stored = accounts
        self._port = accounts.port
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                await every(LOOK_SECONDS, partial(self._follow_accounts, group))
        finally:
            for each in (self.accounts, self._tasks, self._port.health.accounts):
                each.clear()

    async def _follow_accounts(self, group: asyncio.TaskGroup) -> None:
        wanted, healths = await self._stored.all(), self._port.health.accounts
        for gone in [name for name, each in self.accounts.items() if wanted.get(name) != each]:
            self._tasks.pop(gone).cancel()
            del self.accounts[gone], healths[gone]
        for name in wanted.keys() - self.accounts.keys():
            self.accounts[name] = wanted[name]
            healths[name] = _AccountHealth(f"{self._port.name}/{name}", self._sum_up)
            connect = partial(self._connect, wanted[name], healths[name])
            self._tasks[name] = group.create_task(keep_connected(connect, healths[name]))
        self._sum_up()

    def _sum_up(self) -> None:
        """The channel takes its best account's state. Its error says how many must log in."""
        health = self._port.health
        states = Counter(account.state for account in health.accounts.values())
        state: State = next((each for each in _BEST_FIRST if states[each]), "login needed")
        problem = logins_needed(states["login needed"], states.total())
        if not problem and state == "down":
            problem = next(iter(health.accounts.values())).last_error
        health.report(state, "" if problem == health.last_error else problem)

    async def _connect(self, account: Account, health: Health) -> None:
        cursor = await self._stored.cursor(account)
        try:
            async with running(self._say_started(account, health)):
                while True:
                    cursor = await self._poll(account, cursor, health)
        except api.Refused as error:
            if error.code != api.DEAD_TOKEN:
                raise
            fix = f"the token is dead; {_HOW_TO_LOG_IN}"
            raise NeedsOperator(fix, state="login needed", retry_after=DEAD_SECONDS) from None

    async def _say_started(self, account: Account, health: Health) -> None:
        """This also proves the token, for which a quiet poll would take half a minute."""
        await asyncio.sleep(SETTLE_SECONDS)
        with suppress(api.Refused, RetryLater):
            await api.post(self._port.http, account, "msg/notifystart", {})
            health.report("up")

    async def _poll(self, account: Account, cursor: str, health: Health) -> str:
        began, asked = time.monotonic(), {"get_updates_buf": cursor}
        try:
            body = await api.post(self._port.http, account, "getupdates", asked, POLL_SECONDS)
        except RetryLater as error:
            if api.timed_out(error):
                return cursor
            raise
        health.report("up")
        following = str(body.get("get_updates_buf") or cursor)
        messages = messages_in(body, self._port.name, account.id)
        if messages or following != cursor:
            await self._port.accept(*messages, state=cursor_state(account, following))
        if following == cursor or not messages:  # a server that does not wait must not spin us
            await asyncio.sleep(began + SETTLE_SECONDS - time.monotonic())
        return following
