"""DingTalk: Stream mode, session webhooks, the robot API and AI cards, with their limits."""

import json
import re
import time
from collections import deque
from urllib.parse import unquote

from aiohttp import web

from gateway.testing.platform import Reply, serial
from tests.fakes.platform import PushPlatform

TOPIC = "/v1.0/im/bot/messages/get"
FILE_TYPES = {"doc", "docx", "xls", "xlsx", "ppt", "pptx", "pdf", "zip", "rar"}
MAX_CHARS, MAX_BYTES, MAX_UPLOAD_BYTES = 3800, 15_000, 20 << 20
CARD_CALLS_PER_SECOND = 40
LINK = re.compile(r"\[([^\[\]]+)\]\(dtmd://dingtalkclient/sendMessage\?content=([^\s()&#]+)\)")


class Refusal(Exception):
    """Raised with DingTalk's code."""


def answering(body, status=200):
    """A fault for `intercept`."""

    async def answer(*_):
        return web.json_response(body, status=status)

    return answer


class FakeDingTalk(PushPlatform):
    type = "dingtalk"
    text_bytes = MAX_BYTES

    def __init__(self, name=None):
        super().__init__(name)
        self.credentials = {
            "client_id": f"ding_{self.name}",
            "client_secret": f"secret-{self.name}",
        }
        self.webhook_seconds = 5400
        self.webhooks = {}  # session -> chat and expiry
        self.acks = []
        self._tickets = set()
        self._files = {}
        self._cards = {}
        self._card_calls = deque(maxlen=CARD_CALLS_PER_SECOND)

    def routes(self):
        calls = [
            ("POST", "robot/oToMessages/batchSend", self._send_by_api),
            ("POST", "robot/groupMessages/send", self._send_by_api),
            ("POST", "robot/messageFiles/download", self._locate),
            ("POST", "card/instances/createAndDeliver", self._make_card),
            ("PUT", "card/instances", self._mark_card),
            ("PUT", "card/streaming", self._stream_card),
        ]
        return [
            web.post("/v1.0/gateway/connections/open", self._open),
            web.get("/connect", self._socket),
            web.post("/v1.0/oauth2/accessToken", self._token),
            web.post("/robot/sendBySession", self._send_by_session),
            web.post("/media/upload", self._upload),
            web.get("/files/{code}", self._download),
            *(web.route(verb, f"/v1.0/{path}", self._guarded(call)) for verb, path, call in calls),
        ]

    def user_id(self, user):
        return f"staff_{user}"

    def text_body(self, text, sent):
        return {"msgtype": "text", "text": {"content": f" {text}" if sent.group else text}}

    def file_body(self, name, content):
        return {
            "msgtype": "file",
            "content": {"downloadCode": self.code(content), "fileName": name},
        }

    def code(self, content):
        self._files[code := f"code{next(serial)}"] = content
        return code

    async def deliver(self, sent, body):
        """A field of `body` that is None is left out."""
        session, ends = f"session-{next(serial)}", time.time() + self.webhook_seconds
        self.webhooks[session] = sent.chat, ends
        fields = {
            "msgId": sent.id,
            "conversationId": f"cid_{sent.chat}",
            "conversationType": "2" if sent.group else "1",
            "isInAtList": sent.mention if sent.group else None,
            "senderId": f"$:LWCP_v1:${sent.user}",
            "senderStaffId": self.user_id(sent.user),
            "senderNick": sent.user,
            "senderCorpId": "corp",
            "chatbotCorpId": "corp",
            "robotCode": self.credentials["client_id"],
            "sessionWebhook": f"{self.url}/robot/sendBySession?session={session}",
            "sessionWebhookExpiredTime": int(ends * 1000),
        }
        data = {key: value for key, value in (fields | body).items() if value is not None}
        key = f"d{next(serial)}"
        await self.push(key, sent, self.frame("CALLBACK", data, topic=TOPIC, messageId=key))

    def frame(self, kind, data, **headers):
        frame = {"specVersion": "1.0", "type": kind, "headers": headers, "data": json.dumps(data)}
        return json.dumps(frame)

    def _refuse(self, code, status=400):
        """The older API has numbers for codes, and hides them in an HTTP 200."""
        self.refusals.append(code)
        if isinstance(code, int):
            return web.json_response({"errcode": code, "errmsg": "refused"})
        return web.json_response({"code": code, "message": "refused"}, status=status)

    def _guarded(self, call):
        async def guarded(request):
            if request.headers.get("x-acs-dingtalk-access-token") not in self.tokens:
                return self._refuse("InvalidAuthentication")
            try:
                return web.json_response(call(await request.json()) or {"success": True})
            except Refusal as refusal:
                return self._refuse(*refusal.args)

        return guarded

    async def _open(self, request):
        body = await request.json()
        if [body["clientId"], body["clientSecret"]] != list(self.credentials.values()):
            return self._refuse("authFailed", 401)
        assert {"type": "CALLBACK", "topic": TOPIC} in body["subscriptions"]
        self._tickets.add(ticket := f"ticket-{next(serial)}")
        return web.json_response({"endpoint": f"ws://{request.host}/connect", "ticket": ticket})

    async def _socket(self, request):
        self._tickets.remove(request.query["ticket"])
        async with self.accepted(request) as socket:
            async for received in socket:
                self.acks.append(ack := json.loads(received.data))
                if ack["code"] == 200:
                    self.acknowledged(ack["headers"]["messageId"])
        return socket

    async def _token(self, request):
        body = await request.json()
        if [body["appKey"], body["appSecret"]] != list(self.credentials.values()):
            return self._refuse("invalidClientIdOrSecret")
        return web.json_response({"accessToken": self.new_token(), "expireIn": 7200})

    async def _send_by_session(self, request):
        body = await request.json()
        assert "x-acs-dingtalk-access-token" not in request.headers
        if self.next_fault():
            return self._refuse(130101)
        chat, ends = self.webhooks.get(request.query["session"], ("", 0))
        if ends < time.time():
            return self._refuse(300001)
        fields = body[body["msgtype"]]
        if not _fits(fields):
            return self._refuse(460101)
        if self.is_forbidden(str(fields)):
            return self._refuse(430102)
        self.replies[chat].append(reply := _written(fields))
        reply.kind, reply.raw = "webhook", body
        return web.json_response({"errcode": 0, "errmsg": "ok"})

    def _send_by_api(self, body):
        if self.next_fault():
            raise Refusal("Forbidden.AccessDenied.QpsLimitForApi", 403)
        if body["robotCode"] != self.credentials["client_id"]:
            raise Refusal("invalidParameter.robotCode.invalid")
        if group := body.get("openConversationId"):
            chat = group.removeprefix("cid_")
        elif body["userIds"][0].startswith("staff_"):
            chat = body["userIds"][0].removeprefix("staff_")
        else:
            return {"processQueryKey": "", "invalidStaffIdList": body["userIds"]}
        reply = self._shown(body["msgKey"], json.loads(body["msgParam"]))
        reply.kind, reply.raw = body["msgKey"], body
        self.replies[chat].append(reply)
        return {"processQueryKey": f"query-{next(serial)}", "invalidStaffIdList": []}

    def _shown(self, template, fields):
        if template == "sampleImageMsg":
            return Reply(file=("", self._files[fields["photoURL"]]))
        if template == "sampleFile":
            if fields["fileType"] not in FILE_TYPES:
                raise Refusal("invalidParameter.msgParam.invalid")
            return Reply(file=(fields["fileName"], self._files[fields["mediaId"]]))
        if not _fits(fields):
            raise Refusal("invalidParameter.msgParam.tooLong")
        if self.is_forbidden(str(fields)):
            raise Refusal("contain.notAllowed.text")
        return _written(fields)

    async def _upload(self, request):
        if request.query["access_token"] not in self.tokens:
            return self._refuse(40014)
        with (await request.post())["media"].file as file:
            content = file.read()
        if len(content) > MAX_UPLOAD_BYTES:
            return self._refuse(40006)
        return web.json_response({"errcode": 0, "media_id": self.code(content)})

    def _locate(self, body):
        if body["downloadCode"] not in self._files:
            raise Refusal("invalidParameter.downloadCode.invalid")
        return {"downloadUrl": f"{self.url}/files/{body['downloadCode']}"}

    async def _download(self, request):
        assert "x-acs-dingtalk-access-token" not in request.headers
        return web.Response(body=self._files[request.match_info["code"]])

    def _make_card(self, body):
        self._count_card_call()
        chat = body["openSpaceId"].rpartition(".")[2].partition("_")[2]
        reply = self._cards[body["outTrackId"]] = Reply(kind="card", streaming=True, raw=body)
        self.replies[chat].append(reply)
        return {"success": True, "result": {"deliverResults": [{"success": True}]}}

    def _mark_card(self, body):
        self._count_card_call()
        card, values = self._cards[body["outTrackId"]], body["cardData"]["cardParamMap"]
        is_laid_out = "msgContent" in json.loads(values.get("sys_full_json_obj", "{}")).get(
            "order", []
        )
        card.text = values["msgContent"] if is_laid_out else ""
        card.streaming, card.buttons = values["flowStatus"] != "3", _buttons(card.text)

    def _stream_card(self, body):
        self._count_card_call()
        self._cards[body["outTrackId"]].text = body["content"]

    def _count_card_call(self):
        calls, now = self._card_calls, time.monotonic()
        if len(calls) == calls.maxlen and calls[0] > now - 1:
            raise Refusal("Forbidden.AccessDenied.QpsLimitForAppkeyAndApi", 403)
        calls.append(now)


def _written(fields):
    if "content" in fields:
        return Reply(fields["content"])
    return Reply(fields["text"], buttons=_buttons(fields["text"]))


def _buttons(markdown):
    return {label: unquote(content) for label, content in LINK.findall(markdown)}


def _fits(fields):
    size = len(json.dumps(fields, ensure_ascii=False).encode())
    text = fields.get("content") or (fields["title"] and fields["text"])
    return 0 < len(text) <= MAX_CHARS and size <= MAX_BYTES
