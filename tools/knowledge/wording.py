"""From a question in everyday words to the clues that a passage may hold."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

MAX_QUESTION_CHARS = 120

_EMPTY = re.compile(
    "怎么办|怎么样|怎么弄|怎么|怎样|如何|咋办|咋整|为什么|什么|请问|你好|您好|老师好|谢谢|一下|可不可以|可以"
    "|能不能|是不是|有没有|会不会|要不要|需要|应该|我们|你们|我想|想问|知道|告诉|现在|已经|还是|但是|可是|如果"
    "|的话|这个|那个|以后|之后|一直|不小心|多少|哪些|找谁|帮我|东西|好的"
)
_LIGHT = set(
    "的了吗呢吧啊呀嘛么我你他她它是在有和与或就都也还又把被给让去到要想能会该得着过个这那哪谁啥咋不没才再先"
)
_EMPTY_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an the i my me we you your it is are am was be do does did can could should will would "
        "have has how what when where which who why to of in on at for with and or if get please "
        "there this that hi hello thanks",
    )
)
_RUN = re.compile(r"[\u3400-\u9fff]+|[a-z]+|[0-9]+")


@dataclass(frozen=True)
class Clue:
    spellings: tuple[str, ...]  # any one will do
    places: frozenset[int]  # of the question's characters
    weight: float
    is_aspect: bool = False  # it says what is asked (where, when, how much), and not about what
    is_minor: bool = False  # it helps to rank passages, but is not worth a search of its own


@dataclass(frozen=True)
class Question:
    clues: list[Clue]
    characters: list[str]  # for what no pair of them finds
    subject: frozenset[int]  # the places of the characters that say what it is about


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def read_question(asked: str) -> Question:
    text = folded(asked[:MAX_QUESTION_CHARS])
    known = list(_known_words(text))
    aspects = {place for clue in known if clue.is_aspect for place in clue.places}
    named = {place for clue in known if not clue.is_aspect for place in clue.places}
    text = _EMPTY.sub(lambda found: " " * len(found[0]), text)
    literal = [clue for run in _RUN.finditer(text) for clue in _literal(run, aspects, named)]
    worded = {place for clue in literal for place in clue.places if text[place] not in _LIGHT}
    characters = [each for each in dict.fromkeys(text) if each > "\u3400" and each.isalpha()]
    clues: dict[tuple[str, ...], Clue] = {}
    for clue in (*known, *literal):  # one that comes twice counts once
        first = clues.get(clue.spellings, clue)
        clues[clue.spellings] = replace(first, places=first.places | clue.places)
    return Question(
        list(clues.values()),
        [each for each in characters if each not in _LIGHT],
        frozenset(named | (worded - aspects)),
    )


def _known_words(text: str) -> Iterator[Clue]:
    pattern, lines = _thesaurus()
    for found in pattern.finditer(text):
        for words, is_aspect in lines[found[0]]:
            weight = (1 if is_aspect else 1.5) / len(lines[found[0]])
            spellings = tuple(word for word in words if len(word) > 1)
            yield Clue(spellings, frozenset(range(*found.span())), weight, is_aspect)


def _literal(run: re.Match[str], aspects: set[int], named: set[int]) -> Iterator[Clue]:
    """Chinese has no spaces, so each pair of characters may be a word."""
    words, start = run[0], run.start()
    if words.isascii():
        if words not in _EMPTY_WORDS:
            stem = re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", words)
            forms = (words, *(stem + ending for ending in ("", "e", "s", "es", "ed", "ing")))
            yield Clue(tuple(dict.fromkeys(forms)), frozenset({start}), 1)
        return
    for at in range(len(words) - 1):
        pair, places = words[at : at + 2], frozenset({start + at, start + at + 1})
        if (light := sum(each in _LIGHT for each in pair)) < 2:
            overlaps = bool(places & (aspects | named))
            weight = 0.4 if light or overlaps else 1
            yield Clue((pair,), places, weight, bool(light or places & aspects), overlaps)


@cache
def _thesaurus() -> tuple[re.Pattern[str], dict[str, list[tuple[list[str], bool]]]]:
    """A pattern for any word, longest first, and each word's lines."""
    lines: dict[str, list[tuple[list[str], bool]]] = {}
    is_aspect = False
    for line in (files(__package__) / "synonyms.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            is_aspect = line == "[aspects]"
        elif not line.startswith("#"):
            for word in line.split():
                lines.setdefault(word, []).append((line.split(), is_aspect))
    words = sorted(lines, key=len, reverse=True)
    spelled = (f"(?<![a-z]){word}(?![a-z])" if word.isascii() else word for word in words)
    return re.compile("|".join(spelled)), lines
