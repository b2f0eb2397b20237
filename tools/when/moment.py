"""A time that has been understood."""

from dataclasses import dataclass, field
from datetime import datetime, time

from tools.text import spelled_date
from tools.when import texts
from tools.when.rules import spelled_rule

END_OF_DAY = time(23, 59)
MORNING = 9  # the hour of a reminder that names only its day


@dataclass(frozen=True)
class When:
    start: datetime  # in the user's time zone; the first occurrence, if it repeats
    end: datetime | None = None
    repeat: str | None = None  # an RRULE, as timers take it
    all_day: bool = False  # no hour was named, and `start` is the END_OF_DAY
    deadline: bool = False  # 5号前, 48小时内
    counted: bool = field(default=False, compare=False)  # counted from now, as 48小时内 is
    caveat: str = field(default="", compare=False)  # what the user should know of this reading

    def __str__(self) -> str:
        spelled = self._spell(self.start)
        if self.repeat:
            return texts.REPEATING.format(rule=spelled_rule(self.repeat, self.start), time=spelled)
        if self.end:
            same_day = self.end.date() == self.start.date()
            return f"{spelled}–{f'{self.end:%H:%M}' if same_day else self._spell(self.end)}"
        return texts.BY.format(spelled) if self.deadline else spelled

    def _spell(self, moment: datetime) -> str:
        return spelled_date(moment.date() if self.all_day else moment)
