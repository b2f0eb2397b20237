"""A stand-in for Pager, and the contract that every channel keeps."""

from aiohttp import web

from gateway.testing import until
from gateway.testing.contract import ChannelContract
from gateway.testing.platform import FakePlatform, Reply


class FakePager(FakePlatform):
    type = "pager"
    has_groups = has_buttons = takes_files = sends_files = audits = False

    def __init__(self, name=None):
        super().__init__(name)
        self.credentials = {"key": "secret-pager"}
        self._log = []

    def routes(self):
        return [web.post("/poll", self._poll), web.post("/send", self._send)]

    def user_id(self, user):
        return user

    def text_body(self, text, sent):
        return {"text": text}

    async def deliver(self, sent, body):
        self._log.append((sent, body | {"id": sent.id, "from": sent.user}))

    async def _poll(self, request):
        cursor = (await request.json())["cursor"]
        for sent, _ in self._log[:cursor]:
            sent.acked = True
        messages = await until(lambda: [message for _, message in self._log[cursor:]])
        return web.json_response({"messages": messages, "cursor": cursor + len(messages)})

    async def _send(self, request):
        if self.next_fault():
            raise web.HTTPTooManyRequests
        body = await request.json()
        self.replies[body["to"]].append(Reply(body["text"]))
        return web.json_response({"id": len(self.replies[body["to"]])})


class TestPager(ChannelContract):
    stand_in = FakePager
