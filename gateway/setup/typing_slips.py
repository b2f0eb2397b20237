"""What a Chinese keyboard, or pasting from a chat, puts into a configuration."""

import re

_BLANKS = " \t\u00a0\u3000\u200b\u200c\u200d\u2060\ufeff"
_QUOTES = "“”‘’「」『』＂＇"
_FULL_WIDTH = re.compile(f"[，、：；【】｛｝［］\u3000{_QUOTES}]")
_CHINESE = re.compile("[\u4e00-\u9fff]")


def as_meant(value: str) -> str:
    """A key or an address without the quotation marks and invisible blanks around it."""
    bare = value.strip(_BLANKS + _QUOTES)
    return bare if not value.isascii() and re.fullmatch("[!-~]+", bare) else value


def hint(line: str) -> str:
    """A remark for a faulty line that has full-width punctuation outside any Chinese text."""
    written = line.partition(" #")[0]
    key, colon, _ = written.partition("：")
    if colon and re.fullmatch(r"[\s-]*\w+", key, re.ASCII):
        written = colon
    if _CHINESE.search(written) or not (found := _FULL_WIDTH.search(written)):
        return ""
    return f" (the line has a full-width {found[0]}, which YAML does not know; type it in English)"
