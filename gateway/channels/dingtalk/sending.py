"""Sending one message: by the chat's session webhook while it lasts, else by the robot API."""

import asyncio
import io
import logging
import time
import zipfile
from dataclasses import dataclass
from pathlib import PurePath

from gateway.channels.base import RetryLater, Undeliverable, WindowClosed
from gateway.channels.dingtalk import formats
from gateway.channels.dingtalk.api import Api, Refused, checked
from gateway.channels.dingtalk.inbound import Route, is_addressable
from gateway.channels.rest import TokenRejected, Unreached, first_taken
from gateway.channels.urls import ForbiddenUrl, SuppliedUrls
from gateway.messages import Address, Blob
from tools.text import Json, compact_json

MAX_FILE_BYTES = 20_000_000

_LISTED_TYPES = {"doc", "docx", "xls", "xlsx", "ppt", "pptx", "pdf", "zip", "rar"}
_NO_STAFF_ID = "DingTalk lets the robot write to someone with no staff id only in reply"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sender:
    api: Api
    urls: SuppliedUrls

    async def text(self, to: Address, markdown: str, simpler: str) -> str:
        """If the Markdown is refused by both addresses, `simpler` goes as plain text."""

        async def send(kind: str, fields: Json) -> str:
            went = await self._by_webhook(to, kind, fields)
            return "" if went else await self._by_api(to, f"sample{kind.title()}", fields)

        return await first_taken(
            [
                lambda: send("markdown", formats.message(markdown)),
                lambda: send("text", formats.plain(simpler)),
            ],
            past=("format", "refused"),
        )

    async def file(self, to: Address, file: Blob) -> str:
        """A type that DingTalk does not list is tried as it is, and then in a zip."""
        if not is_addressable(to):
            raise Undeliverable("DingTalk takes no file for someone with no staff id")
        try:
            return await self._file(to, file)
        except Refused:
            if _file_type(file) in _LISTED_TYPES:
                raise
        return await self._file(to, await asyncio.to_thread(_zipped, file))

    async def _file(self, to: Address, file: Blob) -> str:
        if file.kind == "image":
            image = {"photoURL": await self.api.upload("image", file)}
            return await self._by_api(to, "sampleImageMsg", image)
        media_id = await self.api.upload("file", file)
        fields = {"mediaId": media_id, "fileName": file.name, "fileType": _file_type(file)}
        return await self._by_api(to, "sampleFile", fields)

    async def _by_webhook(self, to: Address, kind: str, fields: Json) -> bool:
        """Whether it went. A robot cannot quote, so in a group it mentions whom it answers."""
        route = Route(**to.route)
        if not route.webhook or 0 < route.webhook_ends < time.time():
            return False
        body: Json = {"msgtype": kind, kind: dict(fields)}
        if to.group and route.staff_id:
            body[kind]["text" if kind == "markdown" else "content"] += f"\n\n@{route.staff_id}"
            body["at"] = {"atUserIds": [route.staff_id]}
        try:
            checked(await self.urls.post(route.webhook, body))
        except (ForbiddenUrl, Unreached) as error:
            if isinstance(error, Unreached) and not is_addressable(to):
                raise
            log.warning("a session webhook was not used: %s", error)
            return False
        except TokenRejected:  # the webhook's own session, which nothing renews
            return False
        except Refused as refusal:
            if refusal.cause == "content" or (refusal.cause == "format" and not is_addressable(to)):
                raise
            return False
        return True

    async def _by_api(self, to: Address, template: str, fields: Json) -> str:
        route = Route(**to.route)
        body: Json = {
            "robotCode": route.robot,
            "msgKey": template,
            "msgParam": compact_json(fields),
        }
        if to.group:
            path, body["openConversationId"] = "robot/groupMessages/send", to.group
        elif route.staff_id:
            path, body["userIds"] = "robot/oToMessages/batchSend", [route.staff_id]
        else:
            raise WindowClosed(_NO_STAFF_ID)
        answer = await self.api.call("POST", path, body)
        if answer.get("flowControlledStaffIdList"):
            raise RetryLater("DingTalk's rate limit for this user", after=1, cause="rate_limit")
        if answer.get("invalidStaffIdList") or answer.get("filteredStaffIdList"):
            raise Undeliverable(
                "DingTalk refused: the user has left, or is outside the app's scope",
                cause="recipient",
            )
        return str(answer.get("processQueryKey", ""))


def _file_type(file: Blob) -> str:
    return PurePath(file.name).suffix.removeprefix(".").lower()


def _zipped(file: Blob) -> Blob:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(file.name, file.content)
    return Blob(f"{file.name}.zip", packed.getvalue())
