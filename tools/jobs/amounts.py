"""A number as people type it in a command."""

import re

from tools.jobs.vocabulary import folded

UNITS = {"k": 1000, "千": 1000, "w": 10_000, "万": 10_000}

_AMOUNT = re.compile(r"([0-9]{1,9})(?:(\.[0-9]{1,4})? ?([k千w万]?)|([k千w万])([1-9]))元?")


def amount(word: str) -> float | None:
    """8000, 18k, 1.85万 or 1万8. None unless the whole word is one."""
    if not (found := _AMOUNT.fullmatch(folded(word))):
        return None
    whole, fraction, unit, inner_unit, tenths = found.groups("")
    number = float(f"{whole}.{tenths}" if tenths else whole + fraction)
    return round(number * UNITS.get(unit or inner_unit, 1), 4)
