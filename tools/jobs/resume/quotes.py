"""Finding a model's quote in the text that it claims to be from."""

import re
from functools import cached_property

from tools.jobs.vocabulary import folded

_TOKEN = re.compile(r"[a-z]+[+#]*|\d+|[^\W_]", re.I)
_GAP = re.compile(r"…+|\.{3,}")
_TAIL = re.compile(r"[^\w\n]{0,8}(?=\n|$)|[%％）)”》]?")


class Quotable:
    """A text to find quotes in: whole words, whatever their spacing, punctuation and case."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __contains__(self, quote: str) -> bool:
        return self.find(quote) is not None

    def find(self, quote: str) -> str | None:
        """The passage as the text has it. A quote may leave out its middle with …."""
        first, position = None, 0
        for piece in filter(str.strip, map(_spaced, _GAP.split(quote))):
            if (found := self._spaced.find(piece, position)) < 0:
                return None
            first, position = found if first is None else first, found + len(piece) - 1
        if first is None:
            return None
        start = self._tokens[self._spaced.count(" ", 0, first)].start()
        end = self._tokens[self._spaced.count(" ", 0, position) - 1].end()
        tail = _TAIL.match(self.text, end)
        return self.text[start : tail.end() if tail else end]

    @cached_property
    def _tokens(self) -> list[re.Match[str]]:
        return list(_TOKEN.finditer(self.text))

    @cached_property
    def _spaced(self) -> str:
        return _spaced(self.text)


def _spaced(text: str) -> str:
    return f" {' '.join(folded(token).replace(' ', '') for token in _TOKEN.findall(text))} "
