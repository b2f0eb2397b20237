"""Requirements as labels, so that the index leaves out exactly the posts that `judge` refuses.

A post is labelled with the values that it refuses and, where it takes only those on a list, with
the list. One with no list says so, since the index finds a label faster than the lack of one.
A student who may have any major of a group asks for the group, which keeps her question short.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple, get_args

from tools.jobs.eligibility.majors import abridged, groups_of, is_perhaps
from tools.jobs.eligibility.student import Student, traits
from tools.jobs.job import DEGREES, SCOPED_FACTS, Conditions, Fact
from tools.store.text_index import Match, all_of, but_not, labelled

_LISTED: tuple[Fact, ...] = ("major", "year", "hometown")  # a post may take only what it names


class _Bars(NamedTuple):
    refusing: list[str]  # labels that bar her
    listing: list[str]  # labels that may
    admitting: list[Match]  # each must hold


def labels_of(conditions: Conditions) -> Iterator[str]:
    """The reader leaves at most one closed list for each fact and degree, so none are mixed."""
    listed: dict[Fact, set[str]] = {fact: set() for fact in _LISTED}
    for each in (each for each in conditions.requirements if each.firm):
        scopes = each.degrees or ("",)
        refused = (value for value in each.refuses if not is_perhaps(value))
        yield from (f"not:{each.fact}:{d}:{value}" for value, d in product(refused, scopes))
        if each.otherwise == "no":
            listed[each.fact].update(scopes)
            named = each.accepts + each.doubts
            taken = product([*named, *groups_of(named)], scopes)
            yield from (f"ok:{each.fact}:{degree}:{value}" for value, degree in taken)
    for fact, closed in listed.items():
        yield f"{'lists' if closed else 'free'}:{fact}"
        if closed and "" not in closed:
            yield from (
                f"free:{fact}:{degree}" for degree in (None, *DEGREES) if degree not in closed
            )


def can_be_barred(student: Student) -> bool:
    return any(_bars(student))


def open_to(student: Student, match: Match) -> Match:
    bars = _bars(student)
    return but_not(all_of([match, *bars.admitting]), [labelled(*bars.refusing)])


def closed_to(student: Student, match: Match) -> Match:
    bars = _bars(student)
    suspects = all_of([match, labelled(*bars.refusing, *bars.listing)])
    return but_not(suspects, [open_to(student, all_of([]))])


@lru_cache(maxsize=256)
def _bars(student: Student) -> _Bars:
    bars = _Bars([], [], [])
    for fact in get_args(Fact):
        known = traits(student, fact)
        if not (known and known.can_bar) or fact == "certificates":
            continue
        is_scoped = fact in SCOPED_FACTS
        scopes = ["", student.degree] if student.degree and is_scoped else [""]
        bars.refusing.extend(f"not:{fact}:{d}:{v}" for v, d in product(sorted(known.sure), scopes))
        if fact in _LISTED:
            values = sorted(
                each for each in abridged(known.sure | known.near) if not is_perhaps(each)
            )
            hers = (f"ok:{fact}:{degree}:{value}" for value, degree in product(values, scopes))
            free = [f"free:{fact}", *[f"free:{fact}:{student.degree}"] * is_scoped]
            bars.listing.append(f"lists:{fact}")
            bars.admitting.append(labelled(*free, *hers))
    return bars
