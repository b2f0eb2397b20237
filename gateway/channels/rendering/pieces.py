"""Text as a tree of pieces, and cutting it where that does the least harm."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

Fits = Callable[[str], bool]

_CHARACTER = r"[\U0001F1E6-\U0001F1FF]{2}|.(?:[\u0300-\u036f\u20e3\ufe0f🏻-🏿]|\u200d.)*"
_EVER_FINER = (
    re.compile(r".+?(?:[。！？；]+|[.!?;] +|\Z)", re.DOTALL),  # sentences
    re.compile(rf"[!-~]+|{_CHARACTER}", re.DOTALL),  # words, of which a bare link is one
    re.compile(_CHARACTER, re.DOTALL),
    re.compile(".", re.DOTALL),
)


@dataclass(frozen=True)
class Piece:
    """Children, joined and then wrapped by `dress`, say in a code fence. A cut wraps each half."""

    children: Sequence["Piece | str"]
    joiner: str = ""
    dress: Callable[[str], str] = str

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return self.holding(self.children)

    def holding(self, children: Sequence["Piece | str"]) -> str:
        return self.dress(self.joiner.join(map(str, children)))


def split(whole: Piece, fits: Fits) -> list[str]:
    """Only a piece that is too long for a part of its own is cut."""
    parts = []
    while not fits(str(whole)):
        part, rest = _cut(whole, fits, fits, must=True)
        if not part:  # the dressing alone is too long
            part, rest = _cut(replace(whole, children=[str(whole)]), fits, fits, must=True)
        parts.append(part)
        whole = rest
    return [part for part in (*parts, str(whole)) if part.strip()]


def _cut(piece: Piece, fits_here: Fits, fits_alone: Fits, *, must: bool) -> tuple[str, Piece]:
    """As much as fits, and the rest. `must` says that the part is still empty."""
    children = piece.children
    count = bisect(
        range(1, len(children)), False, key=lambda n: not fits_here(piece.holding(children[:n]))
    )
    taken, (following, *rest) = [*children[:count]], children[count:]
    must = must and not taken
    if (must or not fits_alone(str(following))) and (divided := _divided(following)):
        start, remainder = _cut(
            divided, lambda text: fits_here(piece.holding([*taken, text])), fits_alone, must=must
        )
        if start:
            taken, following = [*taken, start], remainder
    return piece.holding(taken) if taken else "", replace(piece, children=[following, *rest])


def _divided(piece: Piece | str) -> Piece | None:
    if isinstance(piece, Piece):
        return piece if piece.children else None
    divisions = (pattern.findall(piece) for pattern in _EVER_FINER)
    return next((Piece(units) for units in divisions if len(units) > 1), None)
