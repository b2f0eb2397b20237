"""Requirements as labels, so that the index leaves out exactly the posts that `judge` refuses."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import get_args

from tools.jobs.eligibility.student import Student, traits
from tools.jobs.job import SCOPED_FACTS, Conditions, Fact
from tools.store.text_index import Match, any_of, but_not, labelled

FACTS: tuple[Fact, ...] = get_args(Fact)
_LISTED = ("major", "year", "hometown")  # those of which a post may take only what it names


def labels_of(conditions: Conditions) -> Iterator[str]:
    """The reader leaves at most one closed list for each fact and degree, so none are mixed."""
    for each in (each for each in conditions.requirements if each.firm):
        for scope in (f"{each.fact}:{degree}" for degree in each.degrees or [""]):
            yield from (f"not:{scope}:{value}" for value in each.refuses)
            if each.otherwise == "no":
                yield f"needs:{scope}"
                yield from (f"ok:{scope}:{value}" for value in each.accepts + each.doubts)


@lru_cache(maxsize=256)
def barring(student: Student) -> Match:
    """The posts that she may not apply for."""
    return any_of(match for fact in FACTS for match in _barring(student, fact))


def _barring(student: Student, fact: Fact) -> Iterable[Match]:
    known = traits(student, fact)
    if not (known and known.can_bar):
        return
    for degree in ["", student.degree] if student.degree and fact in SCOPED_FACTS else [""]:
        scope = f"{fact}:{degree}"
        yield labelled(*(f"not:{scope}:{value}" for value in sorted(known.sure)))
        if fact in _LISTED:
            hers = labelled(*(f"ok:{scope}:{value}" for value in sorted(known.sure | known.near)))
            yield but_not(labelled(f"needs:{scope}"), [hers])
