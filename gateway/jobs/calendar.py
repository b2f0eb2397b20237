"""The route behind users' calendar addresses. The key in the path is the only credential."""

from datetime import datetime
from zoneinfo import ZoneInfo

from aiohttp import web
from anyio import to_thread
from sqlalchemy import Connection, select

from gateway.people.identity import users
from tools.conversation import Message
from tools.jobs.coach.calendar import PATH, owner_of
from tools.jobs.tracker import events
from tools.jobs.tracker.event import Event
from tools.jobs.tracker.export import calendar
from tools.services import Services, Site
from tools.store.database import Database
from tools.undo_log import UndoableRows

_HEADERS = {"Cache-Control": "private, no-store", "X-Robots-Tag": "noindex"}


def routes(services: Services) -> list[web.RouteDef]:
    def read(connection: Connection, key: str) -> tuple[list[Event], str, datetime]:
        if (owner := owner_of(connection, key)) is None:
            return [], "", datetime.now(services[Site].timezone)
        zone = connection.scalar(select(users.c.timezone).where(users.c.id == owner))
        now = datetime.now(ZoneInfo(zone) if zone else services[Site].timezone)
        return events.current(UndoableRows(connection, owner, "", Message("", ""), now)), owner, now

    async def feed(request: web.Request) -> web.Response:
        planned, owner, now = await services[Database].read(
            lambda c: read(c, request.match_info["key"])
        )
        if not owner:
            raise web.HTTPNotFound
        body = await to_thread.run_sync(calendar, planned, owner, now)
        return web.Response(
            body=body, content_type="text/calendar", charset="utf-8", headers=_HEADERS
        )

    return [web.get(PATH.format(key="{key:[0-9a-f]{40}}"), feed)]
