"""The days that a phrase may mean."""

from calendar import SUNDAY
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from math import ceil

from dateutil.relativedelta import relativedelta

from tools.errors import ToolError
from tools.text import spelled_date
from tools.when import texts
from tools.when.grammar import LAST
from tools.when.phrase import Phrase
from tools.workdays import festival, is_announced, workday_after

# A date this recent is a slip or an old notice. An older one means next year's.
RECENT = timedelta(days=90)
MAX_YEARS = 5


def days_meant(phrase: Phrase, today: date, *, backwards: bool = False) -> list[date]:
    """The days that it may mean, likeliest first. For 周五, the time of day may decide."""
    if edge := _boundary_day(phrase, today):
        return [edge]
    if phrase.weekdays and len(phrase.weekdays) > 1:
        raise ToolError(texts.SEVERAL)
    relative = _relative(phrase, today)
    if phrase.day is not None:
        days = _dated(phrase, today, backwards)
    elif phrase.says("year", "month", "years_on", "months_on"):
        raise ToolError(texts.WHICH_DAY)
    elif relative:
        days = [relative]
    elif phrase.weekdays:
        week = (today + timedelta(-step if backwards else step) for step in range(8))
        days = [day for day in week if day.weekday() in phrase.weekdays]
    else:
        raise ToolError(texts.WHICH_DAY)
    if relative not in (None, days[0]) or (
        phrase.weekdays and days[0].weekday() not in phrase.weekdays
    ):
        raise ToolError(texts.DAYS_DISAGREE.format(day=spelled_date(days[0])))
    check_near(days[0] - today)
    return days


def days_spanned(phrase: Phrase, until: Phrase | None, today: date) -> tuple[date, date]:
    if phrase.after:
        check_near(phrase.after)
        return today, today + timedelta(ceil(phrase.after / timedelta(days=1)))
    if phrase.deadline and not until:
        return today, days_meant(phrase, today)[0] if phrase.names_day else today
    if _is_stretch(phrase):
        first, last = _stretch(phrase, today)
    else:
        first = last = days_meant(phrase, today)[0] if phrase.names_day else today
    if until and until.names_day:
        last = days_meant(until, today if until.says("weeks_on", "days_on") else first)[0]
    return first, last


def holiday_caveat(*days: date) -> str:
    """A warning if the holidays of any of these days' years are not announced yet."""
    unknown = [day.year for day in days if not is_announced(day.year)]
    return texts.NOT_ANNOUNCED.format(year=min(unknown)) if unknown else ""


def check_near(distance: timedelta) -> None:
    if abs(distance.days) > 366 * MAX_YEARS:
        raise ToolError(texts.TOO_FAR.format(years=MAX_YEARS))


def _boundary_day(phrase: Phrase, today: date) -> date | None:
    """The one day that is meant by a stretch of days: 下周前, 本月内, 国庆后."""
    if phrase.festival:
        if phrase.says("month", "day", "weekdays"):
            raise ToolError(texts.SEVERAL)
        return _by_festival(phrase, today)
    if not (phrase.deadline and _is_stretch(phrase)):
        return None
    first, last = _stretch(phrase, today)
    return first - timedelta(1) if phrase.side == "前" and first > today else last


def _is_stretch(phrase: Phrase) -> bool:
    """Whether it names a month, a week or several of a week's days."""
    if phrase.day is not None:
        return False
    if phrase.weekdays:
        return len(phrase.weekdays) > 1 and not phrase.says("month", "months_on")
    return phrase.says("month", "months_on", "weeks_on")


def _stretch(phrase: Phrase, today: date) -> tuple[date, date]:
    if phrase.says("month", "months_on"):
        last = _dated(replace(phrase, day=LAST), today, backwards=False)[0]
        check_near(last - today)
        return last.replace(day=1), last
    monday = today + timedelta(-today.weekday(), weeks=phrase.weeks_on or 0)
    weekdays = phrase.weekdays or (0, SUNDAY)
    return monday + timedelta(min(weekdays)), monday + timedelta(max(weekdays))


def _by_festival(phrase: Phrase, today: date) -> date:
    """Before a holiday is its last working day, and after it the first."""

    def day_in(year: int) -> date:
        check_near(timedelta(365 * (year - today.year)))
        day = festival(phrase.festival or "", year)
        step = {"前": -1, "后": 1}.get(phrase.side or "")
        return workday_after(day, step) if step else day

    if (year := _year(phrase, today)) is not None:
        return day_in(year)
    days = map(day_in, range(today.year, today.year + 3))
    return next(day for day in days if day >= today - RECENT)


def _year(phrase: Phrase, today: date) -> int | None:
    return phrase.year if phrase.years_on is None else today.year + phrase.years_on


def _relative(phrase: Phrase, today: date) -> date | None:
    if phrase.days_after is not None:
        return today + timedelta(phrase.days_after)
    if phrase.days_on is not None:
        check_near(timedelta(phrase.days_on))
        return today + timedelta(phrase.days_on)
    if phrase.whole_months_on is not None:
        return today + relativedelta(months=phrase.whole_months_on)
    if phrase.workdays_on:
        check_near(timedelta(weeks=phrase.workdays_on // 5))
        return workday_after(today, phrase.workdays_on)
    if phrase.weeks_on is not None and phrase.weekdays:
        return today + timedelta(phrase.weekdays[0] - today.weekday(), weeks=phrase.weeks_on)
    return None


def _dated(phrase: Phrase, today: date, backwards: bool) -> list[date]:
    year = _year(phrase, today)
    if phrase.month is not None:
        years = range(today.year - 1, today.year + 2) if year is None else [year]
        months = [(each, phrase.month) for each in years]
    elif year is None:
        steps = range(-2, 3) if phrase.months_on is None else [phrase.months_on]
        months = [(today + relativedelta(months=step)).timetuple()[:2] for step in steps]
    else:
        raise ToolError(texts.WHICH_DAY)
    days = []
    for each in months:
        with suppress(ValueError):
            last = date(*each, 1) + relativedelta(day=31)
            days.append(last if phrase.day == LAST else last.replace(day=phrase.day or 0))
    if not days:
        raise ToolError(texts.NO_SUCH_DAY)
    if backwards:
        return [max((day for day in days if day <= today), default=days[0])]
    earliest = today if phrase.month is None else today - RECENT
    return [min((day for day in days if day >= earliest), default=days[-1])]
