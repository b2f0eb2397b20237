"""A stand-in for iLink and its CDN, with the limits on sends that users have reported."""

import asyncio
import base64
import hashlib
import os
import time
import zlib
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from gateway.testing.platform import FakePlatform, Reply, serial
from tests.fakes.wechat_crypto import seal_file, unseal_file

SENDS = 10
WINDOW_SECONDS = 24 * 3600
MAX_CHARS = 4000
REFUSED = {"ret": -2, "errmsg": "prepare failed"}


@dataclass
class Account:
    log: list = field(default_factory=list)  # of (Sent, message); a cursor is a place in it
    confirmed: int = 0
    grew: asyncio.Event = field(default_factory=asyncio.Event)


def number_of(message_id):
    """The platform's ids are 64-bit numbers."""
    return 7_400_000_000_000_000_000 + zlib.crc32(message_id.encode())


class FakeILink(FakePlatform):
    """Whoever has not scanned a QR code writes to the account of the configured token."""

    type = "wechat"
    text_bytes = 3 * MAX_CHARS
    has_groups = has_buttons = audits = False

    def __init__(self, name=None, *, configured=True):
        super().__init__(name)
        self.accounts = defaultdict(Account)  # by token
        self.configured = self.new_token()
        self.credentials = {"token": self.configured} if configured else {}
        self.token_of = {}  # by user
        self.heard_at = {}
        self.sends = Counter()  # by user, since they last wrote
        self.typing = defaultdict(list)  # the statuses, by user
        self.gives_ids = True
        self.qr_codes = []
        self._statuses = {}  # by QR code
        self._contexts = {}  # context token -> user
        self._cdn = {}
        self._uploads = {}
        self._polls = set()

    def routes(self):
        calls = {
            "getupdates": self._updates,
            "sendmessage": self._send,
            "getuploadurl": self._upload_url,
            "getconfig": self._config,
            "sendtyping": self._typing,
            "msg/notifystart": self._started,
        }
        return [
            *(web.post(f"/ilink/bot/{name}", self._guarded(call)) for name, call in calls.items()),
            web.post("/ilink/bot/get_bot_qrcode", self._qr_code),
            web.get("/ilink/bot/get_qrcode_status", self._qr_status),
            web.get("/c2c/download", self._download),
            web.post("/c2c/upload", self._upload),
        ]

    def user_id(self, user):
        return f"{user}@im.wechat"

    def text_body(self, text, sent=None, **fields):
        return {"item_list": [{"type": 1, "text_item": {"text": text}, **fields}]}

    def file_body(self, name, content):
        item = {"file_name": name, "len": str(len(content)), "media": self.stored(content)}
        return {"item_list": [{"type": 4, "file_item": item}]}

    def stored(self, content, key=None):
        """Put a file on the CDN. An empty key leaves it unencrypted."""
        key, place = os.urandom(16) if key is None else key, f"file+{next(serial)}/="
        self._cdn[place] = seal_file(content, key) if key else content
        return {
            "encrypt_query_param": place,
            "aes_key": base64.b64encode(key.hex().encode()).decode(),
        }

    async def deliver(self, sent, body):
        self._contexts[context := f"ticket-{next(serial)}"] = sent.user
        self.heard_at[sent.user], self.sends[sent.user] = time.time(), 0
        message = {
            "message_id": number_of(sent.id),
            "from_user_id": self.user_id(sent.user),
            "message_type": 1,
            "context_token": context,
        }
        account = self.accounts[self.token_of.get(sent.user, self.configured)]
        account.log.append((sent, message | body))
        account.grew.set()

    async def drop_connections(self):
        for transport in self._polls:
            transport.abort()

    def expire_tokens(self):
        """The context tokens. A bot's own token is never renewed: see `kill_token`."""
        self._contexts.clear()

    def kill_token(self, user=None):
        """As when the user scans a QR code on another gateway."""
        token = self.token_of.get(user, self.configured)
        self.tokens.discard(token)
        self.accounts[token].grew.set()

    def bind(self, user):
        """Give the user a token of their own, which kills their last."""
        if user in self.token_of:
            self.kill_token(user)
        self.token_of[user] = self.new_token()
        return self.token_of[user]

    def scan(self, user, code=None):
        """Scan the newest QR code and confirm. With `code`, the phone shows digits first."""
        confirmed = {
            "status": "confirmed",
            "bot_token": self.bind(user),
            "ilink_bot_id": f"bot{next(serial)}@im.bot",
            "ilink_user_id": self.user_id(user),
            "baseurl": self.url,
        }
        self.set_qr_status(confirmed | {"code": code})

    def expire_qr(self):
        self.set_qr_status({"status": "expired"})

    def set_qr_status(self, status):
        self._statuses[self.qr_codes[-1]] = status

    async def _qr_code(self, _):
        self.qr_codes.append(code := f"qr{next(serial)}")
        return web.json_response({"qrcode": code, "qrcode_img_content": f"{self.url}/scan/{code}"})

    async def _qr_status(self, request):
        status = dict(self._statuses.get(request.query["qrcode"], {"status": "wait"}))
        if status.pop("code", None) not in (None, request.query.get("verify_code", "")):
            status = {"status": "need_verifycode"}
        return web.json_response(status)

    def _guarded(self, call):
        async def handle(request):
            token = request.headers.get("Authorization", "").removeprefix("Bearer ")
            needed = (
                "iLink-App-Id",
                "iLink-App-ClientVersion",
                "AuthorizationType",
                "X-WECHAT-UIN",
            )
            if token in self.tokens and all(name in request.headers for name in needed):
                answer = await call(request, token, await request.json())
            else:
                answer = {"errcode": -14, "errmsg": "session timeout"}
            if code := answer.get("ret") or answer.get("errcode"):
                self.refusals.append(code)
            return web.json_response(answer)

        return handle

    async def _updates(self, request, token, body):
        account = self.accounts[token]
        start = int(body["get_updates_buf"] or account.confirmed)
        for sent, _ in account.log[account.confirmed : start]:
            sent.acked = True
        account.confirmed = max(account.confirmed, start)
        if start >= len(account.log):
            account.grew.clear()
            self._polls.add(transport := request.transport)
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(account.grew.wait(), 35)
            finally:
                self._polls.discard(transport)
        if not (batch := account.log[start:]):
            return {"ret": 0, "get_updates_buf": ""}
        for sent, _ in batch:
            sent.deliveries += 1
        return {"msgs": [message for _, message in batch], "get_updates_buf": str(len(account.log))}

    async def _send(self, _, token, body):
        if fault := self.next_fault():
            if fault == "rate limit":
                raise web.HTTPTooManyRequests
            return fault
        message = body["msg"]
        user, (item,) = self._contexts.get(message["context_token"]), message["item_list"]
        text = item.get("text_item", {}).get("text", "")
        if (
            self.user_id(user) != message["to_user_id"]
            or token != self.token_of.get(user, self.configured)
            or time.time() > self.heard_at[user] + WINDOW_SECONDS
            or self.sends[user] >= SENDS
            or len(text) > MAX_CHARS
        ):
            return REFUSED
        self.sends[user] += 1
        number = number_of(message["client_id"])
        kind = {1: "text", 2: "image", 4: "file"}[item["type"]]
        file = None if kind == "text" else self._received(item[f"{kind}_item"], kind)
        self.replies[user].append(Reply(text, file, kind, raw=message | {"message_id": number}))
        return {"message_id": number} if self.gives_ids else {"ret": 0}

    def _received(self, item, kind):
        place = item["media"]["encrypt_query_param"]
        key, declared = base64.b64decode(item["media"]["aes_key"]).decode(), self._uploads[place]
        content = unseal_file(self._cdn[place], bytes.fromhex(key))
        assert declared["media_type"] == {"image": 1, "file": 3}[kind]
        assert (declared["rawsize"], declared["filesize"]) == (len(content), len(self._cdn[place]))
        assert declared["rawfilemd5"] == hashlib.md5(content).hexdigest()
        return item.get("file_name", ""), content

    async def _upload_url(self, _, token, body):
        self._uploads[place := f"up+{body['filekey']}="] = body
        return {"upload_param": place}

    async def _upload(self, request):
        assert "Authorization" not in request.headers
        self._cdn[place := request.query["encrypted_query_param"]] = await request.read()
        return web.Response(headers={"x-encrypted-param": place})

    async def _download(self, request):
        assert "Authorization" not in request.headers
        return web.Response(body=self._cdn[request.query["encrypted_query_param"]])

    async def _config(self, _, token, body):
        return {"typing_ticket": self._contexts[body["context_token"]]}

    async def _typing(self, _, token, body):
        self.typing[body["typing_ticket"]].append(body["status"])
        return {}

    async def _started(self, *_):
        return {}
