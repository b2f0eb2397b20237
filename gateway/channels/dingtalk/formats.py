"""Text in the shapes that DingTalk takes: a Markdown message, or a card's content."""

import re

from gateway.channels import texts
from gateway.channels.rendering import Dialect, render, utf8_size
from tools.text import Json, compact_json, shortened

MAX_CHARS = 3700  # of 3,800, which leaves room for a mention
MAX_BYTES = 14_500  # of 15,000 for the whole `msgParam`
TITLE_CHARS = 30

_BREAK_IN_TEXT = re.compile(r"  \n(?! *(?:[->]|\d+\.) ) *")


def _size(text: str) -> int:
    return max(len(text), utf8_size(compact_json(text)) * MAX_CHARS // MAX_BYTES)


MARKDOWN = Dialect("markdown", MAX_CHARS, _size, line_break="  \n")  # phones show no tables
_PLAIN = Dialect("plain", MAX_CHARS, len)


def message(markdown: str) -> Json:
    """The title is what a notification shows."""
    first_line = "".join(render(markdown.partition("\n")[0][:200], _PLAIN))
    return {"title": shortened(first_line, TITLE_CHARS) or texts.TITLE, "text": markdown}


def card_content(markdown: str) -> str:
    return _BREAK_IN_TEXT.sub("<br>", markdown)
