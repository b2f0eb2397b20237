"""An HTTP proxy that takes every name to this machine, and notes what it was asked for."""

import asyncio
from contextlib import closing, suppress

from yarl import URL


class FakeProxy:
    def __init__(self):
        self.asked = []  # host:port
        self.logins = set()
        self._serving = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1")
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self.ports = set()  # of the test's own servers; it connects to no other
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._serving:
            writer.close()

    async def _serve(self, reader, writer):
        self._serving.add(writer)
        with closing(writer), suppress(OSError, EOFError):
            head = await reader.readuntil(b"\r\n\r\n")
            method, target, _ = head.decode().split(maxsplit=2)
            site = URL(f"//{target}" if method == "CONNECT" else target)
            self.asked.append(f"{site.host}:{site.port}")
            self.logins |= {line for line in head.decode().splitlines() if "Proxy-Auth" in line}
            if site.port not in self.ports:
                writer.write(b"HTTP/1.1 502 No\r\n\r\n")
                return
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", site.port)
            if method == "CONNECT":
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                head = head.replace(target.encode(), site.raw_path_qs.encode(), 1)
                closing_after = b"" if b"websocket" in head else b"Connection: close\r\n"
                far_writer.write(head[:-2] + closing_after + b"\r\n")
            await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))


async def _pipe(reader, writer):
    with closing(writer), suppress(OSError):
        while chunk := await reader.read(1 << 16):
            writer.write(chunk)
