"""What a link gave, and the checks that the fetcher and the browser share."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tools.errors import ToolError
from tools.store.files import MAX_FILE_BYTES
from tools.web import texts


@dataclass(frozen=True)
class Download:
    url: str  # after redirects; relative links start from here
    name: str  # as a browser would save it
    media_type: str
    content: bytes


class Refused(ToolError):
    """The site answered, with a status that no further try would change."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Asking:
    """How to ask, where a plain GET will not do.

    body: makes it a POST.
    before: awaited with the address ahead of every request, retries and redirects included.
    """

    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    before: Callable[[str], Awaitable[None]] | None = None


def host_of(url: str) -> str:
    """Raises a ToolError for anything but a web link."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    raise ToolError(texts.NOT_A_LINK)


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ToolError(texts.TOO_LARGE.format(megabytes=MAX_FILE_BYTES >> 20))


def refusal_of(status: int) -> Refused:
    known = {401: texts.REFUSED, 403: texts.REFUSED, 404: texts.GONE, 410: texts.GONE}
    return Refused(known.get(status, texts.FAILED).format(status=status), status)
