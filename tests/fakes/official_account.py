"""A stand-in for an Official Account: callbacks with three tries, and the customer-service API."""

import asyncio
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import aiohttp
from aiohttp import web

from gateway.testing.platform import FakePlatform, Reply, serial
from tests.fakes.wechat_crypto import seal_xml, sign, unseal_xml

SENDS = 5
WINDOW_SECONDS = 48 * 3600
TRIES = 3
AES_KEY = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFG"
LINK = re.compile(
    r'<a href="weixin://bizmsgmenu\?msgmenucontent=([^"&#\s]+)&msgmenuid=\d+">(.*?)</a>'
)


def written(text, **fields):
    return Reply(
        text, buttons={label: unquote(sends) for sends, label in LINK.findall(text)}, **fields
    )


def to_xml(fields):
    return "<xml>" + "".join(f"<{k}>{escape(str(v))}</{k}>" for k, v in fields.items()) + "</xml>"


def from_xml(text):
    return {child.tag: child.text or "" for child in ElementTree.fromstring(text)}


class FakeOfficialAccount(FakePlatform):
    type = "wechat_mp"
    has_groups = takes_files = sends_files = False
    app_id, app_secret, token = "wx0001", "secret-mp", "token-mp"

    def __init__(self, name=None, *, verified=True, aes_key=AES_KEY):
        super().__init__(name)
        self.verified, self.aes_key = verified, aes_key
        self.deadline = 5
        self.in_turn = True  # a user's next message waits for the last one's response
        self.token_refusal = None
        self.heard_at = {}
        self.sends = Counter()  # by user, since they last wrote
        self.media = {}
        self._callbacks = set()
        self._turns = defaultdict(asyncio.Lock)

    @property
    def credentials(self):
        return {key: getattr(self, key) for key in ("app_id", "app_secret", "token", "aes_key")}

    @property
    def callback_url(self):
        return f"{self.gateway_url}/channels/{self.name}"

    async def __aenter__(self):
        self.http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True))
        return await super().__aenter__()

    async def __aexit__(self, *_):
        for task in self._callbacks:
            task.cancel()
        await self.http.close()
        await super().__aexit__()

    def routes(self):
        return [
            web.post("/cgi-bin/stable_token", self._token),
            web.post("/cgi-bin/message/custom/send", self._guarded(self._send)),
            web.post("/cgi-bin/message/custom/typing", self._guarded(self._typing)),
            web.post("/cgi-bin/media/upload", self._guarded(self._upload)),
            web.get("/cgi-bin/media/get", self._guarded(self._media)),
            web.get("/pictures/{id}", self._picture),
        ]

    def user_id(self, user):
        return f"o_{user}"

    def text_body(self, text, sent=None):
        return {"MsgType": "text", "Content": text}

    def media_body(self, kind, content):
        self.media[media_id := f"media{next(serial)}"] = content
        picture = {"PicUrl": f"{self.url}/pictures/{media_id}"} if kind == "image" else {}
        return {"MsgType": kind, "MediaId": media_id, **picture}

    def signed(self, user, body, message_id="m", age=0):
        """The query and the body of a callback."""
        fields = {"ToUserName": "gh_1", "FromUserName": self.user_id(user), "CreateTime": 1}
        xml = to_xml(fields | ({} if "Event" in body else {"MsgId": message_id}) | body)
        signed = self.token, str(int(time.time() - age)), str(next(serial))
        query = {"signature": sign(*signed), "timestamp": signed[1], "nonce": signed[2]}
        if not self.aes_key:
            return query, xml
        sealed = seal_xml(xml, self.aes_key, self.app_id)
        query |= {"encrypt_type": "aes", "msg_signature": sign(*signed, sealed)}
        return query, to_xml({"ToUserName": "gh_1", "Encrypt": sealed})

    async def deliver(self, sent, body):
        task = asyncio.create_task(self._call_back(sent, body))
        self._callbacks.add(task)
        task.add_done_callback(self._callbacks.discard)

    async def deliver_tap(self, sent, reply, label):
        await self.deliver(sent, self.text_body(reply.buttons[label]) | {"bizmsgmenuid": 1})

    async def _call_back(self, sent, body):
        """A gateway that is down is waited for."""
        async with self._turns[sent.user if self.in_turn else sent.id]:
            self.heard_at[sent.user], self.sends[sent.user] = time.time(), 0
            tries = 0
            while tries < TRIES and not sent.acked:
                try:
                    with suppress(TimeoutError, aiohttp.ClientResponseError):
                        await asyncio.wait_for(self._try(sent, body), self.deadline)
                    tries += 1
                except aiohttp.ClientConnectionError:
                    await asyncio.sleep(0.05)

    async def _try(self, sent, body):
        query, xml = self.signed(sent.user, body, sent.id)
        sent.deliveries += 1
        async with self.http.post(self.callback_url, params=query, data=xml) as response:
            response.raise_for_status()
            answer = await response.text()
        if answer != "success":
            self._show_passive(sent.user, from_xml(answer))
        sent.acked = True

    def _show_passive(self, user, fields):
        if self.aes_key:
            signed = self.token, fields["TimeStamp"], fields["Nonce"], fields["Encrypt"]
            assert fields["MsgSignature"] == sign(*signed)
            fields = from_xml(unseal_xml(fields["Encrypt"], self.aes_key, self.app_id))
        assert (fields["FromUserName"], fields["ToUserName"]) == ("gh_1", self.user_id(user))
        if len(fields["Content"].encode()) > self.text_bytes:
            self.refusals.append("too long")
        else:
            self.replies[user].append(written(fields["Content"], kind="passive"))

    def _answer(self, code=0):
        if code:
            self.refusals.append(code)
        return web.json_response({"errcode": code, "errmsg": "no" if code else "ok"})

    async def _token(self, request):
        given = await request.json()
        if (given["appid"], given["secret"]) != (self.app_id, self.app_secret):
            return self._answer(40125)
        if self.token_refusal:
            return self._answer(self.token_refusal)
        return web.json_response({"access_token": self.new_token(), "expires_in": 7200})

    def _guarded(self, call):
        async def handle(request):
            if request.query["access_token"] not in self.tokens:
                return self._answer(42001)
            return await call(request) if self.verified else self._answer(48001)

        return handle

    async def _send(self, request):
        if fault := self.next_fault():
            return self._answer(45011 if fault == "rate limit" else fault)
        assert b"\\u" not in await request.read()
        body = await request.json()
        user, text = body["touser"].removeprefix("o_"), body.get("text", {}).get("content", "")
        if time.time() > self.heard_at[user] + WINDOW_SECONDS:
            return self._answer(45015)
        if self.sends[user] >= SENDS:
            return self._answer(45047)
        if len(text.encode()) > self.text_bytes:
            return self._answer(45002)
        if self.is_forbidden(text):
            return self._answer(87014)
        self.sends[user] += 1
        image = ("", self.media[body["image"]["media_id"]]) if "image" in body else None
        self.replies[user].append(written(text, file=image, kind="custom"))
        return self._answer()

    async def _typing(self, _):
        return self._answer()

    async def _upload(self, request):
        assert request.query["type"] == "image"
        self.media[media_id := f"media{next(serial)}"] = (await request.post())["media"].file.read()
        return web.json_response({"type": "image", "media_id": media_id})

    async def _media(self, request):
        content = self.media.get(request.query["media_id"])
        return web.Response(body=content) if content else self._answer(40007)

    async def _picture(self, request):
        assert "access_token" not in request.query
        return web.Response(body=self.media[request.match_info["id"]])
