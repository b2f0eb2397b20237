"""Files, which travel encrypted by way of the CDN."""

import asyncio
import base64
import hashlib
import secrets
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import urlencode

import aiohttp
from yarl import URL

from gateway.channels.base import RetryLater, Undeliverable, Unreadable
from gateway.channels.rest import TRANSFER_SECONDS, responding
from gateway.channels.urls import SuppliedUrls
from gateway.channels.wechat import aes, texts
from gateway.channels.wechat.ilink import api
from gateway.channels.wechat.ilink.accounts import Account
from gateway.channels.wechat.ilink.settings import ILinkSettings
from gateway.messages import Blob, Media
from tools.text import Json
from tools.web.guard import Guard


@dataclass(frozen=True)
class Cdn:
    http: aiohttp.ClientSession
    settings: ILinkSettings
    guard: Guard

    async def download(self, media: Media, max_bytes: int) -> Blob:
        query = urlencode({"encrypted_query_param": media.source["encrypt_query_param"]})
        url = media.source["full_url"] or f"{self.settings.cdn_url}/download?{query}"
        supplied = SuppliedUrls(self.http, [self.settings.base_url], self.guard)
        content = await supplied.download(url, max_bytes + aes.MAX_PADDING)
        if (key := _key_of(media.source)) or media.kind != "image":
            content = await asyncio.to_thread(aes.decrypt, content, key)
        return Blob(media.name, content, media.kind)

    async def upload(self, account: Account, user: str, file: Blob) -> Json:
        """Returns the item that shows the file in a message."""
        key, filekey, is_image = secrets.token_hex(16), secrets.token_hex(16), file.kind == "image"
        sealed = await asyncio.to_thread(aes.encrypt, file.content, bytes.fromhex(key))
        md5 = await asyncio.to_thread(hashlib.md5, file.content, usedforsecurity=False)
        description = {
            "filekey": filekey,
            "media_type": 1 if is_image else 3,  # numbered unlike the items
            "to_user_id": user,
            "rawsize": len(file.content),
            "rawfilemd5": md5.hexdigest(),
            "filesize": len(sealed),
            "no_need_thumb": True,
            "aeskey": key,
        }
        place = await api.post(self.http, account, "getuploadurl", description)
        media = {
            "encrypt_query_param": await self._put(place, filekey, sealed),
            "aes_key": base64.b64encode(key.encode()).decode(),
            "encrypt_type": 1,
        }
        if is_image:
            return {"type": 2, "image_item": {"media": media, "mid_size": len(sealed)}}
        about = {"file_name": file.name, "len": str(len(file.content))}
        return {"type": 4, "file_item": {"media": media, **about}}

    async def _put(self, place: Json, filekey: str, sealed: bytes) -> str:
        query = urlencode({"encrypted_query_param": place.get("upload_param"), "filekey": filekey})
        url = place.get("upload_full_url") or f"{self.settings.cdn_url}/upload?{query}"
        signed, body = URL(url, encoded=True), BytesIO(sealed)
        request = responding(self.http, "POST", signed, seconds=TRANSFER_SECONDS, data=body)
        async with request as response:
            status, stored = response.status, response.headers.get("x-encrypted-param")
        if status == 200 and stored:
            return stored
        failure = RetryLater if status >= 500 or status == 429 else Undeliverable
        raise failure(f"the CDN did not take the file (HTTP {status})")


def _key_of(source: Json) -> bytes:
    """It comes as hex, as base64, or as base64 of the hex."""
    try:
        key = bytes.fromhex(source["hex_key"]) or base64.b64decode(source["aes_key"])
        return bytes.fromhex(key.decode()) if len(key) == 32 else key
    except ValueError:
        raise Unreadable(texts.WRONG_KEY) from None
