"""Tells kinds of message apart: naive Bayes on n-grams, refined by logistic regression."""

import math
import random
import re
import sys
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import MutableSequence, Sequence
from itertools import chain, cycle, pairwise

READ_CHARS = 240
STEM_LETTERS = 5

SMOOTHING = 0.3  # how often a class is taken to have used a feature that it never did
COUNTS_SHARE = 0.8  # of the naive Bayes weight, which overrates features that go together
PASSES = 2  # over the largest class
MIN_ROUNDS = 150
MAX_STEPS = 3900  # so that building stays quick however many examples there are
LEARNING_RATE = 2
NEGLIGIBLE_ERROR = 0.02
FAMILIARITY = 1.5  # what a class gains by having seen every token of a text
# Confidence is the first with no examples, and the second once a typical class has plenty.
TIMID, CONFIDENT, PLENTY = 0.8, 1.6, 300
LAST_CLAUSE = 0.3  # its own share of the scores
CLAUSE_TOKENS = 7  # a shorter one is mostly a courtesy

BREAK = "|"
LINK = "[链接]"

_LINK = re.compile(r"(?:https?://|www\.)[!-~]+")
# Ids, and numbers that count nothing. `27届`, `25k` and `9:30` are not among them.
_NOISE = re.compile(
    r"(?=[a-z\d])(?:"  # spares most characters the look-behinds
    r"(?<![a-z0-9])\d*[a-z]+\d[a-z0-9]*|(?<![^\W_]|:)\d+(?![^\W_]|:)|(?<![\d:])\d+$)"
)
_PAUSE = re.compile(r"[，。？！；…]|[,.?!;] ")
_TOKEN = re.compile(
    r"([a-z]+)(?:[ '](?=[a-z]))?"  # a word; the space before the next one is no pause
    r"|(\d+)"
    r"|(\[(?:文件|图片|链接)\]|[^\W_])"
    r"|[\W_]"
)

Weights = MutableSequence[float]  # of one feature, by class


class Classifier:
    def __init__(self, classes: Sequence[Sequence[str]]) -> None:
        """Each class is given as its examples, of which it needs at least one."""
        self._zero = [0.0] * len(classes)
        rounds = min(max(MIN_ROUNDS, PASSES * max(map(len, classes))), MAX_STEPS // len(classes))
        samples = [random.Random(0).sample(texts, min(len(texts), rounds)) for texts in classes]
        read = [[_shared(_tokens(text)) for text in texts] for texts in samples]
        featured = [[_shared(_features(tokens)) for tokens in examples] for examples in read]
        weights = _naive_bayes([Counter(chain(*examples)) for examples in featured])
        lessons = [
            cycle([[weights[feature] for feature in features] for features in examples])
            for examples in featured
        ]
        # The classes take turns, so one with two examples is heard as often as one with hundreds.
        for _ in range(rounds):
            for label, lesson in enumerate(lessons):
                _learn(next(lesson), label)
        self._weights = weights
        self.experience = min(1, sorted(map(len, samples))[len(samples) // 2] / PLENTY)
        self.confidence = TIMID + (CONFIDENT - TIMID) * math.sqrt(self.experience)
        self._vocabularies = [set().union(*examples) for examples in read]

    def scores(self, text: str) -> list[float]:
        """One for each class. Multiplied by `confidence`, they are on the scale of `softmax`.

        People close one subject before they open the next, so of two clauses the last counts more.
        """
        text = ends(text, READ_CHARS)
        whole = self._scores(_tokens(text))
        clauses = list(filter(None, _PAUSE.split(text)))
        if len(clauses) != 2 or len(tokens := _tokens(clauses[1])) < CLAUSE_TOKENS:
            return whole
        last = self._scores(tokens)
        return [a + LAST_CLAUSE * (b - a) for a, b in zip(whole, last, strict=True)]

    def _scores(self, tokens: list[str]) -> list[float]:
        """Each shrinks with the share of the tokens that the class has never seen.

        Otherwise a few common words would make it sure of a message on quite another subject.
        """
        scores = _sums([self._weights.get(feature, self._zero) for feature in _features(tokens)])
        words = set(tokens) - {BREAK} or {BREAK}
        mean = sum(scores) / len(scores)
        return [
            (score - mean + FAMILIARITY) * len(words & known) / len(words)
            for score, known in zip(scores, self._vocabularies, strict=True)
        ]


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    powers = [math.exp(score - top) for score in scores]
    total = sum(powers)
    return [power / total for power in powers]


def ends(text: str, limit: int) -> str:
    """What a long message wants is said at its start or at its end."""
    tail = limit // 3
    return text if len(text) <= limit else f"{text[: limit - tail - 1]}…{text[-tail:]}"


def _tokens(text: str) -> list[str]:
    """Characters, stems of Latin words and marks, with a break at each end and each pause."""
    text = unicodedata.normalize("NFKC", ends(text, READ_CHARS)).lower()
    text = _NOISE.sub(" ", _LINK.sub(LINK, ends(text, READ_CHARS)))  # normalising can lengthen it
    found = [BREAK]
    for word, number, sign in _TOKEN.findall(f"{text}\n"):
        token = sign or word[:STEM_LETTERS] or ("0" if number else BREAK)
        if not token == found[-1] == BREAK:
            found.append(token)
    return found


def _features(tokens: list[str]) -> list[str]:
    return list(dict.fromkeys([*tokens, *map(" ".join, pairwise(tokens))]))


def _shared(texts: list[str]) -> list[str]:
    """One copy of each, since the memory that building takes is never given back."""
    return list(map(sys.intern, texts))


def _sums(rows: Sequence[Weights]) -> list[float]:
    norm = math.sqrt(len(rows))
    return [sum(column) / norm for column in zip(*rows, strict=True)]


def _naive_bayes(counts: Sequence[Counter[str]]) -> dict[str, Weights]:
    """Weights to start from. Descent alone would learn only a few words of each example."""
    weights: dict[str, Weights] = defaultdict(lambda: array("f", [0] * len(counts)))
    usual_total = sum(count.total() for count in counts) / len(counts)
    for label, count in enumerate(counts):
        scale = usual_total / count.total() / SMOOTHING
        for feature, times in count.items():
            weights[feature][label] = COUNTS_SHARE * math.log1p(times * scale)
    return dict(weights)


def _learn(rows: Sequence[Weights], label: int) -> None:
    """One step of gradient descent, on the weights of one example's features."""
    errors = softmax(_sums(rows))
    errors[label] -= 1
    for place, error in enumerate(errors):
        if abs(error) > NEGLIGIBLE_ERROR:
            step = LEARNING_RATE * error / math.sqrt(len(rows))
            for row in rows:
                row[place] -= step
