"""The console's sections, put together."""

import sys
from pathlib import Path

from aiohttp import web

from gateway.app import Gateway
from gateway.console import channels, chat, login, overview, turns, users
from gateway.console.guard import guarded
from gateway.console.request import PREFIX, Request, Route, Section, not_found

STATIC = Path(__file__).with_name("static")


def console_routes(gateway: Gateway) -> list[web.RouteDef]:
    sections = _sections(gateway)
    routes = [*login.ROUTES, *(route for section in sections for route in section.routes)]
    routes.append(Route("GET", "/{unknown:.+}", _unknown))
    return [
        *(web.get(path, _home) for path in ("/", PREFIX, f"{PREFIX}/")),
        *(_static(file) for file in STATIC.iterdir()),
        *(guarded(route, gateway, sections) for route in routes),
    ]


def _sections(gateway: Gateway) -> list[Section]:
    sections = [chat.SECTION, overview.SECTION, turns.SECTION, channels.SECTION]
    if _serves_jobs(gateway):
        from gateway.jobs.console.section import SECTION

        sections.append(SECTION)
    return [*sections, users.SECTION]


def _serves_jobs(gateway: Gateway) -> bool:
    """Found out without importing them, for a gateway that has nothing to do with jobs."""
    package = sys.modules.get("agents.jobs")
    shipped = [getattr(package, name) for name in package.__all__] if package else []
    return any(agent in shipped for agent in gateway.roster.agents.values())


def _static(file: Path) -> web.RouteDef:
    async def send(_: web.Request) -> web.FileResponse:
        return web.FileResponse(file, headers={"Cache-Control": "no-cache"})

    return web.get(f"{PREFIX}/static/{file.name}", send)


async def _home(_: web.Request) -> web.Response:
    raise web.HTTPSeeOther(f"{PREFIX}/chat")


async def _unknown(_: Request) -> web.Response:
    raise not_found()
