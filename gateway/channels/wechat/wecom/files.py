"""Files: in by an address that lasts five minutes, and out in chunks over the socket."""

import asyncio
import base64
from urllib.parse import unquote

from gateway.channels.base import Unreadable
from gateway.channels.urls import SuppliedUrls
from gateway.channels.wechat import aes, texts
from gateway.channels.wechat.wecom.link import Link
from gateway.messages import Blob, Media
from tools.text import Json

CHUNK_BYTES = 512 << 10
MAX_IMAGE_BYTES = 2 << 20  # a larger one goes as a file


async def download(urls: SuppliedUrls, media: Media, max_bytes: int) -> Blob:
    content, name = await urls.download_named(media.source["url"], max_bytes + aes.MAX_PADDING)
    if given := media.source["aeskey"]:
        try:
            key = base64.b64decode(given + "==")  # its own padding may be missing
        except ValueError:
            raise Unreadable(texts.WRONG_KEY) from None
        content = await asyncio.to_thread(aes.decrypt, content, key, chained=True)
    return Blob(unquote(name) or media.name, content, media.kind)


async def upload(link: Link, file: Blob) -> Json:
    """Returns the body of a message that shows the file."""
    size = len(file.content)
    kind = "image" if file.kind == "image" and size <= MAX_IMAGE_BYTES else "file"
    starts = range(0, size, CHUNK_BYTES)
    about = {"type": kind, "filename": file.name, "total_size": size, "total_chunks": len(starts)}
    begun = await link.request("aibot_upload_media_init", about)
    this = {"upload_id": begun["upload_id"]}
    for index, start in enumerate(starts):
        data = base64.b64encode(file.content[start : start + CHUNK_BYTES]).decode()
        chunk = this | {"chunk_index": index, "base64_data": data}
        await link.request("aibot_upload_media_chunk", chunk)
    stored = await link.request("aibot_upload_media_finish", this)
    return {"msgtype": kind, kind: {"media_id": stored["media_id"]}}
