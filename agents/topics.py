"""The words that mark the subject of an agent with few examples.

The classifier cannot be fair to it: beside one with hundreds, it loses on every common word.
"""

import re
from collections import Counter
from collections.abc import Sequence

from tools.store.text_index import terms

FEW, MANY = 40, 100  # examples
RARE = 0.005  # the share of the others' examples that may hold such a word

# Pairs with one of these are pieces of a sentence, and not words.
_GRAMMAR = re.compile(
    "[的了吗呢吧啊么我你是在有和要想能会到去哪怎几多个这那不没]|^[0-9]+$|^[a-z]{1,3}$"
)


def topics(classes: Sequence[Sequence[str]]) -> list[frozenset[str]]:
    """For each class, given as its examples. Only one with few, beside one with many, has any."""
    many = [examples for examples in classes if len(examples) >= MANY]
    if not many or all(len(examples) > FEW for examples in classes):
        return [frozenset() for _ in classes]
    used = Counter(term for examples in many for text in examples for term in terms(text))
    most = RARE * sum(map(len, many))

    def marking(examples: Sequence[str]) -> frozenset[str]:
        own = (term for text in examples for term in terms(text) if len(term) > 1)
        return frozenset(term for term in own if used[term] <= most and not _GRAMMAR.search(term))

    return [marking(examples if len(examples) <= FEW else ()) for examples in classes]
