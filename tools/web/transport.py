"""One attempt at a link, over HTTP."""

import asyncio
import ssl
import zlib
from email.message import EmailMessage

import httpx

from tools.errors import ToolError, TransientError
from tools.store.files import MAX_FILE_BYTES, safe_name
from tools.web import texts
from tools.web.download import Asking, Download, check_size, host_of, refusal_of
from tools.web.guard import Guard

MAX_REDIRECTS = 5

_TIMEOUT = httpx.Timeout(15, connect=5)
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; jobgate)",
    "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8",
    "Accept-Encoding": "gzip",
}
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class Passing(ToolError):
    """The fetcher retries it. It is no TransientError, or the controller would retry it too."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class GuardedTransport(httpx.AsyncBaseTransport):
    """Sends each request to an address that the guard has checked, under the site's own name."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._inner: dict[str | None, httpx.AsyncHTTPTransport] = {}  # by proxy

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        route = await self._guard.route(request.url.scheme, request.url.raw_host.decode())
        *others, last = route.hosts
        for host in others:
            try:
                return await self._send(request, host, route.proxy)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return await self._send(request, last, route.proxy)

    async def aclose(self) -> None:
        for inner in self._inner.values():
            await inner.aclose()

    async def _send(self, request: httpx.Request, host: str, proxy: str | None) -> httpx.Response:
        if proxy not in self._inner:
            # Connections are pooled by address, and one verified for a name must not serve another.
            limits = httpx.Limits(max_keepalive_connections=0)
            self._inner[proxy] = httpx.AsyncHTTPTransport(limits=limits, proxy=proxy)
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=host),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        return await self._inner[proxy].handle_async_request(pinned)


async def attempt(transport: GuardedTransport, url: str, asking: Asking) -> Download:
    # A client for each fetch, so that cookies last through its redirects and no longer.
    headers, body = {**_HEADERS, **asking.headers}, asking.body
    client = httpx.AsyncClient(
        transport=transport, headers=headers, timeout=_TIMEOUT, trust_env=False
    )
    try:
        for _ in range(MAX_REDIRECTS + 1):
            host = host_of(url)
            if asking.before:
                await asking.before(url)
            async with client.stream("POST" if body else "GET", url, content=body) as response:
                if response.next_request is None:
                    _check_status(response)
                    return _download(response, await _body(response))
                url = str(response.next_request.url)
                body = body if response.next_request.method == "POST" else None
    except (httpx.InvalidURL, UnicodeError):
        raise ToolError(texts.NOT_A_LINK) from None
    except httpx.TransportError as error:
        raise _explained(error, host) from None
    except TransientError as error:
        raise Passing(str(error)) from None
    raise ToolError(texts.TOO_MANY_REDIRECTS.format(limit=MAX_REDIRECTS))


def _explained(error: httpx.TransportError, host: str) -> ToolError:
    cause: BaseException | None = error
    while cause := cause and (cause.__cause__ or cause.__context__):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return ToolError(texts.BAD_CERTIFICATE.format(host=host))
    return Passing(texts.UNREACHABLE.format(host=host))


def _check_status(response: httpx.Response) -> None:
    status = response.status_code
    if status in (408, 429) or response.is_server_error:
        wait = response.headers.get("Retry-After", "")
        raise Passing(texts.FAILED.format(status=status), float(wait) if wait.isdecimal() else 0)
    if not response.is_success:
        raise refusal_of(status)


async def _body(response: httpx.Response) -> bytes:
    """Unpacked here, because httpx would inflate a bomb before its size could be checked."""
    declared = response.headers.get("Content-Length", "")
    check_size(int(declared) if declared.isdecimal() else 0)
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        check_size(len(body))
    if response.headers.get("Content-Encoding", "").lower() not in ("gzip", "deflate", "br"):
        return bytes(body)
    try:
        unpack = zlib.decompressobj(_GZIP_OR_ZLIB).decompress
        content = await asyncio.to_thread(unpack, body, MAX_FILE_BYTES + 1)
    except zlib.error:
        raise ToolError(texts.BAD_ENCODING) from None
    check_size(len(content))
    return content


def _download(response: httpx.Response, content: bytes) -> Download:
    described = EmailMessage()
    described["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    name = described.get_filename() or response.url.path.rpartition("/")[2] or response.url.host
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    is_page = media_type == "text/html" and content[:1024].lstrip().startswith(b"<")
    if is_page and not name.endswith(".html"):
        name += ".html"
    return Download(str(response.url), safe_name(name), media_type, content)
