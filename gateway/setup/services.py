"""Opening what tools, pages and subcommands share."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from agents.middleware import StepLog
from agents.models.client import Models
from gateway.config import Config
from gateway.setup.storage import open_database
from gateway.telemetry.metrics import Metrics
from gateway.telemetry.trace import Tracer
from tools.pack import Pack
from tools.services import Services
from tools.settings import Settings
from tools.store.database import Database


@asynccontextmanager
async def open_services(
    config: Config, packs: Sequence[Pack], metrics: Metrics | None = None
) -> AsyncIterator[Services]:
    """The database, the models and each section of the configuration, by their classes."""
    async with open_database(config, packs) as database:
        metrics = metrics or Metrics()
        sections = (section for _, section in config if isinstance(section, Settings))
        services = Services(config, *sections, Models(config.models, [Tracer(metrics), StepLog()]))
        services[Database] = database
        try:
            yield services
        finally:
            await services.close()
