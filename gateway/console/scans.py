"""A QR login between two requests. It stays on the server, since it says where to call next."""

import logging
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from aiohttp import web
from sqlalchemy import Connection

from gateway.channels.base import RetryLater
from gateway.console.access import forget_code, own_rows
from gateway.console.request import Refusal, Request
from gateway.messages import digest
from gateway.people import codes
from gateway.telemetry.logs import describe
from tools.store.owned import Record
from tools.text import Json

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

LIFETIME_SECONDS = 600

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scan:
    """The browser holds only its `key`, which works only on the page where the scan began."""

    request: Request
    platform: str

    @property
    def key(self) -> str:
        return self.request.text("scan")

    @property
    def _purpose(self) -> str:
        return f"scan {digest(self.request.http.path)}"

    async def step(self) -> Json | None:
        found = await self.request.database.read(self._row)
        return found.data if found else None

    async def keep(self, step: "DataclassInstance") -> str:
        """Store the step, and return the key to it."""

        def store(connection: Connection) -> str:
            rows, data = own_rows(connection), asdict(step)
            if known := self._row(connection):
                rows.update(codes.codes, codes.codes.c.id == known.id, data=data)
                return self.key
            return codes.issue(rows, self._purpose, seconds=LIFETIME_SECONDS, data=data)

        return await self.request.database.write(store)

    async def end(self, status: str, **more: object) -> web.Response:
        await self.request.database.write(lambda c: forget_code(c, self._row(c)))
        return await self.page(status, **more)

    async def page(self, status: str, **more: Any) -> web.Response:
        template = "scan_form" if self.request.is_script else "scan"
        return await self.request.page(template, platform=self.platform, stage=status, **more)

    def unreachable(self, error: RetryLater) -> Refusal:
        """The cause may name a host of the operator's, so a public page leaves it to the log."""
        if self.request.sections:
            return Refusal(502, "scan.unreachable", cause=describe(error))
        log.warning("an invitation link could not reach %s: %s", self.platform, describe(error))
        return Refusal(502, "scan.try_later")

    def _row(self, connection: Connection) -> Record | None:
        return codes.look_up(connection, self._purpose, self.key)
