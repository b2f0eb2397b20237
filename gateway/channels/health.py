"""Keeping a connection open, and saying truthfully whether it is."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from gateway.telemetry.logs import describe
from tools.backoff import back_off

State = Literal["standby", "connecting", "up", "down", "login needed", "needs operator"]
STEADY = 30  # seconds that a connection must last for the back-off to start over

log = logging.getLogger(__name__)


class NeedsOperator(Exception):
    """Trying again soon will not help. The text says what to fix."""

    def __init__(
        self, fix: str, *, state: State = "needs operator", retry_after: float | None = 300
    ) -> None:
        super().__init__(fix)
        self.state = state
        self.retry_after = retry_after


@dataclass(frozen=True)
class Refusals:
    count: int
    among: int  # the channel's latest messages
    cause: str  # the commonest
    reason: str

    def __str__(self) -> str:
        return (
            f"{self.count} of its latest {self.among} messages were not delivered: {self.reason}; "
            "fix that, and send them again from the console's Turns page"
        )


@dataclass
class Health:
    name: str
    state: State = "standby"
    since: float = field(default_factory=time.time)
    last_error: str = ""
    last_error_at: float = 0
    refusals: Refusals | None = None  # while the platform keeps refusing to send
    accounts: dict[str, "Health"] = field(default_factory=dict)  # where a channel has several

    def report(self, state: State, error: str = "") -> None:
        if error:
            log.warning("channel %s: %s: %s", self.name, state, error)
            self.last_error, self.last_error_at = error, time.time()
        elif state == "up" and self.state != "up":
            log.info("channel %s is up", self.name)
        if state != self.state:
            self.state, self.since = state, time.time()


async def keep_connected(connect: Callable[[], Awaitable[None]], health: Health) -> None:
    """Call `connect` again whenever it ends. It reports "up" itself, once that is true."""
    failures = 0
    try:
        while True:
            began = time.monotonic()
            health.report("connecting")
            try:
                await connect()
                wait = 0.0
                health.report("connecting")
            except NeedsOperator as error:
                health.report(error.state, describe(error))
                if error.retry_after is None:
                    return
                wait = error.retry_after
            except Exception as error:
                health.report("down", describe(error))
                wait = getattr(error, "after", 0)
            failures = 0 if time.monotonic() - began > STEADY else failures + 1
            await asyncio.sleep(max(wait, back_off(failures, first=0.05, longest=30)))
    except asyncio.CancelledError:
        health.report("standby")
        raise
