"""A crash without a process to kill."""

import asyncio

from gateway.engine.inbox import inbox


async def never(_):
    await asyncio.Event().wait()


async def crash(bot, **left):
    """Stop the gateway, and leave its unfinished rows as a killed process would."""

    async def leave_claimed():
        values = {"runner": "a dead process"} | left
        claimed = inbox.update().where(inbox.c.lane.is_not(None), inbox.c.attempt > 0)
        await bot.database.write(lambda connection: connection.execute(claimed.values(values)))

    object.__setattr__(bot.gateway.worker, "release", leave_claimed)
    await bot.restart()
