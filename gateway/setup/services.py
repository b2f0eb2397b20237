"""Opening what tools, pages and subcommands share."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from agents.middleware import StepLog
from agents.models.client import Models
from gateway.config import Config
from gateway.packs.loading import settings_of
from gateway.setup import model_failures
from gateway.setup.storage import open_database
from gateway.telemetry.metrics import Metrics
from gateway.telemetry.trace import Tracer
from tools.pack import Offers, Pack
from tools.services import Services, Site
from tools.settings import Settings
from tools.store.database import Database


@asynccontextmanager
async def open_services(
    config: Config, packs: Sequence[Pack], metrics: Metrics | None = None
) -> AsyncIterator[Services]:
    """The database, the models and each section of the configuration, by their classes."""
    sections = [section for _, section in config if isinstance(section, Settings)]
    sections += settings_of(config, packs)
    site = Site(config.server.url, config.timezone)
    offers = Offers(offer for pack in packs for offer in pack.offers)
    async with open_database(config, packs) as database:
        middleware = [Tracer(metrics or Metrics()), StepLog()]
        models = Models(config.models, middleware, partial(model_failures.report, config, database))
        services = Services(config, *sections, site, offers, models)
        services[Database] = database
        try:
            yield services
        finally:
            await services.close()
