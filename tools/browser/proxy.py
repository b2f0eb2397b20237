"""The browser's only way out: a SOCKS5 proxy that puts every connection before the guard.

Playwright's request interception would miss redirects and workers, and would leave the browser
to resolve each name a second time.
"""

import asyncio
import base64
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from ipaddress import ip_address

from yarl import URL

from tools.errors import ToolError
from tools.web.guard import Guard, Route

MAX_CONNECTIONS = 256
MAX_BYTES = 50 << 20  # each way on one connection

_CONNECT_SECONDS = 5
_HANDSHAKE_SECONDS = 20
_CONNECT, _IPV4, _NAME = 1, 1, 3
_HTTPS = 443
_NO_PASSWORD = b"\x05\x00"
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_REFUSED = b"\x05\x02\x00\x01" + bytes(6)


@asynccontextmanager
async def guarded_proxy(guard: Guard) -> AsyncIterator[str]:
    """Gives the proxy's address."""
    tunnels: set[asyncio.Task[None]] = set()

    def accept(reader: StreamReader, writer: StreamWriter) -> None:
        if len(tunnels) >= MAX_CONNECTIONS:
            writer.close()
            return
        tunnel = asyncio.create_task(_tunnel(guard, reader, writer))
        tunnels.add(tunnel)
        tunnel.add_done_callback(tunnels.discard)

    server = await asyncio.start_server(accept, "127.0.0.1")
    try:
        yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        for tunnel in tunnels:
            tunnel.cancel()
        await asyncio.gather(*tunnels, return_exceptions=True)


async def _tunnel(guard: Guard, reader: StreamReader, writer: StreamWriter) -> None:
    with closing(writer):
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                host, port = await _destination(reader, writer)
                route = await guard.route("https" if port == _HTTPS else "http", host)
                far_reader, far_writer = await _connect(route, port)
        except (ToolError, OSError, EOFError, ValueError):
            writer.write(_REFUSED)
            return
        with closing(far_writer):
            writer.write(_GRANTED)
            await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))


async def _destination(reader: StreamReader, writer: StreamWriter) -> tuple[str, int]:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(_NO_PASSWORD)
    _, command, _, kind = await reader.readexactly(4)
    if command != _CONNECT:
        raise ValueError("only CONNECT is served")
    if kind == _NAME:
        (length,) = await reader.readexactly(1)
        host = (await reader.readexactly(length)).decode()
    else:
        host = str(ip_address(await reader.readexactly(4 if kind == _IPV4 else 16)))
    return host, int.from_bytes(await reader.readexactly(2))


async def _connect(route: Route, port: int) -> tuple[StreamReader, StreamWriter]:
    if route.proxy:
        return await _through(URL(route.proxy), URL.build(host=route.hosts[0], port=port))
    for address in route.hosts:
        with suppress(OSError):
            return await asyncio.wait_for(asyncio.open_connection(address, port), _CONNECT_SECONDS)
    raise ConnectionError


async def _through(proxy: URL, site: URL) -> tuple[StreamReader, StreamWriter]:
    """A tunnel through the operator's own proxy."""
    lines = [f"CONNECT {site.raw_authority} HTTP/1.1", f"Host: {site.raw_authority}"]
    if proxy.user:
        login = base64.b64encode(f"{proxy.user}:{proxy.password or ''}".encode()).decode()
        lines.append(f"Proxy-Authorization: Basic {login}")
    tls = proxy.scheme == "https" or None
    reader, writer = await asyncio.open_connection(proxy.host, proxy.port, ssl=tls)
    with ExitStack() as unless_granted:
        unless_granted.callback(writer.close)
        writer.write("\r\n".join([*lines, "", ""]).encode())
        if (await reader.readuntil(b"\r\n\r\n")).split()[1:2] != [b"200"]:
            raise ConnectionRefusedError
        unless_granted.pop_all()
    return reader, writer


async def _pipe(reader: StreamReader, writer: StreamWriter) -> None:
    left = MAX_BYTES
    with closing(writer), suppress(OSError):
        while left > 0 and (chunk := await reader.read(1 << 16)):
            left -= len(chunk)
            writer.write(chunk)
            await writer.drain()
