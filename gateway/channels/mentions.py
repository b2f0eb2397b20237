"""Mentions around a command in a group, where a platform does not say how far each name runs."""

import re

# A further word belongs to the name only if it looks like one: "Job Bot", "求职 助手".
_NAME = r"@[^\s@/／]{1,40}+(?: (?:[A-Z0-9][A-Za-z0-9.-]{0,20}+|[Bb]ot|\w{0,8}(?:助手|机器人))){0,3}"
_BEFORE = re.compile(rf"\s*+(?:{_NAME}\s++){{0,10}}{_NAME}\s++(?=[/／][a-zａ-ｚ])")
_JOINED = re.compile(r"\s*+(?:@[^\s@/／]++\s*+)++(?=[/／])")
_AFTER = re.compile(rf"(?<!\s)(?:\s++{_NAME}){{1,10}}\s*+\Z")


def command_among(text: str) -> str | None:
    """The command that the text is, once the mentions before it are left out."""
    found = _JOINED.match(text) or _BEFORE.match(text)
    return text[found.end() :] if found else None


def without_last_mentions(command: str) -> str:
    return _AFTER.sub("", command)
