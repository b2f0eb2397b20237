"""Mainland China's working days and public holidays, which are announced a year at a time."""

import asyncio
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from holidays import HolidayBase

# An RRULE cannot say "on working days". This part of ours does.
ON_WORKDAYS = ";X-BYWORKDAY=CN"


def is_announced(year: int) -> bool:
    """Whether the year's swapped days are known, and not only the holidays fixed by law."""
    return year in _calendar(year).special_public_holidays


def is_workday(day: date) -> bool:
    # A swapped weekend can belong to the next year's New Year.
    swapped = day in _calendar(day.year + 1).weekend_workdays
    return swapped or _calendar(day.year).is_working_day(day)


def workday_after(day: date, count: int = 1) -> date:
    """The working day `count` such days after this one, or before it if that is negative."""
    step = timedelta(1 if count > 0 else -1)
    for _ in range(abs(count)):
        day += step
        while not is_workday(day):
            day += step
    return day


def festival(name: str, year: int) -> date:
    """The day itself of 春节 or 国庆节."""
    calendar = _calendar(year)
    return min(day for day in calendar if name in calendar.get_list(day))


async def preload(_: object) -> None:
    """A pack's chore. It loads the calendar in a thread, so that no user's turn waits for it."""
    await asyncio.to_thread(is_workday, datetime.now(UTC).date())


@cache
def _calendar(year: int) -> "HolidayBase":
    from holidays import country_holidays  # slow to import, and many bots never need it

    return country_holidays("CN", years=year, expand=False, language="zh_CN")
