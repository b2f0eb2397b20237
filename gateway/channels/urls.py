"""URLs that a message supplies for replies or downloads, which are not to be trusted."""

from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
from yarl import URL

from gateway import texts as gateway_texts
from gateway.channels import texts
from gateway.channels.base import RetryLater, Undeliverable, Unreadable
from gateway.channels.rest import (
    CALL_SECONDS,
    TRANSFER_SECONDS,
    Answer,
    Unreached,
    answer_of,
    as_json,
    read_at_most,
    responding,
)
from tools.errors import ToolError
from tools.text import Json
from tools.web.guard import Guard, PrivateAddress, Route

MAX_REDIRECTS = 3


class ForbiddenUrl(Undeliverable):
    """It is not a web address, or it leads to a private one."""


@dataclass(frozen=True)
class SuppliedUrls:
    """Its requests carry no token, and reach a private address only at a `trusted` origin."""

    http: aiohttp.ClientSession
    trusted: Collection[str]  # the configured `base_url`
    guard: Guard

    async def post(self, url: str, body: Json) -> Answer:
        """Raises ForbiddenUrl or RetryLater."""
        async with self._responding("POST", url, CALL_SECONDS, data=as_json(body)) as response:
            return await answer_of(response)

    async def download(self, url: str, max_bytes: int) -> bytes:
        """Raises Unreadable or RetryLater."""
        return (await self.download_named(url, max_bytes))[0]

    async def download_named(self, url: str, max_bytes: int) -> tuple[bytes, str]:
        """With the file's name, if the server gives one."""
        try:
            for _ in range(MAX_REDIRECTS + 1):
                async with self._responding("GET", url, TRANSFER_SECONDS) as response:
                    if response.status == 200:
                        name = getattr(response.content_disposition, "filename", None)
                        return await read_at_most(response, max_bytes), name or ""
                    if response.status >= 500 or response.status == 429:
                        raise RetryLater(f"HTTP {response.status}")
                    if "Location" not in response.headers:
                        break
                    url = str(_parsed(url).join(URL(response.headers["Location"], encoded=True)))
        except (ForbiddenUrl, ValueError):
            raise Unreadable(texts.FORBIDDEN_DOWNLOAD) from None
        raise Unreadable(gateway_texts.DOWNLOAD_FAILED)

    @asynccontextmanager
    async def _responding(
        self, method: str, given: str, seconds: float, **options: Any
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        url = _parsed(given)
        targets = [url]
        if not any(_origin(url) == _origin(URL(base)) for base in self.trusted):
            # Connect to the addresses that were checked: the name could resolve anew.
            route = await self._route(url)
            targets = [url.with_host(host) for host in route.hosts]
            options["proxy"] = route.proxy
            options["headers"] = {"Host": url.host_port_subcomponent}
            options["server_hostname"] = url.raw_host if url.scheme == "https" else None
        async with AsyncExitStack() as stack:
            for target in targets:
                request = responding(self.http, method, target, seconds=seconds, **options)
                try:
                    response = await stack.enter_async_context(request)
                    break
                except Unreached:
                    if target is targets[-1]:
                        raise
            yield response

    async def _route(self, url: URL) -> Route:
        try:
            return await self.guard.route(url.scheme, url.raw_host or "", vouched=True)
        except PrivateAddress:
            raise ForbiddenUrl(f"{url.host} is a private address, and not base_url") from None
        except ToolError:
            raise Unreached(f"{url.host} could not be resolved") from None


def _parsed(given: str) -> URL:
    try:
        url = URL(given, encoded=given.isascii())  # quoting it afresh would spoil a signature
        if url.scheme in ("http", "https") and url.host and url.port:
            return url
    except ValueError:
        pass
    raise ForbiddenUrl("the message gave no web address")


def _origin(url: URL) -> tuple[object, ...]:
    return url.scheme, url.host, url.port
