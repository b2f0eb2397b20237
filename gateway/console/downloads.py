"""A stored file as an HTTP response."""

from urllib.parse import quote

from aiohttp import web


def as_download(name: str, content: bytes) -> web.Response:
    """Never shown as a page, whatever it holds."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
    return web.Response(body=content, content_type="application/octet-stream", headers=headers)
