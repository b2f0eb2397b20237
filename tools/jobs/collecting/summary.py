"""The daily chores: expiring jobs, and one message to the admins about all sources."""

import time
from collections import defaultdict
from datetime import date, datetime
from functools import partial

from sqlalchemy import Connection, func, or_, select

from tools.jobs.catalogue import close_expired
from tools.jobs.collecting import following, texts, wording
from tools.jobs.collecting.watches import IN_TROUBLE, summaries, tally, watches
from tools.jobs.feeds.known import Feeds
from tools.jobs.keeping.complaints import count_open
from tools.jobs.keeping.publishing import WAITING
from tools.jobs.keeping.tables import sightings
from tools.jobs.tables import jobs
from tools.pack import Offers
from tools.services import Services, Site
from tools.store.database import Database, serialise

HOUR = 9  # on the site's clock, before which nobody is told


async def summarise(services: Services) -> str | None:
    """Once a day, and only if there is something to tell."""
    now, database = datetime.now(services[Site].timezone), services[Database]
    if now.hour < HOUR or not await database.read(partial(_is_due, today=now.date())):
        return None
    summary: str | None = await database.write(partial(_summary_of, today=now.date()))
    return summary


async def expire(services: Services) -> None:
    """Close jobs past their deadlines, and those that a window has not shown for long."""
    database = services[Database]
    await close_expired(database, datetime.now(services[Site].timezone).date())
    windows = {feed.name for feed in Feeds(services[Offers]).all if feed.window}
    unseen = sightings.c.seen_at < time.time() - following.WINDOW_DAYS * 86400, ~sightings.c.gone
    query = select(sightings.c.source, jobs.c.id).join(jobs, jobs.c.id == sightings.c.job_id)
    query = query.where(*unseen, or_(*(jobs.c.identity.startswith(f"{n}:") for n in windows)))
    by_source: defaultdict[str, list[int]] = defaultdict(list)
    for source, job_id in await database.read(lambda connection: connection.execute(query).all()):
        by_source[source].append(job_id)
    for source, job_ids in by_source.items():
        await following.close(database, source, job_ids)


def _is_due(connection: Connection, today: date) -> bool:
    if connection.scalar(select(summaries.c.day).where(summaries.c.day == today)):
        return False
    to_review = ~watches.c.publish & (watches.c.checked_at > time.time() - 86400)
    news = (watches.c.untold_created > 0) | (watches.c.untold_closed > 0) | IN_TROUBLE
    news |= to_review & (watches.c.updated > 0)
    return bool(connection.scalar(select(watches.c.id).where(news)) or count_open(connection))


def _summary_of(connection: Connection, today: date) -> str | None:
    """Write today's summary and reset its counts. None if another node has done so."""
    serialise(connection, "watches")
    if connection.scalar(select(summaries.c.id).where(summaries.c.day == today)):
        return None
    connection.execute(summaries.delete())
    connection.execute(summaries.insert().values(day=today))
    untold = watches.c["untold_created", "untold_closed"]
    created, closed = connection.execute(select(*map(func.sum, untold))).one()
    connection.execute(watches.update().values(dict.fromkeys(untold.keys(), 0)))
    counted = tally(connection)
    waiting = {
        texts.DRAFTS_WAIT: connection.scalar(select(func.count(jobs.c.id)).where(WAITING)),
        texts.COMPLAINTS_WAIT: count_open(connection),
    }
    troubled = connection.execute(watches.select().where(IN_TROUBLE).limit(wording.NAMED)).all()
    headline = texts.SUMMARY.format(tally=counted, created=created, closed=closed)
    lines = [headline] if counted.sources else []
    lines += [text.format(count=count) for text, count in waiting.items() if count]
    named = [(row.id, row.company or row.url, row.error or row.caveat) for row in troubled]
    return "\n".join([*lines, *wording.troubles(named, counted.troubled)])
