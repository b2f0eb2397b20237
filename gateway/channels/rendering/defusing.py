"""Keeping text from becoming a mention, a card's markup or XML.

A zero-width space does it on every platform; escapes and entities are read by only some.
"""

import re

GAP = "\u200b"

_TAG = re.compile(r"<(?=[A-Za-z/!?]|\Z)")
_ACTIVE = re.compile(
    r"<(?=\s*(?:at\b|person\b|a[\s/]+\w[\w-]*\s*=|a[\s/][^<>]*href|@))"  # mentions, WeChat's links
    r"|\b(?:dtmd|weixin)(?=:|%3a)|(?<=%3d)dtmd"  # what sends a text as the user, however it is set
    r"|\](?=[(:]\s*<?(?:(?!https?:)[a-z][\w+.-]*://|javascript:))"  # links that drive the app
    r"|!(?=\[.{0,300}\][(\[])"  # a picture by its URL, for which Feishu refuses the whole card
    r"|\]\](?=>)",  # the end of XML's CDATA
    re.IGNORECASE,
)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def without_tags(prose: str) -> str:
    return _TAG.sub(rf"\g<0>{GAP}", prose)


def inert(text: str) -> str:
    """Break only what a platform would act on. It is applied to code too, which people copy."""
    return _ACTIVE.sub(rf"\g<0>{GAP}", text)
