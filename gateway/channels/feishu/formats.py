"""Text in the shapes that Feishu takes: a post, a card, or plain text."""

from collections.abc import Sequence

from gateway.channels.rendering import Dialect, render, utf8_size
from gateway.messages import Address
from tools.reply import Choice
from tools.text import Json, compact_json, shortened

ELEMENT = "answer"
SUMMARY_CHARS = 60

_BUTTON_BYTES = 400  # apart from its words


def _size_in_request(text: str) -> int:
    """Content is JSON within JSON, so a quote or a line break is escaped twice."""
    return utf8_size(compact_json(compact_json(text)))


MARKDOWN = Dialect("markdown", 28_000, _size_in_request, tables=3)  # of 30 KB a request
PLAIN = Dialect("plain", 140_000, _size_in_request)


def post(markdown: str) -> Json:
    return {"zh_cn": {"content": [[{"tag": "md", "text": markdown}]]}}


def plain(markdown: str) -> Json:
    return {"text": "\n".join(render(markdown, PLAIN))}


def card(markdown: str, *, streaming: bool = False, buttons: Sequence[Json] = ()) -> Json:
    config: Json = {"streaming_mode": streaming}
    if not streaming:  # or the list of chats goes on showing "generating"
        config["summary"] = {"content": shortened(markdown, SUMMARY_CHARS)}
    elements: list[Json] = [{"tag": "markdown", "element_id": ELEMENT, "content": markdown}]
    if buttons:
        columns = [{"tag": "column", "width": "auto", "elements": [each]} for each in buttons]
        elements.append({"tag": "column_set", "flex_mode": "flow", "columns": columns})
    return {"schema": "2.0", "config": config, "body": {"elements": elements}}


def for_cardkit(card: Json) -> Json:
    return {"type": "card_json", "data": compact_json(card)}


def buttons(choices: Sequence[Choice], to: Address) -> list[Json]:
    """A tap does not say what kind of chat it is in, so each button carries that."""
    chat = to.group or to.route.get("chat", "")
    where = {"chat": chat, "is_group": bool(to.group), "in_thread": bool(to.route.get("in_thread"))}
    return [
        {
            "tag": "button",
            "type": "default" if place else "primary",
            "text": {"tag": "plain_text", "content": choice.label},
            "behaviors": [{"type": "callback", "value": vars(choice) | where}],
        }
        for place, choice in enumerate(choices)
    ]


def size_of(choices: Sequence[Choice]) -> int:
    """The most bytes that their buttons take in a request."""
    return sum(_BUTTON_BYTES + _size_in_request(2 * each.label + each.sends) for each in choices)
