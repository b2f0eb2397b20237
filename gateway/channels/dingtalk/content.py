"""The body of a DingTalk message, live or quoted, as text and attachments."""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

from gateway.channels import texts
from gateway.channels.payloads import MALFORMED, Content, decoded, objects_in
from gateway.messages import Media
from gateway.texts import MARKERS
from tools.conversation import MediaKind
from tools.text import Json

_MEDIA: dict[str, tuple[MediaKind, str]] = {  # the kind, and a default name
    "picture": ("image", "image"),
    "file": ("file", "file"),
    "audio": ("audio", "voice"),
    "video": ("video", "video.mp4"),
}
_WORDS = ("text", "markdown", "reply")
_CARDS = ("interactiveCard", "actionCard", "card", "link")
_LINKS = ("biz_custom_action_url", "actionUrl", "singleURL", "messageUrl", "docUrl", "url")


def read_content(kind: str, body: Any, robot: str) -> Content:
    try:
        return _read(kind, {"text": body} if isinstance(body, str) else body, robot)
    except MALFORMED:
        return Content(unsupported=kind)


def body_of(message: Json) -> Any:
    """It is under `text` or `content`, by type and by version, and may be a string of JSON."""
    kind = _kind_of(message)
    keys = ("text", "content", kind) if kind in _WORDS else ("content", kind, "text")
    body = next((message[key] for key in keys if message.get(key)), message)
    if isinstance(body, str) and body.startswith("{"):
        with suppress(*MALFORMED):
            fields = json.loads(body)
            return fields if kind not in _WORDS or fields.keys() & {"text", "content"} else body
    return body


def read_quote(message: Json, robot: str) -> Content:
    """No API fetches a message, so a quote that comes as a bare id stays unseen."""
    holders = [
        each for each in (body_of(message), message.get("content")) if isinstance(each, dict)
    ]
    quotes = [*(each.get("repliedMsg") for each in holders), message.get("quoteMessage")]
    quoted = next(filter(None, quotes), None)
    if isinstance(quoted, dict):
        content = read_content(_kind_of(quoted), body_of(quoted), robot)
        if content.text or content.media:
            return content
    is_reply = quoted or message.get("originalMsgId") or any(h.get("isReplyMsg") for h in holders)
    return Content(texts.QUOTE_UNSEEN if is_reply else "")


def _kind_of(message: Json) -> str:
    return str(message.get("msgType") or message.get("msgtype") or "text")


def _read(kind: str, body: Json, robot: str) -> Content:
    if kind in _WORDS:
        return Content(_words(body).strip())
    if kind == "richText":
        return _rich_text(body.get("richText") or body["richTextList"], robot)
    if kind == "audio" and body.get("recognition"):
        return Content(body["recognition"].strip())
    if kind in _MEDIA:
        return Content(media=(_media(kind, body, robot),))
    if kind == "chatRecord":
        return _chat_record(body)
    is_card = kind in _CARDS or body.get("cardContent")
    return Content(text) if is_card and (text := _card(body)) else Content(unsupported=kind)


def _card(body: Json) -> str:
    """A card's words and links. A shared document comes as a card with only its address."""
    nodes = objects_in(decoded(body.get("cardContent") or []))
    words = [body.get("title") or body.get("biz_custom_title"), body.get("text")]
    words += [node.get("value") or node.get("text") for node in nodes]
    links = [node.get(key) for node in objects_in(body) for key in _LINKS]
    lines = [*words, *(_web_address(link) for link in links if isinstance(link, str))]
    text = "\n".join(dict.fromkeys(line for line in lines if line and isinstance(line, str)))
    # The marker keeps what someone else wrote on the card from being the sender's command.
    return text and f"{texts.CARD} {text}"


def _web_address(link: str) -> str:
    """DingTalk wraps one in a link that opens it in the app."""
    wrapped = parse_qs(link.partition("?")[2]).get("url") if link.startswith("dingtalk:") else None
    return wrapped[0] if wrapped else link


def _words(body: Json) -> str:
    words = body.get("text") or body.get("content") or ""
    return _words(words) if isinstance(words, dict) else str(words)


def _media(kind: str, body: Json, robot: str) -> Media:
    media_kind, name = _MEDIA[kind]
    source = {"code": str(body.get("downloadCode") or body["pictureDownloadCode"]), "robot": robot}
    return Media(media_kind, str(body.get("fileName") or name), source)


def _rich_text(segments: list[Json], robot: str) -> Content:
    """A marker keeps each picture's place in the text."""
    text, media = "", []
    for segment in segments:
        if segment.get("downloadCode") or segment.get("pictureDownloadCode"):
            kind = segment.get("type") or segment.get("msgType")
            media.append(_media(kind if kind in _MEDIA else "picture", segment, robot))
            text += MARKERS["image"] if media[-1].kind == "image" else ""
        else:
            text += _words(segment)
    return Content(text.strip(), tuple(media))


def _chat_record(body: Json) -> Content:
    entries = decoded(body.get("chatRecord") or [])
    lines = [_record_line(entry) for entry in entries] if isinstance(entries, list) else []
    summary = "\n".join(lines) or body.get("summary") or body["title"]
    return Content(texts.FORWARDED.format(lines=summary))


def _record_line(entry: Json) -> str:
    name = entry.get("senderName") or entry.get("senderNick")
    words = read_content(_kind_of(entry), body_of(entry), "").in_words()
    return f"{name}：{words}" if name else words
