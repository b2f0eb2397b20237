"""Webhook mode: the challenge, the signature and the encryption."""

import hashlib
import json
from collections.abc import Awaitable, Callable

from aiohttp import web

from gateway.channels.base import RetryLater
from gateway.channels.feishu.inbound import Event
from gateway.channels.feishu.sdk import imported_alone
from gateway.channels.feishu.settings import FeishuSettings
from gateway.channels.health import NeedsOperator
from gateway.channels.payloads import MALFORMED
from gateway.channels.port import Port
from gateway.channels.sockets import Arrival
from gateway.channels.webhooks import read_body, require_fresh, require_match
from tools.store.database import StoreUnavailable
from tools.text import Json


class Webhook:
    def __init__(
        self, port: Port, settings: FeishuSettings, read: Callable[[Json], Awaitable[Event]]
    ) -> None:
        self._key = settings.encrypt_key.get_secret_value()
        self._token = settings.verification_token.get_secret_value()
        with imported_alone("lark_oapi.core.utils.decryptor") as (decryptor,):
            self._cipher = decryptor.AESCipher(self._key)
        self._port = port
        self._read = read

    async def handle(self, request: web.Request) -> web.Response:
        body = await read_body(request)
        if signed := "X-Lark-Signature" in request.headers:
            self._verify(request, body)
        event = self._decrypted(body)
        if event.get("type") == "url_verification":  # the one callback that Feishu does not sign
            require_match(event.get("token"), self._token)
            return web.json_response({"challenge": event.get("challenge")})
        if not (signed and event):
            raise web.HTTPForbidden(text="wrong signature or token")
        try:
            return await self._take(request, await self._read(event))
        except (StoreUnavailable, RetryLater, NeedsOperator):
            raise web.HTTPServiceUnavailable from None

    async def _take(self, request: web.Request, event: Event) -> web.Response:
        response = web.json_response(event.answer)

        async def answer() -> None:
            await response.prepare(request)
            await response.write_eof()

        if event.due_in:
            await Arrival(event.message, answer, event.due_in).take(self._port)
        elif event.message:
            await self._port.accept(event.message)
        return response

    def _verify(self, request: web.Request, body: bytes) -> None:
        timestamp = request.headers.get("X-Lark-Request-Timestamp", "")
        prefix = timestamp + request.headers.get("X-Lark-Request-Nonce", "") + self._key
        expected = hashlib.sha256(prefix.encode(errors="replace") + body).hexdigest()
        require_match(request.headers["X-Lark-Signature"], expected)
        require_fresh(timestamp)

    def _decrypted(self, body: bytes) -> Json:
        """Empty on any fault: telling one from another would let a stranger probe the cipher."""
        try:
            return {**json.loads(self._cipher.decrypt_str(json.loads(body)["encrypt"]))}
        except MALFORMED:
            return {}
