"""Bringing the catalogue in line with a reading of a watched source."""

import asyncio
import hashlib
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from sqlalchemy import Connection, select

from tools.jobs.batches import Batches
from tools.jobs.collecting import texts
from tools.jobs.collecting.watches import watches
from tools.jobs.importing.report import Extraction, Report
from tools.jobs.keeping import presence, writing
from tools.jobs.keeping.decisions import TAKEN_OUT
from tools.jobs.keeping.tables import listings, sightings
from tools.jobs.tables import batches, jobs
from tools.store.database import Transactions
from tools.store.owned import Record

# How much a reading shows: all by the source's own count, all as far as can be told, a window on
# its stock, or less than it should.
Coverage = Literal["counted", "whole", "window", "partial"]

WINDOW_DAYS = 30  # for which a job stays open after a window last showed it
KEPT_READINGS = 4  # of a source, whose batches still know all that they listed
AGREEMENT = 0.9  # the share of missing jobs on which two readings must agree

_WATCHED = sightings.c.source.in_(select(watches.c.url))


@dataclass(frozen=True)
class Harvest:
    """What was read from a source, before any of it is saved."""

    extraction: Extraction
    coverage: Coverage = "whole"
    prose: str = ""  # the text, if it was the model that read it


@dataclass(frozen=True)
class Outcome:
    """What one reading of a watched source did to the catalogue."""

    report: Report | None = None  # None if the source read as it did last time
    listed: int = 0
    closed: int = 0
    caveat: str = ""
    error: str = ""
    kept: dict[str, Any] = field(default_factory=dict)  # columns that the next reading needs

    @property
    def created(self) -> int:
        return self.report.created if self.report else 0

    @property
    def warnings(self) -> Sequence[str]:
        return self.report.warnings if self.report else ()

    @property
    def updated(self) -> int:
        return self.report.updated if self.report else 0


async def follow(
    database: Transactions, store: Batches, watch: Record, harvest: Harvest
) -> Outcome:
    """Save what is new or changed, and close what has left. `watch` is the source's whole row."""
    extraction, report, saved_at = harvest.extraction, None, watch.saved_at
    taken_out = await database.read(partial(_taken_out, source=watch.url))
    digest = await asyncio.to_thread(_digest, extraction, taken_out)
    if digest != watch.digest:
        saved_at = time.time()
        report = await store.save(extraction, watch.url, publish=watch.publish, watched=True)
        await database.write(partial(_forget_old_listings, source=watch.url))
    elif harvest.coverage == "window":
        its = sightings.c.source == watch.url, sightings.c.seen_at >= saved_at
        again = sightings.update().where(*its).values(seen_at=time.time())
        await database.write(lambda connection: connection.execute(again).rowcount)
    listed = await database.read(partial(presence.listed, source=watch.url))
    missing, caveat, doubted = _missing(listed, harvest, saved_at), "", None
    before = len(listed) - (report.created if report else 0)
    if harvest.coverage == "partial":
        caveat = next((each for each in extraction.warnings if texts.INCOMPLETE in each), "")
    elif _is_sharp(len(missing), before, harvest) and not _agree(missing, watch.doubted):
        caveat = texts.SHARP_DROP.format(count=len(missing), before=before)
        missing, doubted = [], missing
    kept = {"digest": digest, "saved_at": saved_at, "doubted": doubted}
    closed = await close(database, watch.url, missing)
    return Outcome(report, len(extraction.postings), closed, caveat, kept=kept)


async def close(database: Transactions, source: str, job_ids: Sequence[int]) -> int:
    lose = partial(presence.lose, source=source, kept_by=_WATCHED)
    return sum([await database.write(partial(lose, ids=each)) for each in writing.chunks(job_ids)])


def _missing(listed: Sequence[Record], harvest: Harvest, saved_at: float) -> list[int]:
    if harvest.coverage == "partial":
        return []
    since = time.time() - WINDOW_DAYS * 86400 if harvest.coverage == "window" else saved_at
    # The model may word a job differently from one time to the next.
    unseen = (row for row in listed if row.seen_at < since)
    return [row.job_id for row in unseen if not (row.title and row.title in harvest.prose)]


def _is_sharp(missing: int, before: int, harvest: Harvest) -> bool:
    """A page can arrive cut off and look whole. A feed that counts its jobs hardly can."""
    now = len(harvest.extraction.postings)
    if harvest.coverage == "counted":
        return missing > 0 and (not now or (missing >= 10 and now < before / 2))
    return harvest.coverage == "whole" and missing >= 2 and now <= before * 0.8


def _agree(missing: Collection[int], doubted: Collection[int] | None) -> bool:
    both = len({*missing} & {*(doubted or ())})
    return both >= AGREEMENT * max(len(missing), len(doubted or ()))


def _taken_out(connection: Connection, source: str) -> list[int]:
    its = select(jobs.c.id).join(sightings, sightings.c.job_id == jobs.c.id)
    return sorted(connection.scalars(its.where(sightings.c.source == source, TAKEN_OUT)))


def _digest(extraction: Extraction, taken_out: Sequence[int]) -> str:
    """Restoring or reopening a job changes it too, so that the job catches up with its source."""
    digest = hashlib.sha256(repr((extraction.talks, taken_out)).encode())
    for posting in extraction.postings:
        digest.update(repr(posting).encode())
    return digest.hexdigest()


def _forget_old_listings(connection: Connection, source: str) -> None:
    its = select(batches.c.id).where(batches.c.source == source, batches.c.user_id.is_(None))
    old = its.order_by(batches.c.id.desc()).offset(KEPT_READINGS).limit(KEPT_READINGS)
    connection.execute(listings.delete().where(listings.c.batch.in_(connection.scalars(old))))
