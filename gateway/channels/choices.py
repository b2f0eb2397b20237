"""What all channels share in showing choices: as buttons, as links, or as one line of text."""

import re
from collections.abc import Sequence

from gateway.channels import texts
from gateway.channels.rendering import Dialect
from gateway.channels.rendering.defusing import inert, printable
from tools.reply import Choice

_MARKUP = re.compile(r"[\\`*\[\]<]|(?<![^\W_])_|&(?=#?\w+;)")
_FULL_WIDTH = str.maketrans("[]<>\\`*&", "［］＜＞＼｀＊＆")


def choices_line(choices: Sequence[Choice], *, by_label: bool) -> str:
    """In Markdown. Where typing a label would not be understood, it says what to send instead."""
    shown = (
        each.label if by_label or each.sends == each.label else texts.SENDS.format(**vars(each))
        for each in choices
    )
    line = texts.CHOICES.format(choices=texts.BETWEEN_CHOICES.join(shown))
    return _MARKUP.sub(r"\\\g<0>", " ".join(line.split()))


def with_room(parts: list[str], buttons_size: int, dialect: Dialect) -> list[str]:
    """Buttons that do not fit under the last part get a part of their own."""
    fits = parts and dialect.size(parts[-1]) + buttons_size <= dialect.limit
    return parts if fits else [*parts, texts.CHOOSE]


def link_label(label: str) -> str:
    """The label, with nothing left in it that would end a link or be markup inside one."""
    return inert(printable(label).translate(_FULL_WIDTH))
