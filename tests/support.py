"""Helpers that tests of every layer use."""

import asyncio
import inspect
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from agents.models.client import Models
from tools.context import ToolContext
from tools.conversation import ChannelInfo, Message, Session, User
from tools.services import Services
from tools.store.database import Database

SHANGHAI = ZoneInfo("Asia/Shanghai")


async def until(condition, timeout=20):
    """Wait for a true value of `condition()`, which may be async, and return it."""
    pause = 0
    async with asyncio.timeout(timeout):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(pause := min(pause + 0.002, 0.1))


@dataclass
class RecordingChat:
    attached: list = field(default_factory=list)
    alerts: list = field(default_factory=list)
    moved: bool = False
    window_ends: object = None

    def attach(self, file):
        self.attached.append(file)

    def move_to_direct(self):
        self.moved = True

    def alert_admins(self, text):
        self.alerts.append(text)

    async def answered(self):
        pass

    async def reachable_until(self):
        return self.window_ends


class Contexts:
    def __init__(self, database):
        self.database = database
        self.services = Services(Models())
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
