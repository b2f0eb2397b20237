"""Helpers that tests of every layer use."""

from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import aiohttp

from agents.models.client import Models
from gateway.testing import until as until
from tools.context import ToolContext
from tools.conversation import ChannelInfo, Message, Session, User
from tools.pack import Offers
from tools.services import Services, Site
from tools.store.database import Database

SHANGHAI = ZoneInfo("Asia/Shanghai")


async def readiness(bot):
    """The status that `/readyz` answers with."""
    async with aiohttp.request("GET", f"{bot.url}/readyz") as response:
        return response.status


@dataclass
class RecordingChat:
    attached: list = field(default_factory=list)
    alerts: list = field(default_factory=list)
    held_by: str | None = None
    moved: bool = False
    window_ends: object = None

    def attach(self, file):
        self.attached.append(file)

    def move_to_direct(self):
        self.moved = True

    def alert_admins(self, text):
        self.alerts.append(text)

    async def hold(self, command):
        self.held_by = command

    async def answered(self):
        pass

    async def reachable_until(self):
        return self.window_ends


class Contexts:
    def __init__(self, database):
        self.database = database
        self.services = Services(Models(), Site("http://bot.test", SHANGHAI), Offers())
        self.services[Database] = database

    def __call__(self, name="lin", text="", *, admin=False, group=False, attachments=()):
        return ToolContext(
            User(name, name, admin, SHANGHAI),
            Session(f"{name}-group" if group else f"{name}-direct", group),
            ChannelInfo("test", "test"),
            Message("m1", text, tuple(attachments)),
            RecordingChat(),
            self.database,
            self.services,
        )
