"""Choices as one line of text, for where there are no buttons."""

import re
from collections.abc import Sequence

from gateway.channels import texts
from tools.reply import Choice

_MARKUP = re.compile(r"[\\`*\[\]<]|(?<![^\W_])_|&(?=#?\w+;)")


def choices_line(choices: Sequence[Choice], *, by_label: bool) -> str:
    """In Markdown. Where typing a label would not be understood, it says what to send instead."""
    shown = (
        each.label if by_label or each.sends == each.label else texts.SENDS.format(**vars(each))
        for each in choices
    )
    line = texts.CHOICES.format(choices=texts.BETWEEN_CHOICES.join(shown))
    return _MARKUP.sub(r"\\\g<0>", " ".join(line.split()))


def with_line(markdown: str, choices: Sequence[Choice], *, by_label: bool) -> str:
    return f"{markdown}\n\n{choices_line(choices, by_label=by_label)}" if choices else markdown
