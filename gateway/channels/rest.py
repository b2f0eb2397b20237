"""Calls to a platform over HTTP, with the network's failures as RetryLater."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from gateway.channels.base import Cause, RetryLater, Undeliverable, refuse_over
from gateway.messages import Blob
from gateway.telemetry.logs import describe
from tools.backoff import back_off
from tools.text import Json, compact_json
from tools.web.proxy import proxy_for

T = TypeVar("T")
CALL_SECONDS = 15
TRANSFER_SECONDS = 80  # for a file
RENEW_EARLY_SECONDS = 120
QUICK_RETRIES = 2
MAX_QUICK_WAIT = 3


class TokenRejected(RetryLater):
    """The platform does not accept the access token."""

    cause: Cause = "credentials"


class Unreached(RetryLater):
    """No connection was made, so nothing can have been sent."""


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    body: Json  # empty unless it is a JSON object; platforms put their codes in it at any status

    def is_passing(self, *, has_code: bool) -> bool:
        """Whether a retry may help: the platform had a fault, or a proxy answered in its place."""
        return self.status >= 500 or (not has_code and self.status not in (400, 413))

    def wait_named(self, header: str, longest: int) -> int:
        """The seconds for which a rate limit asks to wait, or 0."""
        seconds = self.headers.get(header, "")
        return min(int(seconds), longest) if seconds.isdecimal() else 0


@asynccontextmanager
async def responding(
    http: aiohttp.ClientSession, method: str, url: str | URL, *, seconds: float, **options: Any
) -> AsyncIterator[aiohttp.ClientResponse]:
    """Redirects are not followed, as they would carry the token elsewhere."""
    timeout, url = aiohttp.ClientTimeout(total=seconds), URL(url)
    options.setdefault("proxy", proxy_for(url.scheme, url.host or ""))
    try:
        request = http.request(method, url, timeout=timeout, allow_redirects=False, **options)
        async with request as response:
            yield response
    except aiohttp.ClientConnectorError as error:
        raise Unreached(network_fault(error)) from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise RetryLater(network_fault(error)) from error


def network_fault(error: Exception) -> str:
    """Most of aiohttp's errors spell out the URL, which may be a credential."""
    if isinstance(error, aiohttp.ClientConnectorError):
        return describe(error)
    status = f" (HTTP {error.status})" if isinstance(error, aiohttp.ClientResponseError) else ""
    return type(error).__name__ + status


async def call(
    http: aiohttp.ClientSession,
    method: str,
    url: str,
    body: Json | None = None,
    *,
    seconds: float = CALL_SECONDS,
    **options: Any,
) -> Answer:
    if body is not None:
        options["data"] = as_json(body)
    async with responding(http, method, url, seconds=seconds, **options) as response:
        return await answer_of(response)


def as_json(body: Json) -> aiohttp.JsonPayload:
    """UTF-8 with no escapes, which WeChat would show as they are."""
    return aiohttp.JsonPayload(body, dumps=compact_json)


async def answer_of(response: aiohttp.ClientResponse) -> Answer:
    try:
        decoded = json.loads(await response.read())
    except ValueError:
        decoded = None
    return Answer(response.status, response.headers, decoded if isinstance(decoded, dict) else {})


async def read_at_most(response: aiohttp.ClientResponse, max_bytes: int) -> bytes:
    """Raises Unreadable as soon as the limit is passed."""
    refuse_over(max_bytes, response.content_length or 0)
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        refuse_over(max_bytes, len(content))
    return bytes(content)


class AccessToken:
    """Fetched by one caller for all, and again when it expires or is rejected."""

    def __init__(self, fetch: Callable[[], Awaitable[tuple[str, float]]]) -> None:
        self._fetch = fetch  # gives the token and its seconds to live
        self._token = ""
        self._renew_at = 0.0
        self._fetching = asyncio.Lock()

    async def current(self) -> str:
        async with self._fetching:
            if time.monotonic() >= self._renew_at:
                self._token, seconds = await self._fetch()
                self._renew_at = time.monotonic() + max(seconds - RENEW_EARLY_SECONDS, seconds / 2)
            return self._token

    async def used_for(self, request: Callable[[str], Awaitable[T]]) -> T:
        """If the request raises TokenRejected, it is made once more with a new token."""
        token = await self.current()
        try:
            return await request(token)
        except TokenRejected:
            if token == self._token:
                self._renew_at = 0
            return await request(await self.current())


async def persistently(attempt: Callable[[], Awaitable[T]]) -> T:
    """A few quick tries, for a call that has a fallback and so cannot wait for the outbox's."""
    for failures in range(QUICK_RETRIES):
        try:
            return await attempt()
        except RetryLater as error:
            if error.after > MAX_QUICK_WAIT:
                raise
            await asyncio.sleep(max(error.after, back_off(failures)))
    return await attempt()


async def first_taken(ways: Sequence[Callable[[], Awaitable[T]]], past: Collection[Cause]) -> T:
    """Try each way until one works. Only a refusal whose cause is in `past` leads to the next."""
    for way in ways[:-1]:
        try:
            return await way()
        except Undeliverable as refusal:
            if refusal.cause not in past:
                raise
    return await ways[-1]()


def upload_form(fields: Mapping[str, str], name: str, file: Blob) -> aiohttp.FormData:
    """The header gets only the suffix of the file's name, since a user chose the rest."""
    form = aiohttp.FormData(dict(fields))
    form.add_field(name, file.content, filename=f"file{PurePath(file.name).suffix}")
    return form
