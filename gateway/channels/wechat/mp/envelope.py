"""A callback's signature, encryption and XML. Each refusal is raised as its HTTP response."""

import logging
import secrets
import struct
from collections.abc import Mapping
from xml.parsers.expat import ExpatError

import xmltodict
from aiohttp import web
from wechatpy.crypto import WeChatCrypto
from wechatpy.exceptions import WeChatException
from wechatpy.replies import TextReply
from wechatpy.utils import WeChatSigner

from gateway.channels.webhooks import require_fresh, require_match
from gateway.channels.wechat.mp.inbound import Callback
from gateway.channels.wechat.mp.settings import OfficialAccountSettings
from tools.text import Json, storable

Query = Mapping[str, str]

log = logging.getLogger(__name__)


class Envelope:
    def __init__(self, settings: OfficialAccountSettings) -> None:
        self._name = settings.name
        self._token = settings.token.get_secret_value()
        key = settings.aes_key.get_secret_value()
        self._crypto = WeChatCrypto(self._token, key, settings.app_id) if key else None

    def verify(self, query: Query) -> None:
        """This signature does not cover the body; only that of safe mode does."""
        require_match(query.get("signature"), self._signature(query))
        require_fresh(query.get("timestamp", ""))

    def open(self, query: Query, body: bytes) -> Callback:
        try:
            fields = _fields(body)
            if self._crypto:
                fields = _fields(self._decrypted(query, fields))
            elif "Encrypt" in fields and "MsgType" not in fields:
                raise self._mismatch("the account is in safe mode; set aes_key")
            return Callback.model_validate(fields)
        except (ExpatError, ValueError, LookupError):
            raise web.HTTPBadRequest(text="not a WeChat message") from None

    def reply(self, to: Callback, text: str) -> str:
        content = text.replace("]]>", "]]]]><![CDATA[>")  # wechatpy does not escape it
        xml = TextReply(source=to.account, target=to.sender, content=content).render()
        return str(self._crypto.encrypt_message(xml, secrets.token_hex(8)) if self._crypto else xml)

    def _decrypted(self, query: Query, fields: Json) -> str:
        if not (self._crypto and isinstance(sealed := fields.get("Encrypt"), str)):
            raise self._mismatch("aes_key is set; switch the account to safe mode")
        signature = self._signature(query, sealed)
        require_match(query.get("msg_signature"), signature)
        try:
            signed = signature, query["timestamp"], query.get("nonce", "")
            return str(self._crypto.decrypt_message(fields, *signed))
        except (WeChatException, ValueError, IndexError, struct.error):
            raise self._mismatch("aes_key or app_id is not the account's") from None

    def _signature(self, query: Query, *more: str) -> str:
        signer = WeChatSigner()
        signed = (query.get("timestamp", ""), query.get("nonce", ""), *more)
        signer.add_data(self._token, *map(storable, signed))
        return str(signer.signature)

    def _mismatch(self, fix: str) -> web.HTTPException:
        log.warning("channel %s refused a message: %s", self._name, fix)
        return web.HTTPForbidden(text=fix)


def _fields(xml: bytes | str) -> Json:
    fields = xmltodict.parse(xml)["xml"]
    if not isinstance(fields, dict):
        raise ValueError("it has no fields")
    return fields
