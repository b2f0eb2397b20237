from zoneinfo import ZoneInfo

import pytest

from agents.jobs.collect.rounds import Rounds
from agents.models.client import Models
from gateway.config import Config
from tests.fakes.feeds import FakeFeeds, lead_to
from tools.jobs.catalogue import as_operator
from tools.jobs.collecting.watches import Terms, Watches
from tools.jobs.keeping import writing
from tools.pack import Offers
from tools.services import Services, Site
from tools.store.database import Database


class Operator:
    """Somebody who watches sources on the stand-ins, with no gateway and no model."""

    def __init__(self, database, services):
        self.database, self.services = database, services
        self.watches = self.store(Watches)

    def store(self, kind):
        return as_operator(kind, self.database, self.services[Site].timezone)

    async def watch(self, url, **terms):
        watch = await self.watches.add(Terms(url, **{"publish": True} | terms))
        return await self.read(watch.id)

    async def read(self, watch_id=1):
        return await Rounds(self.services.__getitem__).read(watch_id)

    async def jobs(self):
        return await self.database.read(writing.load)

    async def titles(self, status="open"):
        return sorted(job.title for job in await self.jobs() if job.status == status)


@pytest.fixture
async def feeds():
    async with FakeFeeds() as server:
        yield server


@pytest.fixture
async def operator(database, feeds):
    site = Site("http://gateway.test", ZoneInfo("Asia/Shanghai"))
    services = Services(site, Offers(), Models(Config().models))
    services[Database] = database
    lead_to(services, feeds.port)
    yield Operator(database, services)
    del services[Database]
    await services.close()
