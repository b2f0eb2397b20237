import pytest

from tests.fakes.site import SiteGuard
from tools.web.fetcher import Fetcher
from tools.web.guard import Guard
from tools.web.polite import PoliteFetcher


@pytest.fixture
def make_bot(make_bot):
    """With an admin named boss, and a web on which nothing but `jobs.test` exists."""

    async def make(**settings):
        bot = await make_bot(**{"admins": ["test:boss"]} | settings)
        services = bot.gateway.services
        services[Guard] = SiteGuard()
        services[PoliteFetcher] = PoliteFetcher(services[Fetcher], services[Guard], apart=0)
        return bot

    return make


@pytest.fixture
def page(site):
    return lambda content, path="/": site.serve(path, content, "jobs.test")
