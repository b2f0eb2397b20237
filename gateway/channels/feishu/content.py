"""The body of a Feishu message, of any type, as text and attachments."""

import json
import re
from collections.abc import Iterator, Mapping

from gateway.channels import texts
from gateway.channels.payloads import MALFORMED, Content, objects_in
from gateway.messages import Media
from gateway.texts import MARKERS
from tools.conversation import MediaKind
from tools.text import Json

PLACEHOLDER = re.compile(r"(@_user_\d+|@_all(?![A-Za-z0-9_]))( ?)")
_CARD_TEXT_TAGS = {"markdown", "lark_md", "plain_text", "text", "a", "md"}
_MEDIA: dict[str, tuple[MediaKind, str, str]] = {  # the kind, where its key is, a default name
    "image": ("image", "image_key", "image"),
    "img": ("image", "image_key", "image"),
    "file": ("file", "file_key", "file"),
    "audio": ("audio", "file_key", "voice.ogg"),
    "media": ("video", "file_key", "video.mp4"),
}


def read_content(message_id: str, kind: str, encoded: str, names: Mapping[str, str]) -> Content:
    """`names` says what to write for each mention's placeholder; "" leaves it out."""

    def named(found: re.Match[str]) -> str:
        name = names.get(found[1], found[1])
        return name and name + found[2]

    try:
        content = _read(message_id, kind, json.loads(encoded))
        return Content(
            PLACEHOLDER.sub(named, content.text).strip(), content.media, content.unsupported
        )
    except MALFORMED:
        return Content(unsupported=kind)


def _read(message_id: str, kind: str, body: Json) -> Content:
    if kind == "text":
        return Content(body["text"])
    if kind == "post":
        return _post(message_id, body)
    if kind in _MEDIA:
        return Content(media=(_media(message_id, kind, body),))
    if kind == "interactive" and (text := "\n".join(_card_lines(body))):
        return Content(text)
    return Content(unsupported=kind)


def _media(message_id: str, tag: str, body: Json) -> Media:
    kind, key, name = _MEDIA[tag]
    source = {"message": message_id, "key": str(body.get(key) or body["key"])}
    return Media(kind, str(body.get("file_name") or body.get("name") or name), source)


def _post(message_id: str, body: Json) -> Content:
    """Files that share the bubble are listed beside the text, or beside its locale."""
    is_flat = "content" in body or "content_v2" in body
    post = body if is_flat else next((v for v in body.values() if isinstance(v, dict)), {})
    rows = post.get("content_v2") or post.get("content") or []
    lines = [post.get("title") or "", *("".join(map(_element_text, row)) for row in rows)]
    attached = [{"tag": "file", **each} for each in post.get("files") or body.get("files") or []]
    elements = objects_in([rows, post.get("content"), attached])
    shown = [each for each in elements if each.get("tag") in _MEDIA]
    media = (_media(message_id, each["tag"], each) for each in shown if not each.get("is_folder"))
    return Content(
        "\n".join(lines),
        tuple({each.source["key"]: each for each in media}.values()),
        texts.FOLDER if any(each.get("is_folder") for each in shown) else "",
    )


def _element_text(element: Json) -> str:
    text = str(element.get("text") or "")
    match element.get("tag"):
        case "a" if (link := element.get("href")) and link != text:
            return f"[{text}]({link})"
        case "at":
            key = str(element.get("user_id"))
            return f"{key} " if key.startswith("@_") else f"@{element.get('user_name') or ''} "
        case "code_block":
            return f"```{element.get('language') or ''}\n{text.rstrip()}\n```"
        case "emotion":
            return f"[{element.get('emoji_type')}]"
        case "img":
            return MARKERS["image"]
    return text


def _card_lines(card: Json) -> Iterator[str]:
    if isinstance(card.get("title"), str):
        yield card["title"]
    for element in objects_in(card):
        text = element.get("content") or element.get("text")
        if element.get("tag") in _CARD_TEXT_TAGS and isinstance(text, str):
            yield _element_text(element | {"text": text})
        elif isinstance(link := element.get("url") or element.get("default_url"), str):
            yield link
