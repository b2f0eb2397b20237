"""Heavy reading runs in another process.

In a thread it would hold the GIL against every chat, and could not be stopped.
"""

import io
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

import anyio
import anyio.to_process

from tools.documents import texts
from tools.documents.document import Unreadable
from tools.documents.limits import MAX_MEMORY_BYTES, MAX_SECONDS
from tools.documents.shares import in_fair_turn

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


async def in_worker_process(
    work: Callable[[*Arguments], T], *arguments: *Arguments, light: bool, user: str = ""
) -> T:
    """Run `work` off the event loop. Light work takes less time than a process takes to start."""
    if light:
        return await anyio.to_thread.run_sync(work, *arguments)
    request = await anyio.to_thread.run_sync(_packed, (work, arguments))
    answer = await in_fair_turn(partial(_answer_to, request), user, len(request))
    result: T = await anyio.to_thread.run_sync(pickle.load, _Interruptible(answer))
    return result


async def _answer_to(request: bytes) -> bytes:
    alone = anyio.CapacityLimiter(1)  # it has waited for its turn already
    try:
        with anyio.fail_after(MAX_SECONDS):
            return await anyio.to_process.run_sync(
                _confined, request, cancellable=True, limiter=alone
            )
    except (TimeoutError, MemoryError, anyio.BrokenWorkerProcess):
        raise Unreadable(texts.TOO_HEAVY, "too large") from None


def _confined(request: bytes) -> bytes:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the operator has set a lower limit
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    work, arguments = pickle.loads(request)
    return pickle.dumps(work(*arguments))


def _packed(value: object) -> bytes:
    stream = _Interruptible()
    pickle.dump(value, stream)
    return stream.getvalue()


class _Interruptible(io.BytesIO):
    """Pickle keeps the GIL until it calls Python code, which with this it does every 64 KB."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)

    def write(self, frame: Any, /) -> int:
        return super().write(frame)
