"""One request to the console, and what a page is made of."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from typing import Any, TypeVar, cast
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from aiohttp import web
from sqlalchemy import Select, select

from gateway.app import Gateway
from gateway.console.chat_channel import OPERATOR_USER, open_operator
from gateway.console.language import catalogue, language_of, translate
from gateway.messages import Blob, digest
from gateway.people.identity import users
from tools.context import OwnedT
from tools.conversation import Session, User
from tools.store.database import Database
from tools.store.files import MAX_FILE_BYTES, safe_name
from tools.store.owned import Record
from tools.store.schema import MAX_ID
from tools.store.timers import Action
from tools.text import storable

PREFIX = "/console"
COOKIE = "jobgate_console"
PAGE_SIZE = 50
SPANS = (7, 30, 90)

T = TypeVar("T")
Query = Select[*tuple[Any, ...]]
Handler = Callable[["Request"], Awaitable[web.StreamResponse]]
Panel = Callable[["Request"], Awaitable[str]]


class Refusal(Exception):
    """Shown in place of the page. `key` names its text."""

    def __init__(self, status: int, key: str, **values: object) -> None:
        super().__init__(key)
        self.status, self.key, self.values = status, key, values


def not_found() -> Refusal:
    return Refusal(404, "error.not_found")


def too_large() -> Refusal:
    return Refusal(413, "error.too_large", megabytes=MAX_FILE_BYTES >> 20)


@dataclass(frozen=True)
class Route:
    method: str
    path: str  # after the prefix
    handler: Handler
    public: bool = False
    uploads: bool = False


@dataclass(frozen=True)
class Section:
    """An entry of the menu, which leads to `/console/NAME` and reads as the text `NAME.title`."""

    name: str
    routes: Sequence[Route]
    panels: Mapping[str, Panel] = field(default_factory=dict)  # HTML for other sections' pages
    package: str = ""  # a pack's, with the folders `templates/` and `texts/`
    icon: str = ""  # an SVG path, within 24 by 24


@dataclass(frozen=True)
class Request:
    http: web.Request
    gateway: Gateway
    sections: Sequence[Section]  # of the menu; a public page has none
    secret: str  # the cookie's: a login, or a random one before that
    form: Mapping[str, object] = field(default_factory=dict)

    @property
    def database(self) -> Database:
        return self.gateway.database

    @property
    def timezone(self) -> ZoneInfo:
        return self.gateway.config.timezone

    def shared(self, service: type[T]) -> T:
        return cast(T, self.gateway.services[service])

    async def mine(self, store: type[OwnedT]) -> OwnedT:
        """A store bound to the operator, as the user of the console's chat."""
        session = await self.database.write(open_operator)
        user = User(session.user_id, session.name, True, self.timezone)
        return store(self.database, user, Session(session.id))

    def runs(self, action: Action) -> bool:
        """Whether a configured agent has this action, without which its timers do nothing."""
        return action.__name__ in self.gateway.roster.actions

    async def operator_id(self) -> str | None:
        """None until the operator has used the chat, or `mine`."""
        found: str | None = await self.database.read(lambda c: c.scalar(select(OPERATOR_USER)))
        return found

    async def names(self, user_ids: Iterable[str]) -> dict[str, str]:
        query = select(users.c.id, users.c.name).where(users.c.id.in_(set(user_ids)))
        return {user.id: user.name for user in await self.rows(query)}

    @property
    def csrf(self) -> str:
        return digest("csrf", self.secret)

    @property
    def is_script(self) -> bool:
        return self.http.headers.get("X-Requested-With") == "fetch"

    def text(self, name: str) -> str:
        """A part of the path, a field of the form, or a parameter of the query."""
        sources = (self.http.match_info, self.form, self.http.query)
        value = next((source[name] for source in sources if name in source), "")
        return storable(value).replace("\r\n", "\n").strip() if isinstance(value, str) else ""

    def number(self, name: str, most: int = MAX_ID) -> int:
        """0 for anything but a number up to `most`."""
        text = self.text(name)
        return int(text) if text.isdecimal() and len(text) < 20 and int(text) <= most else 0

    @property
    def offset(self) -> int:
        return self.number("offset", most=10**9)

    @property
    def today(self) -> date:
        return datetime.now(self.timezone).date()

    @property
    def days(self) -> int:
        """How far back the Overview looks, and so its panels."""
        return self.number("days") if self.number("days") in SPANS else SPANS[0]

    def paged(self, query: Query) -> Query:
        """With one row more than is shown, which tells whether there is a next page."""
        return query.offset(self.offset).limit(PAGE_SIZE + 1)

    async def rows(self, query: Query) -> Sequence[Record]:
        return await self.database.read(lambda connection: connection.execute(query).all())

    async def uploads(self) -> list[Blob]:
        sent = [value for value in self.form.values() if isinstance(value, web.FileField)]
        blobs = [Blob(safe_name(f.filename), await asyncio.to_thread(f.file.read)) for f in sent]
        if any(len(blob.content) > MAX_FILE_BYTES for blob in blobs):
            raise too_large()
        return blobs

    def say(self, key: str, /, **values: object) -> str:
        return translate(self._packages, language_of(self.http), key, **values)

    async def html(self, template: str, /, **values: Any) -> str:
        common = {
            "request": self,
            "t": partial(translate, self._packages, language := language_of(self.http)),
            "language": language,
            "timezone": self.timezone,
            "page_size": PAGE_SIZE,
        }
        return await asyncio.to_thread(_render, self._packages, f"{template}.html", common | values)

    async def page(self, template: str, /, status: int = 200, **values: Any) -> web.Response:
        html = await self.html(template, **values)
        return web.Response(text=html, status=status, content_type="text/html")

    async def panels(self, name: str) -> list[str]:
        return [await each.panels[name](self) for each in self.sections if name in each.panels]

    def redirect(self, path: str, done: str = "", count: int = 0, **more: int) -> web.Response:
        """`done` names a text to show there, which may hold `count`."""
        query = f"?{urlencode({'done': done, 'count': count, **more})}" if done else ""
        return web.Response(status=303, headers={"Location": f"{PREFIX}{path}{query}"})

    @property
    def notice(self) -> str:
        key = self.text("done")
        known = key.startswith("done.") and key in catalogue(*self._packages)
        return self.say(key, count=self.number("count")) if known else ""

    def link(self, **changes: object) -> str:
        """This page's address with other parameters. After a POST, that of its section."""
        here = self.http.rel_url.raw_path
        if self.http.method != "GET" and self.sections:
            here = "/".join(here.split("/")[:3])
        kept = {name: self.text(name) for name in self.http.query}
        query = kept | {"done": "", "count": "", "lang": ""} | changes
        return f"{here}?{urlencode({name: value for name, value in query.items() if value})}"

    def set_cookie(self, response: web.StreamResponse, name: str, value: str, seconds: int) -> None:
        secure = self.http.secure or self.http.headers.get("X-Forwarded-Proto") == "https"
        response.set_cookie(
            name, value, max_age=seconds, path=PREFIX, secure=secure, httponly=True, samesite="Lax"
        )

    @property
    def _packages(self) -> list[str]:
        return [section.package for section in self.sections if section.package]


def _render(packages: Sequence[str], template: str, values: dict[str, Any]) -> str:
    """Jinja is first imported here, off the event loop and out of the start's way."""
    from gateway.console.rendering import render

    return render(packages, template, values)
