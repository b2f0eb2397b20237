"""HTTP to one provider."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cached_property

import aiohttp
import filetype
import httpx2
from pydantic_core import to_json
from yarl import URL

from agents.models.refusals import Refusal
from agents.models.settings import ModelSettings
from agents.models.wire import ModelError
from tools.text import Json
from tools.web.proxy import system_proxy_for

CONNECT_SECONDS = 5
IDLE_SECONDS = 30
CLOSING_SECONDS = 0.2  # to read a stream to its very end, so that its socket can be used again

_END_OF_EVENT = re.compile(rb"\n\r?\n|\r\r")
_DATA = re.compile(rb"(?:\A|[\r\n])data:([^\r\n]*)")


class Connection:
    """The sockets and the bound on concurrent calls that one provider's models share."""

    def __init__(self, settings: ModelSettings) -> None:
        self.slots = asyncio.Semaphore(settings.concurrency)
        self._base = URL(settings.url)
        key = settings.api_key.get_secret_value() if settings.api_key else "none"
        has_own_login = self._base.user or self._base.password
        # Not among the session's own headers, which aiohttp would show to a proxy.
        self._login = {} if has_own_login else {"Authorization": f"Bearer {key}"}

    async def chunks(self, body: Json) -> AsyncGenerator[object, None]:
        """The reply to a chat request. One that is not streamed is a single chunk."""
        request = aiohttp.BytesPayload(to_json(body), content_type="application/json")
        async with self._posted("chat/completions", request) as response:
            if not body.get("stream") or "json" in response.content_type:
                yield await _answer_in(response)
                return
            async for event in _events(response.content):
                if event.startswith(b"[DONE]"):
                    break
                yield json.loads(event.decode(errors="replace"))
            with suppress(TimeoutError, aiohttp.ClientError):
                async with asyncio.timeout(CLOSING_SECONDS):
                    await response.read()

    async def transcription(self, model: str, audio: bytes) -> object:
        form = aiohttp.FormData({"model": model})
        kind = filetype.guess(audio)
        extension, media_type = (kind.extension, kind.mime) if kind else ("ogg", "audio/ogg")
        form.add_field("file", audio, filename=f"voice.{extension}", content_type=media_type)
        async with self._posted("audio/transcriptions", form) as response:
            return await _answer_in(response)

    async def close(self) -> None:
        if "_http" in vars(self):
            await self._http.close()

    @asynccontextmanager
    async def _posted(self, path: str, data: object) -> AsyncIterator[aiohttp.ClientResponse]:
        url = self._base.joinpath(path).with_query(self._base.query)
        try:
            response = await self._http.post(url, data=data, headers=self._login)
        except aiohttp.ConnectionTimeoutError:  # as a TimeoutError, it would read as a slow model
            raise ModelError("unavailable", f"no connection in {CONNECT_SECONDS:g} s") from None
        async with response:
            if not response.ok:
                said = _json_or_text(await response.text(errors="replace"))
                said = said.get("error", said) if isinstance(said, dict) else said
                raise Refusal(response.status, said, response.headers.get("retry-after", ""))
            yield response

    @cached_property  # it can only be made on a running loop
    def _http(self) -> aiohttp.ClientSession:
        trusted = httpx2.create_ssl_context()  # the system's certificates, on macOS too
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_SECONDS, ssl=trusted),
            proxy=system_proxy_for(self._base.scheme, f"{self._base.host}:{self._base.port}"),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
        )


async def _events(stream: aiohttp.StreamReader) -> AsyncIterator[bytes]:
    """The data of each server-sent event. Other lines, such as keep-alives, are passed over."""
    unfinished = b""
    async for received in stream.iter_any():
        *events, unfinished = _END_OF_EVENT.split(unfinished + received)
        for event in events:
            if data := b"".join(_DATA.findall(event)).strip():
                yield data


async def _answer_in(response: aiohttp.ClientResponse) -> object:
    """JSON is UTF-8, whatever its label says."""
    return _json_or_text(await response.text("utf-8", errors="replace"))


def _json_or_text(body: str) -> object:
    """A text may be a proxy's page, for example."""
    text = body.removeprefix("\ufeff").strip()
    try:
        return json.loads(text)
    except ValueError:
        return text
