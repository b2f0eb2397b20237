"""Pushing to a user as a timer would, and seeing what became of it."""

from gateway.engine.outbox import outbox, post
from gateway.people.identity import sessions
from gateway.testing.platform import serial


async def push(person, *texts):
    """Returns the rows of the outbox, once none is pending."""
    session, turn = await person.session(), -next(serial)
    for place, text in enumerate(texts):
        cause = turn, f"push/{turn}/{place}"
        await person.bot.database.write(lambda c, at=cause, text=text: post(c, session, at, text))
    await person.bot.idle()
    return await person.bot.rows(outbox, outbox.c.turn_id == turn)


async def fall_silent(bot, hours, channel="test"):
    """As if everybody on the channel had last written that long ago."""
    earlier = sessions.update().values(heard_at=sessions.c.heard_at - hours * 3600)
    await bot.database.write(lambda c: c.execute(earlier.filter_by(channel=channel)))


async def statuses(bot):
    await bot.idle()
    return [row.status for row in await bot.rows(outbox)]
