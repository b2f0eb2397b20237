"""A bar chart's geometry, in percent, so that it fits any width without stretching its text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

BAR_SHARE = 0.72  # of a day's width


@dataclass(frozen=True)
class Bar:
    day: date
    series: str | None
    value: float
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    top: float  # the value at the upper edge


def stacked(days: Sequence[date], series: Mapping[str | None, Sequence[float]]) -> Chart:
    """Each series has a value for each day."""
    top = _round_up(max(map(sum, zip(*series.values(), strict=True)), default=0))
    bars, slot = [], 100 / len(days)
    for place, day in enumerate(days):
        x, y = slot * (place + (1 - BAR_SHARE) / 2), 100.0
        for name, values in series.items():
            if height := 100 * values[place] / top:
                y -= height
                bars.append(Bar(day, name, values[place], x, y, slot * BAR_SHARE, height))
    return Chart(bars, top)


def _round_up(value: float) -> float:
    """To a number whose half is round too."""
    unit = 10.0 ** math.floor(math.log10(value or 1))
    return next(unit * step for step in (2, 4, 6, 8, 10) if unit * step >= value)
