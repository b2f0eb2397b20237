"""Word lists in which one thing has several names, and finding those names in a text."""

import re
import unicodedata
from functools import cached_property
from importlib.resources import files
from typing import NamedTuple


def folded(text: str) -> str:
    """Without the differences of letter case and width."""
    return unicodedata.normalize("NFKC", text).lower()


def squeezed(text: str) -> str:
    """Folded, and without spaces or line breaks."""
    return "".join(folded(text).split())


class _Line(NamedTuple):
    words: tuple[str, ...]
    section: str = ""


class Vocabulary:
    """Read from a file whose lines are `name, other name > narrower word`, or `[section]`."""

    def __init__(self, package: str, file: str) -> None:
        self._place = package, file

    def __contains__(self, word: str) -> bool:
        return folded(word) in self._lines

    def name(self, word: str) -> str:
        """The first name of the thing that `word` names; an unknown word is its own."""
        return self.widened(word)[0]

    def widened(self, word: str) -> tuple[str, ...]:
        """Every name of the thing, and the narrower words."""
        return self._lines.get(folded(word), _Line((word,))).words

    def section(self, word: str) -> str:
        return self._lines.get(folded(word), _Line(())).section

    def found_in(self, text: str) -> list[str]:
        """The first name of each thing that the text mentions, in order."""
        found = self.pattern.findall(folded(text))
        return list(dict.fromkeys(self._lines[word].words[0] for word in found))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Any name in a folded text, but not `go` in `google` or `c` in `c++`."""
        by_initial: dict[str, list[str]] = {}  # grouped, they are matched ten times as fast
        for word in sorted(self._lines, key=len, reverse=True):
            ending = "(?![a-z+#])" if word[-1].isascii() else ""
            by_initial.setdefault(word[0], []).append(re.escape(word[1:]) + ending)
        branches = (
            f"{re.escape(initial)}{'(?<![a-z].)' * initial.isascii()}(?:{'|'.join(rests)})"
            for initial, rests in by_initial.items()
        )
        return re.compile("|".join(branches))

    @cached_property
    def _lines(self) -> dict[str, _Line]:
        package, file = self._place
        section = ""
        lines: dict[str, _Line] = {}
        for line in files(package).joinpath(file).read_text("utf-8").splitlines():
            if line.startswith("["):
                section = line.strip("[]")
            elif line and not line.startswith("#"):
                names = line.partition(" > ")[0].split(", ")
                lines |= dict.fromkeys(
                    map(folded, names), _Line(tuple(re.split(", | > ", line)), section)
                )
        return lines
