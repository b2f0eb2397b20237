"""Waiting on a condition, in place of a sleep."""

import asyncio
import inspect
from collections.abc import Callable
from typing import Any


async def until(condition: Callable[[], object], timeout: float = 20) -> Any:
    """Wait for a true value of `condition()`, which may be async, and return it."""
    pause = 0.0
    async with asyncio.timeout(timeout):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(pause := min(pause + 0.002, 0.1))
