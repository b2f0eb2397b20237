"""The body of a DingTalk message, live or quoted, as text and attachments."""

from typing import Any

from gateway.channels import texts
from gateway.channels.payloads import MALFORMED, Content, decoded, objects_in
from gateway.messages import Media
from gateway.texts import MARKERS
from tools.conversation import MediaKind
from tools.text import Json

_MEDIA: dict[str, tuple[MediaKind, str]] = {  # the kind, and a default name
    "picture": ("image", "image"),
    "file": ("file", "file"),
    "audio": ("audio", "voice.amr"),
    "video": ("video", "video.mp4"),
}


def read_content(kind: str, body: Any, robot: str) -> Content:
    try:
        return _read(kind, {"text": body} if isinstance(body, str) else body, robot)
    except MALFORMED:
        return Content(unsupported=kind)


def read_quote(message: Json, robot: str) -> Content:
    """No API fetches a message, so a quote that comes as a bare id stays unseen."""
    text = message["text"] if isinstance(message.get("text"), dict) else {}
    quoted = text.get("repliedMsg") or message.get("quoteMessage")
    if isinstance(quoted, dict):
        kind = str(quoted.get("msgType") or quoted.get("msgtype") or "text")
        content = read_content(kind, quoted.get("content") or quoted.get("text"), robot)
        if content.text or content.media:
            return content
    is_reply = quoted or text.get("isReplyMsg") or message.get("originalMsgId")
    return Content(texts.QUOTE_UNSEEN if is_reply else "")


def _read(kind: str, body: Json, robot: str) -> Content:
    if kind in ("text", "markdown"):
        return Content(_words(body).strip())
    if kind == "richText":
        return _rich_text(body["richText"], robot)
    if kind == "audio" and body.get("recognition"):
        return Content(body["recognition"].strip())
    if kind in _MEDIA:
        return Content(media=(_media(kind, body, robot),))
    if kind == "chatRecord":
        return _chat_record(body)
    if card := body.get("cardContent"):
        lines = (node.get("value") or node.get("text") for node in objects_in(decoded(card)))
        return Content("\n".join(line for line in lines if isinstance(line, str)))
    return Content(unsupported=kind)


def _words(body: Json) -> str:
    words = body.get("text") or body.get("content") or ""
    return _words(words) if isinstance(words, dict) else str(words)


def _media(kind: str, body: Json, robot: str) -> Media:
    media_kind, name = _MEDIA[kind]
    source = {"code": str(body.get("downloadCode") or body["pictureDownloadCode"]), "robot": robot}
    return Media(media_kind, str(body.get("fileName") or name), source)


def _rich_text(segments: list[Json], robot: str) -> Content:
    """A marker keeps each picture's place in the text."""
    text, pictures = "", []
    for segment in segments:
        if segment.get("downloadCode") or segment.get("pictureDownloadCode"):
            pictures.append(_media("picture", segment, robot))
            text += MARKERS["image"]
        else:
            text += _words(segment)
    return Content(text.strip(), tuple(pictures))


def _chat_record(body: Json) -> Content:
    entries = decoded(body.get("chatRecord") or [])
    lines = [_record_line(entry) for entry in entries] if isinstance(entries, list) else []
    summary = "\n".join(lines) or body.get("summary") or body["title"]
    return Content(texts.FORWARDED.format(lines=summary))


def _record_line(entry: Json) -> str:
    name = entry.get("senderName") or entry.get("senderNick")
    kind = str(entry.get("msgType") or entry.get("msgtype") or "text")
    words = read_content(kind, entry.get("content") or entry.get("text"), "").in_words()
    return f"{name}：{words}" if name else words
