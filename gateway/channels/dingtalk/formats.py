"""Text in the shapes that DingTalk takes: a Markdown message, or a card's content."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from gateway.channels import texts
from gateway.channels.choices import link_label
from gateway.channels.rendering import Dialect, render, utf8_size
from tools.reply import Choice
from tools.text import Json, compact_json, shortened

MAX_CHARS = 3700  # of 3,800, which leaves room for a mention
MAX_BYTES = 14_500  # of 15,000 for the whole `msgParam`
TITLE_CHARS = 30
MAX_LINKS_CHARS = 2500

_SEND = "dtmd://dingtalkclient/sendMessage?content="
_BREAK_IN_TEXT = re.compile(r"  \n(?! *(?:[->]|\d+\.) ) *")


def _size(text: str) -> int:
    return max(len(text), utf8_size(compact_json(text)) * MAX_CHARS // MAX_BYTES)


MARKDOWN = Dialect("markdown", MAX_CHARS, _size, line_break="  \n")  # phones show no tables
_PLAIN = Dialect("plain", MAX_CHARS, len)


def message(markdown: str) -> Json:
    """The title is what a notification shows."""
    first_line = "".join(render(markdown.partition("\n")[0][:200], _PLAIN))
    return {"title": shortened(first_line, TITLE_CHARS) or texts.TITLE, "text": markdown}


def plain(markdown: str) -> Json:
    return {"content": "\n".join(render(markdown, _PLAIN))}


def links(choices: Sequence[Choice]) -> str:
    """A tap on one makes the user's own app send its text."""
    each = (f"[{link_label(c.label)}]({_SEND}{quote(c.sends, safe='')})" for c in choices)
    return texts.BETWEEN_CHOICES.join(each)


def card_content(markdown: str) -> str:
    return _BREAK_IN_TEXT.sub("<br>", markdown)
