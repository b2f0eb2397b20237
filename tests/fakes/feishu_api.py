"""Feishu's REST API, with its limits on size, uuids, tables, pictures and card sequences."""

import json
import re
from dataclasses import dataclass

from aiohttp import web

from gateway.testing.platform import FakePlatform, Reply, serial

BOT_ID = "ou_bot"
MAX_REQUEST_BYTES = {"text": 150_000}  # and 30,000 for the rest
MAX_UPLOAD_BYTES = {"image": 10 << 20, "file": 30 << 20}


class Refusal(Exception):
    """Raised with Feishu's code."""


def refusing(code, status=400):
    """A fault for `intercept`."""

    async def refuse(*_):
        return web.json_response({"code": code, "msg": "refused"}, status=status)

    return refuse


@dataclass
class Card:
    reply: Reply
    sequence: int = 0
    sent: bool = False


class FeishuApi(FakePlatform):
    type = "feishu"
    text_bytes = 30_000

    def __init__(self, name=None):
        super().__init__(name)
        self.credentials = {"app_id": f"cli_{self.name}", "app_secret": f"secret-of-{self.name}"}
        self.chat_of = {}  # message id -> chat
        self.stored = {}  # message id -> the items that looking it up gives
        self.resources = {}  # key -> type and content
        self.recalled = set()
        self.cards = {}
        self.names = {}  # by open_id
        self.shows_contacts = True
        self.personal = False  # an app on a personal account, which cannot send by open_id
        self.streams_expired = False  # as ten minutes after a card was made
        self._uploads = {}
        self._by_uuid = {}

    def routes(self):
        messages, card = "/open-apis/im/v1/messages", "/open-apis/cardkit/v1/cards/{id}"
        calls = [
            ("GET", "/open-apis/bot/v3/info", self._bot_info),
            ("GET", "/open-apis/contact/v3/users/{id}", self._contact),
            ("GET", "/open-apis/im/v1/chats/{id}/members", self._members),
            ("POST", messages, self._send),
            ("POST", messages + "/{id}/reply", self._reply),
            ("GET", messages + "/{id}", self._look_up),
            ("GET", messages + "/{id}/resources/{key}", self._resource),
            ("POST", "/open-apis/im/v1/{kind:image|file}s", self._upload),
            ("POST", "/open-apis/cardkit/v1/cards", self._make_card),
            ("PUT", card, self._replace_card),
            ("PUT", card + "/elements/{element}/content", self._stream_card),
            ("PATCH", card + "/settings", self._configure_card),
        ]
        return [
            web.post("/open-apis/auth/v3/tenant_access_token/internal", self._token),
            *(web.route(method, path, self._guarded(call)) for method, path, call in calls),
        ]

    def refuse(self, code, status=400):
        self.refusals.append(code)
        headers = {"x-ogw-ratelimit-reset": "1"} if status == 429 else {}
        return web.json_response({"code": code, "msg": "refused"}, status=status, headers=headers)

    def _guarded(self, call):
        async def guarded(request):
            if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
                return self.refuse(99991663)
            try:
                data = await call(request)
            except Refusal as refusal:
                return self.refuse(*refusal.args)
            if isinstance(data, web.Response):
                return data
            return web.json_response({"code": 0, "data": data})

        return guarded

    async def _token(self, request):
        if await request.json() != self.credentials:
            return self.refuse(10014, 200)
        token = {"tenant_access_token": self.new_token(), "expire": 7200}
        return web.json_response({"code": 0, **token})

    async def _bot_info(self, _):
        return web.json_response({"code": 0, "bot": {"open_id": BOT_ID, "app_name": "Bot"}})

    async def _contact(self, request):
        if not self.shows_contacts:
            raise Refusal(99991672)
        return {"user": {"name": self.names.get(request.match_info["id"])}}

    async def _members(self, _):
        return {"items": [{"member_id": each, "name": name} for each, name in self.names.items()]}

    async def _send(self, request):
        body = await _bounded(request)
        prefix = {"open_id": "ou_", "chat_id": "oc_"}[request.query["receive_id_type"]]
        if not body["receive_id"].startswith(prefix):
            raise Refusal(230034)
        if self.personal and prefix == "ou_":
            raise Refusal(230101)
        return self._publish(body["receive_id"].removeprefix(prefix), body)

    async def _reply(self, request):
        quoted = request.match_info["id"]
        if quoted in self.recalled:
            raise Refusal(230011)
        return self._publish(self.chat_of[quoted], await _bounded(request) | {"quoted": quoted})

    def _publish(self, chat, body):
        if self.next_fault():
            raise Refusal(99991400, 429)
        if len(body["uuid"]) > 50:
            raise Refusal(99992402)
        if self.is_forbidden(body["content"]):
            raise Refusal(230028)
        if body["uuid"] not in self._by_uuid:
            reply = self._shown(body["msg_type"], json.loads(body["content"]))
            reply.kind, reply.raw = body["msg_type"], body
            self.replies[chat].append(reply)
            self.chat_of[message_id := f"om_{next(serial)}"] = chat
            self._by_uuid[body["uuid"]] = {"message_id": message_id}
            reply.raw["message_id"] = message_id
        return self._by_uuid[body["uuid"]]

    def _shown(self, kind, content):
        if kind == "text":
            return Reply(content["text"])
        if kind == "post":
            return Reply("\n".join(e["text"] for row in content["zh_cn"]["content"] for e in row))
        if kind != "interactive":
            return Reply(file=self._uploads[content[f"{kind}_key"]])
        if content.get("schema") == "2.0":
            return _fill(Reply(), content)
        card = self.cards[content["data"]["card_id"]]
        if card.sent:
            raise Refusal(230099)
        card.sent = True
        return card.reply

    async def _look_up(self, request):
        if (items := self.stored.get(request.match_info["id"])) is None:
            raise Refusal(230002)
        if request.query.get("card_msg_content_type") != "user_card_content":
            notice = {"content": json.dumps({"title": "请升级至最新版本客户端"})}
            items = [i | {"body": notice} if i["msg_type"] == "interactive" else i for i in items]
        return {"items": items}

    async def _resource(self, request):
        kind, content = self.resources.get(request.match_info["key"], (None, None))
        if kind != request.query["type"]:
            raise Refusal(234003)
        return web.Response(body=content)

    async def _upload(self, request):
        kind, form = request.match_info["kind"], await request.post()
        with form[kind].file as file:
            content = file.read()
        if not 0 < len(content) <= MAX_UPLOAD_BYTES[kind]:
            raise Refusal(234006)
        self._uploads[key := f"{kind}_{next(serial)}"] = form.get("file_name", ""), content
        return {f"{kind}_key": key}

    async def _make_card(self, request):
        card = Card(Reply())
        _fill(card.reply, json.loads((await _bounded(request))["data"]))
        self.cards[card_id := str(7 * 10**18 + next(serial))] = card
        return {"card_id": card_id}

    async def _replace_card(self, request):
        card, body = await self._next_in_sequence(request)
        if self.is_forbidden(body["card"]["data"]):
            raise Refusal(230028)
        _fill(card.reply, json.loads(body["card"]["data"]))

    async def _stream_card(self, request):
        card, body = await self._next_in_sequence(request)
        if not card.reply.streaming:
            raise Refusal(300309)
        if self.streams_expired:
            card.reply.streaming = False
            raise Refusal(200850)
        card.reply.text = _fit_for_card(body["content"])

    async def _configure_card(self, request):
        card, body = await self._next_in_sequence(request)
        card.reply.streaming = json.loads(body["settings"])["config"]["streaming_mode"]

    async def _next_in_sequence(self, request):
        card, body = self.cards[request.match_info["id"]], await _bounded(request)
        if not card.sequence < body["sequence"] < 2**31:
            raise Refusal(300317)
        card.sequence = body["sequence"]
        return card, body


async def _bounded(request):
    body = await request.json()
    if request.content_length > MAX_REQUEST_BYTES.get(body.get("msg_type"), 30_000):
        raise Refusal(230025)
    return body


def _fill(reply, card):
    text, *rows = card["body"]["elements"]
    if any(row["tag"] != "column_set" for row in rows):
        raise Refusal(200861)
    buttons = [each for row in rows for column in row["columns"] for each in column["elements"]]
    reply.text, reply.streaming = _fit_for_card(text["content"]), card["config"]["streaming_mode"]
    reply.buttons = {each["text"]["content"]: each["behaviors"][0]["value"] for each in buttons}
    return reply


def _fit_for_card(markdown):
    if len(re.findall(r"^\| *-{3}", markdown, re.MULTILINE)) > 3:
        raise Refusal(230099)
    if re.search(r"!\[.*\]\(", markdown):
        raise Refusal(200570)
    return markdown
