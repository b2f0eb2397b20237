"""Which sources list a job. It closes when the last of them stops, and reopens if one resumes."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, and_, bindparam, or_, select

from tools.jobs.importing.repeats import NEAR, is_twin
from tools.jobs.job import Job, Posting
from tools.jobs.keeping import writing
from tools.jobs.keeping.tables import sightings
from tools.jobs.tables import jobs
from tools.store.owned import Condition, Record

_OF_JOBS = select(*sightings.c["id", "job_id", "source"]).where(
    sightings.c.job_id.in_(bindparam("jobs", expanding=True))
)
_RENEW = sightings.update().where(sightings.c.id.in_(bindparam("known", expanding=True)))
_ADD = sightings.insert()
_BY_KEY = sightings.c.key.in_(bindparam("keys", expanding=True)) & (sightings.c.key != jobs.c.key)
_BY_NAME = and_(
    sightings.c.likeness.in_(bindparam("names", expanding=True)),
    sightings.c.source != bindparam("by"),
)
_SIGHTED = (
    select(*sightings.c["key", "likeness", "job_id"], jobs.c.key.label("own"))
    .join(jobs, jobs.c.id == sightings.c.job_id)
    .where(writing.SEEN_BY_OWNER)
)
_NEAR = _SIGHTED.where(or_(_BY_KEY, _BY_NAME))
_NEAR_IN_FEEDS = _SIGHTED.where(or_(_BY_KEY, _BY_NAME & (jobs.c.identity != "")))


class Seen(NamedTuple):
    job_id: int
    key: str
    likeness: str


def note(connection: Connection, source: str, seen: Sequence[Seen]) -> None:
    """The source lists these jobs now."""
    if not seen:
        return
    now, known = time.time(), _sightings_by(connection, source, [each.job_id for each in seen])
    if known:
        connection.execute(_RENEW, {"known": list(known.values()), "seen_at": now, "gone": False})
    if new := [each._asdict() for each in seen if each.job_id not in known]:
        connection.execute(_ADD, [each | {"source": source, "seen_at": now} for each in new])


def twins(
    connection: Connection,
    source: str,
    strangers: Sequence[tuple[str, str, Posting]],
    owner: str | None,
) -> dict[int, Job]:
    """The stored job that each stranger (key, likeness, posting) is, by its place in the list."""
    if not strangers:
        return {}
    keys, names, postings = zip(*strangers, strict=True)
    is_feed = any(posting.identity for posting in postings)  # of two twins, one is a feed's
    asked = {"keys": keys, "names": list(set(names)), "by": source, "owner": owner}
    rows = connection.execute(_NEAR if is_feed else _NEAR_IN_FEEDS, asked).all()
    if not rows:
        return {}
    known = {row.key: row.job_id for row in rows if row.key != row.own}
    ids = {row.job_id for row in rows}
    free = ids - _sightings_by(connection, source, ids).keys()
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for row in rows:
        alike[row.likeness].append(row.job_id)
    stored = {job.id: job for job in writing.load(connection, jobs.c.id.in_(ids))}
    found: dict[int, Job] = {}
    for place, (key, likeness, posting) in enumerate(strangers):
        options = (stored[each] for each in alike[likeness][-NEAR:] if each in free)
        twin = next((job for job in options if _may_stand_for(job, posting)), None)
        if job := stored.get(known.get(key, 0)) or twin:
            found[place] = job
            free.discard(job.id)
    return found


def listed(connection: Connection, source: str) -> Sequence[Record]:
    """The jobs that the source listed at its last reading."""
    query = select(*sightings.c["job_id", "key", "seen_at"], jobs.c.title)
    query = query.join(jobs, jobs.c.id == sightings.c.job_id)
    return connection.execute(query.where(sightings.c.source == source, ~sightings.c.gone)).all()


def lose(connection: Connection, source: str, ids: Collection[int], kept_by: Condition) -> int:
    """The source has dropped these. Close those that no source of `kept_by` lists, and count."""
    writing.take_turn(connection)
    its = sightings.c.job_id.in_(ids), sightings.c.source == source
    connection.execute(sightings.update().where(*its).values(gone=True))
    still = select(sightings.c.job_id).where(its[0], ~sightings.c.gone, kept_by)
    lost = jobs.c.id.in_(set(ids) - set(connection.scalars(still)))
    shown = jobs.c.status.in_(("open", "upcoming"))
    waiting = jobs.update().where(lost, jobs.c.status == "draft", ~jobs.c.withdrawn)
    closed = connection.execute(waiting.values(withdrawn=True)).rowcount
    closed += connection.execute(jobs.update().where(lost, shown).values(status="closed")).rowcount
    connection.execute(jobs.update().where(lost).values(withdrawn=True))
    return closed


def has_left(connection: Connection, job: Job) -> bool:
    """Whether it is closed because a source stopped listing it."""
    gone = select(sightings.c.id).where(sightings.c.job_id == job.id, sightings.c.gone)
    return job.withdrawn and connection.scalar(gone.limit(1)) is not None


def reopened_if_back(connection: Connection, job: Job, today: date) -> Job:
    if "withdrawn" in job.corrected or not has_left(connection, job):
        return job
    writing.rewrite(connection, job, replace(job, withdrawn=False), today)
    return writing.load(connection, jobs.c.id == job.id)[0]


def _sightings_by(connection: Connection, source: str, job_ids: Collection[int]) -> dict[int, int]:
    """The id of each, by its job. Asked by source too, a database may read all that it lists."""
    rows = connection.execute(_OF_JOBS, {"jobs": list(job_ids)})
    return {row.job_id: row.id for row in rows if row.source == source}


def _may_stand_for(job: Job, posting: Posting) -> bool:
    return job.status != "closed" and not job.withdrawn and is_twin(posting, job)
