"""How a feed is declared.

A path is a JMESPath expression, or a function of the same value. A template has `{names}` in it:
the link's `origin`, `host` and named groups, a list's values, and `page`, `offset` and `size`.
"""

import json
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode, urlsplit

if TYPE_CHECKING:
    from jmespath.parser import ParsedResult

Path = str | Callable[[Any], object]
Values = Mapping[str, Any]


@dataclass(frozen=True)
class Call:
    """A request, as templates. With `json` or `form` it is a POST."""

    url: str
    json: object = None
    form: Mapping[str, object] | None = None
    headers: Mapping[str, str] = field(default_factory=dict)

    def made(self, values: Values) -> tuple[str, bytes | None, dict[str, str]]:
        """The request's address, body and headers, with the values filled in."""
        headers = {"Accept": "application/json"}
        headers |= {name: address(value, values) for name, value in self.headers.items()}
        body = None
        if self.json is not None:
            body = json.dumps(_filled(self.json, values))
            headers["Content-Type"] = "application/json"
        elif self.form is not None:
            body = urlencode(_filled(self.form, values))
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        return address(self.url, values), body.encode() if body else None, headers


Ask = Callable[[Call], Awaitable[Any]]  # gives the answer's JSON, or its text if it is none
Lists = Callable[[Values, Ask], Awaitable[Sequence[Values]]]


@dataclass(frozen=True)
class Detail:
    """One more request for each new job. Its templates also have the row's keys and its `id`."""

    call: Call
    fields: Mapping[str, Path]
    closed: Path = ""  # true of an answer that says the job is gone


@dataclass(frozen=True, kw_only=True, eq=False)
class Feed:
    """
    link: a regular expression for the start of the links that it takes, after `://`.
    sign: one for a page that is the feed's under an employer's own domain.
    lists: the values of each list to read, or a function that finds them out. A list with
        `experienced` is read only if such jobs are wanted.
    ok, absent: true of a good answer, and of one that says that there is no such list.
    rows, total: in an answer. With no `{page}` or `{offset}` in the call, one answer is all.
    shape: true of an answer of this feed and of no other, so that a saved one is known.
    id, is_open, fields: in a row. `fields` has the keys of a job's fields, `unit` for the
        employer if nothing better names it, and any other label for a line of the description.
    url: the template of a job's page, with the row's keys and its `id`.
    company: of a feed that has only one.
    tenant: the template of what the ids are unique within, if not the whole feed.
    window: it shows only part of its stock, so a job that it lacks may still be open.
    most: the total at which it stops counting.
    worldwide: only its jobs in China are wanted.
    talks: the lists of a university's 宣讲会 and 双选会, with the fields of a `Talk`.
    """

    name: str
    link: str = ""
    sign: str = ""
    vendor: str = ""
    call: Call
    lists: Sequence[Values] | Lists = ({},)
    first_page: int = 1
    size: int = 100
    given_size: Path = ""  # where the server chooses its own
    ok: Path = ""
    absent: Path = ""
    rows: Path
    total: Path = ""
    shape: Path = ""
    id: Path
    is_open: Path = ""
    fields: Mapping[str, Path]
    url: str = ""
    detail: Detail | None = None
    company: str = ""
    tenant: str = ""
    window: bool = False
    most: int = 0
    worldwide: bool = False
    talks: Sequence["Feed"] = ()

    def values_in(self, link: str) -> Values | None:
        """The values that a link gives the templates. None if it is not this feed's."""
        rest = link.partition("://")[2]
        found = re.match(self.link, rest, re.I) if self.link else None
        if found is None or ("/" not in found[0] and re.match(r"[\w.@-]", rest[found.end() :])):
            return None  # or the host only begins like the feed's
        return found.groupdict("") | place_of(link)


def place_of(link: str) -> dict[str, str]:
    parts = urlsplit(link)
    origin = f"{parts.scheme}://{parts.netloc}"
    return {"origin": origin, "host": parts.hostname or "", "link": origin + parts.path}


def at(path: Path, value: object) -> Any:
    """What the path finds in the value. An empty path finds nothing."""
    if callable(path):
        return path(value)
    if path.isidentifier() and isinstance(value, dict):  # most are, and JMESPath is slow
        return value.get(path)
    return _compiled(path).search(value) if path else None


def address(template: str, values: Values) -> str:
    """Fill in a URL. Values are quoted, so that a site's text cannot add a query to it."""

    def part(name: re.Match[str]) -> str:
        text = str(values[name[1]])
        return text if name[1] in ("origin", "link") else quote(text, safe="/")

    return re.sub(r"\{(\w+)\}", part, template)


def coded(path: str, words: Mapping[object, str]) -> Path:
    """A path to the word for a code, which a feed may give as a number or as a string."""
    named = {str(code): word for code, word in words.items()}
    return lambda row: named.get(str(at(path, row)))


def between(low: str, high: str, unit: str = "K") -> Path:
    """A path to the pay, from the paths of its two ends. An end of 0 is unstated."""

    def pay(row: object) -> str:
        ends = [f"{end:g}" for end in (at(low, row), at(high, row)) if _is_amount(end)]
        return "-".join(dict.fromkeys(ends)) + unit if ends else ""

    return pay


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and value > 0


def _filled(template: object, values: Values) -> Any:
    """Fill in a body. A string that is just `{name}` becomes the value, and keeps its type."""
    if isinstance(template, Mapping):
        return {key: _filled(each, values) for key, each in template.items()}
    if isinstance(template, list):
        return [_filled(each, values) for each in template]
    if isinstance(template, str) and re.fullmatch(r"\{\w+\}", template):
        return values[template[1:-1]]
    return template.format_map(values) if isinstance(template, str) else template


@cache
def _compiled(path: str) -> "ParsedResult":
    import jmespath

    return jmespath.compile(path)
