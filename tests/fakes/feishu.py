"""Feishu: events over the long connection or to a webhook, and QR registration."""

import asyncio
import base64
import hashlib
import json
import os
import time
from contextlib import suppress

import aiohttp
from aiohttp import web
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from gateway.channels.feishu.connection import frame_types
from gateway.testing.platform import serial
from tests.fakes.feishu_api import BOT_ID, FeishuApi
from tests.fakes.platform import PushPlatform

SERVICE = 7


def message(kind, content, **fields):
    """A body for `say_raw`."""
    return {"message_type": kind, "content": json.dumps(content), **fields}


def mention(number, open_id, name):
    return {"key": f"@_user_{number}", "id": {"open_id": open_id}, "name": name}


class FeishuEvents(FeishuApi):
    def __init__(self, name=None):
        super().__init__(name)
        self.toasts = []

    async def deliver(self, sent, body):
        await self.deliver_event(sent, self.event(sent, body))

    async def deliver_tap(self, sent, reply, label):
        tap = {
            "operator": {"open_id": self.user_id(sent.user)},
            "action": {"tag": "button", "value": reply.buttons[label]},
            "context": {
                "open_message_id": reply.raw["message_id"],
                "open_chat_id": f"oc_{sent.chat}",
            },
        }
        header = {"event_id": sent.id, "event_type": "card.action.trigger"}
        await self.deliver_event(sent, {"schema": "2.0", "header": header, "event": tap})

    def show_answer(self, answer):
        self.toasts += [answer["toast"]["content"]] if answer else []

    def user_id(self, user):
        return f"ou_{user}"

    def text_body(self, text, sent):
        if sent.group and sent.mention:
            mentions = [mention(1, BOT_ID, "Bot")]
            return message("text", {"text": f"@_user_1 {text}"}, mentions=mentions)
        return message("text", {"text": text})

    def file_body(self, name, content):
        return message("file", {"file_key": self.resource("file", content), "file_name": name})

    def resource(self, kind, content):
        self.resources[key := f"{kind}_{next(serial)}"] = kind, content
        return key

    def event(self, sent, body):
        self.chat_of[sent.id] = sent.chat
        fields = {
            "message_id": sent.id,
            "chat_id": f"oc_{sent.chat}",
            "chat_type": "group" if sent.group else "p2p",
            "create_time": str(int(time.time() * 1000)),
        }
        sender = {"sender_type": "user", "sender_id": {"open_id": self.user_id(sent.user)}}
        return {
            "schema": "2.0",
            "header": {"event_id": f"e{next(serial)}", "event_type": "im.message.receive_v1"},
            "event": {"sender": body.get("sender", sender), "message": fields | body},
        }


class FakeFeishu(FeishuEvents, PushPlatform):
    def __init__(self, name=None):
        super().__init__(name)
        self.fragment_bytes = 1 << 20  # longer events are split, and their parts sent last first
        self.pings = []
        self.registration = [{"error": "authorization_pending"}]  # polls get these; the last stays
        self._frame, _ = frame_types()

    def routes(self):
        return [
            web.post("/callback/ws/endpoint", self._endpoint),
            web.get("/ws", self._socket),
            web.post("/oauth/v1/app/registration", self._register),
            *super().routes(),
        ]

    def scan(self, user, brand="feishu"):
        """Confirm the QR code."""
        app_id, secret = self.credentials.values()
        info = {"open_id": self.user_id(user), "tenant_brand": brand}
        self.registration = [{"client_id": app_id, "client_secret": secret, "user_info": info}]

    async def deliver_event(self, sent, event):
        key, size = f"d{next(serial)}", self.fragment_bytes
        event = json.dumps(event, ensure_ascii=False).encode()
        parts = [event[start : start + size] for start in range(0, len(event), size)]
        headers = {"type": "event", "message_id": key, "sum": len(parts)}
        frames = [self.frame(1, part, **headers, seq=place) for place, part in enumerate(parts)]
        await self.push(key, sent, *reversed(frames))

    def frame(self, method, payload, **headers):
        frame = self._frame(SeqID=1, LogID=1, service=SERVICE, method=method, payload=payload)
        for key, value in headers.items():
            frame.headers.add(key=key, value=str(value))
        return frame.SerializeToString()

    async def _endpoint(self, request):
        body = await request.json()
        if [body["AppID"], body["AppSecret"]] != list(self.credentials.values()):
            return self.refuse(1000040345, 200)
        url = f"ws://{request.host}/ws?device_id={next(serial)}&service_id={SERVICE}"
        return web.json_response({"code": 0, "data": {"URL": url, "ClientConfig": {}}})

    async def _socket(self, request):
        async with self.accepted(request) as socket:
            async for received in socket:
                frame = self._frame.FromString(received.data)
                headers = {header.key: header.value for header in frame.headers}
                if headers["type"] == "ping":
                    self.pings.append(received.data)
                    await socket.send_bytes(self.frame(0, b'{"PingInterval":90}', type="pong"))
                elif (ack := json.loads(frame.payload))["code"] == 200 and "biz_rt" in headers:
                    self.show_answer("data" in ack and json.loads(base64.b64decode(ack["data"])))
                    self.acknowledged(headers["message_id"])
        return socket

    async def _register(self, request):
        form = await request.post()
        if form["action"] == "init":
            return web.json_response({"supported_auth_methods": ["client_secret"]})
        if form["action"] == "begin":
            code = {"device_code": "device-1", "interval": 0.01, "expires_in": 600}
            return web.json_response(code | {"verification_uri_complete": f"{self.url}/scan?c=1"})
        assert form["device_code"] == "device-1"
        news = self.registration.pop(0) if len(self.registration) > 1 else self.registration[0]
        return web.json_response(news, status=400 if "error" in news else 200)


class FakeFeishuWebhook(FeishuEvents):
    """Calls back until it gets a 200."""

    encrypt_key = "an-encrypt-key"
    verification_token = "a-verification-token"

    @property
    def settings(self):
        keys = {"encrypt_key": self.encrypt_key, "verification_token": self.verification_token}
        return super().settings | {"mode": "webhook", **keys}

    async def __aenter__(self):
        self._http = aiohttp.ClientSession()
        self._deliveries = []
        return await super().__aenter__()

    async def __aexit__(self, *_):
        for delivery in self._deliveries:
            delivery.cancel()
        await self._http.close()
        await super().__aexit__()

    async def deliver_event(self, sent, event):
        earlier = self._deliveries[-1:]
        self._deliveries.append(asyncio.create_task(self._keep_calling(sent, event, earlier)))

    def encrypted(self, event):
        key, iv = hashlib.sha256(self.encrypt_key.encode()).digest(), os.urandom(16)
        plain = json.dumps(event).encode()
        padding = 16 - len(plain) % 16
        cipher = Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor()
        sealed = iv + cipher.update(plain + bytes([padding]) * padding)
        return json.dumps({"encrypt": base64.b64encode(sealed).decode()}).encode()

    def signature(self, body, age=0):
        stamp = str(int(time.time() - age))
        return {
            "x-lark-request-timestamp": stamp,
            "x-lark-request-nonce": "n",
            "x-lark-signature": hashlib.sha256(
                f"{stamp}n{self.encrypt_key}".encode() + body
            ).hexdigest(),
        }

    async def call_back(self, body, headers=None):
        url = f"{self.gateway_url}/channels/{self.name}"
        async with self._http.post(url, data=body, headers=headers) as response:
            return response.status, await response.text()

    async def _keep_calling(self, sent, event, earlier):
        await asyncio.gather(*earlier)
        sealed = self.encrypted(event)
        while True:
            sent.deliveries += 1
            with suppress(aiohttp.ClientError):
                status, answer = await self.call_back(sealed, self.signature(sealed))
                sent.acked = status == 200
            if sent.acked:
                self.show_answer(json.loads(answer))
                return
            await asyncio.sleep(0.1)
