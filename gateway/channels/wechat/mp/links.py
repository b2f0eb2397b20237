"""Choices as links, a tap on which makes the user's own app send a text."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from gateway.channels import texts
from gateway.channels.choices import link_label
from tools.reply import Choice

MAX_BYTES = 1200  # of a message's 2,048

_LINK = '<a href="weixin://bizmsgmenu?msgmenucontent={sends}&msgmenuid={number}">{label}</a>'
_TO_ENCODE = re.compile(r"[^\w/]+")  # Chinese stays as it is, at a third of the bytes


def links(choices: Sequence[Choice]) -> str:
    return texts.BETWEEN_CHOICES.join(
        _LINK.format(
            sends=_TO_ENCODE.sub(lambda found: quote(found[0]), choice.sends),
            number=number,
            label=link_label(choice.label),
        )
        for number, choice in enumerate(choices, 1)
    )
