"""Behind HTTP_PROXY, and behind a desktop proxy that gives every name a fake address."""

import asyncio
import socket

import pytest
from yarl import URL

from tests.fakes.proxy import FakeProxy
from tools.browser.proxy import guarded_proxy
from tools.errors import ToolError
from tools.web.fetcher import Fetcher
from tools.web.guard import Guard, PrivateAddress, Route
from tools.web.proxy import proxy_for

PUBLIC, FAKE = ["8.8.8.8"], ["198.18.0.7"]


def guard(addresses, **options):
    async def resolver(_):
        if addresses is None:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return addresses

    return Guard(resolver=resolver, **options)


@pytest.fixture
async def proxy(monkeypatch, site):
    async with FakeProxy() as fake:
        fake.ports.add(site.port)
        for variable in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(variable, fake.url.replace("//", "//ann:pw@"))
        yield fake


def test_the_variables_are_read_as_operators_write_them(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.example:7890")
    monkeypatch.setenv("NO_PROXY", "localhost, .feishu.cn")

    assert proxy_for("wss", "a.example") == "http://proxy.example:7890"
    assert proxy_for("https", "open.feishu.cn") is proxy_for("http", "a.example") is None


async def test_a_link_is_fetched_through_the_proxy_by_its_name(proxy, site):
    fetcher = Fetcher(guard(PUBLIC))

    download = await fetcher.fetch(site.serve("/", "<p>岗位</p>", "jobs.example"))
    await fetcher.close()

    assert download.content.decode() == "<p>岗位</p>"
    assert proxy.asked == [f"jobs.example:{site.port}"]


async def test_the_browser_tunnels_through_the_proxy(proxy, site):
    site.serve("/", "page")
    async with guarded_proxy(guard(PUBLIC)) as socks:
        reader, writer = await asyncio.open_connection("127.0.0.1", URL(socks).port)
        writer.write(b"\5\1\0" + b"\5\1\0\3\x0cjobs.example" + site.port.to_bytes(2))
        writer.write(b"GET / HTTP/1.0\r\n\r\n")
        answer = await reader.read()
        writer.close()

    assert answer.endswith(b"page")
    assert proxy.logins == {"Proxy-Authorization: Basic YW5uOnB3"}


@pytest.mark.parametrize("addresses", [["10.0.0.1"], [*FAKE, "127.0.0.1"]])
@pytest.mark.parametrize("vouched", [False, True])
async def test_a_proxy_opens_no_private_address(proxy, addresses, vouched):
    with pytest.raises(PrivateAddress):
        await guard(addresses).route("https", "wiki.example", vouched=vouched)


@pytest.mark.parametrize("addresses", [FAKE, [*FAKE, "fc00::7"]])
async def test_a_fake_address_serves_https_and_a_platforms_own_links(addresses):
    direct = Route(addresses, None)

    assert await guard(addresses).route("https", "jobs.example") == direct
    assert await guard(addresses).route("http", "cdn.example", vouched=True) == direct
    assert await guard(addresses, allow_private=True).route("http", "wiki") == direct


@pytest.mark.parametrize("addresses", [FAKE, None])
@pytest.mark.parametrize(
    "link",
    [
        "http://jobs.example",
        "https://198.18.0.7",
        "https://0xc6.0x12.7",
        "https://wiki",
        "https://nas.local",
        "https://Git.Corp.",
    ],
)
async def test_a_name_that_cannot_be_checked_opens_no_intranet(proxy, addresses, link):
    with pytest.raises(PrivateAddress):
        await guard(addresses).route(*link.split("://"))


async def test_a_name_that_only_the_proxy_knows_is_left_to_it(proxy, monkeypatch):
    assert (await guard(None).route("https", "jobs.example")).hosts == ["jobs.example"]

    monkeypatch.setenv("no_proxy", "jobs.example")
    with pytest.raises(ToolError, match="找不到"):
        await guard(None).route("https", "jobs.example")
