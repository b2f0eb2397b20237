"""What cuts a turn short: `/stop`, a move out of a group, or a further message of its burst."""

import asyncio
import math
from collections.abc import Coroutine
from typing import Any

from tools.store.database import Interruption, T


class Restart(Interruption):
    """The sender has written more, so the turn begins again with all of it."""


class Stopper:
    """Cancels a turn's work when it hears of a `/stop` or of a further message.

    Each is named by its inbox row's id. It may be heard before `attach` says which turn this is.
    """

    def __init__(self) -> None:
        self.stopped = False
        self._restarting = False
        self._may_restart = False
        self._scope: asyncio.Timeout | None = None
        self._turn_id = math.inf
        self._stop_id = self._newest_id = 0

    def attach(self, turn_id: int, *, stopped: bool, may_restart: bool) -> None:
        self._turn_id, self._may_restart = turn_id, may_restart
        self.stopped = stopped or turn_id < self._stop_id
        self._restarting = may_restart and turn_id < self._newest_id

    def stop_before(self, stop_id: str) -> None:
        """A `/stop` ends only what came before it."""
        self._stop_id = int(stop_id)
        if self._turn_id < self._stop_id:
            self.stop()

    def stop(self) -> None:
        self._cut()
        self.stopped = True

    def restart_with(self, message_id: str) -> None:
        self._newest_id = int(message_id)
        if self._may_restart and self._turn_id < self._newest_id and not self.stopped:
            self._cut()
            self._restarting = True

    def forbid_restart(self) -> None:
        """Call before the turn writes or shows anything. Raises Restart if one is already due."""
        self._raise_if_restarting()
        self._may_restart = False

    async def unless_stopped(self, work: Coroutine[Any, Any, T]) -> T | None:
        """None if the turn is stopped before the work ends, or before it begins."""
        scope = asyncio.timeout(None)
        try:
            if not (self.stopped or self._restarting):
                async with scope as self._scope:
                    return await work
        except TimeoutError:
            if not scope.expired():
                raise
        finally:
            self._scope = None
            work.close()
        self._raise_if_restarting()
        return None

    def _cut(self) -> None:
        if self._scope and not (self.stopped or self._restarting):
            self._scope.reschedule(0)

    def _raise_if_restarting(self) -> None:
        if self._restarting:
            raise Restart
