"""Taking text apart, with what stands in brackets kept together."""

import re

_BRACKET = re.compile(r"[(（\[【]|[)）\]】]")
_OPENING = "(（[【"


def split(text: str, separator: re.Pattern[str]) -> list[str]:
    """Split at each separator that is outside brackets."""
    pieces, start = [], 0
    for found in separator.finditer(masked(text)):
        pieces.append(text[start : found.start()])
        start = found.end()
    return [piece.strip() for piece in [*pieces, text[start:]] if piece.strip()]


def masked(text: str) -> str:
    """The text with □ for each character in brackets, so that positions stay the same."""
    parts: list[str] = []
    end = 0
    for start, stop in _bracketed(text):
        parts += text[end:start], "□" * (stop - start)
        end = stop
    return "".join([*parts, text[end:]])


def asides(text: str) -> tuple[str, list[str]]:
    """The text without its brackets, and what each of them held."""
    outside, inside, end = [], [], 0
    for start, stop in _bracketed(text):
        outside.append(text[end:start])
        inside.append(text[start + 1 : stop - 1])
        end = stop
    return "".join([*outside, text[end:]]), inside


def _bracketed(text: str) -> list[tuple[int, int]]:
    """The outermost pairs. A bracket with no partner is an ordinary character."""
    spans: list[tuple[int, int]] = []
    opened: list[int] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in _OPENING:
            opened.append(bracket.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, bracket.end()))
    return spans
