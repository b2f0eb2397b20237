"""A web site whose pages a test sets, and a guard that reaches it by made-up names."""

import inspect
import socket

from aiohttp import web

from gateway.testing.server import FakeServer
from tools.web.guard import Guard


class FakeSite(FakeServer):
    """A page is HTML, bytes, or a function of the request that returns one or a response."""

    def __init__(self):
        self.pages = {}
        self.requests = []

    def serve(self, path, page, host="127.0.0.1"):
        self.pages[path] = page
        return f"http://{host}:{self.port}{path}"

    def hits(self, path):
        return sum(request.path == path for request in self.requests)

    def routes(self):
        return [web.route("*", "/{path:.*}", self._answer)]

    async def _answer(self, request):
        self.requests.append(request)
        page = self.pages.get(request.path, lambda _: web.Response(status=404))
        page = page(request) if callable(page) else page
        page = await page if inspect.isawaitable(page) else page
        if isinstance(page, str):
            return web.Response(text=page, content_type="text/html")
        return web.Response(body=page) if isinstance(page, bytes) else page


def redirect(location, **headers):
    return lambda _: web.Response(status=302, headers={"Location": location, **headers})


def status(code, **headers):
    return lambda _: web.Response(status=code, headers=headers)


class SiteGuard(Guard):
    """Takes `jobs.test` for a public site. All names lead to loopback, or nowhere."""

    def __init__(self):
        super().__init__(resolver=self._look_up)

    async def resolve(self, host):
        return ["127.0.0.1"] if host == "jobs.test" else await super().resolve(host)

    async def _look_up(self, host):
        if host in ("inner.test", "localhost", "127.0.0.1"):
            return ["127.0.0.1"]
        raise socket.gaierror(socket.EAI_NONAME, "unknown")
