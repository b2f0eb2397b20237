"""URLs that a message supplies. Every name here resolves to the test's own server."""

import aiohttp
import pytest
from aiohttp import web

from gateway.channels.base import RetryLater, Unreadable
from gateway.channels.urls import ForbiddenUrl, SuppliedUrls
from gateway.testing.server import FakeServer
from tests.fakes.proxy import FakeProxy
from tools.web.guard import Guard


class Files(FakeServer):
    def __init__(self):
        self.asked = []

    def routes(self):
        return [web.route("*", "/{path}", self._answer)]

    async def _answer(self, request):
        self.asked.append((request.host, request.raw_path))
        if "to" in request.query:
            raise web.HTTPFound(request.query["to"])
        if request.path == "/cut":
            request.transport.write(b"not HTTP\r\n\r\n")
        return web.Response(body=b"12345", headers={"Content-Disposition": 'inline; filename="a"'})


@pytest.fixture
async def server(opened):
    return await opened(Files())


@pytest.fixture
async def http(opened):
    return await opened(aiohttp.ClientSession())


async def loopback(_):
    return ["127.0.0.1"]


async def test_only_the_trusted_origin_may_be_private(http, server, opened):
    other = await opened(Files())
    urls = SuppliedUrls(http, [server.url], Guard(resolver=loopback))
    named = f"http://files.example:{other.port}/a"

    assert await urls.download_named(f"{server.url}/a?to=/b", 5) == (b"12345", "a")
    for url in (f"{other.url}/a", named, "file:///a", "http://[", ""):
        with pytest.raises(ForbiddenUrl):
            await urls.post(url, {})
        with pytest.raises(Unreadable):
            await urls.download(url, 5)
    with pytest.raises(Unreadable):
        await urls.download(f"{server.url}/a?to={other.url}/a", 5)
    assert other.asked == []


async def test_it_connects_to_the_checked_address_and_keeps_the_url_as_signed(http, server):
    urls = SuppliedUrls(http, [], Guard(allow_private=True, resolver=loopback))
    host, path = f"files.example:{server.port}", "/a%2Fb?sign=x%2By%3D&p=%2F"

    assert await urls.download(f"http://{host}{path}", 5) == b"12345"
    assert server.asked == [(host, path)]


async def test_a_download_stops_at_its_limit(http, server):
    with pytest.raises(Unreadable, match="上限"):
        await SuppliedUrls(http, [server.url], Guard()).download(f"{server.url}/a", 4)


async def test_a_fault_does_not_spell_out_the_url(http, server):
    with pytest.raises(RetryLater) as caught:
        await SuppliedUrls(http, [server.url], Guard()).post(f"{server.url}/cut?session=s", {})

    assert "cut" not in str(caught.value)


async def test_an_attachment_comes_from_behind_a_fake_address(http, server, opened, monkeypatch):
    async def fake(_):
        return ["198.18.0.7"]

    proxy = await opened(FakeProxy())
    proxy.ports.add(server.port)
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    urls = SuppliedUrls(http, [], Guard(resolver=fake))

    assert await urls.download(f"http://files.example:{server.port}/a", 5) == b"12345"
    with pytest.raises(Unreadable):
        await urls.download(f"http://198.18.0.7:{server.port}/a", 5)
    assert proxy.asked == [f"files.example:{server.port}"]
