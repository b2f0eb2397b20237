"""What the tracker has stored, as its tests compare it."""

from datetime import datetime

from tests.support import SHANGHAI
from tools.jobs.tracker.tables import steps
from tools.store.timers import timers


async def due(bot):
    """When the reminders come."""
    found = await bot.rows(timers, timers.c.action.startswith("remind"))
    moments = sorted(row.due_at for row in found)
    return [f"{datetime.fromtimestamp(moment, SHANGHAI):%m-%d %H:%M}" for moment in moments]


async def stages(bot):
    return [row.stage for row in await bot.rows(steps)]
