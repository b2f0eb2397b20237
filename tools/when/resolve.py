"""Working out the time that a phrase means, on the user's clock."""

import unicodedata
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import partial

from tools.errors import ToolError
from tools.store.timers import next_occurrence
from tools.text import spelled_date
from tools.when import standards, texts
from tools.when.days import check_near, days_meant, days_spanned, holiday_caveat
from tools.when.moment import END_OF_DAY, MORNING, When
from tools.when.phrase import PERIODS, Phrase, parse
from tools.when.rules import ending, parts_of, rule_of, spelled_rule

_STILL_LAST_NIGHT = 4  # before this hour, 明天 often means "after I have slept"
_DAY = timedelta(days=1)
_HALF_DAY = _DAY / 2
_USUAL_HOURS = {"凌晨": 6, "早": 8, "中午": 12, "下午": 15, "晚": 20}
_WARNED_AHEAD = timedelta(days=30)  # a recurrence this near a year of unknown holidays warns


def upcoming(
    text: str, now: datetime, *, moving: When | None = None, usual_hour: int | None = None
) -> When:
    """The time that `text` means, which is not over yet.

    moving: the time that it replaces, which supplies what is left unsaid, as in 改到四点.
    usual_hour: for a recurrence that names none. Without it, words that name none are refused.
    """
    anchor_of = partial(_anchor, now, moving, usual_hour)
    written = _as_written(text)
    if when := standards.recurrence(written, now, anchor_of) or standards.iso_time(written, now):
        if moving and when.all_day and not (moving.all_day or when.end):
            when = When(datetime.combine(when.start, moving.start.timetz()))
        if moving and moving.repeat and not when.repeat:
            rule = spelled_rule(moving.repeat, moving.start)
            raise ToolError(texts.STILL_REPEATING.format(rule=rule))
    else:
        when = _from_phrase(*parse(text), now, moving, usual_hour)
    if moving and moving.end and not when.end and when.all_day == moving.all_day:
        when = replace(when, end=when.start + (moving.end - moving.start))
    if (when.end or when.start) <= now:
        past = replace(when, repeat=None)
        raise ToolError(texts.PAST.format(year=when.start.year, time=past, now=spelled_date(now)))
    return replace(when, deadline=when.deadline or bool(moving and moving.deadline))


def past_day(text: str, now: datetime) -> date:
    """The day, today at the latest, on which something happened."""
    if written := standards.iso_time(_as_written(text), now):
        day = written.start.date()
    else:
        phrase, until = parse(text)
        if until or phrase.frequency:
            raise ToolError(texts.SEVERAL)
        day = _later(phrase, now).date() if phrase.after else now.date()
        day = days_meant(phrase, day, backwards=True)[0] if phrase.names_day else day
    if day > now.date():
        raise ToolError(texts.FUTURE.format(day=spelled_date(day)))
    return day


def day_span(text: str, today: date) -> tuple[date, date]:
    """The first and last day of 明天下午, 下周, 周末, 这个月, 三天内 or an ISO interval."""
    written, dawn = _as_written(text), datetime.combine(today, time(), UTC)
    if when := standards.iso_time(standards.OFFSET.sub("", written), dawn):
        first = today if written.startswith("P") else when.start.date()
        return first, (when.end or when.start).date()
    return days_spanned(*parse(text), today)


def _as_written(text: str) -> str:
    if len(text) > standards.MAX_CHARS:
        raise ToolError(texts.TOO_LONG.format(limit=standards.MAX_CHARS))
    return unicodedata.normalize("NFKC", text).strip()[: standards.MAX_CHARS]


def _anchor(now: datetime, moving: When | None, usual_hour: int | None, text: str) -> datetime:
    """The start of an RRULE: what `text` gives, with today and a default hour for the rest."""
    given = (standards.iso_time(text, now) or upcoming(text, now)) if text else None
    if given and not given.all_day:
        return given.start
    clock = moving.start.time() if moving else time(MORNING if usual_hour is None else usual_hour)
    return datetime.combine(given.start if given else now, clock, now.tzinfo)


def _from_phrase(
    phrase: Phrase, until: Phrase | None, now: datetime, moving: When | None, usual_hour: int | None
) -> When:
    if phrase.same_time and (moving is None or phrase.says("hour")):
        raise ToolError(texts.SEVERAL if moving else texts.NOTHING_TO_MOVE)
    if phrase.shift is not None:
        if until or phrase.names_day or phrase.says("hour", "period"):
            raise ToolError(texts.SEVERAL)
        when = _shifted(moving, phrase.shift)
    elif phrase.after is not None:
        when = When(_later(phrase, now))
    elif phrase.frequency or (moving and moving.repeat):
        when = _repeating(phrase, until, now, moving, usual_hour)
    else:
        when = _once(phrase, until, now, moving)
    if phrase.says("workdays_on", "festival", "on_workdays"):
        ahead = _WARNED_AHEAD * bool(when.repeat)
        when = replace(when, caveat=holiday_caveat(when.start, when.start + ahead))
    counted = phrase.side == "内" and phrase.says("after", "days_on", "workdays_on")
    return replace(when, deadline=bool(phrase.deadline and not when.repeat), counted=counted)


def _shifted(moving: When | None, shift: timedelta) -> When:
    if moving is None:
        raise ToolError(texts.NOTHING_TO_MOVE)
    if moving.all_day and shift.seconds:
        raise ToolError(texts.WHICH_HOUR)
    check_near(shift)
    start = moving.start + shift
    if moving.repeat and "BY" in moving.repeat and start.date() != moving.start.date():
        raise ToolError(texts.STILL_REPEATING.format(rule=spelled_rule(moving.repeat, start)))
    return replace(moving, start=start, end=None)


def _later(phrase: Phrase, now: datetime) -> datetime:
    """The moment that 半小时后 means, counted in UTC so that a change of the clocks is ignored."""
    if phrase.names_day or phrase.says("hour", "frequency") or phrase.after is None:
        raise ToolError(texts.SEVERAL)
    check_near(phrase.after)
    return (now.astimezone(UTC) + phrase.after).astimezone(now.tzinfo).replace(microsecond=0)


def _once(phrase: Phrase, until: Phrase | None, now: datetime, moving: When | None) -> When:
    days = _days(phrase, now, moving)
    if phrase.hour is not None:
        soon = days[0] == now.date() and not (moving or phrase.weekdays)
        clocks = _clocks(phrase) if soon else [_one_clock(phrase, moving)]
        starts = [_at(day, clock, phrase, now) for day in days for clock in clocks]
        all_day = False
    else:
        all_day = moving is None or moving.all_day
        clock = moving.start.time() if moving else END_OF_DAY
        if phrase.period and (all_day or clock.hour not in PERIODS[phrase.period]):
            raise ToolError(texts.WHICH_HOUR)
        starts = [datetime.combine(day, clock, now.tzinfo) for day in days]
    start = next((each for each in starts if each > now), starts[-1])
    if until is None:
        return When(start, all_day=all_day)
    if all_day and until.hour is not None:
        start, all_day = start.replace(hour=0, minute=0), False
    return When(start, _end(phrase, until, start, now), all_day=all_day)


def _days(phrase: Phrase, now: datetime, moving: When | None) -> list[date]:
    today = now.date()
    if not phrase.names_day:
        if not phrase.says("hour", "period"):
            raise ToolError(texts.NO_TIME)
        return [moving.start.date()] if moving else [today, today + _DAY]
    if phrase.tomorrow and phrase.day is None and now.hour < _STILL_LAST_NIGHT:
        both = {"today": spelled_date(today), "tomorrow": spelled_date(today + _DAY)}
        raise ToolError(texts.WHICH_TOMORROW.format(**both))
    if moving and (phrase.days_after is not None or phrase.workdays_on == 1):
        return days_meant(phrase, moving.start.date())
    if moving and phrase.same_time and phrase.weeks_on and not (phrase.weekdays or phrase.day):
        return [moving.start.date() + timedelta(weeks=phrase.weeks_on)]  # 下周同一时间
    if moving and phrase.weekdays and not phrase.says("day", "days_on", "weeks_on"):
        # 改到周三 stays in its week, and 推迟到周三 comes after it.
        step = _DAY if phrase.postponed else -timedelta(moving.start.weekday())
        return days_meant(phrase, max(today, moving.start.date() + step))
    return days_meant(phrase, today)


def _end(phrase: Phrase, until: Phrase, start: datetime, now: datetime) -> datetime:
    day = (start.astimezone(timezone(until.utc_offset)) if until.utc_offset else start).date()
    if not until.names_day:
        days = [day, day + _DAY]
    elif until.says("weeks_on", "months_on", "years_on") or until.tomorrow:
        days = days_meant(until, now.date())
    else:
        days = days_meant(until, day)
    if until.hour is None:
        ends = [datetime.combine(each, END_OF_DAY, now.tzinfo) for each in days]
    else:
        ends = [_at(each, clock, until, now) for each in days for clock in _clocks(until)]
        if until.hour <= 12 and not until.period and (phrase.period or not until.digital):
            # 晚7:00-9:00 and 晚上11点到1点 end when the clock's hands next stand there.
            others = (end + step for end in ends for step in (-_HALF_DAY, _HALF_DAY))
            ends += [end for end in others if end.date() in days and end - start < _HALF_DAY]
    end = min((each for each in ends if each > start), default=None)
    # 22:00-02:00 runs overnight, but 15:00-08:00 is a slip, or a time and its offset.
    ends_in_morning = until.digital and not until.names_day and 0 < (until.hour or 0) <= 12
    if end is None or (ends_in_morning and end.date() > day and start.hour not in PERIODS["晚"]):
        raise ToolError(texts.ENDS_FIRST)
    return end


def _repeating(
    phrase: Phrase, until: Phrase | None, now: datetime, moving: When | None, usual_hour: int | None
) -> When:
    rule = moving.repeat if moving and moving.repeat and not phrase.frequency else rule_of(phrase)
    if moving and not phrase.frequency and (phrase.names_day or "BYHOUR" in parts_of(rule)):
        raise ToolError(texts.STILL_REPEATING.format(rule=spelled_rule(rule, moving.start)))
    first, last = _bounds(phrase, until, rule, now.date())
    if last:
        rule = ending(rule, datetime.combine(last, END_OF_DAY, now.tzinfo))
    if phrase.hour is not None:
        clock = _one_clock(phrase, moving)
        if clock >= _DAY and "BY" in rule:  # 每周五晚上12点 is on Saturdays
            clock = _DAY - timedelta(minutes=1)
        anchor = _at(first, clock % _DAY, phrase, now)
    elif "HOURLY" in rule:
        anchor = now.replace(second=0, microsecond=0)
    elif moving and not moving.all_day and not phrase.period:
        anchor = datetime.combine(first, moving.start.timetz())
    elif usual_hour is not None:
        fits = not phrase.period or usual_hour in PERIODS[phrase.period]
        hour = usual_hour if fits else _USUAL_HOURS[phrase.period or ""]
        anchor = datetime.combine(first, time(hour), now.tzinfo)
    else:
        raise ToolError(texts.WHICH_HOUR)
    start = next_occurrence(rule, anchor, now)
    if start is None:
        raise ToolError(texts.RULE_OVER)
    check_near(start - now)
    return When(start, repeat=rule)


def _bounds(
    phrase: Phrase, until: Phrase | None, rule: str, today: date
) -> tuple[date, date | None]:
    """明天起每天 and 下周起每周三 name the first day, and 20号前每天 the last."""
    last = days_meant(until, today)[0] if until and until.names_day else None
    has_own_days = not parts_of(rule).keys().isdisjoint({"BYDAY", "BYMONTHDAY"})
    if not (phrase.says("days_on", "weeks_on") or (phrase.names_day and not has_own_days)):
        return today, last
    day = days_meant(phrase, today)[0]
    return (today, day) if phrase.deadline and not last else (day, last)


def _clocks(phrase: Phrase) -> list[timedelta]:
    """The times of day that it may mean, from midnight: two for 八点, and one for 晚上八点."""
    hour, minute = phrase.hour or 0, phrase.minute or 0
    if phrase.meridiem and phrase.period == "早" and hour == 12:  # 12 am, unlike 上午12点
        hours = [0]
    elif phrase.period:
        spoken = (hour % 12, hour % 12 + 12, hour % 12 + 24) if hour <= 12 else (hour,)
        hours = [each for each in spoken if each in PERIODS[phrase.period]]
    elif phrase.digital or not 0 < hour < 12:
        hours = [hour]
    else:
        hours = [hour + 12] if hour < 6 else [hour, hour + 12]
    if not hours or hour > 24 or minute > 59:
        raise ToolError(texts.NO_SUCH_HOUR)
    return [timedelta(hours=each, minutes=minute) for each in hours]


def _one_clock(phrase: Phrase, moving: When | None) -> timedelta:
    clocks = _clocks(phrase)
    if moving and not moving.all_day:
        before = timedelta(hours=moving.start.hour, minutes=moving.start.minute)
        return min(clocks, key=lambda clock: abs(clock - before))
    if len(clocks) > 1 and clocks[0] < timedelta(hours=9):  # 十点 is the morning; 七点 is either
        raise ToolError(texts.WHICH_HALF.format(hour=phrase.hour))
    return clocks[0]


def _at(day: date, clock: timedelta, phrase: Phrase, now: datetime) -> datetime:
    zone = now.tzinfo if phrase.utc_offset is None else timezone(phrase.utc_offset)
    return (datetime.combine(day, time(), zone) + clock).astimezone(now.tzinfo)
