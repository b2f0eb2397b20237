"""Reading the watched sources: several vendors at a time, and one source of each."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from agents.jobs.collect.collector import Collector, Shared
from agents.jobs.collect.reader import Reader
from agents.models.client import Models
from tools.errors import ToolError
from tools.jobs.batches import Batches
from tools.jobs.catalogue import as_operator
from tools.jobs.collecting import texts, wording
from tools.jobs.collecting.following import Outcome, follow
from tools.jobs.collecting.watches import LEASE_SECONDS, Watches, watches
from tools.jobs.feeds.known import Feeds
from tools.pack import Offers
from tools.services import Services, Site
from tools.store.database import Database, Interruption
from tools.store.owned import Record

AT_ONCE = 6  # sources that are held in memory
RETRY_HOURS = 1  # from a sharp drop to the reading that may confirm it

log = logging.getLogger(__name__)


async def read_due(services: Services) -> str | None:
    """The chore. Admins hear at once only of first readings, and of the rest in the summary."""
    due = await as_operator(Watches, services[Database], services[Site].timezone).to_read()
    if not due:
        return None
    first: list[tuple[Record, Outcome]] = []

    def note(row: Record, outcome: Outcome) -> None:
        if row.checked_at is None:
            first.append((row, outcome))

    await Rounds(services.__getitem__, routine=True).read_all(due, note)
    broken = [(row.id, row.company or row.url, each.error) for row, each in first if each.error]
    counts = {"count": len(first), "working": len(first) - len(broken)}
    told = texts.FIRST_READINGS.format(**counts, listed=sum(each.listed for _, each in first))
    return "\n".join([told, *wording.troubles(broken, len(broken))]) if first else None


@dataclass(frozen=True)
class Rounds:
    shared: Shared
    routine: bool = False  # nobody waits to hear of it, so it counts towards the summary
    _saving: asyncio.Lock = field(default_factory=asyncio.Lock)  # chats wait behind one at most

    async def read_all(
        self, sources: Sequence[Record], tell: Callable[[Record, Outcome], None]
    ) -> None:
        """A source that another node has taken is skipped."""
        feeds, places = Feeds(self.shared(Offers)), asyncio.Semaphore(AT_ONCE)
        queues: defaultdict[str, list[Record]] = defaultdict(list)
        for source in sources:
            queues[feeds.vendor_at(source.url)].append(source)
            await asyncio.sleep(0)

        async def work(queue: list[Record]) -> None:
            for source in queue:
                async with places:
                    if await self._claim(source):
                        tell(source, await self.read(source.id))

        try:
            async with asyncio.TaskGroup() as vendors:
                for queue in queues.values():
                    vendors.create_task(work(queue))
        except* Interruption as interruptions:
            raise interruptions.exceptions[0] from None

    async def read(self, watch_id: int) -> Outcome:
        """A failure is an outcome too, and changes no job."""
        database, its = self.shared(Database), watches.c.id == watch_id
        watch = await database.read(lambda c: c.execute(watches.select().where(its)).first())
        if watch is None:
            return Outcome(error=texts.NO_WATCH.format(watch=watch_id))
        reader = Reader(self.shared(Models), watch.readings)
        try:
            outcome = await self._outcome(watch, reader)
        except Interruption:
            raise
        except Exception as error:
            outcome = Outcome(listed=watch.listed, error=cause_of(error))
        hours = min(watch.hours, RETRY_HOURS) if outcome.kept.get("doubted") else watch.hours
        counts = ("listed", "created", "updated", "closed", "error", "caveat")
        values = {name: getattr(outcome, name) for name in counts} | outcome.kept
        values |= {"checked_at": time.time(), "due_at": time.time() + hours * 3600}
        values |= {"readings": reader.readings or watch.readings}
        if self.routine:
            values["untold_created"] = watches.c.untold_created + outcome.created
            values["untold_closed"] = watches.c.untold_closed + outcome.closed
        record = watches.update().where(its).values(values)
        await database.write(lambda connection: connection.execute(record).rowcount)
        return outcome

    async def _outcome(self, watch: Record, reader: Reader) -> Outcome:
        database = self.shared(Database)
        batches = as_operator(Batches, database, self.shared(Site).timezone)
        collector = Collector(reader, self.shared, batches, watch.company, watch.experienced)
        harvest = await collector.from_link(watch.url)
        if harvest.extraction.rejected and not harvest.extraction.postings:
            raise ToolError(wording.rejections(harvest.extraction.rejected[:3]))
        async with self._saving:
            return await follow(database, batches, watch, harvest)

    async def _claim(self, source: Record) -> bool:
        untaken = watches.c.id == source.id, watches.c.due_at == source.due_at
        lease = watches.update().where(*untaken).values(due_at=time.time() + LEASE_SECONDS)
        claimed: int = await self.shared(Database).write(lambda c: c.execute(lease).rowcount)
        return claimed > 0


def cause_of(error: Exception) -> str:
    if isinstance(error, ToolError):
        return str(error)
    log.error("collecting failed", exc_info=error)
    return texts.CRASHED
