"""What every public callback checks before it parses. Each raises the HTTP refusal."""

import asyncio
import hmac
import time

from aiohttp import web

MAX_AGE_SECONDS = 300
MAX_BODY_BYTES = 512 << 10
READ_SECONDS = 10


async def read_body(request: web.Request) -> bytes:
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, request.content_length or 0)
    try:
        async with asyncio.timeout(READ_SECONDS):
            return await request.clone(client_max_size=MAX_BODY_BYTES).read()
    except TimeoutError:
        raise web.HTTPRequestTimeout from None


def require_match(given: object, expected: str) -> None:
    """Compare a signature or a token, in constant time."""
    if not (given and hmac.compare_digest(str(given).encode(errors="replace"), expected.encode())):
        raise web.HTTPForbidden(text="wrong signature or token")


def require_fresh(timestamp: str) -> None:
    """`timestamp` is in seconds, and is covered by the signature."""
    try:
        fresh = abs(time.time() - float(timestamp)) <= MAX_AGE_SECONDS
    except ValueError:
        fresh = False
    if not fresh:
        raise web.HTTPForbidden(text="stale timestamp; check this machine's clock")
