"""The tests' Feishu, with the calls that the peers make. It reports messages and keeps few."""

import json
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from gateway.testing.platform import Reply, Sent
from tests.fakes.feishu import FakeFeishu
from tools.text import Json

REMEMBERED = 20_000  # messages that can still be quoted, updated or told from a retry
TEXT_TAGS = ("text", "md", "a", "code_block", "markdown", "lark_md", "plain_text")
CLIENT_CONFIG = {
    "ReconnectCount": -1,
    "ReconnectInterval": 2,
    "ReconnectNonce": 1,
    "PingInterval": 90,
}


@dataclass
class Bubble:
    """One message in a chat. A card's text changes."""

    chat: str
    first_at: float | None = None  # when it first showed any text
    echoes: Counter[int] = field(default_factory=Counter)  # those that the tally has counted


class _Recent(OrderedDict[str, Any]):
    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        if len(self) > REMEMBERED:
            self.popitem(last=False)


class Feishu(FakeFeishu):
    def __init__(self, watcher: Callable[[Bubble, str], None]) -> None:
        super().__init__()
        self.slowest_ack = 0.0
        self.unacknowledged: dict[str, float] = {}  # when each event was pushed
        self.unknown_routes: list[str] = []
        self.chat_of, self.cards, self._by_uuid = _Recent(), _Recent(), _Recent()
        self.watcher = watcher

    def routes(self) -> list[web.RouteDef]:
        reactions = "/open-apis/im/v1/messages/{id}/reactions"
        return [
            *super().routes(),
            web.post("/open-apis/auth/v3/app_access_token/internal", self._app_token),
            web.get("/open-apis/contact/v3/users/{id}", self._guarded(_user)),
            web.post(reactions, self._guarded(_reaction)),
            web.delete(reactions + "/{reaction}", self._guarded(_reaction)),
        ]

    def middlewares(self) -> list[Middleware]:
        @web.middleware
        async def note_unknown(request: web.Request, handler: Handler) -> web.StreamResponse:
            if request.match_info.http_exception:
                self.unknown_routes.append(f"{request.method} {request.path}")
            return await handler(request)

        return [*super().middlewares(), note_unknown]

    async def ask(self, user: str, text: str) -> None:
        await self.say(user, text, message_id=f"om_{uuid4().hex}")

    def frame(self, method: int, payload: bytes, **headers: object) -> Any:
        return super().frame(method, payload, trace_id="bench", **headers)

    async def push(self, key: str, sent: Sent, *frames: bytes) -> None:
        self.unacknowledged[key] = time.monotonic()
        await super().push(key, sent, *frames)

    def acknowledged(self, key: str) -> None:
        super().acknowledged(key)
        if pushed_at := self.unacknowledged.pop(key, None):
            self.slowest_ack = max(self.slowest_ack, time.monotonic() - pushed_at)

    async def _app_token(self, _: web.Request) -> web.Response:
        return web.json_response({"code": 0, "app_access_token": self.new_token(), "expire": 7200})

    async def _endpoint(self, request: web.Request) -> web.Response:
        """The official SDK stops pinging unless it is given every interval."""
        answer = json.loads((await super()._endpoint(request)).text)
        answer.get("data", {})["ClientConfig"] = CLIENT_CONFIG
        return web.json_response(answer)

    def _publish(self, chat: str, body: Json) -> Any:
        sent = super()._publish(chat, body | {"uuid": body.get("uuid") or uuid4().hex})
        for reply in self.replies.pop(chat, ()):
            reply.raw = Bubble(chat)
            self._report(reply)
        return sent

    def _shown(self, kind: str, content: Json) -> Any:
        if kind == "post" or (kind == "interactive" and content.get("type") != "card"):
            return Reply("\n".join(_texts_in(content)))
        return super()._shown(kind, content)

    async def _replace_card(self, request: web.Request) -> None:
        await super()._replace_card(request)
        self._report(self.cards[request.match_info["id"]].reply)

    async def _stream_card(self, request: web.Request) -> None:
        await super()._stream_card(request)
        self._report(self.cards[request.match_info["id"]].reply)

    def _report(self, reply: Reply) -> None:
        """A card that has not been sent is in no chat."""
        if isinstance(bubble := reply.raw, Bubble) and reply.text:
            bubble.first_at = bubble.first_at or time.monotonic()
            self.watcher(bubble, reply.text)


async def _user(request: web.Request) -> Json:
    open_id = request.match_info["id"]
    return {"user": {"open_id": open_id, "name": open_id.removeprefix("ou_")}}


async def _reaction(_: web.Request) -> Json:
    return {"reaction_id": uuid4().hex}


def _texts_in(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        text = node.get("content", node.get("text"))
        if node.get("tag") in TEXT_TAGS and isinstance(text, str):
            yield text
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _texts_in(child)
