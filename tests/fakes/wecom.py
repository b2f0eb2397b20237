"""A stand-in for WeCom's smart-bot socket, which takes one connection for each bot."""

import base64
import os
import time
from collections import defaultdict, deque
from urllib.parse import quote

from aiohttp import web

from gateway.testing.platform import FakePlatform, Reply, serial
from tests.fakes.wechat_crypto import seal_file

PER_MINUTE = 30


class Refusal(Exception):
    pass


class FakeWeCom(FakePlatform):
    type = "wecom"
    text_bytes = 20_480
    acknowledges = audits = False

    def __init__(self, name=None):
        super().__init__(name)
        self.credentials = {"bot_id": "bot1", "secret": "secret-wecom"}
        self.socket = None  # the one that is subscribed
        self.subscriptions = 0
        self.subscribe_faults = deque()
        self.stream_seconds = 360
        self.silent_on = set()  # commands that get no acknowledgement
        self.frames = []  # all that the gateway has sent
        self.has_written = set()  # chats; only those take pushes
        self.met_in_direct = True  # whoever writes in a group has written in the direct chat too
        self._subscribed = False
        self._backlog = deque()  # messages said while no socket was there
        self._chats = {}  # by req_id
        self._streams = {}  # id -> when it began, and its reply
        self._sent_at = defaultdict(list)
        self._tasks = set()
        self._files = {}
        self._uploads = {}

    def routes(self):
        return [web.get("/", self._serve), web.get("/files/{id}", self._file)]

    def user_id(self, user):
        return user

    def text_body(self, text, sent):
        return {"msgtype": "text", "text": {"content": f"@小助手 {text}" if sent.group else text}}

    def file_body(self, name, content, kind="file"):
        key, file_id = os.urandom(32), str(next(serial))
        self._files[file_id] = name, seal_file(content, key)
        aeskey = base64.b64encode(key).decode().rstrip("=")
        return {"msgtype": kind, kind: {"url": f"{self.url}/files/{file_id}", "aeskey": aeskey}}

    async def deliver(self, sent, body):
        if sent.group and not sent.mention:
            return
        req_id = f"req{next(serial)}"
        if body.get("event", {}).get("eventtype") != "template_card_event":
            self._chats[req_id] = sent.chat
        self.has_written |= {sent.chat, sent.user} if self.met_in_direct else {sent.chat}
        chat = {"chattype": "group", "chatid": sent.group} if sent.group else {"chattype": "single"}
        body = {"msgid": sent.id, "from": {"userid": sent.user}, **chat, **body}
        command = "aibot_event_callback" if "event" in body else "aibot_msg_callback"
        self._backlog.append((sent, {"cmd": command, "headers": {"req_id": req_id}, "body": body}))
        await self._flush()

    async def deliver_tap(self, sent, reply, label):
        tap = {"event_key": reply.buttons[label], "task_id": reply.raw["task_id"]}
        event = {"eventtype": "template_card_event", "template_card_event": tap}
        await self.deliver(sent, {"msgtype": "event", "event": event})

    async def drop_connections(self):
        socket, self.socket = self.socket, None
        await socket.close(code=1000)

    def expire_tokens(self):
        """The subscription is lost though the socket stays open."""
        self._subscribed = False

    async def displace(self):
        event = {"msgtype": "event", "event": {"eventtype": "disconnected_event"}}
        await self.socket.send_json({"cmd": "aibot_event_callback", "body": event})
        await self.drop_connections()

    async def _flush(self):
        while self._backlog and self.socket is not None and not self.socket.closed:
            sent, frame = self._backlog.popleft()
            await self.socket.send_json(frame)
            sent.deliveries, sent.acked = sent.deliveries + 1, True

    async def _serve(self, request):
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        try:
            async for received in socket:
                await self._obey(socket, received.json())
        finally:
            if self.socket is socket:
                self.socket = None
        return socket

    async def _obey(self, socket, frame):
        self.frames.append(frame)
        command, ack = frame["cmd"], {"headers": frame["headers"], "errcode": 0}
        if command in self.silent_on:
            return
        try:
            if command == "aibot_subscribe":
                self._subscribe(socket, frame["body"])
            elif socket is not self.socket or not self._subscribed:
                raise Refusal(846609)
            elif command != "ping":
                obey = getattr(self, command.removeprefix("aibot"))
                ack["body"] = obey(frame["body"], frame["headers"]["req_id"])
        except Refusal as refusal:
            ack["errcode"] = refusal.args[0]
            self.refusals.append(ack["errcode"])
        await socket.send_json(ack)
        await self._flush()

    def _subscribe(self, socket, body):
        if self.subscribe_faults:
            raise Refusal(self.subscribe_faults.popleft())
        if body != self.credentials:
            raise Refusal(853000)
        self.socket, self._subscribed = socket, True
        self.subscriptions += 1

    def _show(self, chat, reply):
        if self.send_faults:
            fault = self.send_faults.popleft()
            raise Refusal({"error": -1, "rate limit": 846607}.get(fault, fault))
        if sum(at > time.time() - 60 for at in self._sent_at[chat]) >= PER_MINUTE:
            raise Refusal(846607)
        self._sent_at[chat].append(time.time())
        self.replies[chat].append(reply)

    def _within_limit(self, text):
        if not 0 < len(text.encode()) <= self.text_bytes:
            raise Refusal(45002)
        return text

    def _respond_msg(self, body, req_id):
        if req_id not in self._chats:
            raise Refusal(846605)
        stream = body["stream"]
        text = self._within_limit(stream["content"])
        if stream["id"] not in self._streams:
            self._show(self._chats[req_id], reply := Reply(kind="stream", streaming=True))
            self._streams[stream["id"]] = time.time(), reply
        began, reply = self._streams[stream["id"]]
        if time.time() > began + self.stream_seconds:
            raise Refusal(846608)
        if reply.streaming:
            reply.text, reply.streaming = text, not stream["finish"]

    def _respond_welcome_msg(self, body, req_id):
        self._show(self._chats[req_id], Reply(body["text"]["content"], kind="welcome"))

    def _send_msg(self, body, _):
        kind, content = body["msgtype"], body[body["msgtype"]]
        if body["chatid"] not in self.has_written:
            raise Refusal(93006)
        if kind == "markdown":
            return self._show(
                body["chatid"], Reply(self._within_limit(content["content"]), kind=kind)
            )
        if kind == "template_card":
            return self._show(body["chatid"], self._card(content))
        about, chunks = self._uploads[content["media_id"]]
        file = about["filename"], b"".join(chunks[n] for n in range(about["total_chunks"]))
        assert (about["type"], about["total_size"]) == (kind, len(file[1]))
        return self._show(body["chatid"], Reply(file=file, kind=kind))

    def _card(self, card):
        buttons = {each["text"]: each["key"] for each in card["button_list"]}
        if card["task_id"] in self._tasks or len({*buttons.values()}) not in range(len(buttons), 7):
            raise Refusal(42014)
        self._tasks.add(card["task_id"])
        return Reply(card["main_title"]["title"], kind="card", raw=card, buttons=buttons)

    def _upload_media_init(self, body, _):
        self._uploads[upload_id := f"up{next(serial)}"] = body, {}
        return {"upload_id": upload_id}

    def _upload_media_chunk(self, body, _):
        chunk = base64.b64decode(body["base64_data"])
        if len(chunk) > 512 << 10:
            raise Refusal(45001)
        self._uploads[body["upload_id"]][1][body["chunk_index"]] = chunk

    def _upload_media_finish(self, body, _):
        return {"media_id": body["upload_id"]}

    async def _file(self, request):
        name, sealed = self._files[request.match_info["id"]]
        disposition = f"attachment; filename={quote(name, safe='')}"
        return web.Response(body=sealed, headers={"Content-Disposition": disposition})
