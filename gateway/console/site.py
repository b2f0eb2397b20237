"""The console's sections, put together."""

from pathlib import Path

from aiohttp import web

from gateway.app import Gateway
from gateway.config import ConfigError
from gateway.console import channels, chat, login, overview, turns, users
from gateway.console.guard import guarded
from gateway.console.request import PREFIX, Request, Route, Section, not_found
from gateway.packs.loading import resolve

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
    brought = [resolve(name) for pack in gateway.packs for name in pack.pages]
    own = [chat.SECTION, overview.SECTION, turns.SECTION, channels.SECTION]
    sections = [*own, *brought, users.SECTION]
    for section in brought:
        if not isinstance(section, Section):
            raise ConfigError(f"agents: a pack's pages must each be a Section, not {section!r}")
        if [each.name for each in sections].count(section.name) > 1:
            raise ConfigError(f"agents: two console sections are named {section.name}; rename one")
    return sections


def _static(file: Path) -> web.RouteDef:
    async def send(_: web.Request) -> web.FileResponse:
        return web.FileResponse(file, headers={"Cache-Control": "no-cache"})

    return web.get(f"{PREFIX}/static/{file.name}", send)


async def _home(_: web.Request) -> web.Response:
    raise web.HTTPSeeOther(f"{PREFIX}/chat")


async def _unknown(_: Request) -> web.Response:
    raise not_found()
