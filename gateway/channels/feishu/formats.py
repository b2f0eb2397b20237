"""Text in the shapes that Feishu takes: a post, a card, or plain text."""

from gateway.channels.rendering import Dialect, render, utf8_size
from tools.text import Json, compact_json, shortened

ELEMENT = "answer"
SUMMARY_CHARS = 60


def _size_in_request(text: str) -> int:
    """Content is JSON within JSON, so a quote or a line break is escaped twice."""
    return utf8_size(compact_json(compact_json(text)))


MARKDOWN = Dialect("markdown", 28_000, _size_in_request, tables=3)  # of 30 KB a request
PLAIN = Dialect("plain", 140_000, _size_in_request)


def post(markdown: str) -> Json:
    return {"zh_cn": {"content": [[{"tag": "md", "text": markdown}]]}}


def plain(markdown: str) -> Json:
    return {"text": "\n".join(render(markdown, PLAIN))}


def card(markdown: str, *, streaming: bool) -> Json:
    config: Json = {"streaming_mode": streaming}
    if not streaming:  # or the list of chats goes on showing "generating"
        config["summary"] = {"content": shortened(markdown, SUMMARY_CHARS)}
    elements = [{"tag": "markdown", "element_id": ELEMENT, "content": markdown}]
    data = {"schema": "2.0", "config": config, "body": {"elements": elements}}
    return {"type": "card_json", "data": compact_json(data)}
