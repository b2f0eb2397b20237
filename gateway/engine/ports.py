"""Giving a channel its port."""

from collections.abc import Callable

import aiohttp
from sqlalchemy import Connection

from gateway.channels.base import ChannelSettings
from gateway.channels.health import Health
from gateway.channels.port import Port
from gateway.config import Config
from gateway.engine.records import StoredRecords
from gateway.messages import Incoming
from tools.store.database import Database
from tools.web.guard import Guard


def port_for(
    settings: ChannelSettings,
    config: Config,
    http: aiohttp.ClientSession,
    database: Database,
    receive: Callable[[Connection, Incoming], object],
) -> Port:
    name, records = settings.name, StoredRecords(database, receive)
    guard = Guard(config.fetch.allow_private)
    return Port(name, settings.type, Health(name), http, database, receive, records, guard)
